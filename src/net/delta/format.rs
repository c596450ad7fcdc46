//! The wire format of a snapshot's delta and of its acknowledgement.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::patch::BytePatch;
use crate::base::Tick;
use crate::net::NetId;
use crate::net::entity::EntityWords;

/// The server sends 30 snapshots a second.
pub const TICKS_PER_SNAPSHOT: u32 = 2;
/// A client keeps this many versions of each entity, so no baseline may be further back.
pub const MAX_BASELINES: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SnapshotDelta {
    pub tick: Tick,
    /// Some players did not fit, so the client has wider gaps to interpolate across.
    pub is_crowded: bool,
    /// The ticks back to the baseline of `player`, or 0 if it has none.
    pub(super) player_baseline_age: u32,
    /// This patch turns the baseline into the encoded `PlayerState`.
    pub(super) player: BytePatch,
    pub(super) removed: Vec<NetId>,
    /// Each delta is an `EntityDeltaHeader`, and then the difference of each word in its mask.
    pub(super) entity_deltas: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub struct EntityDeltaHeader {
    pub net_id: NetId,
    /// The lowest bit is `stood_still` and the others are `baseline_age`, so both share one varint.
    age_and_flag: u32,
    /// Bit `n` is set if word `n` differs from the baseline.
    mask: u32,
}

impl EntityDeltaHeader {
    /// Returns the ticks back to the entity's baseline, or 0 if it has none.
    pub fn baseline_age(&self) -> u32 {
        self.age_and_flag >> 1
    }

    /// Whether the entity was unchanged from its last delta until this snapshot.
    pub fn stood_still(&self) -> bool {
        self.age_and_flag & 1 == 1
    }

    pub fn read(input: &mut &[u8]) -> Option<Self> {
        let header: Self = read_value(input)?;
        (header.net_id.0 < NetId::LIMIT).then_some(header)
    }

    /// Reads the rest of this delta, and adds its differences to `words`.
    pub fn apply_differences(&self, input: &mut &[u8], words: &mut EntityWords) -> Option<()> {
        for (index, word) in words.iter_mut().enumerate() {
            if self.mask >> index & 1 == 1 {
                *word = word.wrapping_add(read_value(input)?);
            }
        }
        Some(())
    }
}

/// Appends the delta that turns `baseline` into `words`.
pub fn write_entity_delta(
    net_id: NetId,
    baseline_age: u32,
    stood_still: bool,
    words: &EntityWords,
    baseline: &EntityWords,
    out: &mut Vec<u8>,
) {
    let differences: EntityWords =
        std::array::from_fn(|index| words[index].wrapping_sub(baseline[index]));
    let mut mask = 0;
    for (index, difference) in differences.iter().enumerate() {
        mask |= u32::from(*difference != 0) << index;
    }
    let age_and_flag = baseline_age.saturating_mul(2) | u32::from(stood_still);
    // Writing to memory cannot fail.
    postcard::to_io(&EntityDeltaHeader { net_id, age_and_flag, mask }, &mut *out).ok();
    for difference in differences.iter().filter(|difference| **difference != 0) {
        postcard::to_io(difference, &mut *out).ok();
    }
}

fn read_value<T: DeserializeOwned>(input: &mut &[u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(input).ok()?;
    *input = rest;
    Some(value)
}

/// The recent snapshots that a client has decoded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SnapshotAck {
    pub newest: Tick,
    /// Bit `n` stands for the snapshot of `n` ticks before `newest`.
    bits: u32,
}

impl SnapshotAck {
    pub(super) fn add(&mut self, tick: Tick) {
        self.bits = self.bits.checked_shl(tick.since(self.newest)).unwrap_or(0) | 1;
        self.newest = tick;
    }

    /// `tick` must not be after `newest`.
    pub(super) fn contains(self, tick: Tick) -> bool {
        self.bits.checked_shr(self.newest.since(tick)).is_some_and(|bits| bits & 1 == 1)
    }
}
