//! Teams, the end of a match, and bots.

use glam::Vec3;

use super::*;
use crate::net::ChatLine;
use crate::sim::systems::{combat, placing};
use crate::sim::testing::{holding, tapping};
use crate::sim::{CommandButton, MatchResult, NavGraph, Stance, Team};

fn skirmish(count: usize, rules: &[(&str, &str)]) -> TestGame {
    let mut game = TestGame::of(GameMode::Skirmish, &[&[("places", "0")], rules].concat());
    for _ in 0..count {
        game.join(PlayerRole::Admin, PERFECT);
    }
    game
}

/// Puts both players on the tracks, 4 m apart, and has `shooter` fire at `victim` for one second.
fn gun_down(game: &mut TestGame, shooter: usize, victim: usize) {
    game.admin(shooter, "teleport -30 0.2 0");
    game.admin(victim, "teleport -26 0.2 0");
    game.run(0.2);
    game.commands[shooter] = PlayerCommand {
        look: game.aim(shooter, Vec3::new(-26.0, 1.1, 0.0)),
        ..holding(&[CommandButton::Fire, CommandButton::Aim])
    };
    game.run(1.0);
    game.commands[shooter].held = Default::default();
    game.run(0.1);
}

#[test]
fn the_newly_spawned_and_team_mates_take_no_damage_and_give_no_hit_marks() {
    let mut game = skirmish(3, &[("teams", "on")]);
    assert_eq!(
        [0, 1, 2].map(|client| game.player(client).team),
        [Team::Red, Team::Blue, Team::Red].map(Some)
    );
    gun_down(&mut game, 0, 1);
    game.admin(1, "teleport 0 0.2 0");
    game.run(2.0);
    gun_down(&mut game, 0, 2);
    assert_eq!(
        (game.hits(0), game.player(1).pawn.vitals.health, game.player(2).pawn.vitals.health),
        (0, 100.0, 100.0)
    );
    game.admin(0, "set rules.friendly_fire on");
    gun_down(&mut game, 0, 2);
    assert_eq!((game.player(2).score.deaths, game.player(0).score.kills), (1, 0));
}

#[test]
fn a_match_ends_at_the_kill_limit_and_the_next_begins_with_the_chosen_loadout() {
    let mut game = skirmish(2, &[("kill_limit", "1")]);
    game.run(3.1);
    game.request(0, PlayerRequest::Loadout(3)).0.unwrap();
    gun_down(&mut game, 0, 1);
    assert_eq!(
        game.clients[1].match_state().unwrap().result,
        Some(MatchResult::Player(PlayerId(1)))
    );
    assert_eq!(game.clients[1].roster[&PlayerId(1)].score.kills, 1);
    assert_eq!(game.clients[0].dropped_items(1.0).count(), 2, "the gun and its rounds");
    game.run(12.0);
    let client = &game.clients[0];
    let content = Content::shared();
    assert!(
        !client.match_state().unwrap().is_over()
            && client.roster.values().all(|entry| entry.score == Default::default())
    );
    assert_eq!(client.pawn().in_hand.attachments().sight, Some(content.guid("scope_4x")));
    assert!(game.clients[1].pawn().vitals.is_alive());
}

#[test]
fn when_time_is_up_equal_scores_are_a_draw() {
    let mut game = skirmish(2, &[("match_minutes", "0.1")]);
    game.run(5.9);
    assert_eq!(game.clients[0].match_state().unwrap().result, None);
    game.run(0.2);
    assert_eq!(game.clients[0].match_state().unwrap().result, Some(MatchResult::Draw));
}

#[test]
fn team_chat_stays_in_the_team() {
    let mut game = skirmish(3, &[("teams", "on")]);
    game.request(0, PlayerRequest::Say { text: "left".into(), to_team: true }).0.unwrap();
    game.run(0.1);
    let hears =
        |client: &Client| client.chat.iter().any(|line| matches!(line.2, ChatLine::Said { .. }));
    assert_eq!(game.clients.iter().map(hears).collect::<Vec<_>>(), [true, false, true]);
}

#[test]
fn bots_fill_the_empty_places_and_keep_the_teams_even() {
    let mut game = skirmish(1, &[("places", "6"), ("teams", "on")]);
    let count = |game: &TestGame| {
        let roster = || game.clients[0].roster.values();
        [
            roster().filter(|entry| entry.ping_ms.is_none()).count(),
            roster().filter(|entry| entry.team == Some(Team::Red)).count(),
            roster().count(),
        ]
    };
    let are_mates = |game: &TestGame| {
        game.clients[0].team_of(PlayerId(1)) == game.clients[0].team_of(PlayerId(2))
    };
    assert_eq!(count(&game), [5, 3, 6]);
    game.join(PlayerRole::Guest, PERFECT);
    game.run(0.1);
    assert!(count(&game) == [4, 3, 6] && !are_mates(&game));
    game.request(1, PlayerRequest::SwitchTeam).0.unwrap();
    game.run(0.1);
    assert!(count(&game) == [4, 3, 6] && are_mates(&game));
    game.clients.pop();
    game.run(0.1);
    assert_eq!(count(&game), [5, 3, 6]);
}

