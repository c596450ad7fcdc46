//! Flying bullets under lag, and who is told of infrared, glints, strikes and marks.

use glam::{Vec2, Vec3};

use super::*;
use crate::base::TimeOfDay;
use crate::sim::ballistics::range_card;
use crate::sim::testing::{PLOT, facing, holding, tapping};
use crate::sim::{CommandButton, HitSurface, PlayerFigure, PlayerVitals};

fn two_on_the_range(link: LinkConditions) -> TestGame {
    let mut game = TestGame::range(&[(PlayerRole::Admin, link), (PlayerRole::Admin, link)]);
    game.admin(0, "set rules.bullets ballistic");
    game
}

fn other(game: &TestGame, client: usize) -> Option<PlayerFigure> {
    game.clients[client].remote_players(1.0).next().map(|(_, figure)| figure)
}

/// Returns the share of 100 shots, each led by the card's time of flight, that hit a sprinter at 300 m.
fn share_of_led_hits(link: LinkConditions, lead: f32) -> f32 {
    let mut game = two_on_the_range(link);
    game.arm(0, "bolt_rifle");
    game.admin(0, "give scope_3_12x;give rifle_rounds 200;teleport 0 0 -40");
    game.admin(1, "teleport 0 0 -340");
    game.run_gameplay(0, "attach scope_3_12x;zoom 12;zero 300");
    let steady = holding(&[CommandButton::Aim]);
    let mut fastest: f32 = 0.0;
    let mut fired_at = 0;
    for tick in 0.. {
        let client = &game.clients[0];
        if client.pawn().shots_fired == 100 {
            break;
        }
        let target = other(&game, 0).unwrap();
        let row = range_card(client.pawn(), &client.content, client.weather.wind)
            .unwrap()
            .nth(2)
            .unwrap();
        let seconds = row.lead_mrad * 0.3 / 4.5;
        let chest = (target.transform()
            * target.settled_skeleton().bone_transform(crate::content::Bone::Chest))
        .transform_point3(Vec3::Y * 1.2);
        let velocity = target.gait.velocity();
        // Nobody can lead a turn that has not happened yet, so shots are taken early in each straight.
        let is_due = (85..100).contains(&(tick % 150))
            && tick - fired_at > 80
            && client.pawn().aim.alpha == 1.0;
        let weapon = client.pawn().weapon().unwrap();
        let button = if weapon.state.ammo == 0 {
            Some(CommandButton::Reload)
        } else {
            is_due.then_some(CommandButton::Fire)
        };
        if button == Some(CommandButton::Fire) {
            fired_at = tick;
            fastest = fastest.max(velocity.length());
        }
        let look = game.aim(0, chest + velocity * seconds * lead);
        game.commands[0] = PlayerCommand { look, pressed: button.into_iter().collect(), ..steady };
        let yaw = if tick / 150 % 2 == 0 { 90.0 } else { 270.0 };
        let run = PlayerCommand { movement: Vec2::Y, ..holding(&[CommandButton::Sprint]) };
        game.commands[1] = facing(yaw, 90.0, run);
        game.tick();
        let runner = game.player(1);
        runner.pawn.vitals = PlayerVitals { health: 1000.0, ..PlayerVitals::default() };
        runner.interventions += 1;
    }
    game.run(1.5);
    assert!(fastest > 6.8, "{fastest}");
    game.hits(0) as f32 / 100.0
}

#[test]
fn at_150_ms_and_5_percent_loss_rightly_led_shots_hit_a_sprinter_at_300_metres() {
    let [bad, perfect, unled] =
        [(BAD, 1.0), (PERFECT, 1.0), (BAD, 0.0)].map(|(link, lead)| share_of_led_hits(link, lead));
    println!("{bad} hit on a bad link, {perfect} on a perfect one, and {unled} with no lead");
    assert!(bad >= 0.95 && perfect >= 0.95 && unled == 0.0, "{bad} {perfect} {unled}");
}

#[test]
fn a_door_that_shuts_after_the_shooter_saw_it_open_stops_nothing() {
    let hits_after = |ticks_shut: u32| {
        let mut game = two_on_the_range(LinkConditions { latency_ms: 280.0, ..PERFECT });
        let world = &mut game.server.world;
        world.put("wood_floor", PLOT, 0.0).unwrap();
        for x in [-2.0, 2.0] {
            world.put("wood_pillar", PLOT + Vec3::new(x, 0.0, 2.0), 0.0).unwrap();
        }
        world.put("wood_doorway", PLOT + Vec3::Z * 2.0, 0.0).unwrap();
        game.arm(0, "bolt_rifle");
        game.admin(0, "teleport 70 0 55");
        game.admin(1, "teleport 70 0.4 29");
        game.run(1.0);
        let look = game.aim(0, PLOT + Vec3::new(0.0, 1.3, -1.0));
        game.commands[0] = PlayerCommand { look, ..holding(&[CommandButton::Aim]) };
        game.run(1.0);
        game.server.world.put("wood_door", PLOT + Vec3::Z * 2.0, 0.0).unwrap();
        for _ in 0..ticks_shut {
            game.tick();
        }
        game.commands[0].pressed = tapping(CommandButton::Fire).pressed;
        game.tick();
        game.commands[0].pressed = Default::default();
        game.run(1.0);
        game.hits(0)
    };
    assert_eq!([hits_after(0), hits_after(30)], [1, 0]);
}

