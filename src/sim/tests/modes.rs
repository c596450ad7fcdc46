//! A mode plays by its own rules on any map.

use crate::base::TimeOfDay;
use crate::content::Content;
use crate::sim::systems::spawning;
use crate::sim::testing::ME;
use crate::sim::{Arena, GameEvent, GameMode, PlayerCommand, PlayerVitals, World};

/// These are the built-in maps that are not courses.
const MAPS: [&str; 3] = ["range", "depot", "island"];
/// Hunger is applied only once in three seconds, so a test of it must run for longer.
const HUNGER_SECONDS: f32 = 3.5;

fn playing(mode: GameMode, map: &str) -> World {
    let mut world = World::new(Content::shared(), Arena::new(mode, Some(map)), 0).unwrap();
    spawning::join(&mut world, ME);
    world
}

fn sends_a_horde_at_dusk(world: &mut World) -> bool {
    world.time = TimeOfDay::at(20, 29);
    // The clock is made to run on every map, so that only the rule for hordes decides.
    world.mode_rules.day_from = Some(world.time);
    world.run(5.0, PlayerCommand::IDLE);
    assert!(world.time > TimeOfDay::at(20, 30));
    world.events.iter().any(|event| matches!(event, GameEvent::HordeSent { .. }))
}

#[test]
fn survival_has_hunger_loot_zombies_and_a_running_day_on_every_map() {
    for map in MAPS {
        let mut world = playing(GameMode::Survival, map);
        let start = world.time;
        world.run(HUNGER_SECONDS, PlayerCommand::IDLE);
        assert!(world.time > start, "{map}");
        assert!(world.me().vitals.food < PlayerVitals::default().food, "{map}");
        assert!(world.zombie_ai.count() > 0, "{map}");
        assert!(world.dropped_items.iter().any(|dropped| dropped.is_loot()), "{map}");
    }
}

#[test]
fn survival_has_hordes_on_a_map_that_was_not_made_for_it() {
    assert!(sends_a_horde_at_dusk(&mut playing(GameMode::Survival, "range")));
}

#[test]
fn a_skirmish_has_no_zombies_and_no_hunger_on_any_map() {
    for map in MAPS {
        let mut world = playing(GameMode::Skirmish, map);
        assert!(!sends_a_horde_at_dusk(&mut world), "{map}");
        assert_eq!(world.zombie_ai.count(), 0, "{map}");
        assert_eq!(world.me().vitals.food, PlayerVitals::default().food, "{map}");
    }
}

#[test]
fn the_loadouts_rule_needs_no_hook() {
    let mut world = playing(GameMode::Range, "range");
    world.mode_rules.loadouts = true;
    let item = world.content.loadouts[1].items[0].clone();
    spawning::choose_loadout(&mut world, ME, 1).unwrap();
    assert_eq!(world.carried(&item), 0);
    spawning::respawn(&mut world, ME);
    assert_eq!(world.carried(&item), 1);
}

#[test]
fn the_range_keeps_noon_and_has_no_hunger_or_loot() {
    let mut world = playing(GameMode::Range, "range");
    world.run(HUNGER_SECONDS, PlayerCommand::IDLE);
    assert_eq!(world.time, TimeOfDay::NOON);
    assert_eq!(world.me().vitals.food, PlayerVitals::default().food);
    assert_eq!(world.dropped_items.iter().count(), 0);
}
