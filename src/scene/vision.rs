//! Applies night vision and thermal sights to a view: first to its lighting, and then to its image.

use glam::Vec3;

use crate::base::luminance;
use crate::content::{VisionEffect, VisionEffectKind};
use crate::render::{EnvironmentLighting, Fog, ImageIntensifier};

/// An intensifier tube sees the night sky's near infrared, which an eye does not.
const SKY_INFRARED: f32 = 0.022;
const GROUND_INFRARED: f32 = 0.012;
/// This infrared comes from the moon's direction, which gives shapes their form.
const KEY_INFRARED: f32 = 0.05;
/// Skin and dyed cloth are pale in the near infrared, whatever their colour.
const BODY_INFRARED: f32 = 0.04;
const HAZE_INFRARED: f32 = 0.002;
/// The fog has this density per metre when a vision effect's `fog` is 1.
const MAX_FOG_DENSITY: f32 = 0.006;
/// To a thermal sight the open sky is the coldest thing there is.
const COLD_SKY: f32 = 0.006;
const COLD_HORIZON: f32 = 0.022;
/// Mist stops this share as much heat as light. Rain stops both alike.
const MIST_IN_THERMAL: f32 = 0.25;

pub fn lighting(vision: VisionEffect, daylight: EnvironmentLighting) -> EnvironmentLighting {
    let density = vision.fog * MAX_FOG_DENSITY;
    match vision.kind {
        VisionEffectKind::Military | VisionEffectKind::Civilian => EnvironmentLighting {
            key_light: daylight.key_light + KEY_INFRARED,
            sky_light: daylight.sky_light + SKY_INFRARED,
            ground_light: daylight.ground_light + GROUND_INFRARED,
            body_light: BODY_INFRARED,
            zenith: daylight.zenith + HAZE_INFRARED / 2.0,
            horizon: daylight.horizon + HAZE_INFRARED,
            sunward_horizon: daylight.sunward_horizon + HAZE_INFRARED,
            sky_floor: daylight.sky_floor + HAZE_INFRARED / 2.0,
            fog: Fog { density: density.max(daylight.fog.density), ..daylight.fog },
            ..daylight
        },
        VisionEffectKind::Thermal => EnvironmentLighting {
            sky_light: Vec3::splat(COLD_HORIZON),
            fog: Fog {
                density: density.max(daylight.fog.density),
                mist_density: daylight.fog.mist_density * MIST_IN_THERMAL,
                ..daylight.fog
            },
            shows_heat: true,
            ..daylight.with_plain_sky(Vec3::splat(COLD_SKY), Vec3::splat(COLD_HORIZON))
        },
        VisionEffectKind::Headlamp => daylight,
    }
}

/// Returns `None` for a headlamp, which is only a light.
pub fn intensifier(vision: VisionEffect, has_rim: bool) -> Option<ImageIntensifier> {
    let (gain, grain, grain_size, glow) = match vision.kind {
        VisionEffectKind::Military => (6.0, 0.16, 1.0, 0.5),
        VisionEffectKind::Civilian => (4.0, 0.24, 2.0, 0.8),
        VisionEffectKind::Thermal => (1.5, 0.04, 2.0, 0.25),
        VisionEffectKind::Headlamp => return None,
    };
    // The colour gives only the hue, and the gain sets the brightness.
    let color = vision.color.to_linear();
    let tint = color / luminance(color).max(f32::EPSILON);
    Some(ImageIntensifier { tint, gain, grain, grain_size, glow, has_rim })
}
