use glam::{Vec3, Vec3Swizzles};
use proptest::prelude::*;

use crate::base::{PlayerId, TimeOfDay, ViewAngles, seeded_cases, yaw_rotation};
use crate::sim::CommandButton::{Crouch, Fire, Prone, Sprint, Use};
use crate::sim::systems::{construction, placing};
use crate::sim::testing::{ME, PLOT, facing, holding, tapping, walking};
use crate::sim::{
    ActorId, ActorSpawnKind, CommandButton, Difficulty, GameEvent, GameMode, GameRules,
    PlayerCommand, SmokeCloud, WeatherKind, World, ZombieKind,
};

const HUT: Vec3 = Vec3::new(70.0, 0.0, 30.0);

fn field() -> World {
    let mut world = World::of(GameMode::Range, 0);
    world.actors.clear();
    placing::teleport(&mut world, ME, HUT).unwrap();
    world
}

/// `ME` stands inside the hut, behind the shut door to the south.
fn sealed_hut() -> World {
    let mut world = field();
    placing::teleport(&mut world, ME, HUT + Vec3::Z * 9.0).unwrap();
    let mut world = world.with_hut();
    for x in [-2.0, 2.0] {
        world.put("wood_wall", PLOT + Vec3::X * x, 90.0).unwrap();
    }
    placing::teleport(&mut world, ME, PLOT).unwrap();
    world
}

/// The zombie faces south.
fn zombie(world: &mut World, kind: ZombieKind, from_me: Vec3) -> ActorId {
    placing::spawn_actor(world, ActorSpawnKind::Zombie(kind), HUT + from_me).unwrap()
}

fn is_indoors(feet: Vec3) -> bool {
    (feet - HUT).xz().abs().max_element() < 2.0
}

#[test]
fn it_sees_further_by_day_and_by_a_lamp_than_in_the_dark_and_less_of_a_lower_stance() {
    let is_seen = |hour: u32, stance: &[CommandButton], has_lamp: bool, metres: f32| {
        let mut world = field();
        world.time = TimeOfDay::at(hour, 0);
        if has_lamp {
            world.dress(ME, &["headlamp"]);
            world.tick(tapping(CommandButton::Vision));
        }
        world.run(1.0, holding(stance));
        let id = zombie(&mut world, ZombieKind::Walker, Vec3::NEG_Z * metres);
        world.run(0.3, holding(stance));
        world.zombie_ai.is_alerted(id)
    };
    // A zombie sees 28 m, times 0.3 in the dark, 0.55 crouching and 0.25 prone, and times 2.5 for a lamp that is carried.
    for (hour, stance, has_lamp, reach) in [
        (12, &[][..], false, 28.0),
        (12, &[Crouch], false, 15.4),
        (12, &[Prone], false, 7.0),
        (0, &[], false, 8.4),
        (0, &[], true, 70.0),
    ] {
        let seen = [-0.6, 0.6].map(|off| is_seen(hour, stance, has_lamp, reach + off));
        assert_eq!(seen, [true, false], "{hour} h, {stance:?}, {has_lamp}");
    }
}

#[test]
fn with_its_back_turned_it_hears_shots_and_steps_by_how_loud_they_are() {
    let is_heard = |command: PlayerCommand, metres: f32| {
        let mut world = field();
        world.arm(&["pistol"]);
        world
            .run(0.6, PlayerCommand { pressed: Default::default(), ..facing(90.0, 90.0, command) });
        let from_me = world.me().motion.position - HUT + Vec3::Z * metres;
        let id = zombie(&mut world, ZombieKind::Walker, from_me);
        world.run(0.5, facing(90.0, 90.0, command));
        world.zombie_ai.is_alerted(id)
    };
    let loud = [tapping(Fire), walking(&[Sprint]), walking(&[]), walking(&[Crouch])];
    assert_eq!(loud.map(|command| is_heard(command, 25.0)), [true, false, false, false]);
    assert_eq!(loud.map(|command| is_heard(command, 10.0)), [true, true, false, false]);
    assert_eq!(loud.map(|command| is_heard(command, 4.0)), [true, true, true, false]);
}

#[test]
fn it_goes_round_a_house_and_in_by_the_open_door_and_breaks_nothing() {
    let mut world = sealed_hut();
    world.act_at(ME, PLOT + Vec3::new(0.0, 1.2, 2.0), tapping(Use));
    let id = zombie(&mut world, ZombieKind::Walker, Vec3::NEG_Z * 8.0);
    world.zombie_ai.send_after(id, ME);
    let count = world.space.pieces().count();
    let ticks = (0..1800).position(|_| world.tick(PlayerCommand::IDLE).vitals.health < 100.0);
    assert!(ticks.is_some() && world.space.pieces().count() == count);
    assert!(world.actors[id].position.distance(PLOT) < 1.8);
}

