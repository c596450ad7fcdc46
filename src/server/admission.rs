//! Joining and leaving. A player's saved record is read before they join, off the tick.

use std::collections::VecDeque;

use anyhow::Result;

use super::connection::ClientConnection;
use super::players::{PlayerControllerKind, lingering};
use super::plugins::PluginEvent;
use super::{PlayerRole, Server, ServerLog};
use crate::base::{PlayerId, names};
use crate::net::{ChatLine, DisconnectReason, IncomingPlayer, LinkError, MAX_PLAYERS};
use crate::save::{SaveJobHandle, WorldFileHandle};
use crate::sim::systems::rejoining;
use crate::sim::{Character, PlayerRecord};

/// This is far more than can be playing, and the queue empties in moments unless the disk hangs.
const MAX_PENDING_JOINS: usize = 256;
const UNREADABLE: &str = "the server cannot read what it has saved of you; try again later";

/// A player who is waiting for their record to be read from the world file.
struct PendingJoin {
    role: PlayerRole,
    incoming: IncomingPlayer,
    record: SaveJobHandle<Option<PlayerRecord>>,
    /// A record belongs to one arena, so it is read again if another round has started meanwhile.
    round: u32,
}

/// Pending joins in order of arrival, which is also the order in which their records are read.
#[derive(Default)]
pub struct JoinQueue(VecDeque<PendingJoin>);

impl JoinQueue {
    fn is_full(&self) -> bool {
        self.0.len() >= MAX_PENDING_JOINS
    }

    fn push(&mut self, join: PendingJoin) {
        self.0.push_back(join);
    }

    /// Drops a player's earlier login, whose record could be out of date by the time it is read.
    fn cancel(&mut self, id: PlayerId) {
        let index = self.0.iter().position(|join| join.incoming.id == id);
        if let Some(earlier) = index.and_then(|index| self.0.remove(index)) {
            earlier.incoming.link.set_close_reason(DisconnectReason::Replaced.into());
        }
    }

