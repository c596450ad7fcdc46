//! Clients that do not behave.

use super::*;
use crate::net::{ClientMessage, DisconnectReason, LinkError};
use crate::sim::CommandButton;
use crate::sim::testing::walking;

#[test]
fn a_client_that_sends_commands_too_fast_moves_and_fires_no_faster() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, PERFECT), (PlayerRole::Admin, PERFECT)]);
    for client in 0..2 {
        game.arm(client, "machine_gun");
    }
    game.commands = vec![walking(&[CommandButton::Fire]); 2];
    let starts = [0, 1].map(|client| game.player(client).pawn.motion.position);
    let mut progress = |ticks: u32| {
        for _ in 0..ticks {
            for _ in 0..3 {
                game.clients[1].send_command(game.commands[1]);
            }
            game.tick();
        }
        [0, 1].map(|client| {
            let pawn = game.player(client).pawn;
            (pawn.motion.position.distance(starts[client]), pawn.shots_fired)
        })
    };
    // All that the hasty client can gain is the quarter of a second that any client may save up, once.
    let [honest, hasty] = progress(60);
    let [honest_later, hasty_later] = progress(360);
    assert!(hasty.0 - honest.0 <= 0.25 * 4.5 + 0.01);
    assert!(hasty_later.0 - hasty.0 <= honest_later.0 - honest.0 + 0.01 && honest_later.0 > 20.0);
    assert!(hasty_later.1 - hasty.1 <= honest_later.1 - honest.1 + 1 && honest_later.1 > 40);
}

/// Returns why the second of two clients is dropped for misbehaving, while the first plays on.
fn disconnect_reason(misbehave: impl Fn(&mut Client)) -> Option<LinkError> {
    let mut game = TestGame::range(&[(PlayerRole::Guest, PERFECT), (PlayerRole::Guest, PERFECT)]);
    let mut rogue = game.clients.pop().unwrap();
    game.commands[0] = walking(&[]);
    for _ in 0..30 {
        misbehave(&mut rogue);
        game.tick();
    }
    assert!(game.player(0).pawn.motion.position.z < -1.5 && game.clients[0].corrections() == 0);
    let link_error = rogue.receive().err().map(|error| error.downcast().unwrap());
    assert_eq!(game.clients[0].roster.len(), if link_error.is_some() { 1 } else { 2 });
    link_error
}

#[test]
fn a_malformed_oversized_or_flooding_message_drops_that_client_alone() {
    let commands = |command: PlayerCommand, count: usize| {
        ClientMessage::Commands(vec![command; count], Default::default())
    };
    let not_finite =
        PlayerCommand { look: ViewAngles { yaw: f32::NAN, pitch: 90.0 }, ..PlayerCommand::IDLE };
    let link_errors = [
        disconnect_reason(|rogue| rogue.link.send_raw(vec![0xff; 3])),
        disconnect_reason(|rogue| rogue.link.send(&commands(not_finite, 1))),
        disconnect_reason(|rogue| {
            rogue.link.send(&ClientMessage::Request(PlayerRequest::ConsoleLine("x".repeat(5000))))
        }),
        disconnect_reason(|rogue| rogue.link.send(&commands(PlayerCommand::IDLE, 9))),
        disconnect_reason(|rogue| {
            for _ in 0..100 {
                rogue.link.send(&commands(PlayerCommand::IDLE, 1));
            }
        }),
        disconnect_reason(|rogue| {
            for _ in 0..2 {
                rogue.link.send(&ClientMessage::Request(PlayerRequest::Equip(None)));
            }
        }),
    ];
    use DisconnectReason::*;
    assert_eq!(
        link_errors,
        [Malformed, Malformed, Oversized, Oversized, Flooding, Flooding]
            .map(|reason| Some(reason.into()))
    );
    assert_eq!(disconnect_reason(|rogue| rogue.send_command(PlayerCommand::IDLE)), None);
}
