//! Prediction, interpolation and rewinding.

use glam::{Vec2, Vec3};

use super::*;
use crate::base::Rng;
use crate::sim::systems::placing;
use crate::sim::testing::{facing, holding, tapping, walking};
use crate::sim::{CommandButton, PlayerFigure, PlayerVitals, Stance};

fn drawn(table: &TestGame) -> PlayerFigure {
    table.clients[0].remote_players(1.0).next().unwrap().1
}

#[test]
fn a_player_who_moves_and_fires_alone_is_never_corrected_even_on_a_bad_link() {
    use CommandButton::*;
    for link in [PERFECT, CLEAN, BAD] {
        let mut table = TestGame::range(&[(PlayerRole::Admin, link)]);
        let mut rng = Rng::keyed(&[]);
        table.arm(0, "carbine");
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
            table.commands[0] = facing(rng.unit() * 360.0, rng.between(60.0, 120.0), command);
            table.run(0.3);
        }
        table.commands[0] = PlayerCommand::IDLE;
        table.run(3.0);
        let kit = table.player(0).kit.clone();
        assert_eq!((table.clients[0].corrections(), &table.clients[0].kit), (0, &kit), "{link:?}");
        assert!(table.clients[0].pawn().shots_fired > 20);
    }
}

fn share_of_hits(link: LinkConditions, rewind: &str) -> f32 {
    let mut table = TestGame::range(&[(PlayerRole::Admin, link), (PlayerRole::Admin, link)]);
    shoot_at_a_runner(&mut table, rewind, 300, |_| {})
}

