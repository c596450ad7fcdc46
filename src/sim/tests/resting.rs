//! Beds: resting hurries the clock, but never past a horde, and nobody wakes among zombies.

use glam::Vec3;

use crate::base::TimeOfDay;
use crate::sim::CommandButton::Use;
use crate::sim::systems::{placing, resting, spawning};
use crate::sim::testing::{ME, OTHER, tapping, walking};
use crate::sim::{
    ActorSpawnKind, DamageCause, GameMode, GameRules, PlayerCommand, RestState, World, ZombieKind,
};

/// This is level ground on the airstrip, far from its zombies.
const CAMP: Vec3 = Vec3::new(-330.0, 0.0, 330.0);

fn lie_down_at(time: TimeOfDay, has_zombies: bool) -> World {
    let mut world = World::of(GameMode::Survival, 0);
    world.set_rules(GameRules { zombies: has_zombies, ..world.rules() });
    let floor = world.space.layout.terrain.on_ground(glam::vec2(CAMP.x, CAMP.z)) + Vec3::Y * 0.5;
    placing::teleport(&mut world, ME, floor + Vec3::X * 5.0).unwrap();
    world.put("wood_floor", floor, 0.0).unwrap();
    world.put("bed", floor, 0.0).unwrap();
    placing::teleport(&mut world, ME, floor + Vec3::new(1.5, 0.1, 0.0)).unwrap();
    world.run(1.0, PlayerCommand::IDLE);
    world.time = time;
    world.act_at(ME, floor + Vec3::Y * 0.2, tapping(Use));
    world
}

fn state(world: &World) -> RestState {
    resting::state_of(world, &world.players[&ME])
}

/// Returns the minutes of the game's clock that pass in 2 s, which is one at the usual pace.
fn minutes_in_two_seconds(world: &mut World) -> u32 {
    let before = world.time;
    world.run(2.0, PlayerCommand::IDLE);
    (world.time.since(before) + 30_000) / 60_000
}

#[test]
fn the_clock_runs_thirty_times_as_fast_only_while_everybody_rests() {
    let mut world = lie_down_at(TimeOfDay::at(21, 0), false);
    assert_eq!((minutes_in_two_seconds(&mut world), state(&world)), (30, RestState::Resting));
    spawning::join(&mut world, OTHER);
    assert_eq!((minutes_in_two_seconds(&mut world), state(&world)), (1, RestState::Waiting));
    world.run(1.0, PlayerCommand { movement: glam::Vec2::NEG_Y, ..walking(&[]) });
    assert_eq!(state(&world), RestState::Up);
}

#[test]
fn the_evening_a_horde_or_the_dawn_ends_a_rest() {
    for (start, end) in [
        (TimeOfDay::at(17, 0), TimeOfDay::at(17, 30)),
        (TimeOfDay::at(23, 0), TimeOfDay::at(23, 30)),
        (TimeOfDay::at(5, 0), TimeOfDay::DAWN),
    ] {
        let mut world = lie_down_at(start, true);
        world.run(4.0, PlayerCommand::IDLE);
        assert_eq!(state(&world), RestState::Up);
        assert!(world.time.since(end) < 5 * 60_000, "{}", world.time);
    }
}

#[test]
fn nobody_wakes_in_a_bed_that_zombies_have_overrun() {
    let [quiet, overrun] = [30.0, 4.0].map(|metres| {
        let mut world = lie_down_at(TimeOfDay::NOON, false);
        let bed = world.me().motion.position;
        let kind = ActorSpawnKind::Zombie(ZombieKind::Walker);
        let zombie = placing::spawn_actor(&mut world, kind, bed + Vec3::X * metres).unwrap();
        world.kill(ME, DamageCause::Zombie);
        spawning::respawn(&mut world, ME);
        let feet = world.me().motion.position;
        [bed, world.actors[zombie].position].map(|from| from.distance(feet))
    });
    assert!(quiet[0] < 3.0, "{quiet:?}");
    assert!((42.0..48.0).contains(&overrun[0]) && overrun[1] > 40.0, "{overrun:?}");
}
