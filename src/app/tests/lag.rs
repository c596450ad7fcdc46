//! Prediction, interpolation and rewinding.

use glam::{Vec2, Vec3};

use super::*;
use crate::base::Rng;
use crate::sim::systems::placing;
use crate::sim::testing::{facing, holding, tapping, walking};
use crate::sim::{CommandButton, PlayerFigure, PlayerVitals, Stance};

fn drawn(game: &TestGame) -> PlayerFigure {
    game.clients[0].remote_players(1.0).next().unwrap().1
}

#[test]
fn a_player_who_moves_and_fires_alone_is_never_corrected_even_on_a_bad_link() {
    use CommandButton::*;
    for link in [PERFECT, CLEAN, BAD] {
        let mut game = TestGame::range(&[(PlayerRole::Admin, link)]);
        let mut rng = Rng::keyed(&[]);
        game.arm(0, "carbine");
        for _ in 0..100 {
            let held: Vec<CommandButton> = [Jump, Sprint, Crouch, Fire, Aim, LeanLeft, Reload]
                .into_iter()
                .filter(|_| rng.unit() < 0.3)
                .collect();
            let command = PlayerCommand {
                movement: rng.in_disc(),
                pressed: holding(&held).held,
                ..holding(&held)
            };
            game.commands[0] = facing(rng.unit() * 360.0, rng.between(60.0, 120.0), command);
            game.run(0.3);
        }
        game.commands[0] = PlayerCommand::IDLE;
        game.run(3.0);
        let gear = game.player(0).gear.clone();
        assert_eq!((game.clients[0].corrections(), &game.clients[0].gear), (0, &gear), "{link:?}");
        assert!(game.clients[0].pawn().shots_fired > 20);
    }
}

fn share_of_hits(link: LinkConditions, rewind: &str) -> f32 {
    let mut game = TestGame::range(&[(PlayerRole::Admin, link), (PlayerRole::Admin, link)]);
    shoot_at_a_runner(&mut game, rewind, 300, |_| {})
}

/// Fires `count` shots at the drawn chest of a player 30 m away, who sprints across and turns every half
/// second, and returns the share that hit. `watch` is called after each tick.
fn shoot_at_a_runner(
    game: &mut TestGame,
    rewind: &str,
    count: u32,
    mut watch: impl FnMut(&TestGame),
) -> f32 {
    game.admin(0, &format!("set rules.rewind {rewind};teleport 70 0 50;give rifle_rounds 300"));
    game.admin(1, "teleport 70 0 20");
    game.arm(0, "carbine");
    let mut fastest: f32 = 0.0;
    for tick in 0.. {
        let target = drawn(game);
        let shots = game.clients[0].pawn().shots_fired;
        if shots == count {
            break;
        }
        let chest = (target.transform()
            * target.settled_skeleton().bone_transform(crate::content::Bone::Chest))
        .transform_point3(Vec3::Y * 1.2);
        // The trigger is pulled every 17 ticks, so that shots fall on every part of the turn.
        let trigger = if tick > 180 && tick % 17 == 0 {
            tapping(CommandButton::Fire)
        } else {
            PlayerCommand::IDLE
        };
        let held = [CommandButton::Aim]
            .into_iter()
            .chain(trigger.held.has(CommandButton::Fire).then_some(CommandButton::Fire))
            .collect();
        game.commands[0] = PlayerCommand { look: game.aim(0, chest), held, ..trigger };
        game.commands[1] = PlayerCommand {
            movement: Vec2::X * if tick / 30 % 2 == 0 { 1.0 } else { -1.0 },
            ..holding(&[CommandButton::Sprint])
        };
        game.tick();
        watch(game);
        let runner = game.player(1);
        runner.pawn.vitals = PlayerVitals::default();
        runner.interventions += 1;
        fastest = fastest.max(runner.pawn.motion.velocity.length());
    }
    game.commands[0] = PlayerCommand::IDLE;
    game.run(1.0);
    assert!(fastest > 6.8, "{fastest}");
    game.hits(0) as f32 / count as f32
}

