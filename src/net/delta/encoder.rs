//! The server's half: what one client has, and what it most needs next.

use std::collections::VecDeque;

use super::{
    BytePatch, MAX_BASELINES, PackedEntities, PackedEntity, SnapshotAck, SnapshotDelta,
    write_record,
};
use crate::base::Tick;
use crate::net::entity::packing::{EntityWords, HEALTH_WORD};
use crate::net::{NetId, PlayerState, TICKS_PER_SNAPSHOT, codec, encoded_size};

/// A snapshot that this many have followed unconfirmed counts as lost.
const MAX_IN_FLIGHT: usize = 64;
/// With less room than this, in bytes, no further record is tried.
const MIN_RECORD_BYTES: usize = 6;
const TYPICAL_RECORD_BYTES: usize = 16;
/// So that removals alone never fill a datagram.
const MAX_REMOVALS: usize = 64;

/// News that has waited this many ticks goes before all but what is `Care::Always`, the oldest first.
const OVERDUE_TICKS: u32 = 12;

/// How much a client cares about something.
#[derive(Clone, Copy, Debug)]
pub enum SendPriority {
    /// It goes in every snapshot.
    Always,
    Weighted(f32),
}

#[derive(Clone, Copy, Default)]
struct EntityBaseline {
    tick: Tick,
    /// How many of this thing were sent before it.
    sequence: u32,
    words: EntityWords,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum InterestState {
    #[default]
    Outside,
    /// It came into the client's interest at this tick.
    Inside(Tick),
    /// The client is told so until it confirms it.
    Leaving,
}

#[derive(Clone, Default)]
struct EntityReplication {
    interest: InterestState,
    has_baseline: bool,
    send_count: u32,
    /// `None` if that was lost.
    sent_at: Option<Tick>,
    /// It grows while there is news of it, and the most urgent go first.
    accumulated_priority: f32,
    waiting_since: Option<Tick>,
}

impl EntityReplication {
    /// Returns its place in the queue. The lowest goes first, and 0 always.
    fn accumulate_priority(&mut self, care: SendPriority, now: Tick) -> u32 {
        let waited = now.since(*self.waiting_since.get_or_insert(now));
        let SendPriority::Weighted(weight) = care else { return 0 };
        self.accumulated_priority += weight;
        let overdue = if waited >= OVERDUE_TICKS { 100.0 * waited as f32 } else { 0.0 };
        // The bits of a positive float sort as it does.
        !(self.accumulated_priority + overdue).to_bits()
    }
}

struct InFlightSnapshot {
    tick: Tick,
    player: Vec<u8>,
    entities: Vec<(NetId, EntityBaseline)>,
    removed: Vec<NetId>,
}

/// What went into a snapshot.
#[derive(Clone, Copy, Debug, Default)]
pub struct SnapshotStats {
    pub records: usize,
    /// How many that should always go had no room.
    pub misses: usize,
    /// The longest that any news has been waiting, in ticks, of a player and of anything.
    pub longest_waits: [u32; 2],
}

#[derive(Default)]
pub struct SnapshotEncoder {
    /// By tag.
    entities: Vec<EntityReplication>,
    /// Apart, since every track is read for every snapshot, and few of these are.
    baselines: Vec<EntityBaseline>,
    in_flight: VecDeque<InFlightSnapshot>,
    player_baseline: Option<(Tick, Vec<u8>)>,
    shows_health: bool,
    pub stats: SnapshotStats,
}

impl SnapshotEncoder {
    pub fn has_baseline(&self, tag: NetId) -> bool {
        self.entities.get(usize::from(tag.0)).is_some_and(|track| track.has_baseline)
    }

    pub fn show_health(&mut self, shows: bool) {
        if std::mem::replace(&mut self.shows_health, shows) != shows {
            for track in self.entities.iter_mut() {
                track.sent_at = None;
            }
        }
    }

    pub fn acknowledge(&mut self, receipt: SnapshotAck) {
        while let Some(flight) = self.in_flight.pop_front_if(|it| it.tick <= receipt.newest) {
            if receipt.contains(flight.tick) {
                self.on_delivered(flight)
            } else {
                self.on_lost(&flight)
            }
        }
    }

    fn on_delivered(&mut self, flight: InFlightSnapshot) {
        for (tag, version) in flight.entities {
            let track = &mut self.entities[usize::from(tag.0)];
            if matches!(track.interest, InterestState::Inside(since) if since <= flight.tick) {
                track.has_baseline = true;
                self.baselines[usize::from(tag.0)] = version;
            }
        }
        for tag in flight.removed {
            let track = &mut self.entities[usize::from(tag.0)];
            // It may have come back and gone again since, of which the client has yet to hear.
            if track.interest == InterestState::Leaving
                && track.sent_at.is_none_or(|it| it < flight.tick)
            {
                *track = EntityReplication::default();
            }
        }
        self.player_baseline = Some((flight.tick, flight.player));
    }

    fn on_lost(&mut self, flight: &InFlightSnapshot) {
        for (tag, _) in &flight.entities {
            let track = &mut self.entities[usize::from(tag.0)];
            track
                .sent_at
                .take_if(|tick| *tick == flight.tick && track.interest != InterestState::Leaving);
        }
    }

