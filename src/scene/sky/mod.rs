//! The sky and the light that it gives, by the hour and the weather.

mod clear_sky;
mod daylight;
mod lightning;
mod scattering;
mod weather;

pub use daylight::{darken_for_cave, darkness};
pub use lightning::{add_bolt, light_by_lightning};

use glam::Vec3;

use crate::base::{TimeOfDay, smoothstep};
use crate::content::map::MapLayout;
use crate::render::{EnvironmentLighting, SkyRadiance};
use crate::sim::Weather;

/// `lowland` is the height at which mist lies thickest.
pub fn lighting_at(
    time: TimeOfDay,
    weather: &Weather,
    lowland: f32,
) -> (EnvironmentLighting, SkyRadiance) {
    let (fair, radiance) = daylight::fair_day(time, weather.moon);
    (weather::apply(fair, time, weather, lowland), radiance)
}

/// Returns the light that dust scatters in each metre. There is dust only where trees stand around the eye.
pub fn mote_light(lighting: &EnvironmentLighting, layout: &MapLayout, eye: Vec3) -> Vec3 {
    const DENSITY: f32 = 0.0055;
    /// The trees' shade is averaged over this many metres, so that the glow changes slowly on a walk.
    const RADIUS: f32 = 7.0;
    let around =
        [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|it| eye + it * RADIUS);
    let exposure = around.map(|point| layout.outdoor_sky_exposure(point)).iter().sum::<f32>() / 5.0;
    lighting.sun_disc * DENSITY * smoothstep(1.0, 0.85, exposure)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::luminance;
    use crate::sim::{MoonAge, WeatherKind};

    fn lighting(minute: u32, weather: &Weather) -> EnvironmentLighting {
        lighting_at(TimeOfDay::at(0, minute), weather, 0.0).0
    }

    fn on_ground(light: EnvironmentLighting) -> glam::Vec3 {
        light.key_light * light.key_direction.y + light.sky_light
    }

    #[test]
    fn the_light_never_jumps_from_one_minute_to_the_next() {
        for kind in [WeatherKind::Clear, WeatherKind::Storm] {
            let mut weather = Weather::default();
            weather.set_kind(kind);
            for minute in 0..24 * 60 {
                let [now, next] = [minute, minute + 1].map(|it| on_ground(lighting(it, &weather)));
                assert!(now.distance(next) < 0.04, "{kind} at minute {minute}: {now} {next}");
            }
        }
    }

    #[test]
    fn in_a_cave_the_background_follows_the_main_light() {
        let day = lighting(12 * 60, &Weather::default());
        for cave in [0.3, 1.0].map(|darkness| darken_for_cave(day, darkness)) {
            let share = cave.key_light / day.key_light;
            assert!(
                share.max_element() < 0.5 && share.abs_diff_eq(cave.horizon / day.horizon, 1e-5)
            );
        }
    }

    #[test]
    fn lamps_are_on_at_midnight_and_off_at_noon() {
        assert_eq!(
            [0, 12 * 60].map(|minute| lighting(minute, &Weather::default()).night),
            [1.0, 0.0]
        );
    }

    #[test]
    fn a_full_moon_is_high_at_midnight_and_brighter_than_a_new_one_but_far_from_day() {
        let at_midnight = |days: f32| {
            lighting(0, &Weather { moon: MoonAge::from_days(days), ..Weather::default() })
        };
        let (new, full) = (at_midnight(0.0), at_midnight(8.0));
        assert!(full.moon_direction.y > 0.7 && new.moon_direction.y < 0.0);
        let noon = lighting(12 * 60, &Weather::default());
        let [new, full, noon] = [new, full, noon].map(|it| luminance(on_ground(it)));
        assert!(full > 2.0 * new && full < noon / 15.0, "{new} {full} {noon}");
    }
}