    /// Takes the first join, with its record, once that has been read.
    fn pop_ready(&mut self) -> Option<(PendingJoin, Result<Option<PlayerRecord>>)> {
        let record = self.0.front()?.record.poll()?;
        Some((self.0.pop_front()?, record))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum JoinKind {
    New,
    /// The player takes back the body that they left in the world.
    Resume,
    /// A second login takes over from the first.
    Takeover,
}

/// The host is an admin who sits at the server's own machine.
fn is_host(role: PlayerRole, incoming: &IncomingPlayer) -> bool {
    role == PlayerRole::Admin && !incoming.link.has_socket
}

fn turn_away(incoming: &IncomingPlayer, reason: DisconnectReason, log: &ServerLog) {
    log.info(format_args!("turned away {}: {reason}", incoming.id));
    incoming.link.set_close_reason(reason.into());
}

impl Server {
    /// Adds a player, and sends them the world. That happens at once, unless they come over a
    /// socket and their record must be read from the file. A second login takes over from the first.
    pub fn admit(&mut self, role: PlayerRole, incoming: IncomingPlayer) {
        if !self.check_access(role, &incoming) {
            return;
        }
        self.join_queue.cancel(incoming.id);
        match self.saver.read_player(incoming.id, &self.world) {
            None => self.join(role, incoming, Ok(None)),
            Some(record) if !incoming.link.has_socket => self.join(role, incoming, record.wait()),
            Some(_) if self.join_queue.is_full() => {
                turn_away(&incoming, DisconnectReason::Full, &self.log)
            }
            Some(record) => {
                self.join_queue.push(PendingJoin { role, incoming, record, round: self.round })
            }
        }
    }

    /// Lets in the players whose records have been read.
    pub(super) fn admit_queued(&mut self) {
        while let Some((pending, record)) = self.join_queue.pop_ready() {
            if pending.round != self.round {
                self.admit(pending.role, pending.incoming);
            } else if self.check_access(pending.role, &pending.incoming) {
                self.join(pending.role, pending.incoming, record);
            }
        }
    }

    /// Returns whether a player may come in, and turns them away if not.
    fn check_access(&mut self, role: PlayerRole, incoming: &IncomingPlayer) -> bool {
        if is_host(role, incoming) {
            return true;
        }
        let IncomingPlayer { id, ref name, ref link } = *incoming;
        let is_admin = role == PlayerRole::Admin || self.players.is_admin(id, &self.access);
        let max_players =
            self.config.as_ref().map_or(MAX_PLAYERS, |config| config.max_players.into());
        let has_room = self.players.connections().count() < max_players
            || is_admin
            || self.players.contains(id);
        let reason = match self.access.reason_to_refuse(id, is_admin, link.address) {
            Some(reason) => reason,
            None if has_room => return true,
            None => DisconnectReason::Full,
        };
        self.access.visitors.record(id, &names::sanitize(name), link.address);
        turn_away(incoming, reason, &self.log);
        false
    }

    fn join(
        &mut self,
        role: PlayerRole,
        incoming: IncomingPlayer,
        record: Result<Option<PlayerRecord>>,
    ) {
        let id = incoming.id;
        let kind = match self.claim_body(&incoming, record) {
            Ok(kind) => kind,
            Err(reason) => return turn_away(&incoming, reason, &self.log),
        };
        let is_host = is_host(role, &incoming);
        let player = &mut self.players[id];
        player.role = role;
        player.is_host = is_host;
        player.address = incoming.link.address;
        let name = player.name.clone();
        if kind == JoinKind::Takeover {
            self.log.info(format_args!("{id} logged in again"));
        } else {
            self.log.info(format_args!("{name} joined, with the id {id}"));
            if self.players.connections().next().is_some() {
                self.chat.push(ChatLine::Joined(name.clone()));
            }
        }
        if role == PlayerRole::Admin || kind != JoinKind::Takeover {
            self.players.refresh_permissions(id, &self.access, &mut self.world);
        }
        // Each login brings a character of its own.
        let default = Character::default();
        if self.players[id].character != default {
            self.players.choose_character(id, &default, &self.access, &mut self.world).ok();
        }
        self.bots.fill_places(&mut self.players, &mut self.world, &self.access, self.seed);

        let mut connection = ClientConnection::new(incoming.link);
        self.with_replicator(|replicator, context| replicator.greet(id, &mut connection, context));
        self.players.connect(id, connection);

        let player = &mut self.players[id];
        if !is_host {
            self.access.visitors.record(id, &name, player.address);
        }
        if kind != JoinKind::Takeover {
            if !is_host && !incoming.name.is_empty() && name != incoming.name {
                player.tell(&format!(
                    "You are {name} here, since your name could be taken for another."
                ));
            }
            if let Some(config) = &self.config {
                player.tell(&config.greeting);
            }
        }
        // To plugins, a player who resumes their body never left.
        if kind == JoinKind::New {
            self.with_plugins(|plugins, host| plugins.notify(&PluginEvent::Join(id), host));
        }
    }

    /// Finds or makes the player's place in the world, and leaves it with no controller.
    fn claim_body(
        &mut self,
        incoming: &IncomingPlayer,
        record: Result<Option<PlayerRecord>>,
    ) -> Result<JoinKind, DisconnectReason> {
        let id = incoming.id;
        match record {
            Ok(Some(record)) => self.world.absent_players.load(id, record),
            Ok(None) => {}
            // Letting them in with nothing would overwrite the record that could not be read.
            Err(error) => {
                self.log.warn(format!("cannot read the player {id}: {error:#}"));
                return Err(DisconnectReason::Kicked(UNREADABLE.to_owned()));
            }
        }
        match self.players.get(id).map(|player| &player.controller) {
            None => {
                let controller = PlayerControllerKind::Absent { ticks: 0 };
                self.players
                    .add(id, &incoming.name, controller, &self.access, &mut self.world)
                    .ok_or(DisconnectReason::Full)?;
                Ok(JoinKind::New)
            }
            Some(PlayerControllerKind::Absent { .. }) => Ok(JoinKind::Resume),
            Some(PlayerControllerKind::Client(earlier)) => {
                // Replacing the host would end the game for everyone.
                if incoming.link.has_socket && !earlier.link.has_socket {
                    return Err(DisconnectReason::IsTheHost);
                }
                self.players[id].disconnect(DisconnectReason::Replaced.into());
                Ok(JoinKind::Takeover)
            }
            Some(PlayerControllerKind::Bot(_) | PlayerControllerKind::Raider(_)) => {
                Err(DisconnectReason::Full)
            }
        }
    }

    /// Closes a client's connection. Its player leaves too, unless their body must linger.
    pub(super) fn disconnect(&mut self, id: PlayerId, error: LinkError) {
        let player = &mut self.players[id];
        let name = player.name.clone();
        let log_line = if error == DisconnectReason::Left.into() {
            format!("{name} left")
        } else {
            format!("{name} was dropped: {error}")
        };
        player.disconnect(error);
        if !lingering::is_required(player, &self.world) {
            self.remove_player(id);
        }
        self.log.info(log_line);
        self.chat.push(ChatLine::Left(name));
    }

    pub(super) fn remove_player(&mut self, id: PlayerId) {
        self.with_plugins(|plugins, host| plugins.notify(&PluginEvent::Leave(id), host));
        if let Some(player) = self.players.remove(id) {
            rejoining::leave(&mut self.world, id, &player.name);
        }
    }

    /// Whether the world has saved other players, and had no record of this one when they joined.
    pub fn is_new_to_played_world(&self, id: PlayerId) -> bool {
        let arena = self.world.arena.clone();
        let has_others = move |file: &mut WorldFileHandle| {
            Ok(file.list_players(&arena, 2)?.iter().any(|other| *other != id))
        };
        self.players.get(id).is_some_and(|player| player.is_new)
            && matches!(self.saver.query(has_others), Ok(Some(true)))
    }
}
