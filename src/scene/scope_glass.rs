//! How the light, the weather and the size of its objective change the picture in a scope.

use glam::{DVec2, FloatExt, Vec2, Vec3, Vec3Swizzles};

use super::{FrameContext, heat, lamps};
use crate::base::smoothstep;
use crate::camera::LENS_SHARE;
use crate::content::SightDef;
use crate::render::{EnvironmentLighting, ScopeGlass};
use crate::sim::ballistics::crosswind;

/// The eye's pupil is this many millimetres across by day, and at night.
const EYE_PUPILS: [f32; 2] = [2.0, 7.0];
/// The eye box loses this share of its size as the exit pupil closes to nothing.
const MAX_NARROWING: f32 = 0.35;
/// Veiling glare starts this many degrees from the sun, and at its worst is this share of the sun's light.
const VEIL_DEGREES: f32 = 40.0;
const VEIL_SHARE: f32 = 0.3;
/// A sunshade keeps the sun off the glass until it is this many degrees from the axis.
const SHADED_VEIL_DEGREES: f32 = 14.0;
/// Mirage moves the picture by up to this many radians, in cells this many radians high.
const MIRAGE_ANGLE: f32 = 0.000_28;
const MIRAGE_CELL: f32 = 0.004;
/// It builds up between these metres along the line of sight, and fades between these heights of that line.
const MIRAGE_DISTANCES: [f32; 2] = [80.0, 450.0];
const MIRAGE_HEIGHTS: [f32; 2] = [4.0, 20.0];
/// Its cells rise this many times a second, and a metre a second of crosswind carries this many past.
const MIRAGE_RISE: f64 = 1.1;
const MIRAGE_DRIFT: f64 = 0.3;
/// The heaviest rain leaves a drop in this share of the places for one.
const MAX_RAINDROPS: f32 = 0.55;
const ROOF_HEIGHT: f32 = 30.0;

/// Returns the exit pupil's width over the eye's, up to 1.
fn pupil_ratio(sight: &SightDef, night: f32, context: &FrameContext) -> f32 {
    let exit_pupil = sight.exit_pupil(context.camera.optics.sight_zoom);
    (exit_pupil / EYE_PUPILS[0].lerp(EYE_PUPILS[1], night)).min(1.0)
}

pub fn eye_box_narrowing(night: f32, context: &FrameContext) -> f32 {
    let sight = context.client.pawn().sight(&context.client.content);
    sight.map_or(0.0, |sight| MAX_NARROWING * (1.0 - pupil_ratio(sight, night, context)))
}

#[derive(Default)]
pub struct ScopeGlassState {
    /// Mirage has drifted by this many cells. It is summed, so that a turn of the view never makes it jump.
    mirage_drift: DVec2,
}

impl ScopeGlassState {
    pub fn update(&mut self, seconds: f32, context: &FrameContext) {
        let across = f64::from(crosswind(context.client.pawn(), context.client.weather.wind));
        let velocity = DVec2::new(across * MIRAGE_DRIFT, -MIRAGE_RISE);
        self.mirage_drift = (self.mirage_drift + velocity * f64::from(seconds)).fract();
    }

    /// Returns `None` while the glass would change nothing, so that it then costs nothing.
    pub fn glass(
        &self,
        daylight: &EnvironmentLighting,
        focus: Vec3,
        context: &FrameContext,
    ) -> Option<ScopeGlass> {
        let client = context.client;
        let optics = context.camera.optics;
        let viewpoint = context.camera.viewpoint;
        let sight = client.pawn().sight(&client.content)?;
        let raised = smoothstep(0.8, 1.0, optics.aim_alpha);
        let is_shaded = client.pawn().in_hand.attachments().sunshade.is_some();
        // Germanium passes no sunlight, and a sensor is too coarse to show mirage.
        let is_optical = optics.lens_vision.is_none_or(|it| it.is_tube() || !it.needs_battery());
        let clear = raised * f32::from(is_optical);
        let lens_tangent = LENS_SHARE * viewpoint.half_tangent(optics.sight_zoom);
        let sun = viewpoint.rotation.inverse() * daylight.sun_direction;
        let is_exposed = || {
            !client
                .space
                .crosses_solid(viewpoint.position, viewpoint.position + Vec3::Y * ROOF_HEIGHT)
        };
        let is_wet = daylight.rain > 0.0 && !is_shaded && is_exposed();
        let light =
            if optics.is_sight_dead { 0.0 } else { pupil_ratio(sight, daylight.night, context) };
        let glass = ScopeGlass {
            veil: veil(daylight, is_shaded, context) * clear,
            transmission: 1.0.lerp(light * light, raised),
            sun: sun.xy() * Vec2::new(1.0, -1.0) / lens_tangent,
            mirage: MIRAGE_ANGLE * mirage(focus, context) * clear / lens_tangent,
            mirage_frequency: lens_tangent / MIRAGE_CELL,
            mirage_drift: self.mirage_drift.as_vec2(),
            raindrops: MAX_RAINDROPS * daylight.rain * clear * f32::from(is_wet),
            _padding: 0.0,
        };
        let is_plain = glass.veil == Vec3::ZERO
            && glass.transmission == 1.0
            && glass.mirage == 0.0
            && glass.raindrops == 0.0;
        (!is_plain).then_some(glass)
    }
}

fn veil(daylight: &EnvironmentLighting, is_shaded: bool, context: &FrameContext) -> Vec3 {
    let viewpoint = context.camera.viewpoint;
    let degrees = viewpoint.forward().angle_between(daylight.sun_direction).to_degrees();
    let reach = if is_shaded { SHADED_VEIL_DEGREES } else { VEIL_DEGREES };
    let strength = (1.0 - degrees / reach).max(0.0).powi(2);
    if strength > 0.0 && lamps::is_sunlit(viewpoint.position, daylight, context) {
        daylight.sun_disc * VEIL_SHARE * strength
    } else {
        Vec3::ZERO
    }
}

/// Returns the strength of the mirage on the way to `focus`, from 0 to 1.
fn mirage(focus: Vec3, context: &FrameContext) -> f32 {
    let client = context.client;
    let eye = context.camera.viewpoint.position;
    let middle = eye.midpoint(focus);
    let (ground, _) = client.space.terrain_under(middle);
    let is_over_land = client.space.water_depth(middle.with_y(ground)) == 0.0;
    heat::ground_warmth(client.time(), &client.weather)
        * smoothstep(MIRAGE_DISTANCES[0], MIRAGE_DISTANCES[1], eye.distance(focus))
        * smoothstep(MIRAGE_HEIGHTS[1], MIRAGE_HEIGHTS[0], middle.y - ground)
        * f32::from(is_over_land)
}
