//! Players and zombies block each other, and prediction knows it.

use glam::{Vec3, Vec3Swizzles};

use super::*;
use crate::sim::systems::placing;
use crate::sim::testing::{facing, walking};
use crate::sim::{ActorSpawnKind, CommandButton, PlayerVitals, ZombieKind};

const START: Vec3 = Vec3::new(70.0, 0.0, 45.0);

struct BodyCollisionResult {
    /// The least distance from the first player to the other body: on the server, and as they were drawn.
    gaps: [f32; 2],
    /// The most that the first player's camera moved south in one tick, while they pushed north.
    recoil: f32,
    corrections: u32,
}

/// The first player sprints north for four seconds, at `other`, which gives the true and the drawn position.
fn sprint_at(game: &mut TestGame, other: impl Fn(&TestGame) -> [Vec3; 2]) -> BodyCollisionResult {
    let before = game.clients[0].corrections();
    let mut gaps = [f32::MAX; 2];
    let mut recoil = 0.0f32;
    let mut last = START.z;
    game.commands[0] = facing(0.0, 90.0, walking(&[CommandButton::Sprint]));
    for _ in 0..240 {
        game.tick();
        let player = game.player(0);
        if player.pawn.vitals.health < 50.0 {
            player.pawn.vitals = PlayerVitals::default();
            player.interventions += 1;
        }
        let own = [player.pawn.motion.position, game.clients[0].interpolated_pawn(1.0).boom.eye];
        for (gap, (own, other)) in gaps.iter_mut().zip(own.into_iter().zip(other(game))) {
            *gap = gap.min(own.xz().distance(other.xz()));
        }
        recoil = recoil.max(own[1].z - std::mem::replace(&mut last, own[1].z));
    }
    BodyCollisionResult { gaps, recoil, corrections: game.clients[0].corrections() - before }
}

#[test]
fn two_players_block_each_other_and_neither_is_pulled_back() {
    for link in [PERFECT, CLEAN, BAD] {
        for (charges, aside) in [(false, 0.0), (false, 0.3), (true, 0.0), (true, 0.2)] {
            let mut game = TestGame::range(&[(PlayerRole::Admin, link), (PlayerRole::Admin, link)]);
            game.admin(0, "teleport 70 0 45");
            game.admin(1, &format!("teleport {} 0 35", 70.0 + aside));
            game.run(2.0);
            if charges {
                game.commands[1] = facing(180.0, 90.0, walking(&[CommandButton::Sprint]));
            }
            let BodyCollisionResult { gaps, recoil, corrections } = sprint_at(&mut game, |game| {
                let drawn = game.clients[0].remote_players(1.0).next().unwrap().1.position;
                [game.server.world.players[&PlayerId(2)].pawn.motion.position, drawn]
            });
            let case = format!("{link:?} {charges} {aside}: {gaps:?} {recoil} {corrections}");
            println!("{case}");
            // Two capsules touch at 0.8 m.
            assert!(gaps.iter().all(|gap| (0.55..1.0).contains(gap)) && recoil < 0.02, "{case}");
            assert!(corrections == 0 || link.loss > 0.0, "{case}");
            assert!(
                aside > 0.0
                    || game.player(0).pawn.motion.position.z
                        > game.player(1).pawn.motion.position.z
            );
        }
    }
}

#[test]
fn a_player_and_a_zombie_that_charge_each_other_stop_at_arms_length() {
    for link in [PERFECT, CLEAN, BAD] {
        for kind in [ZombieKind::Walker, ZombieKind::Runner, ZombieKind::Brute] {
            let mut game = TestGame::range(&[(PlayerRole::Admin, link)]);
            game.admin(0, "teleport 70 0 45");
            game.run(2.0);
            let zombie = placing::spawn_actor(
                &mut game.server.world,
                ActorSpawnKind::Zombie(kind),
                START + Vec3::NEG_Z * 14.0,
            )
            .unwrap();
            game.run(0.5);
            let BodyCollisionResult { gaps, recoil, corrections } = sprint_at(&mut game, |game| {
                let drawn = game.clients[0].actors(1.0).find(|(id, _)| *id == zombie).unwrap().1;
                [game.server.world.actors[zombie].position, drawn.position]
            });
            let case = format!("{link:?} {kind:?}: {gaps:?} {recoil} {corrections}");
            println!("{case}");
            // Across a lost snapshot the zombie is drawn a little further than it went.
            let least = if link.loss > 0.0 { 0.6 } else { 0.7 };
            assert!(gaps.iter().all(|gap| (least..1.2).contains(gap)) && recoil < 0.02, "{case}");
            assert!(corrections == 0 || link.loss > 0.0, "{case}");
        }
    }
}

#[test]
fn somebody_who_falls_into_another_slides_out() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, CLEAN), (PlayerRole::Admin, CLEAN)]);
    game.admin(0, "teleport 70 0 45");
    game.admin(1, "teleport 70.1 3 45");
    game.run(3.0);
    let gap = game.player(0).pawn.motion.position - game.player(1).pawn.motion.position;
    assert!((0.6..1.2).contains(&gap.length()) && gap.y == 0.0, "{gap}");
}