#[test]
fn on_a_bad_link_shots_hit_what_was_drawn_and_without_rewinding_most_miss() {
    let [with, without] = ["on", "off"].map(|rewind| share_of_hits(BAD, rewind));
    println!("{with} hit with rewinding, and {without} without");
    assert!(with >= 0.95 && without < 0.5, "{with}, {without}");
}

#[test]
#[ignore = "long"]
fn on_real_sockets_at_150_ms_and_5_percent_loss_shots_hit_and_snapshots_are_fresh() {
    let mut game = TestGame::of(GameMode::Range, &[]);
    game.join_over_sockets(&[BAD, BAD]);
    let mut ages = Vec::new();
    let hits = shoot_at_a_runner(&mut game, "on", 200, |game| {
        ages.push(game.server.now().since(game.clients[0].newest_snapshot()));
    });
    ages.sort_unstable();
    let ms = |share: f32| ages[((ages.len() - 1) as f32 * share) as usize] * 1000 / 60;
    println!("{hits} hit. The newest snapshot's age: {:?} ms", [0.5, 0.99, 1.0].map(ms));
    assert!(hits >= 0.95 && ms(0.99) < 200 && ms(0.5) >= 75);
}

#[test]
fn rewinding_goes_back_no_more_than_350_ms() {
    let share = |latency_ms: f32| share_of_hits(LinkConditions { latency_ms, ..PERFECT }, "on");
    assert!(share(280.0) > 0.95 && share(600.0) < 0.5);
}

/// Returns whether an attack on the drawn head lands, though its owner began to `evade` a moment before.
fn lands(weapon: &str, metres: f32, evade: impl Fn(&mut TestGame)) -> bool {
    let mut game = TestGame::range(&[
        (PlayerRole::Admin, LinkConditions { latency_ms: 260.0, ..PERFECT }),
        (PlayerRole::Admin, PERFECT),
    ]);
    game.admin(1, &format!("teleport 0 0 -{metres}"));
    game.arm(0, weapon);
    game.commands[0] = PlayerCommand {
        look: game.aim(0, drawn(&game).eye() - Vec3::Y * 0.05),
        ..holding(&[CommandButton::Aim])
    };
    game.run(3.0);
    let aiming = game.commands[0];
    let pawn = *game.clients[0].pawn();
    game.commands[0].pressed = tapping(CommandButton::Fire).pressed;
    if pawn.weapon().is_none() {
        // A blow lands well after it begins.
        game.tick();
        game.commands[0] = aiming;
        game.run(0.1);
    }
    evade(&mut game);
    game.run(1.0);
    game.hits(0) > 0
}

#[test]
fn a_shot_or_a_blow_meets_the_stance_and_the_place_that_were_drawn() {
    let drop_flat = |game: &mut TestGame| game.commands[1] = holding(&[CommandButton::Prone]);
    let run_off = |game: &mut TestGame| game.commands[1] = walking(&[CommandButton::Sprint]);
    for (rewind, expected) in [("on", true), ("off", false)] {
        let ruled = |game: &mut TestGame| {
            game.server.run_console_line(None, &format!("set rules.rewind {rewind}")).unwrap()
        };
        let shot = lands("marksman_rifle", 10.0, |game| {
            ruled(game);
            drop_flat(game);
        });
        let blow = lands("axe", 1.9, |game| {
            ruled(game);
            run_off(game);
        });
        assert_eq!([shot, blow], [expected; 2], "rewind {rewind}");
    }
}

