use glam::Vec3;

use crate::base::{PlayerId, ViewAngles};
use crate::sim::CommandButton::{Fire, Perspective, Reload, Use};
use crate::sim::systems::{commands, placing, rejoining, seats, spawning};
use crate::sim::testing::{ME, OTHER, PLOT, facing, holding, tapping, walking};
use crate::sim::{
    ChassisState, DamageCause, GameEvent, GameMode, PlayerCommand, RequestRefusal, Stance, Vehicle,
    VehicleId, World,
};

const FIELD: Vec3 = Vec3::new(70.0, 0.0, 30.0);

/// Puts `ME` in a new vehicle of this kind. Seats are counted from 1.
fn seated(kind: &str, seat: u8) -> (World, VehicleId) {
    let mut world = World::of(GameMode::Range, 0);
    let id = world.drive(kind, FIELD);
    for _ in 1..seat {
        assert!(world.tick(tapping(Reload)).ride.is_some());
    }
    (world, id)
}

#[test]
fn each_seat_limits_the_yaw_and_the_pitch_relative_to_the_vehicle() {
    for (seat, stance, yaw, pitches) in [
        (1, Stance::Drive, 160.0, [60.0, 120.0]),
        (2, Stance::Sit, 90.0, [60.0, 120.0]),
        (3, Stance::Sit, 170.0, [40.0, 100.0]),
    ] {
        let (mut world, _) = seated("truck", seat);
        let mut look =
            |yaw: f32, pitch: f32| world.tick(facing(yaw, pitch, PlayerCommand::IDLE)).look();
        assert_eq!(look(179.0, 0.0), ViewAngles { yaw, pitch: pitches[0] });
        assert_eq!(look(181.0, 180.0), ViewAngles { yaw: 360.0 - yaw, pitch: pitches[1] });
        assert_eq!(
            (look(f32::NAN, f32::INFINITY), world.me().motion.stance),
            (ViewAngles::NORTH, stance)
        );
    }
}

#[test]
fn the_eyes_are_at_1_6_m_plus_the_offsets_and_the_head_shifts_by_a_360th_of_the_yaw_easing_at_4() {
    for (seat, height) in [(1, 1.6 - 0.35 + 0.03), (2, 1.6 - 0.35)] {
        let (mut world, _) = seated("car", seat);
        world.run(4.0, PlayerCommand::IDLE);
        let motion = world.run(0.25, facing(288.0, 90.0, PlayerCommand::IDLE)).motion;
        let expected = Vec3::new(-0.2 * (1.0 - (-1.0f32).exp()), height, 0.0);
        assert!(
            (motion.eye() - motion.position).abs_diff_eq(expected, 0.01),
            "{}",
            motion.eye() - motion.position
        );
    }
}

#[test]
fn a_turret_fires_from_its_own_aim_point_at_its_guns_rate_until_it_overheats() {
    let (mut world, id) = seated("truck", 3);
    world.run(2.0, facing(90.0, 90.0, PlayerCommand::IDLE));
    // The turret fires 750 rounds a minute for 5 s, and then none for 3.5 s.
    assert!((62..=64).contains(&world.run(8.0, facing(90.0, 90.0, holding(&[Fire]))).shots_fired));
    let sight = world
        .vehicles
        .get(id)
        .unwrap()
        .chassis
        .transform()
        .transform_point3(Vec3::new(0.05, 3.1, 1.5));
    let shot = world.events.iter().rev().find_map(|event| {
        if let GameEvent::Fired { from, .. } = event { Some(*from) } else { None }
    });
    assert!(
        shot.unwrap().abs_diff_eq(sight, 0.01) && world.vehicles.get(id).unwrap().health == 1.0
    );
}

#[test]
fn seats_fill_in_turn_and_leaving_dying_and_teleporting_each_free_one() {
    let (mut world, id) = seated("plane", 1);
    for player in [OTHER, PlayerId(3)] {
        spawning::join(&mut world, player);
    }
    assert_eq!(
        [OTHER, PlayerId(3)].map(|player| seats::board(&mut world, player, id, 0)),
        [Ok(()), Err(RequestRefusal::NoFreeSeat)]
    );
    rejoining::leave(&mut world, ME, "");
    assert!(
        seats::board(&mut world, PlayerId(3), id, 0).is_ok()
            && world.players[&PlayerId(3)].pawn.is_driving()
    );
    world.kill(PlayerId(3), DamageCause::Command);
    placing::teleport(&mut world, OTHER, Vec3::ZERO).unwrap();
    assert!(
        world
            .players
            .values()
            .all(|player| player.pawn.ride.is_none() && player.pawn.motion.stance == Stance::Stand)
    );
    spawning::join(&mut world, ME);
    assert!(world.me().is_driving(), "they come back to the seat that they left");
}

