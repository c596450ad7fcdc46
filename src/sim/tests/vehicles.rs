use glam::{Quat, Vec3};
use proptest::prelude::*;

use crate::base::{seeded_cases, yaw_rotation};
use crate::sim::CommandButton::{Fire, Jump, RollRight, Use};
use crate::sim::systems::{placing, rejoining, seats, spawning};
use crate::sim::testing::{ME, OTHER, PLOT, facing, holding, tapping, walking};
use crate::sim::{
    ActorSpawnKind, ChassisState, DamageCause, GameEvent, GameMode, PlayerCommand, Skill, Vehicle,
    VehicleId, World, ZombieKind,
};

const FIELD: Vec3 = Vec3::new(70.0, 0.0, 45.0);
const KINDS: [&str; 5] = ["car", "truck", "plane", "helicopter", "blimp"];

fn driving(kind: &str, at: Vec3) -> (World, VehicleId) {
    let mut world = World::of(GameMode::Range, 0);
    let id = world.drive(kind, at);
    (world, id)
}

fn change(world: &mut World, id: VehicleId, change: impl FnOnce(&mut Vehicle)) {
    let mut vehicle = *world.vehicles.get(id).unwrap();
    change(&mut vehicle);
    world.vehicles.set(&mut world.space, &mut world.players, &world.content, id, vehicle);
}

fn top_speed(world: &World, id: VehicleId) -> f32 {
    world.content.vehicle(world.vehicles.get(id).unwrap().kind).unwrap().top_speed
}

#[test]
fn every_vehicle_on_the_maps_comes_to_rest_unharmed_and_sleeps() {
    for mode in [GameMode::Range, GameMode::Survival] {
        let mut world = World::of(mode, 0);
        world.run(4.0, PlayerCommand::IDLE);
        let all = |world: &World| {
            world.vehicles.all.values().map(|entry| entry.vehicle).collect::<Vec<_>>()
        };
        let parked = all(&world);
        assert!(
            parked.len() >= 5
                && parked.iter().all(|vehicle| vehicle.is_asleep() && vehicle.health == 1.0)
        );
        world.run(1.0, PlayerCommand::IDLE);
        assert_eq!(all(&world), parked);
    }
}

#[test]
fn at_top_speed_none_passes_through_a_wall() {
    proptest!(seeded_cases(30), |(kind in 0..5usize, yaw in -20.0..20.0f32, run_up in 0.0..1.0f32)| {
            let (mut world, id) = driving(KINDS[kind], FIELD + Vec3::Z * run_up);
            for x in [-8.0, -4.0, 0.0, 4.0, 8.0] {
                world.put("metal_floor", PLOT + Vec3::X * x, 0.0).unwrap();
            }
            for x in [-10.0, -6.0, -2.0, 2.0, 6.0, 10.0] {
                world.put("metal_pillar", PLOT + Vec3::new(x, 0.0, 2.0), 0.0).unwrap();
            }
            for x in [-8.0, -4.0, 0.0, 4.0, 8.0] {
                world.put("metal_wall", PLOT + Vec3::new(x, 0.0, 2.0), 0.0).unwrap();
            }
            let velocity = yaw_rotation(yaw) * Vec3::NEG_Z * top_speed(&world, id);
            change(&mut world, id, |vehicle| vehicle.chassis = ChassisState { rotation: yaw_rotation(yaw), velocity, ..vehicle.chassis });
            for _ in 0..50 {
                world.tick(walking(&[]));
                let at = world.vehicles.get(id).unwrap().chassis.position - PLOT;
                prop_assert!(at.z > 2.0 || at.x.abs() > 10.0 || at.y > 3.0, "{}", at);
            }
            // Skids stop the helicopter and the blimp before the wall does.
    prop_assert!(kind > 2 || world.vehicles.get(id).unwrap().health < 1.0);
        });
}