#[test]
fn nobody_is_hit_where_they_were_before_a_teleport_or_seen_on_the_way() {
    let vanish = |game: &mut TestGame| {
        placing::teleport(&mut game.server.world, PlayerId(2), Vec3::new(3.0, 0.0, -10.0)).unwrap()
    };
    assert!(!lands("marksman_rifle", 10.0, vanish));
    let mut game = TestGame::range(&[(PlayerRole::Admin, CLEAN), (PlayerRole::Admin, PERFECT)]);
    game.admin(1, "teleport 0 0 -10");
    game.run(1.0);
    vanish(&mut game);
    let positions: Vec<f32> = (0..30)
        .map(|_| {
            game.tick();
            drawn(&game).position.x
        })
        .collect();
    assert!(
        positions.iter().all(|x| *x == 0.0 || *x == 3.0) && positions[29] == 3.0,
        "{positions:?}"
    );
}

#[test]
fn somebody_on_a_bad_link_is_seen_over_another_to_walk_evenly() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, BAD), (PlayerRole::Admin, BAD)]);
    game.admin(1, "teleport 0 0 0");
    game.commands[1] = walking(&[]);
    game.run(3.0);
    let positions: Vec<f32> = (0..1800)
        .map(|_| {
            game.tick();
            drawn(&game).position.z
        })
        .collect();
    let pace = Stance::Stand.speed() / 60.0;
    let uneven =
        positions.windows(2).filter(|pair| ((pair[0] - pair[1]) / pace - 1.0).abs() > 0.3).count();
    assert!(uneven < positions.len() / 50, "{uneven}");
}

#[test]
fn a_correction_is_a_glide_and_a_teleport_replays_the_unconfirmed_commands_from_the_new_place() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, CLEAN)]);
    game.commands[0] = walking(&[]);
    game.run(1.0);
    game.player(0).pawn.motion.position.x += 1.0;
    let eyes: Vec<f32> = (0..60)
        .map(|_| {
            game.tick();
            game.clients[0].interpolated_pawn(1.0).boom.eye.x
        })
        .collect();
    assert!(eyes.windows(2).all(|pair| (0.0..0.2).contains(&(pair[1] - pair[0]))), "{eyes:?}");
    assert_eq!((game.clients[0].corrections(), eyes[59]), (1, 1.0));

    game.admin(0, "teleport 0 0 -100");
    let ahead = game.clients[0].interpolated_pawn(0.0).boom.eye.z;
    let truth = game.player(0).pawn.motion.position.z;
    assert!(
        ahead < truth && ahead > -101.0 && game.clients[0].corrections() == 1,
        "{ahead} {truth}"
    );
}

#[test]
fn somebody_whose_game_hangs_still_falls_and_plays_on_afterwards() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, PERFECT), (PlayerRole::Admin, CLEAN)]);
    game.admin(1, "teleport 0 4 -10");
    let hung = game.clients.pop().unwrap();
    game.run(60.0);
    assert_eq!(drawn(&game).position.y, 0.0);
    game.clients.push(hung);
    game.commands[1] = walking(&[]);
    game.run(2.0);
    assert!(drawn(&game).position.z < -16.0);
    game.commands[0] = walking(&[]);
    game.run(1.0);
    let host = game.clients[1].remote_players(1.0).next().unwrap().1.position.z;
    assert!(host < -2.5, "{host}");
}

#[test]
fn shots_from_before_a_stall_are_not_played_after_it() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, PERFECT), (PlayerRole::Admin, CLEAN)]);
    game.arm(0, "carbine");
    let shots_heard = |game: &mut TestGame| {
        let events = std::mem::take(&mut game.events[1]);
        events.iter().filter(|event| matches!(event, GameEvent::Fired { .. })).count()
    };
    game.commands[0] = facing(0.0, 60.0, holding(&[CommandButton::Fire]));
    game.commands[0].pressed = game.commands[0].held;
    game.run(1.0);
    assert!(shots_heard(&mut game) > 3);
    let stalled = game.clients.pop().unwrap();
    game.run(1.5);
    game.commands[0] = PlayerCommand::IDLE;
    game.run(1.0);
    game.clients.push(stalled);
    game.run(1.0);
    // The link still held the last 75 ms before the stall.
    assert!(shots_heard(&mut game) <= 2);
}