#[test]
fn none_walks_or_strikes_through_a_wall_however_many_press_on_it() {
    let cases = (0.0..360.0f32, [-1.5..1.5f32, -0.3..1.5f32]);
    proptest!(seeded_cases(6), |((bearing, [x, z]) in cases)| {
        let mut world = sealed_hut();
        placing::teleport(&mut world, ME, PLOT + Vec3::new(x, 0.0, z)).unwrap();
        let ids: Vec<_> = (0..24u8).map(|number| {
            let from_me = yaw_rotation(bearing + 9.0 * f32::from(number)) * Vec3::Z * 7.0;
            let kind = if number.is_multiple_of(2) { ZombieKind::Walker } else { ZombieKind::Runner };
            let id = zombie(&mut world, kind, from_me);
            world.zombie_ai.send_after(id, ME);
            id
        }).collect();
        let count = world.space.pieces().count();
        let mut ticks = 0;
        while world.space.pieces().count() == count {
            prop_assert_eq!(world.me().vitals.health, 100.0);
            prop_assert!(!ids.iter().any(|id| is_indoors(world.actors[*id].position)));
            prop_assert!(ticks < 7200, "they never broke in");
            world.tick(PlayerCommand::IDLE);
            ticks += 1;
        }
    });
}

#[test]
fn one_that_a_wall_stops_stands_back_so_that_its_arms_stay_on_its_own_side() {
    let mut world = sealed_hut();
    let id = zombie(&mut world, ZombieKind::Walker, Vec3::Z * 8.0);
    world.zombie_ai.send_after(id, ME);
    world.run(8.0, PlayerCommand::IDLE);
    for _ in 0..600 {
        world.tick(PlayerCommand::IDLE);
        // The zombie's hands are 0.75 m ahead of it, and the door is 2 m from the middle.
        assert!((2.75..3.1).contains(&(world.actors[id].position.z - HUT.z)));
    }
}

#[test]
fn a_horde_at_a_door_waits_its_turn_and_nobody_stands_inside_another() {
    let mut world = sealed_hut();
    let ids = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(|place| {
        let id = zombie(&mut world, ZombieKind::Walker, Vec3::Z * (7.0 + place));
        world.zombie_ai.send_after(id, ME);
        id
    });
    let count = world.space.pieces().count();
    world.run(9.0, PlayerCommand::IDLE);
    let feet = ids.map(|id| world.actors[id].position);
    for (index, one) in feet.iter().enumerate() {
        assert!(feet[..index].iter().all(|other| other.distance(*one) > 0.5), "{feet:?}");
    }
    let is_broken = |_: &u32| {
        world.tick(PlayerCommand::IDLE);
        world.space.pieces().count() < count
    };
    // Four walkers fit at a door, and take 15 s over its 300 health.
    let seconds = (9 * 60..90 * 60).find(is_broken).map(|tick| tick / 60);
    assert!(seconds.is_some_and(|seconds| seconds >= 15), "{seconds:?}");
}

#[test]
fn a_first_nights_horde_can_be_fought_through_a_loophole_and_not_through_a_plain_door() {
    let outcomes = ["wood_loophole_door", "wood_door"].map(|kind| {
        let mut world = sealed_hut();
        let plain = world.content.guid("wood_door");
        let (door, _) = world.space.pieces().iter().find(|(_, it)| it.kind == plain).unwrap();
        construction::edit_piece(&mut world, ME, door, None).unwrap();
        world.put(kind, PLOT + Vec3::Z * 2.0, 0.0).unwrap();
        placing::teleport(&mut world, ME, PLOT + Vec3::Z * 0.9).unwrap();
        world.arm(&["axe"]);
        let ids = [0.0, 1.0, 2.0, 3.0].map(|place| {
            let id = zombie(&mut world, ZombieKind::Walker, Vec3::Z * (7.0 + place));
            world.zombie_ai.send_after(id, ME);
            id
        });
        let living = |world: &World| -> Vec<Vec3> {
            let zombies = ids.iter().filter_map(|id| world.actors.get(*id));
            zombies.filter(|it| !it.is_down()).map(|it| it.position + Vec3::Y * 1.55).collect()
        };
        let count = world.space.pieces().count();
        for _ in 0..40 * 60 {
            let eye = world.me().motion.eye();
            let heads = living(&world).into_iter().filter(|head| head.distance(eye) < 2.4);
            let head = heads.min_by_key(|head| head.distance(eye).to_bits());
            world.tick(head.map_or(PlayerCommand::IDLE, |head| PlayerCommand {
                look: ViewAngles::from_direction(head - eye),
                ..tapping(Fire)
            }));
            if world.space.pieces().count() < count {
                break;
            }
        }
        (living(&world).len(), world.me().vitals.health)
    });
    assert!(outcomes[0].0 == 0 && outcomes[0].1 > 50.0 && outcomes[1].0 == 4, "{outcomes:?}");
}