#[test]
fn working_the_sight_on_a_bad_link_is_never_corrected() {
    use CommandButton::*;
    let mut game = two_on_the_range(BAD);
    game.arm(0, "bolt_rifle");
    game.admin(0, "give scope_3_12x;give ir_laser");
    game.run_gameplay(0, "attach scope_3_12x;attach ir_laser");
    for button in [ZoomIn, ZoomIn, ZeroUp, ClickLeft, Lamp, Fire, ZoomOut] {
        game.commands[0] = tapping(button);
        game.tick();
    }
    game.commands[0] = PlayerCommand::IDLE;
    let predicted = game.clients[0].pawn().weapon().unwrap().state;
    game.run(2.0);
    assert_eq!(
        (game.clients[0].corrections(), game.player(0).gear.held().unwrap().gun_state()),
        (0, predicted)
    );
    assert!(predicted.is_lamp_on && predicted.sight_setting.zero == 150);
}

#[test]
fn only_a_client_with_a_working_tube_is_told_that_an_infrared_laser_is_on() {
    let mut game = two_on_the_range(CLEAN);
    let tap = |game: &mut TestGame, client: usize, button| {
        game.commands[client] = tapping(button);
        game.tick();
        game.commands[client] = PlayerCommand::IDLE;
        game.run(1.0);
        other(game, 1).unwrap().is_lamp_on
    };
    game.arm(0, "carbine");
    game.admin(0, "give ir_laser;give weapon_light");
    game.admin(1, "give goggles_civilian");
    game.run_gameplay(1, "wear goggles_civilian");
    game.run_gameplay(0, "attach ir_laser");
    game.run(1.0);
    let (before, events) = (other(&game, 1), game.events[1].len());
    assert!(!tap(&mut game, 0, CommandButton::Lamp));
    assert_eq!((other(&game, 1), game.events[1].len()), (before, events));
    assert!(tap(&mut game, 1, CommandButton::Vision));
    assert!(!tap(&mut game, 1, CommandButton::Vision));
    game.run_gameplay(0, "attach weapon_light");
    assert!(tap(&mut game, 0, CommandButton::Lamp));
}

#[test]
fn a_lens_that_glints_is_sent_from_beyond_the_naked_eye_unless_it_has_a_sunshade() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, CLEAN)]);
    game.admin(0, "mode range island;time 06:40;set rules.day_minutes 0");
    game.join(PlayerRole::Guest, CLEAN);
    game.arm(0, "bolt_rifle");
    game.admin(0, "give scope_8x;give sunshade");
    game.run_gameplay(0, "attach scope_8x");
    // Both are held high over the island, the watcher 600 m toward the sun.
    let sun = crate::sim::celestial_direction(TimeOfDay::at(6, 40).hours());
    let toward = sun.with_y(0.0).normalize();
    let is_sent = |game: &mut TestGame, buttons: &[CommandButton]| {
        for _ in 0..90 {
            for (client, side) in [(0, -300.0), (1, 300.0)] {
                let motion = &mut game.player(client).pawn.motion;
                motion.position = toward * side + Vec3::Y * 300.0;
                motion.velocity = Vec3::ZERO;
            }
            let look = ViewAngles::from_direction(toward);
            game.commands[0] = PlayerCommand { look, ..holding(buttons) };
            game.tick();
        }
        other(game, 1).is_some()
    };
    assert!(!is_sent(&mut game, &[]));
    assert!(is_sent(&mut game, &[CommandButton::Aim]));
    game.run_gameplay(0, "attach sunshade");
    assert!(!is_sent(&mut game, &[CommandButton::Aim]));
}

#[test]
fn a_spotter_sees_a_far_strike_through_binoculars_and_marks_places_for_the_group_alone() {
    let mut game = two_on_the_range(CLEAN);
    game.join(PlayerRole::Guest, CLEAN);
    game.run_gameplay(0, "invite P2");
    game.run_gameplay(1, "accept");
    game.arm(0, "bolt_rifle");
    game.arm(1, "binoculars");
    let ground = Vec3::new(0.0, 0.0, -150.0);
    for client in [0, 1] {
        game.commands[client] = PlayerCommand {
            look: game.aim(client, ground),
            ..holding(&[CommandButton::Aim, CommandButton::HoldBreath])
        };
    }
    game.run(1.0);
    for pressed in [tapping(CommandButton::Fire).pressed, Default::default()] {
        game.commands[0].pressed = pressed;
        game.commands[1].pressed = pressed;
        game.tick();
    }
    game.run(1.5);
    let saw_strike = |events: &Vec<GameEvent>| {
        events.iter().any(|it| matches!(it, GameEvent::Hit { hit, .. } if matches!(hit.struck, HitSurface::World(_))))
    };
    assert_eq!(game.events.iter().map(saw_strike).collect::<Vec<_>>(), [true, true, false]);
    let marks: Vec<usize> = game.clients.iter().map(|client| client.place_marks.len()).collect();
    assert_eq!(marks, [1, 1, 0]);
    assert!(game.clients[0].place_marks[0].at.distance(ground) < 1.0);
}