/// The share that hit of `count` shots at the drawn chest of somebody 30 m away, who sprints across
/// and turns every half second. `watch` is called after each tick.
fn shoot_at_a_runner(
    table: &mut TestGame,
    rewind: &str,
    count: u32,
    mut watch: impl FnMut(&TestGame),
) -> f32 {
    table.admin(0, &format!("set rules.rewind {rewind};teleport 70 0 50;give rifle_rounds 300"));
    table.admin(1, "teleport 70 0 20");
    table.arm(0, "carbine");
    let mut fastest: f32 = 0.0;
    for tick in 0.. {
        let target = drawn(table);
        let shots = table.clients[0].pawn().shots_fired;
        if shots == count {
            break;
        }
        let chest = (target.transform()
            * target.pose().skeleton().bone_transform(crate::content::Bone::Chest))
        .transform_point3(Vec3::Y * 1.2);
        // Every 17 ticks, so that shots fall on every part of the turn.
        let trigger = if tick > 180 && tick % 17 == 0 {
            tapping(CommandButton::Fire)
        } else {
            PlayerCommand::IDLE
        };
        let held = [CommandButton::Aim]
            .into_iter()
            .chain(trigger.held.has(CommandButton::Fire).then_some(CommandButton::Fire))
            .collect();
        table.commands[0] = PlayerCommand { look: table.aim(0, chest), held, ..trigger };
        table.commands[1] = PlayerCommand {
            movement: Vec2::X * if tick / 30 % 2 == 0 { 1.0 } else { -1.0 },
            ..holding(&[CommandButton::Sprint])
        };
        table.tick();
        watch(table);
        let runner = table.player(1);
        runner.pawn.vitals = PlayerVitals::default();
        runner.interventions += 1;
        fastest = fastest.max(runner.pawn.motion.velocity.length());
    }
    table.commands[0] = PlayerCommand::IDLE;
    table.run(1.0);
    assert!(fastest > 6.8, "{fastest}");
    table.hits(0) as f32 / count as f32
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
    let mut table = TestGame::of(GameMode::Range, &[]);
    table.join_over_sockets(&[BAD, BAD]);
    let mut ages = Vec::new();
    let hits = shoot_at_a_runner(&mut table, "on", 200, |table| {
        ages.push(table.server.now().since(table.clients[0].newest_snapshot()));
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

/// Whether an attack on the drawn head lands, though its owner began to `evade` a moment before.
fn lands(weapon: &str, metres: f32, evade: impl Fn(&mut TestGame)) -> bool {
    let mut table = TestGame::range(&[
        (PlayerRole::Admin, LinkConditions { latency_ms: 260.0, ..PERFECT }),
        (PlayerRole::Admin, PERFECT),
    ]);
    table.admin(1, &format!("teleport 0 0 -{metres}"));
    table.arm(0, weapon);
    table.commands[0] = PlayerCommand {
        look: table.aim(0, drawn(&table).eye() - Vec3::Y * 0.05),
        ..holding(&[CommandButton::Aim])
    };
    table.run(3.0);
    let aiming = table.commands[0];
    let pawn = *table.clients[0].pawn();
    table.commands[0].pressed = tapping(CommandButton::Fire).pressed;
    if pawn.weapon().is_none() {
        // A blow lands well after it begins.
        table.tick();
        table.commands[0] = aiming;
        table.run(0.1);
    }
    evade(&mut table);
    table.run(1.0);
    table.hits(0) > 0
}

#[test]
fn a_shot_or_a_blow_meets_the_stance_and_the_place_that_were_drawn() {
    let drop_flat = |table: &mut TestGame| table.commands[1] = holding(&[CommandButton::Prone]);
    let run_off = |table: &mut TestGame| table.commands[1] = walking(&[CommandButton::Sprint]);
    for (rewind, expected) in [("on", true), ("off", false)] {
        let ruled = |table: &mut TestGame| {
            table.server.run_console_line(None, &format!("set rules.rewind {rewind}")).unwrap()
        };
        let shot = lands("marksman_rifle", 10.0, |table| {
            ruled(table);
            drop_flat(table);
        });
        let blow = lands("axe", 1.9, |table| {
            ruled(table);
            run_off(table);
        });
        assert_eq!([shot, blow], [expected; 2], "rewind {rewind}");
    }
}

#[test]
fn nobody_is_hit_where_they_were_before_a_teleport_or_seen_on_the_way() {
    let vanish = |table: &mut TestGame| {
        placing::teleport(&mut table.server.world, PlayerId(2), Vec3::new(3.0, 0.0, -10.0)).unwrap()
    };
    assert!(!lands("marksman_rifle", 10.0, vanish));
    let mut table = TestGame::range(&[(PlayerRole::Admin, CLEAN), (PlayerRole::Admin, PERFECT)]);
    table.admin(1, "teleport 0 0 -10");
    table.run(1.0);
    vanish(&mut table);
    let places: Vec<f32> = (0..30).map(|_| (table.tick(), drawn(&table).position.x).1).collect();
    assert!(places.iter().all(|x| *x == 0.0 || *x == 3.0) && places[29] == 3.0, "{places:?}");
}

#[test]
fn somebody_on_a_bad_link_is_seen_over_another_to_walk_evenly() {
    let mut table = TestGame::range(&[(PlayerRole::Admin, BAD), (PlayerRole::Admin, BAD)]);
    table.admin(1, "teleport 0 0 0");
    table.commands[1] = walking(&[]);
    table.run(3.0);
    let places: Vec<f32> = (0..1800).map(|_| (table.tick(), drawn(&table).position.z).1).collect();
    let pace = Stance::Stand.speed() / 60.0;
    let uneven =
        places.windows(2).filter(|pair| ((pair[0] - pair[1]) / pace - 1.0).abs() > 0.3).count();
    assert!(uneven < places.len() / 50, "{uneven}");
}

#[test]
fn a_correction_is_a_glide_and_a_teleport_replays_the_unconfirmed_commands_from_the_new_place() {
    let mut table = TestGame::range(&[(PlayerRole::Admin, CLEAN)]);
    table.commands[0] = walking(&[]);
    table.run(1.0);
    table.player(0).pawn.motion.position.x += 1.0;
    let eyes: Vec<f32> = (0..60)
        .map(|_| (table.tick(), table.clients[0].interpolated_pawn(1.0).boom.eye.x).1)
        .collect();
    assert!(eyes.windows(2).all(|pair| (0.0..0.2).contains(&(pair[1] - pair[0]))), "{eyes:?}");
    assert_eq!((table.clients[0].corrections(), eyes[59]), (1, 1.0));

    table.admin(0, "teleport 0 0 -100");
    let ahead = table.clients[0].interpolated_pawn(0.0).boom.eye.z;
    let truth = table.player(0).pawn.motion.position.z;
    assert!(
        ahead < truth && ahead > -101.0 && table.clients[0].corrections() == 1,
        "{ahead} {truth}"
    );
}

#[test]
fn somebody_whose_game_hangs_still_falls_and_plays_on_afterwards() {
    let mut table = TestGame::range(&[(PlayerRole::Admin, PERFECT), (PlayerRole::Admin, CLEAN)]);
    table.admin(1, "teleport 0 4 -10");
    let hung = table.clients.pop().unwrap();
    table.run(60.0);
    assert_eq!(drawn(&table).position.y, 0.0);
    table.clients.push(hung);
    table.commands[1] = walking(&[]);
    table.run(2.0);
    assert!(drawn(&table).position.z < -16.0);
    table.commands[0] = walking(&[]);
    table.run(1.0);
    let host = table.clients[1].remote_players(1.0).next().unwrap().1.position.z;
    assert!(host < -2.5, "{host}");
}

#[test]
fn shots_from_before_a_stall_are_not_played_after_it() {
    let mut table = TestGame::range(&[(PlayerRole::Admin, PERFECT), (PlayerRole::Admin, CLEAN)]);
    table.arm(0, "carbine");
    let shots_heard = |table: &mut TestGame| {
        let heard = std::mem::take(&mut table.heard[1]);
        heard.iter().filter(|it| matches!(it, GameEvent::Fired { .. })).count()
    };
    table.commands[0] = facing(0.0, 60.0, holding(&[CommandButton::Fire]));
    table.commands[0].pressed = table.commands[0].held;
    table.run(1.0);
    assert!(shots_heard(&mut table) > 3);
    let stalled = table.clients.pop().unwrap();
    table.run(1.5);
    table.commands[0] = PlayerCommand::IDLE;
    table.run(1.0);
    table.clients.push(stalled);
    table.run(1.0);
    // The link still held the last 75 ms before the stall.
    assert!(shots_heard(&mut table) <= 2);
}
