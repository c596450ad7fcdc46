//! Streams built pieces to a client, reliably and at a rate that leaves room for snapshots.
//!
//! A newcomer gets them nearest first, and all furniture after all walls, so that no crate is ever
//! seen through a wall that has yet to come. What changes meanwhile goes ahead of that.

use std::collections::VecDeque;

use glam::Vec3;

use super::concealment::{ConcealablePieces, PieceEnclosure, PieceVisibilityRights};
use crate::base::{Tick, TokenBucket};
use crate::content::map::PropId;
use crate::net::{LinkToClient, PieceUpdateBatch, ServerMessage};
use crate::sim::World;
use crate::sim::building::{BuiltPieces, MAX_PIECES, PieceId, PieceLayer};

/// The stream's own bandwidth, in bytes. A full bucket brings 5,000 pieces in under two seconds.
const BANDWIDTH: TokenBucket = TokenBucket::new(8_000.0, 64_000.0);
/// Changes are paid for out of the snapshots' bandwidth, by at most this many bytes a tick.
const MAX_REPAYMENT_PER_TICK: f32 = 45.0;
/// A message holds this many pieces across a network, and this many within the process.
const NETWORK_BATCH_SIZE: usize = 96;
const LOCAL_BATCH_SIZE: usize = 4096;
/// Across a network, the health of only this many damaged pieces is sent in each interval.
const DAMAGE_UPDATES_PER_INTERVAL: usize = 10;
const DAMAGE_INTERVAL_TICKS: u32 = 10;

/// The pieces that one client has, and those that it has yet to be sent.
pub struct PieceStream {
    clearance: PieceVisibilityRights,
    /// Whether the client has each piece, by its index.
    on_client: Vec<bool>,
    /// These three queues are sent in this order.
    changed: VecDeque<PieceId>,
    unsent: VecDeque<PieceId>,
    furniture: VecDeque<PieceId>,
    /// This stays set until every piece that stood when the client joined has been sent.
    is_joining: bool,
    bandwidth: TokenBucket,
    /// The bytes of changes that the snapshots' bandwidth has yet to pay for.
    debt: f32,
}

impl Default for PieceStream {
    fn default() -> Self {
        Self {
            clearance: PieceVisibilityRights::default(),
            on_client: Vec::new(),
            changed: VecDeque::new(),
            unsent: VecDeque::new(),
            furniture: VecDeque::new(),
            is_joining: false,
            bandwidth: BANDWIDTH,
            debt: 0.0,
        }
    }
}

impl PieceStream {
    /// Queues every piece, nearest to `eye` first.
    pub(super) fn for_newcomer(
        pieces: &BuiltPieces,
        eye: Vec3,
        clearance: PieceVisibilityRights,
    ) -> Self {
        // The bits of a positive float sort as the float does.
        let mut ranked: Vec<(u32, PieceId)> = pieces
            .iter()
            .map(|(id, piece)| (piece.site.position().distance_squared(eye).to_bits(), id))
            .collect();
        ranked.sort_unstable();
        let unsent = ranked.into_iter().map(|(_, id)| id).collect();
        Self { clearance, unsent, is_joining: true, ..Self::default() }
    }

    pub fn is_joining(&self) -> bool {
        self.is_joining
    }

    /// Refills the stream's bandwidth, and repays some of its debt from that of the snapshots.
    pub(super) fn begin_tick(&mut self, snapshot_bandwidth: &mut TokenBucket) {
        snapshot_bandwidth.charge(self.debt.min(MAX_REPAYMENT_PER_TICK));
        self.debt = (self.debt - MAX_REPAYMENT_PER_TICK).max(0.0);
        self.bandwidth.refill();
    }

    pub(super) fn queue_changed(&mut self, changed: &[PieceId]) {
        self.changed.extend(changed);
        self.compact_if_long();
    }

    /// Removes repeats, so that changes which outrun the link cannot pile up without limit.
    fn compact_if_long(&mut self) {
        if self.changed.len() + self.unsent.len() + self.furniture.len() > 2 * MAX_PIECES {
            let queues = [&mut self.changed, &mut self.unsent, &mut self.furniture];
            let mut all: Vec<_> = queues.into_iter().flat_map(std::mem::take).collect();
            all.sort_unstable();
            all.dedup();
            self.unsent = all.into();
        }
    }

    /// Queues the pieces that have come into the client's view, or gone out of it.
    pub(super) fn review(&mut self, pieces: &[PieceEnclosure]) {
        for piece in pieces {
            if self.clearance.allows(piece) != self.client_has(piece.id) {
                self.queue_changed(&[piece.id]);
            }
        }
    }

