//! However a fall ends it has its price, and the edge of the map ends nothing.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::base::{Rng, ViewAngles};
use crate::sim::CommandButton::{PitchUp, RollLeft, RollRight, Sprint, Use};
use crate::sim::systems::{placing, seats};
use crate::sim::testing::{ME, facing, holding, tapping, walking};
use crate::sim::{ChassisState, GameMode, GameRules, PlayerCommand, Vehicle, World};

const FIELD: Vec3 = Vec3::new(70.0, 0.0, 30.0);

/// What a drop of `metres` costs: 5 for each metre a second past 18.
fn price(metres: f32) -> f32 {
    5.0 * ((2.0 * 25.0 * metres).sqrt() - 18.0)
}

fn least_health(world: &mut World, mut command: impl FnMut(&World) -> PlayerCommand) -> f32 {
    let healths = (0..170).map(|_| {
        let command = command(world);
        world.tick(command).vitals.health
    });
    healths.fold(100.0, f32::min)
}

#[test]
fn shallow_water_does_not_break_a_fall_and_deep_water_does() {
    let mut world = World::of(GameMode::Survival, 0);
    world.set_rules(GameRules { zombies: false, ..world.rules() });
    let mut health_after = |depth: f32| {
        let ground =
            |z: u16| world.space.layout.terrain.on_ground(Vec2::new(255.0, f32::from(z) / 4.0));
        let bottom = (1600..2400).map(ground).find(|point| point.y < -depth).unwrap();
        world.players.get_mut(&ME).unwrap().pawn.vitals = Default::default();
        placing::teleport(&mut world, ME, bottom + Vec3::Y * 20.0).unwrap();
        least_health(&mut world, |_| PlayerCommand::IDLE)
    };
    for depth in [0.5, 1.0, 1.35] {
        assert!((100.0 - health_after(depth) - price(20.0)).abs() < 7.0, "{depth}");
    }
    assert!(health_after(1.7) < 100.0 && health_after(3.0) == 100.0);
}

#[test]
fn getting_into_a_vehicle_ends_a_fall_as_the_ground_would() {
    let mut world = World::of(GameMode::Range, 0);
    let car =
        Vehicle::new(world.content.vehicle_named("car").unwrap(), ChassisState::parked(FIELD, 0.0));
    let id = world.vehicles.add(&mut world.space, car, None).unwrap();
    placing::teleport(&mut world, ME, FIELD + Vec3::new(2.0, 22.0, 0.0)).unwrap();
    while world.tick(PlayerCommand::IDLE).motion.position.y > 2.0 {}
    seats::board(&mut world, ME, id, 0).unwrap();
    assert!(
        (100.0 - world.me().vitals.health - price(20.0)).abs() < 4.0
            && world.me().vitals.legs_broken()
    );
}

#[test]
fn a_falling_vehicle_is_no_cushion_whether_they_stay_in_it_or_step_out_at_the_last_moment() {
    for (metres, steps_out) in [(3.0, false), (14.0, false), (14.0, true)] {
        let mut world = World::of(GameMode::Range, 0);
        world.drive("car", FIELD + Vec3::Y * metres);
        let health = least_health(&mut world, |world| {
            let is_low = world.me().ride.is_some() && world.me().motion.position.y < 2.5;
            if steps_out && is_low { tapping(Use) } else { PlayerCommand::IDLE }
        });
        if metres < 8.0 {
            assert_eq!(health, 100.0);
        } else {
            assert!(100.0 - health > price(metres - 2.5), "{steps_out}: {health}");
        }
    }
}

