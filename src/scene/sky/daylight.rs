//! Where the sun and the moon are at each hour, and what light they give on a fair day.

use std::f32::consts::TAU;

use glam::Vec3;

use super::clear_sky::ClearSky;
use crate::base::{TimeOfDay, luminance, smoothstep};
use crate::render::{CloudLayer, EnvironmentLighting, Fog, SkyRadiance};
use crate::sim::{MoonAge, celestial_direction};

/// The moon casts the shadows when the sine of the sun's elevation is below this. Neither gives
/// light at that point.
const MOON_HANDOVER_HEIGHT: f32 = -0.05;
/// Night is at its darkest when the sun is this low.
const NIGHT_HEIGHT: f32 = -0.22;
/// The key light's direction is kept this high, or shadows would stretch without end.
const MIN_KEY_HEIGHT: f32 = 0.24;

/// Shade gets this many times the sky's light, for what bounces off clouds and the land.
const SKYLIGHT_GAIN: f32 = 1.55;
/// That bounced light has lost this share of the sky's colour.
const SKYLIGHT_GREYING: f32 = 0.48;
const LAND_ALBEDO: Vec3 = Vec3::new(0.18, 0.16, 0.11);
/// Away from the sun, haze near the ground has this share of its colour from the sky above it.
const SHADED_HAZE: f32 = 0.35;
/// Fog's glow is the aureole times this, which is the peak of its phase function.
const GLOW_PEAK: f32 = 0.4;

/// The night's colours are those of a full moon.
const MOONLIGHT: Vec3 = Vec3::new(0.03, 0.043, 0.076);
const NIGHT_SKYLIGHT: Vec3 = Vec3::new(0.018, 0.027, 0.056);
const NIGHT_ZENITH: Vec3 = Vec3::new(0.003, 0.007, 0.021);
const NIGHT_HORIZON: Vec3 = Vec3::new(0.015, 0.026, 0.05);
/// With no moon, the stars leave this share of the moon's light, and of the sky's.
const STARLIGHT: [f32; 2] = [0.2, 0.6];

/// Haze replaces this much light in each metre, at noon and when the sun is low.
const HAZE: [f32; 2] = [0.000_3, 0.000_45];
/// Clouds cover this share of a fair day's sky.
const FAIR_COVER: f32 = 0.3;

pub fn fair_day(time: TimeOfDay, moon_age: MoonAge) -> (EnvironmentLighting, SkyRadiance) {
    let sun = celestial_direction(time.hours());
    let moon = celestial_direction(time.hours() - 24.0 * moon_age.phase());
    let sky = ClearSky::at(sun.y);

    let lit_fraction = 0.5 - 0.5 * (moon_age.phase() * TAU).cos();
    let moonshine = lit_fraction * smoothstep(-0.1, 0.15, moon.y);
    let [moon_share, night_share] = STARLIGHT.map(|least| least + (1.0 - least) * moonshine);
    let moonlight = MOONLIGHT * moon_share * smoothstep(MOON_HANDOVER_HEIGHT, NIGHT_HEIGHT, sun.y);
    let sunlight = sky.sunlight * (1.0 - sun.y / MOON_HANDOVER_HEIGHT).clamp(0.0, 1.0);
    let (key, key_light) =
        if sun.y > MOON_HANDOVER_HEIGHT { (sun, sunlight) } else { (moon, moonlight) };
    let key_direction = key.with_y(key.y.max(MIN_KEY_HEIGHT)).normalize();

    let greyed = sky.skylight.lerp(Vec3::splat(luminance(sky.skylight)), SKYLIGHT_GREYING);
    let sky_light = greyed * SKYLIGHT_GAIN + NIGHT_SKYLIGHT * night_share;
    let (horizon, night_horizon) = (sky.horizon(), NIGHT_HORIZON * night_share);
    let is_sun_on_clouds = sky.cloud_light != Vec3::ZERO;
    let lighting = EnvironmentLighting {
        key_direction,
        key_light,
        sky_light,
        ground_light: LAND_ALBEDO * (key_light * key_direction.y + 1.5 * sky_light),
        zenith: sky.skylight.lerp(greyed, 0.3) + NIGHT_ZENITH * night_share,
        horizon: horizon.toward(-0.4).lerp(sky.skylight, SHADED_HAZE) + night_horizon,
        sunward_horizon: horizon.toward(1.0) + night_horizon,
        sun_glow: horizon.aureole * GLOW_PEAK,
        sun_disc: sky.sunlight,
        sky_scale: Vec3::ONE,
        sky_floor: NIGHT_ZENITH * night_share,
        sun_direction: sun,
        moon_direction: moon,
        fog: Fog::even(HAZE[0] + (HAZE[1] - HAZE[0]) * smoothstep(0.55, 0.1, sun.y)),
        clouds: CloudLayer {
            cover: FAIR_COVER,
            light_direction: if is_sun_on_clouds { sun } else { moon },
            light: sky.cloud_light + MOONLIGHT * moonshine * smoothstep(-0.13, NIGHT_HEIGHT, sun.y),
            ambient: greyed * SKYLIGHT_GAIN + night_horizon * 0.6,
            ..CloudLayer::default()
        },
        night: darkness(time),
        ..EnvironmentLighting::default()
    };
    (lighting, sky.radiance)
}

/// Returns how far night has fallen, from 0 to 1.
pub fn darkness(time: TimeOfDay) -> f32 {
    smoothstep(0.08, -0.14, celestial_direction(time.hours()).y)
}

/// Darkens the lighting by `darkness`, from 0 to 1. The sky dims along with the key light.
pub fn darken_for_cave(day: EnvironmentLighting, darkness: f32) -> EnvironmentLighting {
    const DARKEST: Vec3 = Vec3::new(0.008, 0.011, 0.02);
    EnvironmentLighting { night: day.night.max(darkness), ..day.scaled(DARKEST.powf(darkness)) }
}
