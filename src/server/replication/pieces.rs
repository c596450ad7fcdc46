//! Brings a client's pieces up to date, reliably and at a rate that leaves room for the game.
//!
//! A newcomer gets them nearest first, and all furniture after all walls, so that no crate is ever
//! seen through a wall that has yet to come. What changes meanwhile goes ahead of that.

use std::collections::VecDeque;

use glam::Vec3;

use super::concealment::PieceClearance;
use crate::base::TokenBucket;
use crate::content::map::PropId;
use crate::net::{GroupState, PieceBatch, ServerMessage};
use crate::server::{ClientConnection, Server};
use crate::sim::building::{BuildingPiece, BuiltPieces, MAX_PIECES, PieceId, PieceLayer};

/// Bytes. What is saved up brings 5,000 pieces in under two seconds.
const BANDWIDTH: TokenBucket = TokenBucket::new(8_000.0, 64_000.0);
/// Bytes a tick, at most, that changes take from the snapshots' bandwidth until they are paid for.
const MAX_REPAYMENT_PER_TICK: f32 = 45.0;
/// Pieces in a batch: across a network, and within the process.
const NETWORK_BATCH_SIZE: usize = 96;
const LOCAL_BATCH_SIZE: usize = 4096;
/// Across a network, the health of this many pieces is told in so many ticks.
const DENTS: (usize, u32) = (10, 10);

pub struct PieceStream {
    pub clearance: PieceClearance,
    /// Each piece's entry says whether the client has it.
    on_client: Vec<bool>,
    changed: VecDeque<PieceId>,
    unsent: VecDeque<PieceId>,
    /// Waits for both of the others.
    furniture: VecDeque<PieceId>,
    /// Until every piece that stood when they joined has been sent.
    is_joining: bool,
    bandwidth: TokenBucket,
    /// In bytes.
    debt: f32,
}

impl Default for PieceStream {
    fn default() -> Self {
        let [changed, unsent, furniture] = Default::default();
        let (clearance, told) = Default::default();
        Self {
            clearance,
            on_client: told,
            changed,
            unsent,
            furniture,
            is_joining: false,
            bandwidth: BANDWIDTH,
            debt: 0.0,
        }
    }
}

impl PieceStream {
    pub fn of_all(built: &BuiltPieces, eye: Vec3, clearance: PieceClearance) -> Self {
        // The bits of a positive float sort as it does.
        let rank = |(id, it): (PieceId, &BuildingPiece)| {
            (it.site.position().distance_squared(eye).to_bits(), id)
        };
        let mut ranked: Vec<_> = built.iter().map(rank).collect();
        ranked.sort_unstable();
        let unsent = ranked.into_iter().map(|(.., id)| id).collect();
        Self { clearance, unsent, is_joining: true, ..Self::default() }
    }

    pub fn client_has(&self, id: PieceId) -> bool {
        self.on_client.get(id.index()).is_some_and(|it| *it)
    }

    /// Notes whether the client is to have the piece, and returns whether it has or had it.
    fn mark(&mut self, id: PieceId, has: bool) -> bool {
        self.on_client.resize(self.on_client.len().max(id.index() + 1), false);
        std::mem::replace(&mut self.on_client[id.index()], has) || has
    }

    /// They go behind whatever has changed.
    pub fn resend(&mut self, ids: impl Iterator<Item = PieceId>) {
        self.unsent.extend(ids);
        self.queue_changed(&[]);
    }

    pub fn queue_changed(&mut self, changed: &[PieceId]) {
        self.changed.extend(changed);
        // Changes that outrun the link for good must not pile up for good.
        if self.changed.len() + self.unsent.len() + self.furniture.len() > 2 * MAX_PIECES {
            let queues = [&mut self.changed, &mut self.unsent, &mut self.furniture];
            let mut all: Vec<_> = queues.into_iter().flat_map(std::mem::take).collect();
            all.sort_unstable();
            all.dedup();
            self.unsent = all.into();
        }
    }

    /// Ids are used again, so only now is it known which are furniture's.
    fn next(&mut self, built: &BuiltPieces) -> Option<PieceId> {
        while let Some(id) = self.changed.pop_front().or_else(|| self.unsent.pop_front()) {
            if built.get(id).is_none_or(|it| it.layer() != PieceLayer::Furniture) {
                return Some(id);
            }
            self.furniture.push_back(id);
        }
        self.is_joining &= !self.furniture.is_empty();
        self.furniture.pop_front()
    }
}

