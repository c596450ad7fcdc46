//! Moves the weather on, and chooses each new spell.

use crate::base::{Rng, TimeOfDay};
use crate::sim::{WeatherRule, World};

pub fn step(world: &mut World, time_before: TimeOfDay) {
    let weather = &mut world.weather;
    weather.step();
    weather.moon = weather.moon.after(world.time.since(time_before));
    let is_changing = world.rules.weather == WeatherRule::Changing
        || (world.rules.weather == WeatherRule::Auto && world.mode_rules.changing_weather);
    if is_changing && weather.spell_ticks == 0 {
        weather.begin_next_spell(Rng::keyed(&[world.seed, u64::from(weather.ticks)]));
    }
}
