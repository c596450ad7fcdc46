use glam::Vec3;

use super::*;
use crate::net::ChatLine;
use crate::sim::systems::{combat, placing};
use crate::sim::testing::{holding, tapping};
use crate::sim::{CommandButton, MatchResult, NavGraph, Stance, Team};

fn people(count: usize, rules: &[(&str, &str)]) -> TestGame {
    let mut table = TestGame::of(GameMode::Skirmish, &[&[("places", "0")], rules].concat());
    (0..count).for_each(|_| table.join(PlayerRole::Admin, PERFECT));
    table
}

/// On the tracks, for one second, with `victim` 4 m from `shooter`.
fn gun_down(table: &mut TestGame, shooter: usize, victim: usize) {
    table.admin(shooter, "teleport -30 0.2 0");
    table.admin(victim, "teleport -26 0.2 0");
    table.run(0.2);
    table.commands[shooter] = PlayerCommand {
        look: table.aim(shooter, Vec3::new(-26.0, 1.1, 0.0)),
        ..holding(&[CommandButton::Fire, CommandButton::Aim])
    };
    table.run(1.0);
    table.commands[shooter].held = Default::default();
    table.run(0.1);
}

#[test]
fn the_newly_spawned_and_team_mates_take_no_damage_and_give_no_hit_marks() {
    let mut table = people(3, &[("teams", "on")]);
    assert_eq!(
        [0, 1, 2].map(|it| table.player(it).team),
        [Team::Red, Team::Blue, Team::Red].map(Some)
    );
    gun_down(&mut table, 0, 1);
    table.admin(1, "teleport 0 0.2 0");
    table.run(2.0);
    gun_down(&mut table, 0, 2);
    assert_eq!(
        (table.hits(0), table.player(1).pawn.vitals.health, table.player(2).pawn.vitals.health),
        (0, 100.0, 100.0)
    );
    table.admin(0, "set rules.friendly_fire on");
    gun_down(&mut table, 0, 2);
    assert_eq!((table.player(2).score.deaths, table.player(0).score.kills), (1, 0));
}

#[test]
fn a_match_ends_at_the_kill_limit_and_the_next_begins_with_the_chosen_loadout() {
    let mut table = people(2, &[("kill_limit", "1")]);
    table.run(3.1);
    table.request(0, PlayerRequest::Loadout(3)).0.unwrap();
    gun_down(&mut table, 0, 1);
    assert_eq!(
        table.clients[1].match_state().unwrap().result,
        Some(MatchResult::Player(PlayerId(1)))
    );
    assert_eq!(table.clients[1].roster[&PlayerId(1)].score.kills, 1);
    assert_eq!(table.clients[0].dropped_items(1.0).count(), 2, "the gun and its rounds");
    table.run(12.0);
    let client = &table.clients[0];
    let content = Content::shared();
    assert!(
        !client.match_state().unwrap().is_over()
            && client.roster.values().all(|it| it.score == Default::default())
    );
    assert_eq!(client.pawn().in_hand.attachments().sight, Some(content.guid("scope_4x")));
    assert!(table.clients[1].pawn().vitals.is_alive());
}

#[test]
fn when_time_is_up_equal_scores_are_a_draw() {
    let mut table = people(2, &[("match_minutes", "0.1")]);
    table.run(5.9);
    assert_eq!(table.clients[0].match_state().unwrap().result, None);
    table.run(0.2);
    assert_eq!(table.clients[0].match_state().unwrap().result, Some(MatchResult::Draw));
}

#[test]
fn team_chat_stays_in_the_team() {
    let mut table = people(3, &[("teams", "on")]);
    table.request(0, PlayerRequest::Say { text: "left".into(), to_team: true }).0.unwrap();
    table.run(0.1);
    let hears =
        |client: &Client| client.chat.iter().any(|line| matches!(line.2, ChatLine::Said { .. }));
    assert_eq!(table.clients.iter().map(hears).collect::<Vec<_>>(), [true, false, true]);
}

#[test]
fn bots_fill_the_empty_places_and_keep_the_teams_even() {
    let mut table = people(1, &[("places", "6"), ("teams", "on")]);
    let count = |table: &TestGame| {
        let roster = || table.clients[0].roster.values();
        [
            roster().filter(|it| it.ping_ms.is_none()).count(),
            roster().filter(|it| it.team == Some(Team::Red)).count(),
            roster().count(),
        ]
    };
    let are_mates = |table: &TestGame| {
        table.clients[0].team_of(PlayerId(1)) == table.clients[0].team_of(PlayerId(2))
    };
    assert_eq!(count(&table), [5, 3, 6]);
    table.join(PlayerRole::Guest, PERFECT);
    table.run(0.1);
    assert!(count(&table) == [4, 3, 6] && !are_mates(&table));
    table.request(1, PlayerRequest::SwitchTeam).0.unwrap();
    table.run(0.1);
    assert!(count(&table) == [4, 3, 6] && are_mates(&table));
    table.clients.pop();
    table.run(0.1);
    assert_eq!(count(&table), [5, 3, 6]);
}

