//! What players see of each other, and may do.

use super::*;
use crate::content::ClothingSlot;
use crate::net::{ChatLine, DisconnectReason, LinkError};
use crate::sim::systems::placing;
use crate::sim::testing::{facing, holding, tapping};
use crate::sim::{
    CommandButton, DamageCause, InventoryCell, InventoryPage, Permission, PermissionSet,
};

const PAIR: &[(PlayerRole, LinkConditions)] =
    &[(PlayerRole::Admin, PERFECT), (PlayerRole::Guest, PERFECT)];

#[test]
fn a_guest_who_is_shot_dies_on_both_screens_spills_their_things_and_comes_back() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, PERFECT), (PlayerRole::Admin, BAD)]);
    game.admin(1, "teleport 0 0 -8;give axe");
    game.arm(0, "carbine");
    let mut play = |seconds: f32, ours: PlayerCommand, theirs: PlayerCommand| {
        game.commands = vec![ours, theirs];
        game.run(seconds);
        let [host, guest] = &game.clients[..] else { unreachable!() };
        (
            guest.pawn().vitals.health,
            host.remote_players(1.0).next().unwrap().1.fallen,
            guest.dropped_items(1.0).count(),
        )
    };
    let aiming = facing(0.0, 94.0, holding(&[CommandButton::Aim]));
    let firing = facing(0.0, 94.0, holding(&[CommandButton::Aim, CommandButton::Fire]));
    play(0.4, aiming, PlayerCommand::IDLE);
    play(0.03, firing, PlayerCommand::IDLE);
    assert_eq!(play(0.5, aiming, PlayerCommand::IDLE), (72.0, 0.0, 0));
    assert_eq!(play(2.0, firing, PlayerCommand::IDLE), (0.0, 1.0, 1));
    assert_eq!(play(2.5, PlayerCommand::IDLE, tapping(CommandButton::Jump)), (100.0, 0.0, 1));
    let with = Some(Content::shared().guid("carbine"));
    assert!(game.events[1].contains(&GameEvent::Died {
        by: PlayerId(2),
        cause: DamageCause::Shot(PlayerId(1)),
        with
    }));
    assert!(
        game.events[1].iter().filter(|event| matches!(event, GameEvent::Fired { .. })).count() > 15
    );
}

#[test]
fn a_guest_has_just_the_permissions_granted_and_is_sent_health_only_with_spectator_stats() {
    let mut game = TestGame::range(PAIR);
    assert_eq!(game.clients[0].permissions(), PermissionSet::ALL);
    for (line, granted, health) in [
        ("damage 30", &[][..], None),
        ("grant spectator_stats 2", &[Permission::SpectatorStats], Some(70.0)),
        ("grant free_camera p2", &[Permission::FreeCamera, Permission::SpectatorStats], Some(70.0)),
        ("revoke spectator_stats 2", &[Permission::FreeCamera], None),
        ("mode range", &[Permission::FreeCamera], None),
    ] {
        game.admin(0, line);
        game.run(0.1);
        assert_eq!(game.clients[1].permissions().iter().collect::<Vec<_>>(), granted);
        assert_eq!(game.clients[1].remote_players(1.0).next().unwrap().1.health, health);
    }
    let several = game.request(0, PlayerRequest::ConsoleLine("damage 1 p".into())).0.unwrap_err();
    assert_eq!(several.to_string(), "`p` fits several players: P1, P2");
}

#[test]
fn a_guest_cannot_change_the_world_or_touch_what_is_not_theirs() {
    let mut game = TestGame::range(PAIR);
    let carbine = Content::shared().guid("carbine");
    game.arm(0, "carbine");
    for line in ["give carbine", "grant workzone"] {
        assert_eq!(
            game.request(1, PlayerRequest::ConsoleLine(line.into())).0,
            Err(RequestRefusal::NotAdmin)
        );
    }
    for request in [PlayerRequest::Equip(Some(carbine)), PlayerRequest::Drop(Some(carbine))] {
        assert_eq!(game.request(1, request).0, Err(RequestRefusal::NotOwned("carbine".into())));
    }
    assert!(
        game.clients[1].gear.inventory.entries().is_empty()
            && game.clients[0].gear.held().is_some()
    );
}

