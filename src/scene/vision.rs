//! Applies night vision and thermal sights to a view: first to its lighting, and then to its image.

use glam::{FloatExt, Vec3};

use super::FrameContext;
use super::heat;
use crate::base::luminance;
use crate::content::{VisionEffect, VisionEffectKind};
use crate::render::{
    EnvironmentLighting, Fog, ImageIntensifier, LightVolumeId, ScopeEffect, ScopeRendering,
    ThermalSensor, ViewportFrame,
};

/// A good tube sees the airglow, which is the night sky's near infrared. An eye and a monocular do not.
const SKY_INFRARED: f32 = 0.011;
const GROUND_INFRARED: f32 = 0.006;
/// This infrared comes from the moon's direction, which gives shapes their form.
const KEY_INFRARED: f32 = 0.022;
/// Skin and dyed cloth are pale in the near infrared, whatever their colour.
const BODY_INFRARED: f32 = 0.028;
const HAZE_INFRARED: f32 = 0.001;
/// This share of the airglow gets through full cloud.
const AIRGLOW_THROUGH_CLOUD: f32 = 0.15;
/// The fog has this density per metre when a vision effect's `fog` is 1.
const MAX_FOG_DENSITY: f32 = 0.006;
/// To a thermal sight the open sky is the coldest thing there is.
const COLD_SKY: f32 = 0.006;
const COLD_HORIZON: f32 = 0.022;
/// Mist stops this share as much heat as light. Rain stops both alike.
const MIST_IN_THERMAL: f32 = 0.25;

/// A tube has its own gain and grain in this much light, which is about a full moon's.
const REFERENCE_LIGHT: f32 = 0.075;
/// In less light the gain rises by this power of the shortfall, up to this factor. So a darker night is still darker.
const GAIN_EXPONENT: f32 = 0.7;
const MAX_GAIN_FACTOR: f32 = 3.0;
/// Glare closes a tube down to no less than this share of its gain.
const MIN_GAIN_FACTOR: f32 = 0.2;

/// How a view's vision is fitted to it.
#[derive(Clone, Copy)]
pub struct VisionFit {
    /// The vision comes from goggles, and so has their outline.
    pub has_rim: bool,
    /// A thermal sensor's width spans this many of the view's heights.
    pub sensor_span: f32,
    /// A tube has adapted to this much light from lamps and flashes.
    pub glare: f32,
}

/// With vertex lighting, a face whose vertices are buried in a wall takes a little light from outside.
/// A tube would amplify that, so from a sealed room, where nothing outside shows, it is given no daylight.
pub fn darken_sealed_room(at_eye: LightVolumeId, frame: &mut ViewportFrame) {
    let index = (at_eye.0 as usize).checked_sub(1);
    let volume = index.and_then(|index| frame.light_volumes.get(index)?.as_ref());
    if !volume.is_some_and(|volume| volume.is_sealed_at(frame.view.position)) {
        return;
    }
    let lens = match &mut frame.scope {
        Some(ScopeEffect { rendering: ScopeRendering::Dual(lens), .. }) => Some(lens),
        _ => None,
    };
    for view in lens.into_iter().chain([&mut frame.view]).filter(|view| view.tube().is_some()) {
        let lighting = &mut view.lighting;
        [lighting.key_light, lighting.sky_light, lighting.ground_light] = [Vec3::ZERO; 3];
    }
}

pub fn lighting(
    vision: VisionEffect,
    daylight: EnvironmentLighting,
    context: &FrameContext,
) -> EnvironmentLighting {
    let density = (vision.fog * MAX_FOG_DENSITY).max(daylight.fog.density);
    let weather = &context.client.weather;
    let airglow = 1.0.lerp(AIRGLOW_THROUGH_CLOUD, weather.conditions.overcast);
    match vision.kind {
        // The naked eye around a monocular shares its view, so the light must be what that eye sees.
        VisionEffectKind::Military | VisionEffectKind::Civilian if vision.field.is_some() => {
            daylight
        }
        VisionEffectKind::Military | VisionEffectKind::Civilian => EnvironmentLighting {
            key_light: daylight.key_light + KEY_INFRARED * airglow,
            sky_light: daylight.sky_light + SKY_INFRARED * airglow,
            ground_light: daylight.ground_light + GROUND_INFRARED * airglow,
            body_light: BODY_INFRARED * airglow,
            zenith: daylight.zenith + HAZE_INFRARED / 2.0,
            horizon: daylight.horizon + HAZE_INFRARED,
            sunward_horizon: daylight.sunward_horizon + HAZE_INFRARED,
            sky_floor: daylight.sky_floor + HAZE_INFRARED / 2.0,
            fog: Fog { density, ..daylight.fog },
            ..daylight
        },
        VisionEffectKind::Thermal => EnvironmentLighting {
            sky_light: Vec3::splat(COLD_HORIZON),
            fog: Fog {
                density,
                mist_density: daylight.fog.mist_density * MIST_IN_THERMAL,
                ..daylight.fog
            },
            shows_heat: true,
            ground_warmth: heat::ground_warmth(context.client.time(), weather),
            stone_warmth: heat::stone_warmth(context.client.time(), weather),
            ..daylight.with_plain_sky(Vec3::splat(COLD_SKY), Vec3::splat(COLD_HORIZON))
        },
        VisionEffectKind::Headlamp => daylight,
    }
}

/// Returns `None` for a headlamp, which is only a light. `lighting` is what the vision sees by.
pub fn intensifier(
    vision: VisionEffect,
    lighting: &EnvironmentLighting,
    fit: VisionFit,
) -> Option<ImageIntensifier> {
    let (gain, grain, grain_size, glow) = match vision.kind {
        VisionEffectKind::Military => (6.0, 0.16, 1.0, 0.12),
        // A monocular has no airglow to help it.
        VisionEffectKind::Civilian if vision.field.is_some() => (7.0, 0.26, 2.0, 0.2),
        VisionEffectKind::Civilian => (4.0, 0.24, 2.0, 0.2),
        VisionEffectKind::Thermal => (1.5, 0.0, 1.0, 0.25),
        VisionEffectKind::Headlamp => return None,
    };
    let gain_factor = if vision.is_tube() { gain_factor(lighting, fit.glare) } else { 1.0 };
    // The colour gives only the hue, and the gain sets the brightness.
    let color = vision.color.to_linear();
    Some(ImageIntensifier {
        tint: color / luminance(color).max(f32::EPSILON),
        gain: gain * gain_factor,
        // Fewer photons make the picture, so their noise shows more.
        grain: grain * gain_factor.sqrt(),
        grain_size,
        glow,
        has_rim: fit.has_rim && vision.field.is_none(),
        field_tangent: vision.field.map(|degrees| (degrees.to_radians() / 2.0).tan()),
        sensor: (!vision.is_tube()).then(|| ThermalSensor {
            rows: f32::from(vision.sensor) / fit.sensor_span,
            palette: vision.palette as u32,
        }),
    })
}

/// Daylight is more than a tube can close down against, and washes it out.
fn gain_factor(lighting: &EnvironmentLighting, glare: f32) -> f32 {
    let ambient = luminance(lighting.sky_light + lighting.key_light * 0.6).min(REFERENCE_LIGHT);
    let factor = (REFERENCE_LIGHT / (ambient + glare + f32::EPSILON)).powf(GAIN_EXPONENT);
    factor.clamp(MIN_GAIN_FACTOR, MAX_GAIN_FACTOR)
}
