//! How near a hunter can come to a deer.

use glam::Vec3;

use crate::sim::systems::placing;
use crate::sim::testing::{ME, holding};
use crate::sim::{Actor, CommandButton, GameMode, Wind, World};

/// The deer stands north of the hunter.
fn bolts(metres: f32, stance: &[CommandButton], wind_bearing: f32) -> bool {
    let mut world = World::of(GameMode::Range, 0);
    world.actors.clear();
    let hunter = Vec3::new(0.0, 0.0, -20.0);
    placing::teleport(&mut world, ME, hunter).unwrap();
    world.run(1.0, holding(stance));
    world.weather.set_wind(Wind { speed: 4.0, bearing: wind_bearing });
    let content = world.content.clone();
    let id = content.creature_named("deer").unwrap();
    let deer = Actor::of_creature(
        id,
        content.creature(id).unwrap(),
        &content,
        hunter + Vec3::NEG_Z * metres,
        0.0,
    );
    let deer = world.animal_ai.spawn(&mut world.actors, &world.space, deer).unwrap();
    world.run(1.0, holding(stance));
    world.actors[deer].is_alerted
}

#[test]
fn a_deer_bolts_at_80_metres_at_half_that_from_a_crouch_and_at_128_downwind() {
    for (metres, stance, wind_bearing) in [
        (80.0, &[][..], 0.0),
        (40.0, &[CommandButton::Crouch], 0.0),
        (128.0, &[CommandButton::Crouch], 180.0),
    ] {
        assert_eq!(
            [-3.0, 3.0].map(|off| bolts(metres + off, stance, wind_bearing)),
            [true, false],
            "{metres}"
        );
    }
}
