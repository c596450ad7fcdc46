//! A body that stays after its player has left in danger.

use glam::Vec3;

use super::*;
use crate::sim::CommandButton;
use crate::sim::systems::seats;
use crate::sim::testing::{holding, tapping};

const SECOND: PlayerId = PlayerId(2);

/// The first has a carbine, and the second an axe, 10 m north of them.
fn duel() -> TestGame {
    let mut table = TestGame::range(&[(PlayerRole::Admin, PERFECT), (PlayerRole::Admin, PERFECT)]);
    table.admin(0, "teleport 70 0 40");
    table.admin(1, "teleport 70 0 30;give axe");
    table.arm(0, "carbine");
    table
}

fn fire_at(table: &mut TestGame, point: Vec3) {
    table.commands[0] =
        PlayerCommand { look: table.aim(0, point), ..holding(&[CommandButton::Aim]) };
    table.run(0.5);
    table.commands[0] = PlayerCommand {
        look: table.aim(0, point),
        pressed: tapping(CommandButton::Fire).pressed,
        ..holding(&[CommandButton::Aim, CommandButton::Fire])
    };
    table.tick();
    table.commands[0] = PlayerCommand { look: table.commands[0].look, ..PlayerCommand::IDLE };
    table.run(0.2);
}

fn leave(table: &mut TestGame) {
    table.clients.pop();
    table.commands.pop();
    table.heard.pop();
    table.run(0.2);
}

fn has_a_body(table: &TestGame) -> bool {
    let is_drawn = table.clients[0].remote_players(1.0).count() == 1;
    assert_eq!(is_drawn, table.server.world.players.contains_key(&SECOND));
    is_drawn
}

const CHEST: Vec3 = Vec3::new(70.0, 1.25, 30.0);

#[test]
fn a_body_stays_for_half_a_minute_after_any_danger_and_for_no_time_after_none() {
    type Threat = fn(&mut TestGame);
    let threats: [(Threat, bool); 8] = [
        (|_| {}, false),
        (|table| fire_at(table, CHEST), true),
        (|table| fire_at(table, CHEST + Vec3::X * 2.0), true),
        (|table| fire_at(table, CHEST + Vec3::X * 9.0), false),
        (|table| table.admin(0, "explode 70 0 12 4"), true),
        (|table| (table.admin(0, "spawn zombie 70 0 5"), table.run(1.0)).1, true),
        (|table| (fire_at(table, CHEST), table.run(21.0)).1, false),
        (|table| (fire_at(table, CHEST), table.admin(0, "set rules.linger_seconds 0")).1, false),
    ];
    for (number, (threaten, stays)) in threats.into_iter().enumerate() {
        let mut table = duel();
        threaten(&mut table);
        leave(&mut table);
        table.server.world.actors.clear();
        assert_eq!(has_a_body(&table), stays, "{number}");
        table.run(29.0);
        assert_eq!(has_a_body(&table), stays, "{number}");
        table.run(1.5);
        assert!(!has_a_body(&table), "{number}");
    }
}

#[test]
fn it_can_be_hurt_and_is_resumed_as_it_is_or_lost_with_all_that_it_carried() {
    for shots in [1, 6] {
        let mut table = duel();
        fire_at(&mut table, CHEST);
        let before = table.player(1).pawn.vitals.health;
        leave(&mut table);
        (0..shots).for_each(|_| fire_at(&mut table, CHEST));
        table.run(5.0);
        table.join(PlayerRole::Admin, CLEAN);
        table.run(1.0);
        let pawn = table.clients[1].pawn();
        let carried = table.clients[1].kit.inventory.entries().len();
        let is_there = pawn.motion.position == CHEST.with_y(0.0);
        let found = (is_there, carried, pawn.vitals.health < before);
        assert_eq!(found, if shots == 1 { (true, 1, true) } else { (false, 0, false) });
        assert!(table.server.roster().len() == 2 && table.clients[1].corrections() == 0);
    }
}

#[test]
fn a_flight_is_seen_through_but_a_kick_ends_the_stay() {
    let mut table = TestGame::range(&[(PlayerRole::Admin, PERFECT), (PlayerRole::Guest, PERFECT)]);
    table.admin(0, "spawn helicopter 70 0 30");
    let id = *table.server.world.vehicles.all.keys().last().unwrap();
    seats::board(&mut table.server.world, SECOND, id, 0).unwrap();
    table.commands[1] = crate::sim::testing::walking(&[]);
    table.run(8.0);
    leave(&mut table);
    table.run(60.0);
    assert!(has_a_body(&table) && table.player(1).pawn.is_driving());
    table.admin(0, "kick P2");
    table.run(0.2);
    assert!(!has_a_body(&table));
}
