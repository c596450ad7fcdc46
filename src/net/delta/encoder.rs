//! The server's half of delta compression. It tracks what one client has acknowledged, and fills
//! each snapshot from a priority accumulator.

use std::collections::VecDeque;

use super::format::{
    MAX_BASELINES, SnapshotAck, SnapshotDelta, TICKS_PER_SNAPSHOT, write_entity_delta,
};
use super::patch::BytePatch;
use super::{PackedEntities, PackedEntity};
use crate::base::Tick;
use crate::net::entity::{EntityWords, PlayerDisclosure, WORDS_PER_ENTITY};
use crate::net::{NetId, PlayerState, codec};

/// An unacknowledged snapshot counts as lost once this many have followed it.
const MAX_IN_FLIGHT: usize = 64;
/// An overdue entity gains this much priority for each tick that it has waited.
const OVERDUE_PRIORITY: f32 = 100.0;
/// With less room than this, no further delta is tried.
const MIN_DELTA_BYTES: usize = 6;
const TYPICAL_RECORD_BYTES: usize = 16;
/// This cap keeps removals alone from filling a datagram.
const MAX_REMOVALS: usize = 64;
/// An update that has waited this long goes before all but `SendPriority::Always`, oldest first.
const OVERDUE_TICKS: u32 = 12;
/// Entities with `SendPriority::Always` have this rank, which sorts first.
const TOP_RANK: u32 = 0;

/// How urgently a client needs an entity's updates.
#[derive(Clone, Copy, Debug)]
pub enum SendPriority {
    /// The entity goes in every snapshot in which it has changed.
    Always,
    /// The entity gains this much priority for each snapshot that it waits.
    Weighted(f32),
}

/// A version of an entity that was sent. It becomes the baseline once it is acknowledged.
#[derive(Clone, Copy, Default)]
struct EntityBaseline {
    tick: Tick,
    /// How many versions of this entity were sent before this one.
    sequence: u32,
    words: EntityWords,
}

/// Where an entity stands with regard to a client's area of interest.
#[derive(Clone, Copy, Default, PartialEq)]
enum InterestState {
    #[default]
    Outside,
    /// The entity came into interest at this tick.
    Inside(Tick),
    /// The entity is in every snapshot's removals until the client acknowledges one.
    Leaving,
}

/// The replication state of one entity for one client.
#[derive(Clone, Default)]
struct EntityReplication {
    interest: InterestState,
    has_baseline: bool,
    send_count: u32,
    /// The tick of the entity's last delta, or `None` if that was lost.
    sent_at: Option<Tick>,
    /// This grows while an update waits, and is reset when the update is sent.
    accumulated_priority: f32,
    waiting_since: Option<Tick>,
}

impl EntityReplication {
    /// Returns the entity's rank for this snapshot. The lowest rank is sent first.
    fn accumulate_priority(&mut self, priority: SendPriority, now: Tick) -> u32 {
        let waited = now.since(*self.waiting_since.get_or_insert(now));
        let SendPriority::Weighted(weight) = priority else { return TOP_RANK };
        self.accumulated_priority += weight;
        let overdue = if waited >= OVERDUE_TICKS { OVERDUE_PRIORITY * waited as f32 } else { 0.0 };
        // The bits of a positive float sort as the float does, so their inverse sorts in reverse.
        !(self.accumulated_priority + overdue).to_bits()
    }
}

/// An entity that has changed since it was last sent to the client.
struct PendingEntityUpdate<'a> {
    rank: u32,
    net_id: NetId,
    entity: &'a PackedEntity,
}

/// The contents of a snapshot that has been sent and not yet acknowledged.
struct InFlightSnapshot {
    tick: Tick,
    player: Vec<u8>,
    entities: Vec<(NetId, EntityBaseline)>,
    removed: Vec<NetId>,
}

/// Figures about the last snapshot that an encoder made.
#[derive(Clone, Copy, Debug, Default)]
pub struct SnapshotSchedulingStats {
    pub entity_deltas: usize,
    /// How many entities with `SendPriority::Always` had no room.
    pub misses: usize,
    /// The most ticks that any player's update has been waiting.
    pub max_player_wait: u32,
    /// The most ticks that any entity's update has been waiting.
    pub max_entity_wait: u32,
}

#[derive(Default)]
pub struct SnapshotEncoder {
    /// Each entity's replication state, indexed by `NetId`.
    entities: Vec<EntityReplication>,
    /// These are kept apart from `entities`, because a snapshot reads all of those and few of these.
    baselines: Vec<EntityBaseline>,
    in_flight: VecDeque<InFlightSnapshot>,
    player_baseline: Option<(Tick, Vec<u8>)>,
    disclosure: PlayerDisclosure,
    pub stats: SnapshotSchedulingStats,
}

