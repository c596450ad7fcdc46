//! Applies night vision and thermal sights to a view: first to its lighting, and then to its image.

use glam::Vec3;

use crate::content::{VisionEffect, VisionEffectKind};
use crate::render::{EnvironmentLighting, ImageIntensifier};

const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);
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

pub fn lighting(vision: VisionEffect, daylight: EnvironmentLighting) -> EnvironmentLighting {
    let fog_density = vision.fog * MAX_FOG_DENSITY;
    match vision.kind {
        VisionEffectKind::Military | VisionEffectKind::Civilian => EnvironmentLighting {
            key_light: daylight.key_light + KEY_INFRARED,
            sky_light: daylight.sky_light + SKY_INFRARED,
            ground_light: daylight.ground_light + GROUND_INFRARED,
            body_light: BODY_INFRARED,
            zenith: daylight.zenith + HAZE_INFRARED / 2.0,
            horizon: daylight.horizon + HAZE_INFRARED,
            fog_density: fog_density.max(daylight.fog_density),
            ..daylight
        },
        VisionEffectKind::Thermal => EnvironmentLighting {
            sky_light: Vec3::splat(COLD_HORIZON),
            zenith: Vec3::splat(COLD_SKY),
            horizon: Vec3::splat(COLD_HORIZON),
            sun_glow: Vec3::ZERO,
            fog_density: if daylight.is_submerged { daylight.fog_density } else { fog_density },
            shows_heat: true,
            ..daylight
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
    let tint = color / color.dot(LUMINANCE).max(f32::EPSILON);
    Some(ImageIntensifier { tint, gain, grain, grain_size, glow, has_rim })
}
