//! What each client is sent at the end of a tick.
//!
//! A link within the process gets every event at once, and every change. One across a network gets a
//! packet at each snapshot, filled by urgency up to its bandwidth.

use super::events::{OptionalEvents, is_essential_for, is_predicted_by};
use super::interest::InterestFilter;
use super::pieces::PieceStream;
use crate::base::PlayerId;
use crate::net::{
    ChatLine, EntityState, NetId, PlayerState, ServerMessage, Snapshot, WelcomeMessage,
    encoded_size,
};
use crate::server::visibility::EventOrigin;
use crate::server::{ClientConnection, Server};
use crate::sim::{GameEvent, Permission, Player};

/// Bytes. QUIC's smallest packet holds the first, and the second is always there for a few players.
const MAX_SNAPSHOT_BYTES: usize = 1100;
const MIN_SNAPSHOT_BYTES: usize = 200;
const MAX_LOCAL_SNAPSHOT_BYTES: usize = 200_000;
/// Of the room, at most.
const NEWS_SHARE: f32 = 0.27;
/// With more zombies in sight than the first, news of them needs the room, and other news gets only these bytes.
const HORDE: usize = 100;
const NEWS_IN_A_HORDE: usize = 48;
/// A snapshot takes no more than this share of the bandwidth that is saved up, which evens them out.
const SAVINGS_SHARE: f32 = 0.6;

impl Server {
    pub(in crate::server) fn update_all(&mut self, is_snapshot_due: bool) {
        self.note_changed_pieces();
        let fresh = self.backlog.len();
        self.bots.on_events(&self.world.events);
        for event in &self.world.events {
            if let GameEvent::ChangedGarment { by, slot, .. } = *event {
                self.swaps.push((by, slot));
            }
        }
        self.backlog
            .extend(self.world.events.drain(..).filter(|event| !event.is_wardrobe_change()));
        if is_snapshot_due || self.connections.iter().any(|it| !it.link.is_bandwidth_limited) {
            self.update_looks();
        }
        if is_snapshot_due {
            self.update_roster();
            self.deliver_notices();
        }
        let mut connections = std::mem::take(&mut self.connections);
        let backlog = std::mem::take(&mut self.backlog);
        let has_wide_news =
            backlog.len() > fresh && connections.iter().any(|it| !it.link.is_bandwidth_limited);
        let players: Vec<PlayerId> = connections.iter().map(|it| it.player).collect();
        let mut sources = Vec::new();
        if is_snapshot_due {
            self.take_census(&players);
        }
        if is_snapshot_due || has_wide_news {
            sources = backlog.iter().map(|event| self.source_of(event)).collect();
        }
        let is_crossing =
            is_snapshot_due && connections.iter().any(|it| it.link.is_bandwidth_limited);
        let content = self.world.content.clone();
        let news = self.news(if is_crossing { &backlog } else { &[] }, &sources, &content);
        for connection in
            connections.iter_mut().filter(|it| is_snapshot_due || !it.link.is_bandwidth_limited)
        {
            let id = connection.player;
            let is_narrow = connection.link.is_bandwidth_limited;
            let is_told = self.tell_belongings(connection);
            self.review_clearance(connection);
            self.send_pieces(connection);
            self.tell_circumstances(connection);
            let events = backlog.iter().zip(&sources).skip(if is_narrow { 0 } else { fresh });
            let events: Vec<GameEvent> = events
                .filter(|(it, _)| {
                    !is_predicted_by(it, id) && (!is_narrow || is_essential_for(it, id))
                })
                .filter_map(|(event, source)| self.as_told_to(id, event, *source))
                .collect();
            if !events.is_empty() {
                connection.send(&ServerMessage::Events(events));
            }
            let mail = self.members.get_mut(&id).map(|it| std::mem::take(&mut it.outbox));
            for message in mail.iter().flatten() {
                connection.send(message);
            }
            let answers = std::mem::take(&mut connection.answers);
            let is_due = is_snapshot_due || is_told || !answers.is_empty();
            for answer in answers {
                connection.send(&ServerMessage::Response(answer, self.tick));
            }
            if is_due {
                self.take_census(&players);
                self.send_snapshot(connection, is_narrow.then_some(&news));
            }
        }
        drop(news);
        self.connections = connections;
        self.backlog = backlog;
        if is_snapshot_due {
            self.backlog.clear();
        }
    }

    fn as_told_to(
        &self,
        id: PlayerId,
        event: &GameEvent,
        source: Option<EventOrigin>,
    ) -> Option<GameEvent> {
        let view = self.visibility.view(self.members.get(&id)?.net_id);
        match source.filter(|source| view.conceals(*source)) {
            Some(source) => view.audible_part(event, source, &self.world.content),
            None => Some(event.clone()),
        }
    }

    /// Sends a new client the world.
    pub(in crate::server) fn greet(&mut self, connection: &mut ClientConnection) {
        self.tell_belongings(connection);
        connection.send(&self.news_of_commands());
        self.send_pieces(connection);
        self.take_census(&[]);
        self.update_visibility(&[connection.player]);
        self.send_snapshot(connection, None);
    }

    fn deliver_notices(&mut self) {
        for notice in std::mem::take(&mut self.notices) {
            let team = |id: PlayerId| self.world.players.get(&id)?.team;
            let may_hear = |it: &&mut ClientConnection| match notice {
                ChatLine::Said { by: Some(by), to_team: true, .. } => match team(by) {
                    Some(own) => team(it.player) == Some(own),
                    None => self.world.are_allied(by, it.player),
                },
                ChatLine::Joined(ref name) => self.members[&it.player].name != *name,
                _ => true,
            };
            let message = ServerMessage::Chat(notice.clone());
            for it in self.connections.iter_mut().filter(may_hear) {
                it.send(&message);
            }
        }
    }

