use std::collections::BTreeSet;

use glam::Vec2;

use crate::base::{TICKS_PER_SECOND, TimeOfDay};
use crate::sim::systems::{persistence, weather};
use crate::sim::{
    ArenaRecord, GameMode, GameRules, Weather, WeatherKind, WeatherRule, Wind, World,
};

const MINUTE: u32 = 60 * TICKS_PER_SECOND;

fn range_with(rule: WeatherRule) -> World {
    let mut world = World::of(GameMode::Range, 3);
    world.set_rules(GameRules { weather: rule, ..world.rules() });
    world
}

fn step(world: &mut World) -> Weather {
    weather::step(world, world.time);
    world.weather
}

#[test]
fn changing_weather_brings_every_kind_and_never_jumps() {
    let mut world = range_with(WeatherRule::Changing);
    let mut kinds = BTreeSet::new();
    for _ in 0..600 * MINUTE {
        let (before, now) = (world.weather, step(&mut world));
        if now.kind != before.kind {
            kinds.insert(now.kind.to_string());
        }
        let strengths =
            |it: Weather| [it.conditions.overcast, it.conditions.fog, it.conditions.rain];
        for (before, now) in strengths(before).into_iter().zip(strengths(now)) {
            assert!((before - now).abs() < 0.001);
        }
        assert!(before.wind.velocity().distance(now.wind.velocity()) < 0.01);
        assert!(now.conditions.rain <= now.conditions.overcast + 0.001, "rain from a clear sky");
    }
    assert_eq!(kinds.len(), 5, "{kinds:?}");
}

#[test]
fn the_range_is_clear_and_still_and_a_rule_holds_its_kind() {
    for (rule, kind) in
        [(WeatherRule::Auto, WeatherKind::Clear), (WeatherRule::Fog, WeatherKind::Fog)]
    {
        let mut world = range_with(rule);
        assert!((0..60 * MINUTE).all(|_| step(&mut world).kind == kind));
        assert_eq!(world.weather.wind.speed == 0.0, rule == WeatherRule::Auto);
    }
}

#[test]
fn a_wind_from_the_north_blows_south_and_one_from_the_east_blows_west() {
    assert!(Wind::new(2.0, 0.0).velocity().abs_diff_eq(Vec2::new(0.0, 2.0), 1e-5));
    assert!(Wind::new(2.0, 90.0).velocity().abs_diff_eq(Vec2::new(-2.0, 0.0), 1e-5));
}

#[test]
fn lightning_strikes_only_in_a_storm_and_never_within_four_seconds_of_the_last() {
    let strikes = |rule: WeatherRule| {
        let mut world = range_with(rule);
        let is_striking = |_: &u32| step(&mut world).lightning().is_some_and(|it| it.age == 0);
        (0..10 * MINUTE).filter(is_striking).collect::<Vec<_>>()
    };
    assert_eq!(strikes(WeatherRule::Rain), [0; 0]);
    let ticks = strikes(WeatherRule::Storm);
    assert!((40..=75).contains(&ticks.len()), "{}", ticks.len());
    assert!(ticks.is_sorted_by(|a, b| b - a >= 4 * TICKS_PER_SECOND));
}

#[test]
fn the_moon_ages_with_the_clock() {
    let mut world = range_with(WeatherRule::Auto);
    let before = world.weather.moon.days();
    world.time = TimeOfDay::at(3, 0);
    weather::step(&mut world, TimeOfDay::at(21, 0));
    assert_eq!(world.weather.moon.days() - before, 0.25);
}

#[test]
fn saved_weather_comes_back_unless_the_host_has_fixed_another() {
    let mut stormy = range_with(WeatherRule::Storm);
    let saved = step(&mut stormy);
    let restored = |rule: WeatherRule| {
        let mut world = range_with(rule);
        persistence::restore(&mut world, ArenaRecord::of(persistence::map_state(&stormy))).unwrap();
        world.weather
    };
    assert_eq!(restored(WeatherRule::Changing), saved);
    assert_eq!(restored(WeatherRule::Clear).kind, WeatherKind::Clear);
}