#[test]
fn every_spawn_has_room_and_a_way_to_every_other_and_onto_the_footbridge() {
    let game = skirmish(0, &[]);
    let space = &game.server.world.space;
    let layout = &game.server.world.space.layout;
    let spawns: Vec<Vec3> =
        layout.map.spawns.iter().map(|spawn| layout.terrain.on_ground(spawn.at)).collect();
    let nav_graph = NavGraph::build_for_bots(space, spawns[..1].iter().copied());
    for goal in spawns.iter().copied().chain([Vec3::new(15.0, 3.8, 0.0)]) {
        assert!(goal.y > 0.0 || space.body_fits(goal, 2.0), "{goal}");
        assert!(
            nav_graph.find_path(spawns[0], goal).unwrap()[0].distance(goal) < 1.0
                && nav_graph.find_path(goal, spawns[0]).is_some(),
            "{goal}"
        );
    }
}

#[test]
fn bots_roam_the_map_miss_some_shots_reload_and_respawn_out_of_harms_way() {
    let mut game = skirmish(1, &[("places", "8"), ("kill_limit", "0")]);
    let mut visited_cells = std::collections::HashSet::new();
    let mut nearest_enemies = Vec::new();
    game.commands[0] = tapping(CommandButton::Use);
    for _ in 0..seconds_to_ticks(240.0) {
        let known = game.events[0].len();
        game.tick();
        let world = &game.server.world;
        let living = || {
            world.players.values().map(|player| &player.pawn).filter(|pawn| pawn.vitals.is_alive())
        };
        visited_cells
            .extend(living().map(|pawn| (pawn.motion.position / 8.0).floor().as_ivec3().with_y(0)));
        for pawn in living() {
            let others =
                || living().filter(|other| other.id != pawn.id).map(|other| other.motion.eye());
            if game.events[0][known..].contains(&GameEvent::Respawned { by: pawn.id }) {
                nearest_enemies.push(
                    others().map(|eye| eye.distance(pawn.motion.eye())).fold(f32::MAX, f32::min),
                );
            }
        }
    }
    let count =
        |is: fn(&GameEvent) -> bool| game.events[0].iter().filter(|event| is(event)).count();
    let pellets = count(|event| matches!(event, GameEvent::BulletTrace { .. }));
    let hits = count(
        |event| matches!(event, GameEvent::Hit { hit, .. } if matches!(hit.struck, crate::sim::HitSurface::Body(_))),
    );
    assert!(hits > pellets / 10 && hits < pellets * 6 / 10, "{hits} of {pellets}");
    assert!(count(|event| matches!(event, GameEvent::BeganReload { .. })) > 20);
    assert!(
        visited_cells.len() > 60
            && nearest_enemies.len() > 30
            && nearest_enemies.iter().all(|distance| *distance > 12.0)
    );
    assert!(
        game.clients[0]
            .roster
            .values()
            .all(|entry| entry.ping_ms.is_some() || entry.score.kills > 0)
    );
}

#[test]
fn a_wounded_bot_in_the_open_runs_for_cover_and_bandages_itself_there() {
    for x in [-28.0, -16.0, -4.0, 8.0] {
        let mut game = skirmish(1, &[("places", "2")]);
        game.run(3.1);
        let world = &mut game.server.world;
        let bot = game.clients[0].remote_players(1.0).next().unwrap().0;
        placing::teleport(world, PlayerId(1), Vec3::new(x + 12.0, 0.3, 0.0)).unwrap();
        placing::teleport(world, bot, Vec3::new(x, 0.3, 0.0)).unwrap();
        let damage = crate::sim::DamageInfo {
            amount: 70.0,
            cause: crate::sim::DamageCause::Shot(PlayerId(1)),
            direction: Vec3::NEG_X,
        };
        combat::hurt(world, bot, damage).unwrap();
        let is_seen = |game: &TestGame| {
            let world = &game.server.world;
            let [ours, its] = [PlayerId(1), bot].map(|id| world.players[&id].pawn.motion.eye());
            world.space.has_line_of_sight(ours, its)
        };
        assert!(is_seen(&game), "{x}");
        let healed = (0..seconds_to_ticks(12.0)).find_map(|_| {
            game.player(0).pawn.vitals = Default::default();
            game.tick();
            let pawn = game.server.world.players[&bot].pawn;
            (pawn.vitals.health > 30.0).then_some(pawn)
        });
        assert!(
            healed.is_some_and(|pawn| pawn.motion.stance == Stance::Crouch) && !is_seen(&game),
            "{x}: {healed:?}"
        );
    }
}