#[test]
fn a_second_change_of_one_slot_waits_half_a_second_and_a_fifth_line_of_chat_a_whole_one() {
    let mut game = TestGame::range(PAIR);
    game.admin(0, "give headlamp");
    assert_eq!(
        game.request(
            0,
            PlayerRequest::Wear(
                ClothingSlot::Glasses,
                InventoryCell { page: InventoryPage::HANDS, x: 0, y: 0 }
            )
        ),
        (Ok(()), 1)
    );
    assert_eq!(
        game.request(0, PlayerRequest::Wear(ClothingSlot::Glasses, InventoryCell::NOTHING)),
        (Ok(()), 30)
    );
    let say = PlayerRequest::Say { text: " hello\u{1b}[2J\n there".into(), to_team: false };
    let ticks: u32 = (0..5).map(|_| game.request(1, say.clone()).1).sum();
    assert!((60..=62).contains(&ticks), "{ticks}");
    let said =
        ChatLine::Said { by: Some(PlayerId(2)), text: "hello[2J there".into(), to_team: false };
    assert_eq!(game.clients[0].chat.back().unwrap().2, said);
}

#[test]
fn a_client_that_leaves_is_forgotten_and_finds_its_things_when_it_comes_back() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, BAD), (PlayerRole::Admin, PERFECT)]);
    game.admin(1, "give axe;teleport 0 0 -8");
    game.run(0.5);
    let player_counts = |client: &Client| (client.remote_players(1.0).count(), client.roster.len());
    assert_eq!(player_counts(&game.clients[0]), (1, 2));
    game.clients.pop();
    game.run(1.0);
    assert_eq!(player_counts(&game.clients[0]), (0, 1));
    let back = game.connect(2, PlayerRole::Guest, PERFECT);
    assert_eq!((back.gear.inventory.items().count(), back.pawn().motion.position.z), (1, -8.0));
}

#[test]
fn a_second_login_replaces_the_first() {
    let mut game = TestGame::range(PAIR);
    game.run(0.5);
    let second = game.connect(2, PlayerRole::Guest, PERFECT);
    let error = std::mem::replace(&mut game.clients[1], second).receive().unwrap_err();
    assert_eq!(error.downcast_ref(), Some(&LinkError::Disconnected(DisconnectReason::Replaced)));
    game.commands[1].movement.y = 1.0;
    game.run(1.0);
    assert!(game.player(1).pawn.motion.position.z < -3.0 && game.clients[0].roster.len() == 2);
}

#[test]
fn somebody_far_off_is_known_only_through_a_scope_that_points_their_way() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, CLEAN), (PlayerRole::Admin, PERFECT)]);
    game.admin(0, "revoke free_camera;teleport 0 0 60;give scope_8x");
    game.arm(0, "marksman_rifle");
    game.request(0, PlayerRequest::Attach(Content::shared().guid("scope_8x"))).0.unwrap();
    let mut is_known = |z: i32, command: PlayerCommand| {
        game.admin(1, &format!("teleport 0 3 {z}"));
        game.commands[0] = command;
        game.run(1.0);
        game.clients[0].remote_players(1.0).count() == 1
    };
    let scoping = |yaw: f32| facing(yaw, 90.0, holding(&[CommandButton::Aim]));
    let known = [
        (-300, PlayerCommand::IDLE),
        (-405, PlayerCommand::IDLE),
        (-405, scoping(0.0)),
        (-405, scoping(90.0)),
    ];
    assert_eq!(known.map(|(z, command)| is_known(z, command)), [true, false, true, false]);
}

#[test]
fn a_narrow_link_keeps_to_its_bandwidth_and_still_ends_up_with_the_whole_world() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, PERFECT), (PlayerRole::Admin, BAD)]);
    for number in 0..400 {
        let position =
            glam::vec3(45.0 + (number % 20) as f32 * 2.5, 0.0, 5.0 + (number / 20) as f32 * 2.5);
        let kind = if number % 2 == 0 {
            crate::sim::ActorSpawnKind::Zombie(crate::sim::ZombieKind::Walker)
        } else {
            crate::sim::ActorSpawnKind::Dummy
        };
        placing::spawn_actor(&mut game.server.world, kind, position).unwrap();
    }
    let before = game.clients[1].traffic()[1];
    game.run(5.0);
    assert!(game.clients[1].traffic()[1] - before < 5 * 30_000);
    game.server
        .world
        .actors
        .retain(|_, actor| !matches!(actor.kind, crate::sim::ActorKind::Zombie { .. }));
    game.run(2.0);
    let [near, far] = [0, 1].map(|client| game.clients[client].actors(1.0).collect::<Vec<_>>());
    assert!(near.len() > 200 && near == far);
}

#[test]
fn nobody_respawns_inside_what_now_stands_on_their_spawn() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, PERFECT)]);
    game.admin(0, "teleport 50 0 30;spawn car 0 0 0;damage 100");
    game.commands[0].pressed = [crate::sim::CommandButton::Use].into_iter().collect();
    while !game.player(0).pawn.vitals.is_alive() {
        game.tick();
    }
    let motion = game.player(0).pawn.motion;
    assert!(
        game.server
            .world
            .space
            .body_fits(motion.position + glam::Vec3::Y * 0.01, motion.stance.capsule_height())
    );
}
