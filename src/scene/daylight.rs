//! Where the sun and moon are at each hour, and what light they give.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec3};

use crate::base::{TimeOfDay, smoothstep, yaw_rotation};
use crate::render::EnvironmentLighting;

// These give a spring day in the middle latitudes, and are in degrees.
const LATITUDE: f32 = 45.0;
const DECLINATION: f32 = 12.0;
/// The sky is rotated by this, so that noon lights targets from one side and the sun sets
/// downrange.
const SKY_BEARING: f32 = 54.0;
/// The moon trails the sun by this many hours.
const MOON_LAG_HOURS: f32 = 7.5;
/// The moon casts the shadows when the sine of the sun's elevation is below this. Neither gives
/// light at that point.
const MOON_HANDOVER_HEIGHT: f32 = -0.05;
/// The key light's direction is kept this high, or shadows would stretch without end.
const MIN_KEY_HEIGHT: f32 = 0.24;

/// The lighting at one elevation of the sun.
struct DaylightKeyframe {
    /// The sine of the sun's elevation.
    sun_height: f32,
    key_light: Vec3,
    sky_light: Vec3,
    ground_light: Vec3,
    zenith: Vec3,
    horizon: Vec3,
    sun_glow: Vec3,
    fog_density: f32,
}

const fn rgb(red: f32, green: f32, blue: f32) -> Vec3 {
    Vec3::new(red, green, blue)
}

const KEYFRAMES: [DaylightKeyframe; 5] = [
    DaylightKeyframe {
        sun_height: -0.22,
        key_light: rgb(0.022, 0.032, 0.058),
        sky_light: rgb(0.016, 0.024, 0.050),
        ground_light: rgb(0.006, 0.008, 0.014),
        zenith: rgb(0.002, 0.005, 0.016),
        horizon: rgb(0.012, 0.021, 0.042),
        sun_glow: Vec3::ZERO,
        fog_density: 0.0008,
    },
    DaylightKeyframe {
        sun_height: MOON_HANDOVER_HEIGHT,
        key_light: Vec3::ZERO,
        sky_light: rgb(0.17, 0.19, 0.33),
        ground_light: rgb(0.06, 0.05, 0.07),
        zenith: rgb(0.025, 0.045, 0.13),
        horizon: rgb(0.15, 0.12, 0.20),
        sun_glow: rgb(0.55, 0.16, 0.04),
        fog_density: 0.0008,
    },
    DaylightKeyframe {
        sun_height: 0.05,
        key_light: rgb(2.3, 0.85, 0.3),
        sky_light: rgb(0.30, 0.31, 0.48),
        ground_light: rgb(0.15, 0.11, 0.10),
        zenith: rgb(0.06, 0.11, 0.27),
        horizon: rgb(0.50, 0.26, 0.22),
        sun_glow: rgb(1.5, 0.42, 0.05),
        fog_density: 0.0008,
    },
    DaylightKeyframe {
        sun_height: 0.2,
        key_light: rgb(3.1, 1.7, 0.72),
        sky_light: rgb(0.35, 0.40, 0.58),
        ground_light: rgb(0.21, 0.17, 0.13),
        zenith: rgb(0.08, 0.17, 0.40),
        horizon: rgb(0.64, 0.43, 0.33),
        sun_glow: rgb(1.3, 0.5, 0.08),
        fog_density: 0.0007,
    },
    DaylightKeyframe {
        sun_height: 0.55,
        key_light: rgb(1.55, 1.36, 1.05),
        sky_light: rgb(0.40, 0.52, 0.74),
        ground_light: rgb(0.27, 0.26, 0.19),
        zenith: rgb(0.10, 0.25, 0.62),
        horizon: rgb(0.52, 0.68, 0.86),
        sun_glow: rgb(0.42, 0.35, 0.22),
        fog_density: 0.0004,
    },
];