#[test]
fn every_spawn_has_room_and_a_way_to_every_other_and_onto_the_footbridge() {
    let table = people(0, &[]);
    let space = &table.server.world.space;
    let layout = &table.server.world.space.layout;
    let spawns: Vec<Vec3> =
        layout.map.spawns.iter().map(|it| layout.terrain.on_ground(it.at)).collect();
    let ways = NavGraph::build_for_bots(space, spawns[..1].iter().copied());
    for goal in spawns.iter().copied().chain([Vec3::new(15.0, 3.8, 0.0)]) {
        assert!(goal.y > 0.0 || space.body_fits(goal, 2.0), "{goal}");
        assert!(
            ways.find_path(spawns[0], goal).unwrap()[0].distance(goal) < 1.0
                && ways.find_path(goal, spawns[0]).is_some(),
            "{goal}"
        );
    }
}

#[test]
fn bots_roam_the_map_miss_some_shots_reload_and_respawn_out_of_harms_way() {
    let mut table = people(1, &[("places", "8"), ("kill_limit", "0")]);
    let mut squares = std::collections::HashSet::new();
    let mut nearest_enemies = Vec::new();
    table.commands[0] = tapping(CommandButton::Use);
    for _ in 0..seconds_to_ticks(240.0) {
        let known = table.heard[0].len();
        table.tick();
        let world = &table.server.world;
        let living = || world.players.values().map(|it| &it.pawn).filter(|it| it.vitals.is_alive());
        squares.extend(living().map(|it| (it.motion.position / 8.0).floor().as_ivec3().with_y(0)));
        for pawn in living() {
            let others = || living().filter(|it| it.id != pawn.id).map(|it| it.motion.eye());
            if table.heard[0][known..].contains(&GameEvent::Respawned { by: pawn.id }) {
                nearest_enemies.push(
                    others().map(|eye| eye.distance(pawn.motion.eye())).fold(f32::MAX, f32::min),
                );
            }
        }
    }
    let count = |is: fn(&GameEvent) -> bool| table.heard[0].iter().filter(|it| is(it)).count();
    let pellets = count(|it| matches!(it, GameEvent::BulletTrace { .. }));
    let hits = count(
        |it| matches!(it, GameEvent::Hit { hit, .. } if matches!(hit.struck, crate::sim::HitSurface::Body(_))),
    );
    assert!(hits > pellets / 10 && hits < pellets * 6 / 10, "{hits} of {pellets}");
    assert!(count(|it| matches!(it, GameEvent::BeganReload { .. })) > 20);
    assert!(
        squares.len() > 60
            && nearest_enemies.len() > 30
            && nearest_enemies.iter().all(|it| *it > 12.0)
    );
    assert!(table.clients[0].roster.values().all(|it| it.ping_ms.is_some() || it.score.kills > 0));
}

#[test]
fn a_wounded_bot_in_the_open_runs_for_cover_and_bandages_itself_there() {
    for x in [-28.0, -16.0, -4.0, 8.0] {
        let mut table = people(1, &[("places", "2")]);
        table.run(3.1);
        let world = &mut table.server.world;
        let bot = table.clients[0].remote_players(1.0).next().unwrap().0;
        placing::teleport(world, PlayerId(1), Vec3::new(x + 12.0, 0.3, 0.0)).unwrap();
        placing::teleport(world, bot, Vec3::new(x, 0.3, 0.0)).unwrap();
        let harm = crate::sim::DamageInfo {
            amount: 70.0,
            cause: crate::sim::DamageCause::Shot(PlayerId(1)),
            direction: Vec3::NEG_X,
        };
        combat::hurt(world, bot, harm).unwrap();
        let is_seen = |table: &TestGame| {
            let world = &table.server.world;
            let [ours, its] = [PlayerId(1), bot].map(|id| world.players[&id].pawn.motion.eye());
            world.space.has_line_of_sight(ours, its)
        };
        assert!(is_seen(&table), "{x}");
        let healed = (0..seconds_to_ticks(12.0)).find_map(|_| {
            table.player(0).pawn.vitals = Default::default();
            table.tick();
            Some(table.server.world.players[&bot].pawn).filter(|it| it.vitals.health > 30.0)
        });
        assert!(
            healed.is_some_and(|it| it.motion.stance == Stance::Crouch) && !is_seen(&table),
            "{x}: {healed:?}"
        );
    }
}