#[test]
fn an_aircraft_is_warned_and_then_turned_back_at_speed_whatever_its_pilot_does() {
    let cases = [
        (0.0, None),
        (45.0, None),
        (100.0, Some(RollLeft)),
        (200.0, Some(RollRight)),
        (270.0, Some(PitchUp)),
    ];
    for (kind, speed) in [("plane", 40.0), ("helicopter", 25.0), ("blimp", 10.0)] {
        for (yaw, stick) in cases {
            let mut world = World::of(GameMode::Survival, 0);
            world.set_rules(GameRules { zombies: false, ..world.rules() });
            let ahead = crate::base::yaw_rotation(yaw) * Vec3::NEG_Z;
            let start = ahead / ahead.abs().max_element() * (620.0 - 7.0 * speed) + Vec3::Y * 300.0;
            let id = world.drive(kind, start);
            let chassis =
                ChassisState { velocity: ahead * speed, ..ChassisState::parked(start, yaw) };
            world.vehicles.set(
                &mut world.space,
                &mut world.players,
                &world.content,
                id,
                Vehicle { chassis, power: 1.0, ..*world.vehicles.get(id).unwrap() },
            );
            let mut warned_for = 0;
            let mut furthest = 0.0f32;
            for tick in 0..20 * 60 {
                let held = if warned_for > 150 && tick % 4 == 0 { stick.as_slice() } else { &[] };
                let pawn = *world.tick(walking(held));
                furthest = furthest.max(pawn.motion.position.xz().abs().max_element());
                let is_turning = crate::sim::MapEdgeApproach::new(
                    &world.space,
                    pawn.motion.position,
                    pawn.motion.velocity,
                )
                .turn();
                warned_for += u32::from(pawn.is_near_map_edge(&world.space));
                assert!(is_turning.is_none() || warned_for > 120, "{kind} {yaw}: {warned_for}");
            }
            assert!(
                furthest < 635.0 && world.vehicles.get(id).unwrap().health == 1.0,
                "{kind} {yaw}: {furthest}"
            );
            assert!(warned_for > 0 || kind == "helicopter", "{kind} {yaw}");
        }
    }
}

#[test]
fn a_swimmer_is_warned_and_then_turned_back() {
    let mut world = World::of(GameMode::Survival, 0);
    placing::teleport(&mut world, ME, Vec3::new(0.0, -1.45, -590.0)).unwrap();
    assert!(!world.run(0.5, holding(&[])).clone().is_near_map_edge(&world.space));
    let mut northernmost = 0.0f32;
    let mut was_warned = false;
    for _ in 0..30 * 60 {
        let pawn = *world.tick(facing(0.0, 90.0, walking(&[Sprint])));
        northernmost = northernmost.min(pawn.motion.position.z);
        was_warned |= pawn.is_near_map_edge(&world.space);
    }
    assert!(
        was_warned
            && (-635.0..-620.0).contains(&northernmost)
            && world.me().motion.velocity.z > 1.0
    );
}

#[test]
fn walking_into_a_crease_between_two_steep_faces_is_no_fall() {
    let mut world = World::of(GameMode::Survival, 0);
    world.set_rules(GameRules { zombies: false, ..world.rules() });
    // A rock leans against the mound by the mail plane's hatch.
    let [crease, hatch] = [Vec2::new(-21.7, 77.3), Vec2::new(-22.5, 73.0)];
    let mut rng = Rng::keyed(&[3]);
    let mut fastest: f32 = 0.0;
    for _ in 0..40 {
        let start = world.space.layout.terrain.on_ground(crease + rng.in_disc() * 1.5);
        if placing::teleport(&mut world, ME, start + Vec3::Y * 0.3).is_err() {
            continue;
        }
        let health = least_health(&mut world, |world| {
            let motion = world.me().motion;
            fastest = fastest.max(-motion.velocity.y);
            let way = (hatch - motion.position.xz()).extend(0.0).xzy();
            PlayerCommand { look: ViewAngles::from_direction(way), ..walking(&[]) }
        });
        assert_eq!(health, 100.0, "from {start}");
    }
    // No drop here is over 2 m, which would give 10 m/s. Any more was gathered in the crease.
    assert!((10.0..13.0).contains(&fastest), "{fastest}");
}
