//! The parts of `state` that are about other players, zombies and the match, and the `players` command.

use glam::Vec3;
use serde::Serialize;

use super::items::{AppearanceJson, appearance};
use crate::base::TICK_SECONDS;
use crate::client::{Client, LinkState};
use crate::net::{ChatLine, RosterEntry};
use crate::sim::MatchResult;

/// Zombies are listed within this many metres of the player.
const MAX_ZOMBIE_DISTANCE: f32 = 60.0;

/// Another player, interpolated as they are drawn.
#[derive(Serialize)]
pub struct RemotePlayerJson<'a> {
    id: String,
    name: Option<&'a str>,
    position: Vec3,
    yaw: f32,
    pitch: f32,
    seat: Option<super::vehicles::VehicleSeatJson<'a>>,
    stance: &'static str,
    alive: bool,
    lamp_on: bool,
    #[serde(flatten)]
    appearance: AppearanceJson,
}

#[derive(Serialize)]
pub struct MatchJson<'a> {
    seconds_left: Option<f32>,
    over: bool,
    /// A player's name or a team's. There is none until the match is over, or in a draw.
    winner: Option<&'a str>,
    team_kills: Option<TeamKillsJson>,
    loadout: Option<&'a str>,
    shielded: bool,
}

#[derive(Serialize)]
struct TeamKillsJson {
    red: u16,
    blue: u16,
}

#[derive(Serialize)]
pub struct NetStatsJson {
    link: LinkState,
    corrections: u32,
    ping_ms: u16,
    sent_bytes: u64,
    received_bytes: u64,
}

#[derive(Serialize)]
struct RosterEntryJson<'a> {
    id: String,
    name: &'a str,
    connection: u16,
    reputation: i32,
    title: String,
    bot: bool,
    team: Option<&'static str>,
    kills: u16,
    deaths: u16,
    ping_ms: Option<u16>,
}

pub fn players<'a>(roster: impl Iterator<Item = &'a RosterEntry>) -> serde_json::Result<String> {
    let players = roster.map(
        |RosterEntry { id, name, connection, reputation, team, score, ping_ms, .. }| {
            RosterEntryJson {
                connection: *connection,
                reputation: reputation.0,
                title: reputation.title().to_string(),
                id: id.to_string(),
                name,
                bot: ping_ms.is_none(),
                team: team.map(Into::into),
                kills: score.kills,
                deaths: score.deaths,
                ping_ms: *ping_ms,
            }
        },
    );
    serde_json::to_string(&serde_json::json!({ "players": players.collect::<Vec<_>>() }))
}

/// Lists either the raiders that the client knows of, or everybody else.
pub fn remote_players(client: &Client, are_raiders: bool) -> Vec<RemotePlayerJson<'_>> {
    let wanted =
        client.remote_players(1.0).filter(|(id, _)| client.raiders.contains_key(id) == are_raiders);
    let others = wanted.map(|(id, player)| RemotePlayerJson {
        id: id.to_string(),
        name: client.name_of(id),
        position: player.position,
        yaw: player.look.yaw.rem_euclid(360.0),
        pitch: player.look.pitch,
        seat: super::vehicles::seat(player.seat, client),
        stance: player.stance.into(),
        alive: player.fallen == 0.0,
        lamp_on: player.is_lamp_on,
        appearance: appearance(
            &client.appearance(id).wardrobe,
            &client.appearance(id).character,
            &client.content,
        ),
    });
    others.collect()
}

#[derive(Serialize)]
pub struct ZombieJson {
    kind: &'static str,
    position: Vec3,
    roused: bool,
}

pub fn nearby_zombies(client: &Client) -> Vec<ZombieJson> {
    let distance = |zombie: &ZombieJson| zombie.position.distance(client.pawn().motion.position);
    let living = client.actors(1.0).filter(|(_, actor)| !actor.is_down());
    let zombies = living.filter_map(|(_, actor)| {
        Some(ZombieJson {
            kind: actor.zombie_kind()?.into(),
            position: actor.position,
            roused: actor.is_alerted,
        })
    });
    let mut near: Vec<_> =
        zombies.filter(|zombie| distance(zombie) < MAX_ZOMBIE_DISTANCE).collect();
    near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    near
}

pub fn match_state(client: &Client) -> Option<MatchJson<'_>> {
    let state = client.match_state()?;
    let rules = client.rules();
    let [red, blue] = state.team_kills;
    Some(MatchJson {
        seconds_left: state.ticks_left(&rules).map(|ticks| ticks as f32 * TICK_SECONDS),
        over: state.is_over(),
        winner: match state.result {
            Some(MatchResult::Player(id)) => client.name_of(id),
            Some(MatchResult::Team(team)) => Some(team.into()),
            Some(MatchResult::Draw) | None => None,
        },
        team_kills: rules.teams.then_some(TeamKillsJson { red, blue }),
        loadout: client
            .content
            .loadouts
            .get(usize::from(client.player_state.loadout))
            .map(|loadout| loadout.id.as_str()),
        shielded: client.pawn().shield_ticks > 0,
    })
}

pub fn chat(client: &Client) -> Vec<String> {
    let lines = client.chat.iter().map(|(_, speaker, line)| match line {
        ChatLine::Said { text, .. } => {
            format!("{}: {text}", speaker.as_ref().map_or("server", |speaker| &speaker.name))
        }
        ChatLine::Joined(name) => format!("{name} joined"),
        ChatLine::Left(name) => format!("{name} left"),
    });
    lines.collect()
}

pub fn net_stats(client: &Client) -> NetStatsJson {
    let [sent_bytes, received_bytes] = client.traffic();
    NetStatsJson {
        link: client.link_state(),
        corrections: client.corrections(),
        ping_ms: client.link.round_trip_ms(),
        sent_bytes,
        received_bytes,
    }
}