    /// Follows the player from room to room, into and out of a group, and through a change of
    /// permissions.
    pub(super) fn set_clearance(
        &mut self,
        clearance: PieceVisibilityRights,
        concealable: &mut ConcealablePieces,
        world: &mut World,
    ) {
        if clearance == self.clearance {
            return;
        }
        let old = std::mem::replace(&mut self.clearance, clearance);
        if !old.knows_same_owners_as(&self.clearance) {
            for (id, piece) in world.space.pieces().iter() {
                if old.knows_owner(piece.owner) != self.clearance.knows_owner(piece.owner) {
                    self.unsent.push_back(id);
                }
            }
            self.compact_if_long();
        }
        for room in [old.room, self.clearance.room].into_iter().flatten() {
            self.review(&concealable.enclosures(room.base, world));
        }
    }

    /// Sends a local client all that is queued, and a remote one a batch if its bandwidth allows.
    pub(super) fn send(
        &mut self,
        link: &mut LinkToClient,
        concealable: &mut ConcealablePieces,
        world: &mut World,
    ) {
        let was_joining = self.is_joining;
        let is_remote = link.is_bandwidth_limited;
        let batch_size = if is_remote { NETWORK_BATCH_SIZE } else { LOCAL_BATCH_SIZE };
        while !is_remote || self.bandwidth.available() > 0.0 {
            let batch = self.next_batch(batch_size, concealable, world);
            if batch.count() == 0 {
                return;
            }
            let before = link.sent_bytes;
            link.send(&ServerMessage::Pieces(batch));
            let bytes = (link.sent_bytes - before) as f32;
            self.bandwidth.charge(bytes);
            // A newcomer's first stream comes on top of the snapshots' bandwidth.
            if !was_joining {
                self.debt += bytes;
            }
            if is_remote {
                return;
            }
        }
    }

    fn next_batch(
        &mut self,
        size: usize,
        concealable: &mut ConcealablePieces,
        world: &mut World,
    ) -> PieceUpdateBatch {
        let mut batch = PieceUpdateBatch::default();
        while batch.count() < size
            && let Some(id) = self.pop(world.space.pieces())
        {
            let piece = concealable.disclose(id, &self.clearance, world);
            // A piece that the client never had needs no message to remove it.
            if piece.is_some() || self.client_has(id) {
                self.set_client_has(id, piece.is_some());
                batch.add(id, piece.as_ref(), &world.content);
            }
        }
        batch
    }

    /// Takes the next piece to send. Ids are reused, so only now is it known which are furniture.
    fn pop(&mut self, pieces: &BuiltPieces) -> Option<PieceId> {
        while let Some(id) = self.changed.pop_front().or_else(|| self.unsent.pop_front()) {
            if pieces.get(id).is_none_or(|piece| piece.layer() != PieceLayer::Furniture) {
                return Some(id);
            }
            self.furniture.push_back(id);
        }
        if self.furniture.is_empty() {
            self.is_joining = false;
        }
        self.furniture.pop_front()
    }

    fn client_has(&self, id: PieceId) -> bool {
        self.on_client.get(id.index()) == Some(&true)
    }

    fn set_client_has(&mut self, id: PieceId, has: bool) {
        if self.on_client.len() <= id.index() {
            self.on_client.resize(id.index() + 1, false);
        }
        self.on_client[id.index()] = has;
    }
}

/// Drains the pieces that have changed, and as many of those that were damaged as are due.
pub fn take_changed(world: &mut World, tick: Tick, has_remote_clients: bool) -> Vec<PieceId> {
    let mut changed = std::mem::take(&mut world.structures.changed);
    let damaged = &mut world.structures.damaged;
    let due = if !has_remote_clients {
        damaged.len()
    } else if tick.0.is_multiple_of(DAMAGE_INTERVAL_TICKS) {
        damaged.len().min(DAMAGE_UPDATES_PER_INTERVAL)
    } else {
        0
    };
    changed.extend(damaged.drain(..due));
    changed.dedup();
    changed
}

/// The messages that say whether each of `props` is felled.
pub fn felled_prop_messages(
    props: impl Iterator<Item = PropId>,
    world: &World,
) -> Vec<ServerMessage> {
    let states: Vec<_> = props.map(|id| (id, world.space.felled().contains(&id))).collect();
    let batches = states.chunks(LOCAL_BATCH_SIZE);
    batches.map(|batch| ServerMessage::FelledProps(batch.to_vec())).collect()
}
