//! The parts of `state` that are about others, and the `players` command.

use glam::Vec3;
use serde::Serialize;

use super::belongings::{Looks, looks};
use crate::base::TICK_SECONDS;
use crate::client::{Client, LinkState};
use crate::net::{Member, Notice};
use crate::sim::Verdict;

/// As they are drawn.
#[derive(Serialize)]
pub struct Other<'a> {
    id: String,
    name: Option<&'a str>,
    position: Vec3,
    yaw: f32,
    pitch: f32,
    seat: Option<super::vehicles::Seat<'a>>,
    stance: &'static str,
    alive: bool,
    #[serde(flatten)]
    looks: Looks,
}

#[derive(Serialize)]
pub struct Contest<'a> {
    seconds_left: Option<f32>,
    over: bool,
    /// A player's name or a team's. There is none until it is over, or in a draw.
    winner: Option<&'a str>,
    team_kills: Option<TeamKills>,
    loadout: Option<&'a str>,
    shielded: bool,
}

#[derive(Serialize)]
struct TeamKills {
    red: u16,
    blue: u16,
}

#[derive(Serialize)]
pub struct Net {
    link: LinkState,
    corrections: u32,
    ping_ms: u16,
    sent_bytes: u64,
    received_bytes: u64,
}

#[derive(Serialize)]
struct Listed<'a> {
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

pub fn players<'a>(roster: impl Iterator<Item = &'a Member>) -> serde_json::Result<String> {
    let listed =
        roster.map(|Member { id, name, connection, reputation, team, score, ping_ms }| Listed {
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
        });
    serde_json::to_string(&serde_json::json!({ "players": listed.collect::<Vec<_>>() }))
}

pub fn others(client: &Client) -> Vec<Other<'_>> {
    let others = client.bystanders(1.0).map(|(id, it)| Other {
        id: id.to_string(),
        name: client.name_of(id),
        position: it.position,
        yaw: it.look.yaw.rem_euclid(360.0),
        pitch: it.look.pitch,
        seat: super::vehicles::seat(it.seat, client),
        stance: it.stance.into(),
        alive: it.fallen == 0.0,
        looks: looks(
            &client.appearance(id).wardrobe,
            &client.appearance(id).character,
            &client.content,
        ),
    });
    others.collect()
}

#[derive(Serialize)]
pub struct Zombie {
    kind: &'static str,
    position: Vec3,
    roused: bool,
}

pub fn zombies(client: &Client) -> Vec<Zombie> {
    const METRES: f32 = 60.0;
    let gap = |it: &Zombie| it.position.distance(client.pawn().motion.position);
    let living = client.actors(1.0).filter(|(_, it)| !it.is_down());
    let listed = living.filter_map(|(_, it)| {
        Some(Zombie { kind: it.breed()?.into(), position: it.position, roused: it.is_roused })
    });
    let mut near: Vec<_> = listed.filter(|it| gap(it) < METRES).collect();
    near.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
    near
}

pub fn contest(client: &Client) -> Option<Contest<'_>> {
    let standing = client.own.standing?;
    let rules = client.rules();
    let [red, blue] = standing.team_kills;
    Some(Contest {
        seconds_left: standing.ticks_left(&rules).map(|ticks| ticks as f32 * TICK_SECONDS),
        over: standing.is_over(),
        winner: match standing.verdict {
            Some(Verdict::Player(id)) => client.name_of(id),
            Some(Verdict::Team(team)) => Some(team.into()),
            Some(Verdict::Draw) | None => None,
        },
        team_kills: rules.teams.then_some(TeamKills { red, blue }),
        loadout: client
            .content
            .loadouts
            .get(usize::from(client.own.loadout))
            .map(|it| it.id.as_str()),
        shielded: client.pawn().shield_ticks > 0,
    })
}

pub fn chat(client: &Client) -> Vec<String> {
    let lines = client.chat.iter().map(|(_, speaker, notice)| match notice {
        Notice::Said { text, .. } => {
            format!("{}: {text}", speaker.as_ref().map_or("server", |it| &it.name))
        }
        Notice::Joined(name) => format!("{name} joined"),
        Notice::Left(name) => format!("{name} left"),
    });
    lines.collect()
}

pub fn net(client: &Client) -> Net {
    let [sent_bytes, received_bytes] = client.traffic();
    Net {
        link: client.link_state(),
        corrections: client.corrections(),
        ping_ms: client.link.round_trip_ms(),
        sent_bytes,
        received_bytes,
    }
}