pub fn lighting_at(time: TimeOfDay) -> EnvironmentLighting {
    let sun = direction(time.hours());
    let moon = direction(time.hours() - MOON_LAG_HOURS);
    let key = if sun.y > MOON_HANDOVER_HEIGHT { sun } else { moon };

    let later = KEYFRAMES
        .partition_point(|keyframe| keyframe.sun_height < sun.y)
        .clamp(1, KEYFRAMES.len() - 1);
    let from = &KEYFRAMES[later - 1];
    let to = &KEYFRAMES[later];
    let blend = f32::inverse_lerp(from.sun_height, to.sun_height, sun.y).clamp(0.0, 1.0);
    let mix = |part: fn(&DaylightKeyframe) -> Vec3| part(from).lerp(part(to), blend);
    EnvironmentLighting {
        key_direction: key.with_y(key.y.max(MIN_KEY_HEIGHT)).normalize(),
        key_light: mix(|keyframe| keyframe.key_light),
        sky_light: mix(|keyframe| keyframe.sky_light),
        ground_light: mix(|keyframe| keyframe.ground_light),
        zenith: mix(|keyframe| keyframe.zenith),
        horizon: mix(|keyframe| keyframe.horizon),
        sun_glow: mix(|keyframe| keyframe.sun_glow),
        sun_direction: sun,
        moon_direction: moon,
        fog_density: from.fog_density.lerp(to.fog_density, blend),
        night: smoothstep(0.08, -0.14, sun.y),
        body_light: 0.0,
        shows_heat: false,
        is_submerged: false,
    }
}

/// Darkens the lighting by `darkness`, from 0 to 1. The sky dims along with the key light.
pub fn darken_for_cave(day: EnvironmentLighting, darkness: f32) -> EnvironmentLighting {
    const DARKEST: Vec3 = Vec3::new(0.008, 0.011, 0.02);
    let share = DARKEST.powf(darkness);
    EnvironmentLighting {
        key_light: day.key_light * share,
        sky_light: day.sky_light * share,
        ground_light: day.ground_light * share,
        zenith: day.zenith * share,
        horizon: day.horizon * share,
        sun_glow: day.sun_glow * share,
        night: day.night.max(darkness),
        ..day
    }
}

/// Returns the direction toward a celestial body that is highest when `hours` is 12.
fn direction(hours: f32) -> Vec3 {
    let (west, high) = ((hours - 12.0) / 24.0 * TAU).sin_cos();
    let (sin_latitude, cos_latitude) = LATITUDE.to_radians().sin_cos();
    let (sin_declination, cos_declination) = DECLINATION.to_radians().sin_cos();
    let up = sin_latitude * sin_declination + cos_latitude * cos_declination * high;
    let south = sin_latitude * cos_declination * high - cos_latitude * sin_declination;
    yaw_rotation(SKY_BEARING) * Vec3::new(-cos_declination * west, up, south)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_light_never_jumps_from_one_minute_to_the_next() {
        let on_ground = |minute| {
            let light = lighting_at(TimeOfDay::at(0, minute));
            light.key_light * light.key_direction.y + light.sky_light
        };
        for minute in 0..24 * 60 {
            assert!(on_ground(minute).distance(on_ground(minute + 1)) < 0.03, "at minute {minute}");
        }
    }

    #[test]
    fn in_a_cave_the_background_follows_the_main_light() {
        let day = lighting_at(TimeOfDay::NOON);
        for cave in [0.3, 1.0].map(|darkness| darken_for_cave(day, darkness)) {
            let share = cave.key_light / day.key_light;
            assert!(
                share.max_element() < 0.5 && share.abs_diff_eq(cave.horizon / day.horizon, 1e-5)
            );
        }
    }

    #[test]
    fn lamps_are_on_at_midnight_and_off_at_noon() {
        assert_eq!([0, 12].map(|hour| lighting_at(TimeOfDay::at(hour, 0)).night), [1.0, 0.0]);
    }
}