impl SnapshotEncoder {
    /// Whether the client has acknowledged the entity.
    pub fn has_baseline(&self, net_id: NetId) -> bool {
        self.entities.get(net_id.index()).is_some_and(|replication| replication.has_baseline)
    }

    /// Sets what the client is told of other players. A change resends them all.
    pub fn disclose(&mut self, disclosure: PlayerDisclosure) {
        if std::mem::replace(&mut self.disclosure, disclosure) == disclosure {
            return;
        }
        let entities = (0..).map(NetId).zip(&mut self.entities);
        for (_, replication) in entities.take_while(|(net_id, _)| net_id.is_player()) {
            replication.sent_at = None;
        }
    }

    pub fn acknowledge(&mut self, ack: SnapshotAck) {
        while let Some(snapshot) = self.in_flight.pop_front_if(|oldest| oldest.tick <= ack.newest) {
            if ack.contains(snapshot.tick) {
                self.on_delivered(snapshot);
            } else {
                self.on_lost(&snapshot);
            }
        }
    }

    fn on_delivered(&mut self, snapshot: InFlightSnapshot) {
        for (net_id, baseline) in snapshot.entities {
            let replication = &mut self.entities[net_id.index()];
            if let InterestState::Inside(since) = replication.interest
                && since <= snapshot.tick
            {
                replication.has_baseline = true;
                self.baselines[net_id.index()] = baseline;
            }
        }
        for net_id in snapshot.removed {
            let replication = &mut self.entities[net_id.index()];
            // The entity may have come back and left again since, which needs a removal of its own.
            if replication.interest == InterestState::Leaving
                && replication.sent_at.is_none_or(|sent_at| sent_at < snapshot.tick)
            {
                *replication = EntityReplication::default();
            }
        }
        self.player_baseline = Some((snapshot.tick, snapshot.player));
    }

    fn on_lost(&mut self, snapshot: &InFlightSnapshot) {
        for (net_id, _) in &snapshot.entities {
            let replication = &mut self.entities[net_id.index()];
            if replication.sent_at == Some(snapshot.tick)
                && replication.interest != InterestState::Leaving
            {
                replication.sent_at = None;
            }
        }
    }

    /// Makes the client's next delta, in at most about `max_bytes`.
    ///
    /// `interest` is given each entity, and whether it was in interest until now. It returns the
    /// entity's priority, or `None` to keep it from the client.
    pub fn encode(
        &mut self,
        world: &PackedEntities,
        player: &PlayerState,
        max_bytes: usize,
        interest: impl Fn(NetId, &PackedEntity, bool) -> Option<SendPriority>,
    ) -> SnapshotDelta {
        let tick = world.tick;
        let player = codec::encode(player);
        let (player_baseline_age, patch) = self.diff_player(tick, &player);
        let (mut updates, removed) = self.update_interest(world, interest);
        let likely_bytes = max_bytes.min(updates.len() * TYPICAL_RECORD_BYTES);
        let mut delta = SnapshotDelta {
            tick,
            is_crowded: false,
            player_baseline_age,
            player: patch,
            removed: removed.clone(),
            entity_deltas: Vec::with_capacity(likely_bytes + size_of::<EntityWords>()),
        };
        // The length prefix of `entity_deltas` may grow by a byte.
        let delta_bytes = max_bytes.saturating_sub(codec::encoded_size(&delta) + 1);
        let entities = self.write_updates(&mut updates, delta_bytes, &mut delta);

        self.in_flight.push_back(InFlightSnapshot { tick, player, entities, removed });
        if self.in_flight.len() > MAX_IN_FLIGHT
            && let Some(oldest) = self.in_flight.pop_front()
        {
            self.on_lost(&oldest);
        }
        delta
    }

    /// Returns the age of the player's baseline, and the patch against it.
    fn diff_player(&self, tick: Tick, player: &[u8]) -> (u32, BytePatch) {
        match &self.player_baseline {
            Some((sent_at, baseline)) if (tick.since(*sent_at) as usize) < MAX_BASELINES => {
                (tick.since(*sent_at), BytePatch::between(baseline, player))
            }
            _ => (0, BytePatch::between(&[], player)),
        }
    }

