//! Keeps every client's scoreboard up to date.

use crate::base::{PlayerId, TICKS_PER_SECOND, Tick};
use crate::net::{RosterEntry, ServerMessage};
use crate::server::players::PlayerTable;
use crate::sim::World;

/// A ping on the scoreboard is renewed this seldom, and only if it is off by more than the slack.
const PING_INTERVAL_TICKS: u32 = 2 * TICKS_PER_SECOND;
const PING_SLACK_MS: u16 = 8;

#[derive(Default)]
pub struct RosterReplicator {
    /// The scoreboard as clients were last sent it, in order of id.
    sent: Vec<RosterEntry>,
}

impl RosterReplicator {
    pub fn entries(&self) -> &[RosterEntry] {
        &self.sent
    }

    /// Broadcasts the entries that have changed or gone.
    pub fn update(&mut self, players: &mut PlayerTable, world: &World, tick: Tick) {
        if tick.0.is_multiple_of(PING_INTERVAL_TICKS) {
            update_pings(players);
        }
        let departed = self.sent.extract_if(.., |entry| !players.contains(entry.id));
        let removed: Vec<PlayerId> = departed.map(|entry| entry.id).collect();
        let mut changed = Vec::new();
        for player in players.with_raiders() {
            let body = &world.players[&player.id];
            let entry = RosterEntry {
                id: player.id,
                name: player.name.clone(),
                connection: player.net_id.0,
                reputation: body.career.reputation,
                team: body.team,
                score: body.score,
                ping_ms: (!player.is_bot()).then_some(player.ping_ms),
                is_raider: body.is_raider,
            };
            match self.sent.binary_search_by_key(&player.id, |entry| entry.id) {
                Ok(index) if self.sent[index] == entry => continue,
                Ok(index) => self.sent[index] = entry.clone(),
                Err(index) => self.sent.insert(index, entry.clone()),
            }
            changed.push(entry);
        }
        if !changed.is_empty() || !removed.is_empty() {
            players.broadcast(&ServerMessage::Roster { changed, removed });
        }
    }
}

fn update_pings(players: &mut PlayerTable) {
    for player in players.iter_mut() {
        let Some(connection) = player.connection() else { continue };
        let ping_ms = connection.link.round_trip_ms();
        if player.ping_ms.abs_diff(ping_ms) > PING_SLACK_MS {
            player.ping_ms = ping_ms;
        }
    }
}