impl Server {
    /// Whether some client still lacks pieces that stood when it joined.
    pub fn is_streaming_pieces(&self) -> bool {
        self.connections.iter().any(|it| it.pieces.is_joining)
    }

    /// Once a tick.
    pub(in crate::server) fn note_changed_pieces(&mut self) {
        let mut changed = std::mem::take(&mut self.world.structures.changed);
        if !changed.is_empty() {
            self.visibility.forget_rooms();
        }
        let dented = &mut self.world.structures.damaged;
        let count = match self.connections.iter().any(|it| it.link.is_bandwidth_limited) {
            true => DENTS.0 * usize::from(self.tick.0.is_multiple_of(DENTS.1)),
            false => usize::MAX,
        };
        changed.extend(dented.drain(..count.min(dented.len())));
        changed.dedup();
        for ClientConnection { pieces: feed, bandwidth, .. } in &mut self.connections {
            bandwidth.charge(feed.debt.min(MAX_REPAYMENT_PER_TICK));
            feed.debt = (feed.debt - MAX_REPAYMENT_PER_TICK).max(0.0);
            feed.bandwidth.refill();
            feed.queue_changed(&changed);
        }
        let props = std::mem::take(&mut self.world.harvest.changed);
        let mut connections = std::mem::take(&mut self.connections);
        for connection in connections.iter_mut() {
            self.tell_felled(props.iter().copied(), connection);
        }
        for base in std::mem::take(&mut self.world.structures.rooms.changed) {
            self.visibility.forget_rooms();
            self.review_base(base, &mut connections);
        }
        self.connections = connections;
    }

    pub(in crate::server) fn tell_felled(
        &self,
        props: impl Iterator<Item = PropId>,
        connection: &mut ClientConnection,
    ) {
        let states: Vec<_> =
            props.map(|id| (id, self.world.space.felled().contains(&id))).collect();
        for it in states.chunks(LOCAL_BATCH_SIZE) {
            connection.send(&ServerMessage::FelledProps(it.to_vec()));
        }
    }

    pub(in crate::server) fn send_pieces(
        &mut self,
        ClientConnection { pieces: feed, link, .. }: &mut ClientConnection,
    ) {
        let was_joining = feed.is_joining;
        let size = if link.is_bandwidth_limited { NETWORK_BATCH_SIZE } else { LOCAL_BATCH_SIZE };
        while !link.is_bandwidth_limited || feed.bandwidth.available() > 0.0 {
            let mut batch = PieceBatch::default();
            let before = link.sent_bytes;
            while batch.count() < size
                && let Some(id) = feed.next(self.world.space.pieces())
            {
                let piece = self.disclose(id, &feed.clearance);
                if feed.mark(id, piece.is_some()) {
                    batch.add(id, piece.as_ref(), &self.world.content);
                }
            }
            if batch.count() == 0 {
                return;
            }
            link.send(&ServerMessage::Pieces(batch));
            let bytes = (link.sent_bytes - before) as f32;
            feed.bandwidth.charge(bytes);
            // A newcomer's stream comes on top.
            feed.debt += if was_joining { 0.0 } else { bytes };
            if link.is_bandwidth_limited {
                return;
            }
        }
    }

    /// Tells of the crate that they have open, of their group and of their deaths, if any has changed.
    pub(in crate::server) fn tell_circumstances(&self, connection: &mut ClientConnection) {
        let id = connection.player;
        let store = self.world.open_container_of(connection.player);
        if connection.told_store.as_ref() != store {
            connection.told_store = store.cloned();
            connection.send(&ServerMessage::OpenContainer(store.cloned()));
        }
        if let Some(player) = self.world.players.get(&id)
            && connection.told_remains != player.death_markers
        {
            connection.told_remains.clone_from(&player.death_markers);
            connection.send(&ServerMessage::Remains(player.death_markers.clone()));
        }
        let invited_by = self.world.players.get(&id).and_then(|player| player.invited_by);
        let fellowship = GroupState { mates: self.world.mates_of(id).collect(), invited_by };
        if connection.told_fellowship != fellowship {
            connection.told_fellowship.clone_from(&fellowship);
            connection.send(&ServerMessage::Group(fellowship));
        }
    }
}