    /// Returns the entities that the client needs an update of, and those that it must remove.
    fn update_interest<'a>(
        &mut self,
        world: &'a PackedEntities,
        interest: impl Fn(NetId, &PackedEntity, bool) -> Option<SendPriority>,
    ) -> (Vec<PendingEntityUpdate<'a>>, Vec<NetId>) {
        let count = self.entities.len().max(world.entries.len());
        self.entities.resize(count, EntityReplication::default());
        self.baselines.resize(count, EntityBaseline::default());
        let mut updates = Vec::with_capacity(count);
        let mut removed = Vec::new();
        let slots = self.entities.iter_mut().zip(&world.entries);
        for (net_id, (replication, entry)) in (0..).map(NetId).zip(slots) {
            let was_inside = matches!(replication.interest, InterestState::Inside(_));
            if let Some(entity) = entry
                && let Some(priority) = interest(net_id, entity, was_inside)
            {
                if !was_inside {
                    *replication = EntityReplication {
                        interest: InterestState::Inside(world.tick),
                        ..EntityReplication::default()
                    };
                }
                if replication.sent_at.is_none_or(|sent_at| sent_at < entity.changed_at) {
                    let rank = replication.accumulate_priority(priority, world.tick);
                    updates.push(PendingEntityUpdate { rank, net_id, entity });
                }
            } else if replication.interest != InterestState::Outside {
                if was_inside {
                    replication.interest = InterestState::Leaving;
                    replication.has_baseline = false;
                    // Only a snapshot from this tick on can confirm the removal.
                    replication.sent_at = Some(Tick(world.tick.0.saturating_sub(1)));
                }
                if removed.len() < MAX_REMOVALS {
                    removed.push(net_id);
                }
            }
        }
        (updates, removed)
    }

    /// Writes updates in order of rank until one does not fit, and returns those that were written.
    fn write_updates(
        &mut self,
        updates: &mut [PendingEntityUpdate],
        max_bytes: usize,
        delta: &mut SnapshotDelta,
    ) -> Vec<(NetId, EntityBaseline)> {
        // Only the updates that could fit need to be in order.
        let max_deltas = updates.len().min(max_bytes / MIN_DELTA_BYTES);
        if max_deltas < updates.len() {
            updates.select_nth_unstable_by_key(max_deltas, |update| update.rank);
        }
        updates[..max_deltas].sort_unstable_by_key(|update| update.rank);
        self.prefetch_baselines(&updates[..max_deltas]);

        self.stats = SnapshotSchedulingStats::default();
        let mut written = Vec::with_capacity(max_deltas);
        let mut is_full = false;
        for update in updates.iter() {
            self.record_wait(update.net_id, delta.tick);
            if !is_full && let Some(baseline) = self.write_entity(update, max_bytes, delta) {
                written.push((update.net_id, baseline));
                continue;
            }
            is_full = true;
            delta.is_crowded |= update.net_id.is_player();
            if update.rank == TOP_RANK {
                self.stats.misses += 1;
            }
        }
        self.stats.entity_deltas = written.len();
        written
    }

    /// Touches the baselines in one sweep, so that their cache misses overlap. Taken one by one,
    /// those misses cost a tenth of a crowded tick.
    fn prefetch_baselines(&self, updates: &[PendingEntityUpdate]) {
        let mut touched = 0;
        for update in updates {
            let baseline = &self.baselines[update.net_id.index()];
            touched ^= baseline.sequence ^ baseline.words[0] as u32;
        }
        std::hint::black_box(touched);
    }

    fn record_wait(&mut self, net_id: NetId, now: Tick) {
        let waiting_since = self.entities[net_id.index()].waiting_since;
        let waited = waiting_since.map_or(0, |since| now.since(since));
        if net_id.is_player() {
            self.stats.max_player_wait = self.stats.max_player_wait.max(waited);
        }
        self.stats.max_entity_wait = self.stats.max_entity_wait.max(waited);
    }

    /// Appends one entity's delta, and returns the version that it wrote, if there was room.
    fn write_entity(
        &mut self,
        update: &PendingEntityUpdate,
        max_bytes: usize,
        delta: &mut SnapshotDelta,
    ) -> Option<EntityBaseline> {
        let PendingEntityUpdate { net_id, entity, .. } = *update;
        let replication = &mut self.entities[net_id.index()];
        let tick = delta.tick;
        let start = delta.entity_deltas.len();
        if start + MIN_DELTA_BYTES > max_bytes {
            return None;
        }
        let mut words = entity.words;
        if net_id.is_player() {
            self.disclosure.redact(&mut words);
        }
        let baseline = &self.baselines[net_id.index()];
        let client_has_baseline = replication.has_baseline
            && ((replication.send_count - baseline.sequence) as usize) < MAX_BASELINES;
        let (age, old_words) = if client_has_baseline {
            (tick.since(baseline.tick), &baseline.words)
        } else {
            (0, &[0; WORDS_PER_ENTITY])
        };
        let stood_still = entity.changed_at == tick
            && tick.since(entity.previously_changed_at) > TICKS_PER_SNAPSHOT
            && replication.sent_at >= Some(entity.previously_changed_at);
        write_entity_delta(net_id, age, stood_still, &words, old_words, &mut delta.entity_deltas);
        if delta.entity_deltas.len() > max_bytes {
            delta.entity_deltas.truncate(start);
            return None;
        }
        let sequence = replication.send_count;
        replication.send_count += 1;
        replication.sent_at = Some(tick);
        replication.accumulated_priority = 0.0;
        replication.waiting_since = None;
        Some(EntityBaseline { tick, sequence, words })
    }
}
