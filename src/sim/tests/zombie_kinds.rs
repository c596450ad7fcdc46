//! What makes zombies frightening: the rush and the grab, the scream, the spit and the climb.

use glam::{Vec2, Vec3};

use crate::base::{TimeOfDay, ViewAngles};
use crate::sim::CommandButton::Fire;
use crate::sim::systems::placing;
use crate::sim::testing::{ME, PLOT, holding};
use crate::sim::{ActorId, ActorSpawnKind, GameMode, PlayerCommand, World, ZombieKind};

const FIELD: Vec3 = Vec3::new(0.0, 0.0, -200.0);

fn field() -> World {
    let mut world = World::of(GameMode::Range, 0);
    world.actors.clear();
    placing::teleport(&mut world, ME, FIELD).unwrap();
    world
}

/// The zombie faces south.
fn zombie(world: &mut World, kind: ZombieKind, feet: Vec3) -> ActorId {
    placing::spawn_actor(world, ActorSpawnKind::Zombie(kind), feet).unwrap()
}

/// Backs away from the nearest zombie that has seen `ME`, and swings at its head once it is in reach.
fn back_away_swinging(world: &World) -> PlayerCommand {
    let eye = world.me().motion.eye();
    let chasers = world
        .actors
        .values()
        .filter(|it| it.zombie_kind().is_some() && it.is_alerted && !it.is_down());
    let heads = chasers.map(|it| {
        it.transform().transform_point3(it.settled_skeleton().pivot(crate::content::Bone::Head))
            + Vec3::Y * 0.1
    });
    let Some(head) = heads.min_by_key(|head| head.distance(eye).to_bits()) else {
        return PlayerCommand::IDLE;
    };
    let buttons = holding(if head.distance(eye) < 2.8 { &[Fire] } else { &[] });
    let movement = if head.distance(eye) < 2.2 { Vec2::NEG_Y } else { Vec2::ZERO };
    PlayerCommand {
        look: ViewAngles::from_direction(head - eye),
        movement,
        pressed: buttons.held,
        ..buttons
    }
}

/// Returns whether somebody with an axe, on the open airstrip, lives from dusk to dawn.
fn axeman_survives(seed: u64, nights_before: u16) -> bool {
    let mut world = World::of(GameMode::Survival, seed);
    let runway = Vec3::new(-335.0, 5.1, 280.0);
    placing::teleport(&mut world, ME, runway).unwrap();
    world.arm(&["axe"]);
    world.players.get_mut(&ME).unwrap().career.nights = nights_before;
    // The hours between the waves are skipped, and heal every wound.
    [(20, 29), (23, 29), (2, 29)].into_iter().all(|(hour, minute)| {
        world.time = TimeOfDay::at(hour, minute);
        world.players.get_mut(&ME).unwrap().pawn.vitals = Default::default();
        (0..70 * 60).all(|_| world.tick(back_away_swinging(&world)).vitals.health > 0.0)
    })
}

#[test]
fn an_axe_and_backing_away_does_not_survive_the_third_night() {
    let survivors =
        |nights_before| (0..6).filter(|seed| axeman_survives(*seed, nights_before)).count();
    let [first, third] = [0, 2].map(survivors);
    println!("{first} {third}");
    assert!(first > 0 && third == 0, "{first} {third}");
}

#[test]
fn a_walker_that_keeps_close_works_up_to_a_rush_and_grabs_whoever_only_walks_away() {
    let mut world = field();
    zombie(&mut world, ZombieKind::Walker, FIELD + Vec3::NEG_Z * 4.0);
    let backing = PlayerCommand { movement: Vec2::NEG_Y, ..PlayerCommand::IDLE };
    let grabbed_at = (0..30 * 60).find(|_| world.tick(backing).vitals.grabbed_ticks > 0);
    assert!(grabbed_at.is_some_and(|tick| tick > 6 * 60), "{grabbed_at:?}");
}

#[test]
fn swinging_drains_stamina_in_survival_alone() {
    let stamina = [GameMode::Survival, GameMode::Range].map(|mode| {
        let mut world = World::of(mode, 0);
        world.arm(&["axe"]);
        world.run(5.5, holding(&[Fire])).vitals.stamina
    });
    // Eleven seconds of swinging use it all.
    assert!((0.4..0.6).contains(&stamina[0]) && stamina[1] == 1.0, "{stamina:?}");
}

#[test]
fn a_screamer_calls_those_within_110_metres_unless_it_is_killed_first() {
    let called = |is_killed: bool| {
        let mut world = field();
        let screamer = zombie(&mut world, ZombieKind::Screamer, FIELD + Vec3::NEG_Z * 40.0);
        let others = [140.0, 165.0]
            .map(|metres| zombie(&mut world, ZombieKind::Walker, FIELD + Vec3::NEG_Z * metres));
        world.run(1.0, PlayerCommand::IDLE);
        if is_killed {
            world.actors[screamer].take_damage(100.0, Vec3::NEG_Z, &world.content);
        }
        world.run(2.5, PlayerCommand::IDLE);
        others.map(|id| world.zombie_ai.is_alerted(id))
    };
    assert_eq!([called(false), called(true)], [[true, false], [false, false]]);
}

#[test]
fn a_roof_is_safe_from_a_walker_but_not_from_a_spitter_or_a_climber() {
    let is_hurt = [ZombieKind::Walker, ZombieKind::Spitter, ZombieKind::Climber].map(|kind| {
        let mut world = field().with_hut();
        for x in [-2.0, 2.0] {
            world.put("wood_wall", PLOT + Vec3::X * x, 90.0).unwrap();
        }
        placing::teleport(&mut world, ME, PLOT + Vec3::Y * 3.4).unwrap();
        zombie(&mut world, kind, PLOT.with_y(0.0) + Vec3::NEG_Z * 14.0);
        world.run(12.0, PlayerCommand::IDLE).vitals.health < 100.0
    });
    assert_eq!(is_hurt, [false, true, true]);
}