#[test]
fn the_vehicle_rule_allows_third_person_only_while_driving() {
    let (mut world, _) = seated("car", 1);
    let mut rules = world.rules();
    rules.set("rules.camera", "vehicle").unwrap();
    world.set_rules(rules);
    let views = [Perspective, Reload, Perspective, Use, Perspective]
        .map(|button| world.tick(tapping(button)).boom_state.is_third_person);
    assert_eq!(views, [true, false, false, false, false]);
}

#[test]
fn getting_out_takes_the_side_that_is_clear_never_passes_a_wall_and_is_otherwise_refused() {
    let (mut world, _) = seated("car", 1);
    assert!(world.tick(tapping(Use)).motion.position.x < FIELD.x - 1.3);

    let mut world = World::of(GameMode::Range, 0);
    world.put("wood_floor", PLOT, 0.0).unwrap();
    for (x, z) in [(-2.0, -2.0), (2.0, -2.0), (2.0, 2.0), (-2.0, 2.0)] {
        world.put("wood_pillar", PLOT + Vec3::new(x, 0.0, z), 0.0).unwrap();
    }
    for (x, z, yaw) in [(-2.0, 0.0, 90.0), (2.0, 0.0, 90.0), (0.0, -2.0, 0.0), (0.0, 2.0, 0.0)] {
        world.put("wood_wall", PLOT + Vec3::new(x, 0.0, z), yaw).unwrap();
    }
    // The garage is too small: with the car hard against one wall, there is room by the other.
    for (aside, expected) in [(-0.85, Some(1.0)), (0.0, None)] {
        let mut vehicle = *world.vehicles.get(VehicleId(0)).unwrap();
        vehicle.chassis.position = PLOT + Vec3::X * aside;
        world.vehicles.set(
            &mut world.space,
            &mut world.players,
            &world.content,
            VehicleId(0),
            vehicle,
        );
        seats::board(&mut world, ME, VehicleId(0), 0).unwrap();
        commands::run_command(&mut world, ME, &tapping(Use));
        let out = Some(world.me())
            .filter(|pawn| pawn.ride.is_none())
            .map(|pawn| pawn.motion.position - PLOT);
        assert!(out.is_none_or(|offset| offset.x.abs() < 1.6 && offset.z.abs() < 1.6));
        assert_eq!(out.map(|offset| offset.x.signum()), expected);
    }
    assert_eq!(
        world.events.last(),
        Some(&GameEvent::Refused { by: ME, why: RequestRefusal::NoWayOut })
    );
}

#[test]
fn leaving_a_helicopter_takes_a_tap_on_the_ground_and_a_hold_of_a_second_in_the_air() {
    use crate::sim::testing::{holding, walking};
    let (mut world, id) = seated("helicopter", 1);
    assert!(world.tick(tapping(Use)).ride.is_none());
    seats::board(&mut world, ME, id, 0).unwrap();
    assert!(world.run(6.0, walking(&[])).motion.position.y > 20.0);
    world.tick(tapping(Use));
    assert!(world.events.contains(&GameEvent::Refused { by: ME, why: RequestRefusal::Airborne }));
    assert!(world.run(0.9, holding(&[Use])).ride.is_some());
    assert!(world.run(0.5, PlayerCommand::IDLE).ride.is_some());
    world.tick(tapping(Use));
    assert!(world.run(1.0, holding(&[Use])).ride.is_none());
}

#[test]
fn a_passenger_shoots_and_reloads_and_a_driver_does_not() {
    for (seat, is_free) in [(1, false), (2, true)] {
        let (mut world, _) = seated("car", seat);
        world.arm(&["pistol"]);
        world.run(1.0, PlayerCommand::IDLE);
        world.events.clear();
        world.tick(tapping(Fire));
        assert_eq!(
            world.events.iter().any(|event| matches!(event, GameEvent::Fired { .. })),
            is_free
        );
        world.run(0.5, PlayerCommand::IDLE);
        let has_kept_seat = world.tick(tapping(Reload)).ride.unwrap().seat.index == seat - 1;
        assert_eq!(has_kept_seat, is_free);
    }
}

#[test]
fn a_parked_car_is_shoved_by_one_that_hits_it_and_a_truck_less() {
    let shove = |kind: &str| {
        let (mut world, _) = seated("car", 1);
        let at = FIELD + Vec3::NEG_Z * 14.0;
        let parked = Vehicle::new(
            world.content.vehicle_named(kind).unwrap(),
            ChassisState::parked(at, 90.0),
        );
        let parked = world.vehicles.add(&mut world.space, parked, None).unwrap();
        world.run(2.4, walking(&[]));
        world.run(2.0, PlayerCommand::IDLE);
        at.z - world.vehicles.get(parked).unwrap().chassis.position.z
    };
    let [car, truck] = ["car", "truck"].map(shove);
    assert!(car > 0.3 && truck > 0.0 && truck < car, "{car} {truck}");
}