#[test]
fn a_blow_hurts_by_kind_and_difficulty() {
    let first_blow = |kind: ZombieKind, difficulty: Difficulty| {
        let mut world = field();
        world.set_rules(GameRules { difficulty, ..world.rules() });
        zombie(&mut world, kind, Vec3::NEG_Z * 3.0);
        (0..300)
            .map(|_| 100.0 - world.tick(PlayerCommand::IDLE).vitals.health)
            .find(|damage| *damage > 0.0)
    };
    let kinds = [ZombieKind::Walker, ZombieKind::Runner, ZombieKind::Brute];
    assert_eq!(kinds.map(|kind| first_blow(kind, Difficulty::Normal)), [12.0, 8.0, 30.0].map(Some));
    assert_eq!(first_blow(ZombieKind::Brute, Difficulty::Hard), Some(45.0));
    assert_eq!(first_blow(ZombieKind::Brute, Difficulty::Easy), Some(18.0));
}

#[test]
fn a_safezone_keeps_zombies_out_and_nobody_in_it_is_hurt_or_hurts() {
    let mut world = World::of(GameMode::Survival, 0);
    let layout = world.space.layout.clone();
    let ground = |z: f32| layout.terrain.on_ground(glam::vec2(215.0, z));
    placing::teleport(&mut world, ME, ground(346.0)).unwrap();
    let id =
        placing::spawn_actor(&mut world, ActorSpawnKind::Zombie(ZombieKind::Runner), ground(335.0))
            .unwrap();
    world.zombie_ai.send_after(id, ME);
    world.arm(&["pistol"]);
    world.run(1.1, facing(180.0, 90.0, walking(&[])));
    assert!(world.space.layout.map.is_in_safezone(world.me().motion.position));
    for _ in 0..600 {
        world.act_at(ME, world.actors[id].center(), tapping(Fire));
        assert!(!world.space.layout.map.is_in_safezone(world.actors[id].position));
    }
    assert!(world.me().shots_fired > 5 && !world.actors[id].is_down());
    assert_eq!(world.me().vitals.health, 100.0);
}

#[test]
fn hordes_come_three_times_a_night_and_grow_with_each_night_survived() {
    let mut world = World::of(GameMode::Survival, 0);
    let feet = world.space.layout.terrain.on_ground(glam::vec2(60.0, 300.0));
    placing::teleport(&mut world, ME, feet).unwrap();
    world.tick(PlayerCommand::IDLE);
    let mut risen_at = |hour: u32, minute: u32| {
        world.time = TimeOfDay::at(hour, minute - 1);
        world.actors.clear();
        world.events.clear();
        world.run(2.1, PlayerCommand::IDLE);
        let is_told = world.events.iter().any(|event| matches!(event, GameEvent::HordeSent { .. }));
        assert_eq!(is_told, !world.actors.is_empty());
        world.actors.len()
    };
    let times = [(15, 30), (20, 30), (23, 30), (2, 30), (5, 30), (20, 30)];
    assert_eq!(times.map(|(hour, minute)| risen_at(hour, minute)), [0, 4, 7, 9, 0, 7]);
}

#[test]
fn it_sees_half_as_far_in_fog_and_hears_half_as_far_in_a_storm() {
    let notices = |kind: WeatherKind, from_me: Vec3, noise_radius: f32| {
        let mut world = field();
        world.weather.set_kind(kind);
        let id = zombie(&mut world, ZombieKind::Walker, from_me);
        world.make_noise(PlayerId::NOBODY, HUT, noise_radius);
        world.run(0.3, holding(&[]));
        world.zombie_ai.is_alerted(id)
    };
    let (ahead, behind) = (Vec3::NEG_Z, Vec3::Z);
    assert!(notices(WeatherKind::Clear, ahead * 20.0, 0.0));
    assert!(!notices(WeatherKind::Fog, ahead * 20.0, 0.0));
    assert!(notices(WeatherKind::Fog, ahead * 12.0, 0.0));
    assert!(notices(WeatherKind::Clear, behind * 20.0, 30.0));
    assert!(!notices(WeatherKind::Storm, behind * 20.0, 30.0));
    assert!(notices(WeatherKind::Storm, behind * 12.0, 30.0));
}

#[test]
fn it_does_not_see_through_smoke_until_that_has_cleared() {
    let mut world = field();
    let cloud = SmokeCloud::new(HUT + Vec3::NEG_Z * 8.0, 8.0, &world.weather, &world.space);
    world.smoke.add(cloud);
    world.run(1.0, PlayerCommand::IDLE);
    let mut sees_after = |seconds: f32| {
        world.run(seconds, PlayerCommand::IDLE);
        let id = zombie(&mut world, ZombieKind::Walker, Vec3::NEG_Z * 16.0);
        world.run(0.3, PlayerCommand::IDLE);
        let sees = world.zombie_ai.is_alerted(id);
        world.actors.clear();
        sees
    };
    assert_eq!([sees_after(0.0), sees_after(12.0)], [false, true]);
}