#[test]
fn however_it_dives_at_top_speed_none_ends_under_the_terrain() {
    let cases = (0..5usize, [-200.0..200.0f32, -300.0..100.0f32], 0.0..360.0f32, 0.3..1.57f32);
    let world = std::cell::RefCell::new(World::of(GameMode::Survival, 0));
    proptest!(seeded_cases(40), |((kind, [x, z], yaw, dip) in cases)| {
        let world = &mut *world.borrow_mut();
        let at = world.space.layout.terrain.on_ground(glam::vec2(x, z)) + Vec3::Y * 14.0;
        let kind = world.content.vehicle_named(KINDS[kind]).unwrap();
        let rotation = yaw_rotation(yaw) * Quat::from_rotation_x(-dip);
        let def = world.content.vehicle(kind).unwrap();
        let mut vehicle = Vehicle::new(kind, ChassisState { position: at, rotation, velocity: rotation * Vec3::NEG_Z * def.top_speed, angular_velocity: Vec3::ZERO });
        for _ in 0..150 {
            vehicle.step(VehicleId(63), None, &world.content, &world.space);
            let middle = vehicle.chassis.transform().transform_point3(def.hull[0].center());
            prop_assert!(middle.y > world.space.terrain_under(middle).0 + 0.1, "{}", middle);
        }
    });
}

#[test]
fn a_tank_lasts_its_minutes_or_twice_that_for_a_mechanic_and_an_empty_one_moves_nothing() {
    let [plain, skilled] = [0, 5].map(|level| {
        let (mut world, id) = driving("helicopter", FIELD);
        world.players.get_mut(&ME).unwrap().pawn.skills.set(Skill::Mechanics, level);
        world.run(2.0, PlayerCommand::IDLE);
        let before = world.vehicles.get(id).unwrap().fuel;
        world.run(6.0, PlayerCommand::IDLE);
        before - world.vehicles.get(id).unwrap().fuel
    });
    // Six seconds burn a hundredth of a tank that lasts ten minutes.
    assert!((plain - 0.01).abs() < 1e-4 && (skilled - 0.005).abs() < 1e-4, "{plain} {skilled}");
    let (mut world, id) = driving("car", FIELD);
    change(&mut world, id, |vehicle| vehicle.fuel = 0.0);
    assert!(world.run(2.0, walking(&[])).motion.velocity.length() < 0.1);
}

#[test]
fn a_pump_fills_it_a_can_pours_half_a_tank_and_a_hammer_mends_it() {
    let (mut world, id) = driving("car", Vec3::new(42.0, 0.0, 61.0));
    change(&mut world, id, |vehicle| vehicle.fuel = 0.0);
    world.run(9.0, PlayerCommand::IDLE);
    assert_eq!(world.vehicles.get(id).unwrap().fuel, 1.0);

    let (mut world, id) = driving("car", FIELD);
    world.tick(tapping(Use));
    change(&mut world, id, |vehicle| {
        vehicle.fuel = 0.25;
        vehicle.health = 0.5;
    });
    for tool in ["fuel_can", "hammer"] {
        world.arm(&[tool]);
        let look = |world: &World| {
            crate::base::ViewAngles::from_direction(FIELD + Vec3::Y * 0.6 - world.me().motion.eye())
                + -world.me().aim.offset
        };
        world.tick(PlayerCommand { look: look(&world), ..tapping(Fire) });
        world.run(1.5, PlayerCommand { look: look(&world), ..PlayerCommand::IDLE });
    }
    let vehicle = world.vehicles.get(id).unwrap();
    assert!(
        vehicle.fuel == 0.75 && vehicle.health > 0.5 && world.carried("fuel_can") == 0,
        "{vehicle:?}"
    );
}

