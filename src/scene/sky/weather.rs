//! What cloud, mist, fog and rain do to a fair day's light.

use glam::{FloatExt, Vec3};

use crate::base::{TimeOfDay, luminance, smoothstep};
use crate::render::{CloudLayer, EnvironmentLighting, Fog};
use crate::sim::{AirDensity, CLOUD_PERIOD, Weather, WeatherConditions};

/// A closed layer of cloud passes this share of the key light on as grey sky light.
const CLOUD_TRANSMISSION: f32 = 0.3;
/// This share of the key light still comes from one side, which keeps shapes readable.
const DIRECT_THROUGH_CLOUD: f32 = 0.1;
const CLOUD_TINT: Vec3 = Vec3::new(0.9, 1.0, 1.14);
/// The light under cloud keeps this share of the hour's colour.
const HOUR_COLOR: f32 = 0.4;
/// Rain at its heaviest takes this share of the light, and a storm this share of the rest.
const GLOOM: [f32; 2] = [0.6, 0.3];

/// Mist and fog thin by a factor of e in these many metres of height.
const MIST_HEIGHT: f32 = 20.0;
const FOG_HEIGHT: f32 = 130.0;

pub fn apply(
    fair: EnvironmentLighting,
    time: TimeOfDay,
    weather: &Weather,
    lowland: f32,
) -> EnvironmentLighting {
    let WeatherConditions { overcast, fog, rain, storm } = weather.conditions;
    let veil = smoothstep(0.1, 1.0, overcast).max(0.92 * fog);
    let daylight =
        fair.sky_light * 0.8 + fair.key_light * fair.key_direction.y * CLOUD_TRANSMISSION;
    let grey = (CLOUD_TINT * luminance(daylight)).lerp(daylight, HOUR_COLOR);
    let veiled = |color: Vec3, brightness: f32| color.lerp(grey * brightness, veil);
    let through = 1.0.lerp(DIRECT_THROUGH_CLOUD, veil);
    let lighting = EnvironmentLighting {
        key_light: fair.key_light * through,
        sky_light: veiled(fair.sky_light, 1.0),
        ground_light: veiled(fair.ground_light, 0.36),
        zenith: veiled(fair.zenith, 0.75),
        horizon: veiled(fair.horizon, 0.72),
        sunward_horizon: veiled(fair.sunward_horizon, 0.9),
        sun_glow: fair.sun_glow * (1.0 - veil) + fair.key_light * 0.1 * fog,
        sun_disc: fair.sun_disc * (1.0 - veil),
        sky_scale: fair.sky_scale * (1.0 - veil),
        sky_floor: veiled(fair.sky_floor, 1.1),
        fog: fog_at(fair.fog, time, weather.conditions, lowland),
        clouds: CloudLayer {
            cover: fair.clouds.cover.lerp(1.0, overcast),
            offset: weather.cloud_drift / CLOUD_PERIOD,
            light: fair.clouds.light * 1.0.lerp(0.3, veil),
            ambient: veiled(fair.clouds.ambient, 0.9),
            shadow: 1.0 - veil,
            ..fair.clouds
        },
        wetness: weather.wetness,
        rain,
        ..fair
    };
    // The night is dark enough already.
    let gloom = (1.0 - GLOOM[0] * rain) * (1.0 - GLOOM[1] * storm);
    lighting.scaled(Vec3::splat(gloom.lerp(1.0, 0.6 * fair.night)))
}

fn fog_at(haze: Fog, time: TimeOfDay, conditions: WeatherConditions, lowland: f32) -> Fog {
    let air = AirDensity::at(time, conditions);
    let fog = conditions.fog;
    Fog {
        density: haze.density + air.even,
        mist_density: air.mist,
        mist_base: lowland,
        mist_height: MIST_HEIGHT.lerp(FOG_HEIGHT, fog * fog),
    }
}
