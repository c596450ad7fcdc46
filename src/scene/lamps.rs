//! The lamps of the map and of vehicles: their light, their halos and a beacon's beams.

use glam::{Affine3A, Vec3};

use super::FrameContext;
use crate::base::yaw_rotation;
use crate::content::model::LampDef;
use crate::render::{
    EffectSprite, LightBeam, LightMobility, PunctualLight, SpriteShape, ViewportFrame,
};
use crate::sim::CollisionSpace;

/// The cosine of a directional lamp's half angle.
const CONE: f32 = -0.35;
/// A halo's radius is this share of the lamp's range.
const HALO_RADIUS: f32 = 0.065;
const HALO_BRIGHTNESS: f32 = 0.5;
/// A solid within this many metres of a lamp hides all of its halo, which would otherwise stick out of a hut.
const HALO_WALL_RANGE: f32 = 12.0;
/// Halos are larger by this share in the heaviest rain or fog.
const HALO_SWELL: f32 = 1.2;
const BEAM_LENGTH: f32 = 420.0;
/// A beam has fallen to a third this many radians off its axis.
const BEAM_SPREAD: f32 = 0.035;
const BEAM_BRIGHTNESS: f32 = 1.0;
const HEADLIGHT_CONE: f32 = 0.72;
const HEADLIGHT_HALO: f32 = 0.4;
/// A carried light keeps this many metres from a wall, or as far as its holder does.
const WALL_CLEARANCE: f32 = 0.4;

/// Returns `wanted`, or if a wall is between it and the `holder`, the last place on the holder's side.
pub fn kept_off_walls(space: &CollisionSpace, holder: Vec3, wanted: Vec3) -> Vec3 {
    let beyond = wanted + (wanted - holder).normalize_or_zero() * WALL_CLEARANCE;
    let wall = space.first_entered(holder, beyond);
    wall.map_or(wanted, |wall| wall.point.move_towards(holder, WALL_CLEARANCE))
}

/// Returns a light's halo, unless a wall near the light hides it.
pub fn halo(
    context: &FrameContext,
    position: Vec3,
    radius: f32,
    color: Vec3,
) -> Option<EffectSprite> {
    let toward_eye = position.move_towards(context.camera.viewpoint.position, HALO_WALL_RANGE);
    let conditions = context.client.weather.conditions;
    (!context.client.space.crosses_solid(position, toward_eye)).then(|| EffectSprite {
        shape: SpriteShape::Glow,
        position,
        radius: radius * (1.0 + HALO_SWELL * conditions.fog.max(conditions.rain)),
        color: color.extend(0.0),
        heat: 0.0,
    })
}

/// `transform` is the vehicle's.
pub fn add_headlights(
    lamps: &[LampDef],
    transform: Affine3A,
    night: f32,
    context: &FrameContext,
    frame: &mut ViewportFrame,
) {
    if night <= 0.0 {
        return;
    }
    for lamp in lamps {
        let middle = transform.transform_point3(lamp.at.with_z(0.0));
        let position =
            kept_off_walls(&context.client.space, middle, transform.transform_point3(lamp.at));
        let color = lamp.rgb.to_linear() * night;
        frame.lights.push(PunctualLight {
            direction: transform.transform_vector3(lamp.toward).normalize_or(Vec3::NEG_Y),
            cos_half_angle: HEADLIGHT_CONE,
            ..PunctualLight::point(
                position,
                color * lamp.brightness,
                lamp.range,
                LightMobility::Moving,
            )
        });
        frame.sprites.extend(halo(context, position, HEADLIGHT_HALO, color));
    }
}

/// The lamps' brightness scales with `night`, from 0 to 1.
pub fn add_lamps(lamps: &[LampDef], night: f32, context: &FrameContext, frame: &mut ViewportFrame) {
    if night <= 0.0 {
        return;
    }
    let forward = frame.view.rotation * Vec3::NEG_Z;
    for lamp in lamps {
        let color = lamp.rgb.to_linear() * night;
        frame.lights.push(PunctualLight {
            direction: lamp.toward,
            cos_half_angle: if lamp.toward == Vec3::ZERO { -1.0 } else { CONE },
            ..PunctualLight::point(
                lamp.at,
                color * lamp.brightness,
                lamp.range,
                LightMobility::Fixed,
            )
        });
        if forward.dot(lamp.at - frame.view.position) > 0.0 {
            frame.sprites.extend(halo(
                context,
                lamp.at,
                lamp.range * HALO_RADIUS,
                color * HALO_BRIGHTNESS,
            ));
        }
        if let Some(sweep) = lamp.sweep.filter(|sweep| *sweep > 0.0) {
            let turn = yaw_rotation((context.seconds / f64::from(sweep)).fract() as f32 * 360.0);
            frame.beams.extend([Vec3::NEG_Z, Vec3::Z].map(|ahead| LightBeam {
                position: lamp.at,
                length: BEAM_LENGTH,
                direction: turn * ahead,
                spread: BEAM_SPREAD,
                color: (color * BEAM_BRIGHTNESS).extend(0.0),
            }));
        }
    }
}