#[test]
fn a_vehicle_shot_to_pieces_explodes_kills_its_driver_and_is_back_at_its_spawn_later() {
    let mut world = World::of(GameMode::Range, 0);
    let car = VehicleId(0);
    let spawn = world.vehicles.get(car).unwrap().chassis.position;
    spawning::join(&mut world, OTHER);
    seats::board(&mut world, OTHER, car, 0).unwrap();
    placing::teleport(&mut world, ME, spawn + Vec3::NEG_Z * 15.0).unwrap();
    world.arm(&["machine_gun"]);
    let exploded = (0..2000).any(|_| {
        let look = crate::base::ViewAngles::from_direction(
            spawn + Vec3::Y * 0.8 - world.me().motion.eye(),
        ) + -world.me().aim.offset;
        world.tick(PlayerCommand { look, ..holding(&[Fire, crate::sim::CommandButton::Aim]) });
        world.events.iter().any(|event| matches!(event, GameEvent::Exploded { .. }))
    });
    assert!(exploded && world.vehicles.get(car).unwrap().is_wreck());
    assert!(world.events.iter().any(|event| matches!(
        event,
        GameEvent::Died { by: OTHER, cause: DamageCause::Explosion(ME), .. }
    )));
    assert!(seats::board(&mut world, ME, car, 0).is_err());
    rejoining::leave(&mut world, OTHER, "");
    world.run(31.0, PlayerCommand::IDLE);
    assert_eq!(world.vehicles.get(car).map(|vehicle| vehicle.health), Some(1.0));
}

#[test]
fn it_runs_a_zombie_down_and_a_parked_one_stops_a_walker() {
    let (mut world, id) = driving("car", FIELD + Vec3::Z * 10.0);
    let zombie = placing::spawn_actor(
        &mut world,
        ActorSpawnKind::Zombie(ZombieKind::Walker),
        FIELD + Vec3::NEG_Z * 20.0,
    )
    .unwrap();
    world.run(3.0, walking(&[]));
    assert!(world.actors[zombie].is_down());
    world.run(3.0, holding(&[Jump]));
    let at = world.vehicles.get(id).unwrap().chassis.position;
    placing::teleport(&mut world, ME, at + Vec3::NEG_X * 4.0).unwrap();
    let turned = 90.0 - world.me().aim.offset.x;
    let feet = world.run(2.0, facing(turned, 90.0, walking(&[]))).motion.position;
    assert!((feet.x - (at.x - 0.95 - 0.4)).abs() < 0.1, "{feet} by {at}");
}

#[test]
fn a_roll_key_does_what_the_mouse_does_at_the_air_turn_responsiveness() {
    let [key, mouse, faster] = [
        holding(&[RollRight]),
        PlayerCommand { steer: [60, 0], ..PlayerCommand::IDLE },
        PlayerCommand { steer: [90, 0], ..PlayerCommand::IDLE },
    ]
    .map(|command| {
        let (mut world, id) = driving("helicopter", FIELD);
        world.run(4.0, walking(&[]));
        world.run(0.3, command);
        (world.vehicles.get(id).unwrap().chassis.rotation * Vec3::Y).x
    });
    assert!(key == mouse && key > 0.05 && faster > key * 1.4, "{key} {mouse} {faster}");
}

#[test]
fn a_car_on_its_roof_is_rolled_back_by_steering() {
    let (mut world, id) = driving("car", FIELD + Vec3::Y * 2.4);
    change(&mut world, id, |vehicle| {
        vehicle.chassis.rotation = Quat::from_rotation_z(std::f32::consts::PI)
    });
    world.run(1.0, PlayerCommand::IDLE);
    world.run(4.0, PlayerCommand { movement: glam::Vec2::X, ..PlayerCommand::IDLE });
    world.run(2.0, PlayerCommand::IDLE);
    assert!((world.vehicles.get(id).unwrap().chassis.rotation * Vec3::Y).y > 0.99);
}

#[test]
fn a_can_pours_through_an_open_cabin_and_a_full_tank_spares_it() {
    for (before, after, cans) in [(0.25, 0.75, 0), (1.0, 1.0, 1)] {
        let (mut world, id) = driving("car", FIELD);
        world.tick(tapping(Use));
        change(&mut world, id, |vehicle| vehicle.fuel = before);
        world.arm(&["fuel_can"]);
        let look = crate::base::ViewAngles::from_direction(
            FIELD + Vec3::Y * 1.5 - world.me().motion.eye(),
        );
        world.tick(PlayerCommand { look, ..tapping(Fire) });
        world.run(1.5, PlayerCommand { look, ..PlayerCommand::IDLE });
        assert_eq!(
            (world.vehicles.get(id).unwrap().fuel, world.carried("fuel_can")),
            (after, cans)
        );
    }
}