    /// Takes about `room` bytes at most. `interest` says how much the client cares about something, if at
    /// all, given whether it cared until now.
    pub fn encode(
        &mut self,
        census: &PackedEntities,
        own: &PlayerState,
        room: usize,
        interest: impl Fn(NetId, &PackedEntity, bool) -> Option<SendPriority>,
    ) -> SnapshotDelta {
        let tick = census.tick;
        let own = codec::encode(own);
        let baseline = self
            .player_baseline
            .as_ref()
            .filter(|(at, _)| (tick.since(*at) as usize) < MAX_BASELINES);
        let (own_age, old) = baseline.map_or((0, &[][..]), |(at, old)| (tick.since(*at), old));
        let patch = BytePatch::between(old, &own);
        let (mut news, gone) = self.update_interest(census, interest);
        let mut changes = SnapshotDelta {
            tick,
            is_crowded: false,
            player_baseline_age: own_age,
            player: patch,
            removed: gone,
            records: Vec::with_capacity(
                room.min(news.len() * TYPICAL_RECORD_BYTES) + size_of::<EntityWords>(),
            ),
        };
        let room = room.saturating_sub(encoded_size(&changes) + 1);
        let mut flight = InFlightSnapshot {
            tick,
            player: own,
            entities: Vec::with_capacity(news.len().min(room / MIN_RECORD_BYTES)),
            removed: changes.removed.clone(),
        };

        let fitting = news.len().min(room / MIN_RECORD_BYTES);
        if fitting < news.len() {
            news.select_nth_unstable_by_key(fitting, |it| it.0);
        }
        news[..fitting].sort_unstable_by_key(|it| it.0);
        // Read in one sweep, their cache misses overlap. Met one by one, they cost a tenth of a crowded tick.
        let baselines = news[..fitting].iter().map(|it| &self.baselines[usize::from(it.1.0)]);
        std::hint::black_box(baselines.fold(0, |all, it| all ^ it.sequence ^ it.words[0] as u32));
        self.stats = SnapshotStats::default();
        let mut is_full = false;
        for (place, tag, counted) in news {
            let waited =
                self.entities[usize::from(tag.0)].waiting_since.map_or(0, |it| tick.since(it));
            let [of_players, of_all] = &mut self.stats.longest_waits;
            *of_players = (*of_players).max(waited * u32::from(tag.is_player()));
            *of_all = (*of_all).max(waited);
            match (!is_full).then(|| self.write_entity(tag, counted, room, &mut changes)).flatten()
            {
                Some(version) => flight.entities.push((tag, version)),
                None => {
                    is_full = true;
                    changes.is_crowded |= tag.is_player();
                    self.stats.misses += usize::from(place == 0);
                }
            }
        }
        self.stats.records = flight.entities.len();
        self.in_flight.push_back(flight);
        if let Some(oldest) =
            (self.in_flight.len() > MAX_IN_FLIGHT).then(|| self.in_flight.pop_front()).flatten()
        {
            self.on_lost(&oldest);
        }
        changes
    }

    /// What there is news of, with its urgency, and what the client should forget.
    fn update_interest<'a>(
        &mut self,
        census: &'a PackedEntities,
        interest: impl Fn(NetId, &PackedEntity, bool) -> Option<SendPriority>,
    ) -> (Vec<(u32, NetId, &'a PackedEntity)>, Vec<NetId>) {
        self.entities
            .resize(self.entities.len().max(census.entries.len()), EntityReplication::default());
        self.baselines.resize(self.entities.len(), EntityBaseline::default());
        let mut news = Vec::with_capacity(self.entities.len());
        let mut gone = Vec::new();
        for (tag, (track, entry)) in
            (0..).map(NetId).zip(self.entities.iter_mut().zip(&census.entries))
        {
            let is_known = matches!(track.interest, InterestState::Inside(_));
            let wanted = entry.as_ref().and_then(|it| Some((it, interest(tag, it, is_known)?)));
            match wanted {
                Some((counted, care)) => {
                    if !is_known {
                        *track = EntityReplication {
                            interest: InterestState::Inside(census.tick),
                            ..EntityReplication::default()
                        };
                    }
                    if track.sent_at.is_none_or(|sent| sent < counted.changed_at[0]) {
                        news.push((track.accumulate_priority(care, census.tick), tag, counted));
                    }
                }
                None if track.interest != InterestState::Outside => {
                    if is_known {
                        track.interest = InterestState::Leaving;
                        track.has_baseline = false;
                        track.sent_at = Some(Tick(census.tick.0.saturating_sub(1)));
                    }
                    gone.extend((gone.len() < MAX_REMOVALS).then_some(tag));
                }
                None => {}
            }
        }
        (news, gone)
    }

    /// Returns what it wrote, if there was room.
    fn write_entity(
        &mut self,
        tag: NetId,
        counted: &PackedEntity,
        room: usize,
        changes: &mut SnapshotDelta,
    ) -> Option<EntityBaseline> {
        let track = &mut self.entities[usize::from(tag.0)];
        let out = &mut changes.records;
        let tick = changes.tick;
        let before = out.len();
        let mut words = counted.words;
        if before + MIN_RECORD_BYTES > room {
            return None;
        }
        if tag.is_player() && !self.shows_health {
            words[HEALTH_WORD] = 0;
        }
        let baseline = Some(&self.baselines[usize::from(tag.0)]).filter(|it| {
            track.has_baseline && ((track.send_count - it.sequence) as usize) < MAX_BASELINES
        });
        let (age, old) = baseline.map_or((0, &[0; _]), |it| (tick.since(it.tick), &it.words));
        let [changed_at, settled_at] = counted.changed_at;
        let stood_still = changed_at == tick
            && tick.since(settled_at) > TICKS_PER_SNAPSHOT
            && track.sent_at >= Some(settled_at);
        write_record((tag, age.saturating_mul(2) | u32::from(stood_still)), &words, old, out);
        if out.len() > room {
            out.truncate(before);
            return None;
        }
        track.sent_at = Some(tick);
        track.accumulated_priority = 0.0;
        track.waiting_since = None;
        track.send_count += 1;
        Some(EntityBaseline { tick, sequence: track.send_count - 1, words })
    }
}