    /// Tells of a new round, or else of a changed kit, and returns whether there was either.
    fn tell_belongings(&mut self, connection: &mut ClientConnection) -> bool {
        let is_welcomed = connection.told.as_ref().is_some_and(|(round, _)| *round == self.round);
        let clearance = (!is_welcomed).then(|| self.clearance_of(connection.player));
        let Some(player) = self.world.players.get(&connection.player) else { return false };
        let kit = || player.kit.clone();
        let message = match &mut connection.told {
            Some((round, told)) if *round == self.round => {
                if let Some(it) = player.pawn.weapon() {
                    told.sync_weapon(&self.world.content, it);
                }
                if *told == player.kit {
                    return false;
                }
                ServerMessage::Kit(Box::new(kit()))
            }
            _ => {
                connection.pieces = PieceStream::of_all(
                    self.world.space.pieces(),
                    player.pawn.motion.eye(),
                    clearance.unwrap_or_default(),
                );
                (connection.encoder, connection.told_store, connection.told_fellowship) =
                    Default::default();
                connection.told_remains = Default::default();
                ServerMessage::Welcome(Box::new(WelcomeMessage {
                    arena: self.world.arena.clone(),
                    seed: self.seed,
                    round: self.round,
                    tick: self.tick,
                    player: self.own(connection, player),
                    kit: kit(),
                    roster: self.roster.clone(),
                }))
            }
        };
        connection.told = Some((self.round, kit()));
        connection.send(&message);
        if let ServerMessage::Welcome(_) = message {
            self.introduce_all(connection);
            self.tell_felled(self.world.space.felled().iter().copied(), connection);
        }
        true
    }

    fn own(&self, connection: &ClientConnection, player: &Player) -> PlayerState {
        PlayerState {
            rules: self.world.rules(),
            permissions: self.members[&connection.player].permissions,
            is_admin: self.is_admin(connection.player),
            loadout: player.loadout,
            career: player.career,
            pawn: player.pawn,
            acked_sequence: connection.commands.acknowledged,
            interventions: player.interventions,
            time: self.world.time,
            standing: self.world.match_state,
        }
    }

    /// At most once a tick. It also works out what each of `viewers` could see.
    fn take_census(&mut self, viewers: &[PlayerId]) {
        if self.census.is_current(self.tick) {
            return;
        }
        let world = &self.world;
        let players = self.members.iter().zip(world.players.values());
        let players = players
            .map(|((id, member), it)| (member.net_id, EntityState::Player(*id, it.figure())));
        let actors =
            world.actors.iter().map(|(id, it)| (NetId::of_actor(id), EntityState::Actor(id, *it)));
        let loose = world
            .dropped_item_states()
            .map(|(id, it)| (NetId::of_dropped_item(id), EntityState::DroppedItem(id, it)));
        let vehicles = world
            .vehicles
            .all
            .iter()
            .map(|(id, it)| (NetId::of_vehicle(*id), EntityState::Vehicle(*id, it.vehicle)));
        self.census.update(
            self.tick,
            players.chain(vehicles).chain(actors).chain(loose),
            &world.content,
        );
        self.update_visibility(viewers);
    }

    fn send_snapshot(&self, connection: &mut ClientConnection, news: Option<&OptionalEvents>) {
        let id = connection.player;
        let Some((member, player)) = self.members.get(&id).zip(self.world.players.get(&id)) else {
            return;
        };
        let saved = (connection.bandwidth.available() * SAVINGS_SHARE) as usize;
        let room = if connection.link.is_bandwidth_limited {
            saved.clamp(MIN_SNAPSHOT_BYTES, MAX_SNAPSHOT_BYTES)
        } else {
            MAX_LOCAL_SNAPSHOT_BYTES
        };
        let own = self.own(connection, player);
        let encoder = &mut connection.encoder;
        let mut snapshot = Snapshot { round: self.round, ..Snapshot::default() };
        let view = self.visibility.view(member.net_id);
        snapshot.events.extend(self.visibility.hidden_steps(view));
        if let Some(news) = news {
            news.add_nearest(
                id,
                player.pawn.motion.eye(),
                view,
                encoder,
                ((room as f32 * NEWS_SHARE) as usize).min(if connection.zombies_in_sight > HORDE {
                    NEWS_IN_A_HORDE
                } else {
                    room
                }),
                &mut snapshot,
            );
        }
        let sees_all = member.permissions.has(Permission::FreeCamera);
        let mut interest = InterestFilter::new(
            member.net_id,
            &player.pawn,
            sees_all,
            &self.census,
            &self.world.content,
        );
        let mates = self.world.mates_of(id).filter_map(|id| self.members.get(&id));
        interest.mates = mates.map(|it| 1 << it.net_id.0).sum();
        connection.zombies_in_sight = interest.zombies_in_sight;
        encoder.show_health(member.permissions.has(Permission::SpectatorStats));
        let room = room.saturating_sub(encoded_size(&snapshot));
        snapshot.delta = encoder.encode(&self.census, &own, room, |tag, it, is_known| {
            if self.visibility.hides(view, tag) {
                None
            } else {
                interest.priority(tag, it, is_known)
            }
        });
        connection.send(&ServerMessage::Snapshot(Box::new(snapshot)));
    }
}
