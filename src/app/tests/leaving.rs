//! A body that stays after its player has left in danger.

use glam::Vec3;

use super::*;
use crate::sim::CommandButton;
use crate::sim::systems::seats;
use crate::sim::testing::{holding, tapping};

const SECOND: PlayerId = PlayerId(2);

/// The first player has a carbine. The second has an axe, and stands 10 m to the north.
fn duel() -> TestGame {
    let mut game = TestGame::range(&[(PlayerRole::Admin, PERFECT), (PlayerRole::Admin, PERFECT)]);
    game.admin(0, "teleport 70 0 40");
    game.admin(1, "teleport 70 0 30;give axe");
    game.arm(0, "carbine");
    game
}

fn fire_at(game: &mut TestGame, point: Vec3) {
    game.commands[0] = PlayerCommand { look: game.aim(0, point), ..holding(&[CommandButton::Aim]) };
    game.run(0.5);
    game.commands[0] = PlayerCommand {
        look: game.aim(0, point),
        pressed: tapping(CommandButton::Fire).pressed,
        ..holding(&[CommandButton::Aim, CommandButton::Fire])
    };
    game.tick();
    game.commands[0] = PlayerCommand { look: game.commands[0].look, ..PlayerCommand::IDLE };
    game.run(0.2);
}

fn leave(game: &mut TestGame) {
    game.clients.pop();
    game.commands.pop();
    game.events.pop();
    game.run(0.2);
}

fn has_a_body(game: &TestGame) -> bool {
    let is_drawn = game.clients[0].remote_players(1.0).count() == 1;
    assert_eq!(is_drawn, game.server.world.players.contains_key(&SECOND));
    is_drawn
}

const CHEST: Vec3 = Vec3::new(70.0, 1.25, 30.0);

#[test]
fn a_body_stays_for_half_a_minute_after_any_danger_and_for_no_time_after_none() {
    type Threat = fn(&mut TestGame);
    let threats: [(Threat, bool); 8] = [
        (|_| {}, false),
        (|game| fire_at(game, CHEST), true),
        (|game| fire_at(game, CHEST + Vec3::X * 2.0), true),
        (|game| fire_at(game, CHEST + Vec3::X * 9.0), false),
        (|game| game.admin(0, "explode 70 0 12 4"), true),
        (
            |game| {
                game.admin(0, "spawn zombie 70 0 5");
                game.run(1.0);
            },
            true,
        ),
        (
            |game| {
                fire_at(game, CHEST);
                game.run(21.0);
            },
            false,
        ),
        (
            |game| {
                fire_at(game, CHEST);
                game.admin(0, "set rules.linger_seconds 0");
            },
            false,
        ),
    ];
    for (number, (threaten, stays)) in threats.into_iter().enumerate() {
        let mut game = duel();
        threaten(&mut game);
        leave(&mut game);
        game.server.world.actors.clear();
        assert_eq!(has_a_body(&game), stays, "{number}");
        game.run(29.0);
        assert_eq!(has_a_body(&game), stays, "{number}");
        game.run(1.5);
        assert!(!has_a_body(&game), "{number}");
    }
}

#[test]
fn it_can_be_hurt_and_is_resumed_as_it_is_or_lost_with_all_that_it_carried() {
    for shots in [1, 6] {
        let mut game = duel();
        fire_at(&mut game, CHEST);
        let before = game.player(1).pawn.vitals.health;
        leave(&mut game);
        for _ in 0..shots {
            fire_at(&mut game, CHEST);
        }
        game.run(5.0);
        game.join(PlayerRole::Admin, CLEAN);
        game.run(1.0);
        let pawn = game.clients[1].pawn();
        let carried = game.clients[1].gear.inventory.entries().len();
        let is_there = pawn.motion.position == CHEST.with_y(0.0);
        let found = (is_there, carried, pawn.vitals.health < before);
        assert_eq!(found, if shots == 1 { (true, 1, true) } else { (false, 0, false) });
        assert!(game.server.roster().count() == 2 && game.clients[1].corrections() == 0);
    }
}

#[test]
fn a_flight_is_seen_through_but_a_kick_ends_the_stay() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, PERFECT), (PlayerRole::Guest, PERFECT)]);
    game.admin(0, "spawn helicopter 70 0 30");
    let id = *game.server.world.vehicles.all.keys().last().unwrap();
    seats::board(&mut game.server.world, SECOND, id, 0).unwrap();
    game.commands[1] = crate::sim::testing::walking(&[]);
    game.run(8.0);
    leave(&mut game);
    game.run(60.0);
    assert!(has_a_body(&game) && game.player(1).pawn.is_driving());
    game.admin(0, "kick P2");
    game.run(0.2);
    assert!(!has_a_body(&game));
}
