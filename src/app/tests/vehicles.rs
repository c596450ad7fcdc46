//! Prediction and interpolation for the players in a vehicle.

use glam::{Vec2, Vec3};

use super::*;
use crate::sim::systems::{placing, seats};
use crate::sim::testing::{holding, walking};
use crate::sim::{ActorKind, CommandButton, VehicleId};

/// The first player drives a truck up the range, the second has its turret, and the third watches.
fn crew(link: LinkConditions) -> (TestGame, VehicleId) {
    let mut game = TestGame::range(&[
        (PlayerRole::Admin, link),
        (PlayerRole::Guest, link),
        (PlayerRole::Guest, PERFECT),
    ]);
    let world = &mut game.server.world;
    placing::teleport(world, PlayerId(3), Vec3::new(70.0, 0.0, 10.0)).unwrap();
    let id = world.drive("truck", Vec3::new(0.0, 0.0, -10.0));
    seats::board(world, PlayerId(2), id, 2).unwrap();
    game.run(3.0);
    (game, id)
}

#[test]
fn on_a_bad_link_nobody_aboard_is_corrected_and_their_eyes_move_evenly_at_144_fps() {
    let (mut game, _) = crew(BAD);
    let before = [0, 1].map(|client| game.clients[client].corrections());
    game.commands[0] = walking(&[]);
    game.run(6.0);
    let mut eyes = [Vec::new(), Vec::new()];
    let mut ticks = 0.0;
    for frame in 0..432u16 {
        while ticks < f32::from(frame) / 2.4 {
            game.tick();
            ticks += 1.0;
        }
        let blend = f32::from(frame) / 2.4 + 1.0 - ticks;
        for (eyes, client) in eyes.iter_mut().zip(&game.clients) {
            eyes.push(client.interpolated_pawn(blend).boom.eye);
        }
    }
    assert_eq!([0, 1].map(|client| game.clients[client].corrections()), before);
    // The passenger is drawn from snapshots, by a clock that may run a tenth fast or slow.
    for (eyes, tolerance) in eyes.iter().zip([0.01, 0.25]) {
        let steps: Vec<f32> = eyes.windows(2).map(|pair| pair[0].distance(pair[1])).collect();
        let worst =
            steps.windows(2).map(|pair| (pair[1] / pair[0] - 1.0).abs()).fold(0.0, f32::max);
        assert!(steps[0] > 0.1 && worst < tolerance, "{worst}");
    }
}

#[test]
fn a_gunner_hits_what_they_see_while_another_drives_and_a_watcher_sees_them_seated_and_aiming() {
    let (mut game, id) = crew(BAD);
    let target = placing::spawn_actor(
        &mut game.server.world,
        crate::sim::ActorSpawnKind::Dummy,
        Vec3::new(-13.0, 0.0, -70.0),
    )
    .unwrap();
    game.commands[0] = PlayerCommand { movement: Vec2::Y * 0.4, ..PlayerCommand::IDLE };
    game.run(3.0);
    for _ in 0..90 {
        let dummy = &mut game.server.world.actors[target];
        dummy.kind = ActorKind::Dummy { health: 1e4, ticks_down: 0 };
        dummy.tilt_speed = 0.0;
        let client = &game.clients[1];
        let chest = dummy.position + Vec3::Y * 1.2;
        let interpolated = client.interpolated_pawn(1.0);
        let direction = interpolated.ride.unwrap().vehicle.chassis.rotation.inverse()
            * (chest - interpolated.boom.eye);
        game.commands[1] = PlayerCommand {
            look: ViewAngles::from_direction(direction) + -client.pawn().aim.offset,
            ..holding(&[CommandButton::Fire])
        };
        game.tick();
    }
    game.commands[1].held = Default::default();
    game.run(0.5);
    let shots = game.clients[1].pawn().shots_fired as usize;
    assert!(shots > 15 && game.hits(1) * 10 >= shots * 7, "{} of {shots}", game.hits(1));

    let watcher = &game.clients[2];
    let aim = game.clients[1].pawn().look();
    let truck = watcher.vehicle(id, 1.0).unwrap();
    let gunner = watcher.remote_players(1.0).find(|(id, _)| *id == PlayerId(2)).unwrap().1;
    assert!(truck.chassis.speed() > 10.0 && (gunner.look - aim).length() < 0.2 && gunner.is_gunner);
    assert_eq!(
        gunner.position,
        truck.chassis.transform().transform_point3(Vec3::new(0.0, 1.9, 1.5))
    );
}

#[test]
fn when_the_driver_disconnects_it_rolls_to_a_stop_and_the_seat_is_free() {
    let (mut game, id) = crew(CLEAN);
    game.commands[0] = walking(&[]);
    game.run(2.0);
    game.clients.remove(0);
    game.commands.remove(0);
    game.run(6.0);
    assert!(game.clients[0].vehicle(id, 1.0).unwrap().is_asleep());
    game.commands[0] = crate::sim::testing::tapping(CommandButton::Reload);
    game.tick();
    game.commands[0] = PlayerCommand::IDLE;
    game.run(0.5);
    assert!(game.clients[0].pawn().is_driving());
}

#[test]
fn walking_along_a_parked_one_is_never_corrected() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, BAD)]);
    game.admin(0, "teleport 43 0 70");
    game.run(3.0);
    let before = game.clients[0].corrections();
    game.commands[0] = crate::sim::testing::facing(70.0, 90.0, walking(&[]));
    game.run(1.5);
    assert!(game.clients[0].pawn().motion.position.x < 45.0);
    assert_eq!(game.clients[0].corrections(), before);
}
