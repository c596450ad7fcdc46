//! Snapshots as differences from what a client is known to have.
//!
//! Each thing has its own baseline: the newest version of it whose arrival the client has confirmed.
//! So a snapshot can be read whichever others were lost, and may leave out whatever has no room.

mod decoder;
mod encoder;
mod packed_entities;
mod patch;

pub use decoder::SnapshotDecoder;
pub use encoder::{SendPriority, SnapshotEncoder, SnapshotStats};
pub use packed_entities::{PackedEntities, PackedEntity};
use patch::BytePatch;
use serde::{Deserialize, Serialize};

use super::NetId;
use super::entity::packing::EntityWords;
use crate::base::Tick;

/// A client keeps this many versions of each thing, so no baseline may be further back.
const MAX_BASELINES: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SnapshotDelta {
    pub tick: Tick,
    /// Some players had to wait their turn, so there are wider gaps to draw across.
    pub is_crowded: bool,
    /// Ticks back to the baseline of `own`. With 0 there is none.
    player_baseline_age: u32,
    player: BytePatch,
    removed: Vec<NetId>,
    /// Each is a `EntityDeltaHeader`, and then the difference of each word in its mask.
    records: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct EntityDeltaHeader {
    net_id: NetId,
    /// Twice the ticks back to its baseline, of which there is none with 0, and 1 more if it had stood still until now.
    age: u32,
    mask: u32,
}

fn write_record(
    (tag, age): (NetId, u32),
    words: &EntityWords,
    baseline: &EntityWords,
    out: &mut Vec<u8>,
) {
    let differences: EntityWords =
        std::array::from_fn(|word| words[word].wrapping_sub(baseline[word]));
    let mask =
        differences.iter().rfold(0, |mask, difference| mask << 1 | u32::from(*difference != 0));
    // Writing to memory cannot fail.
    postcard::to_io(&EntityDeltaHeader { net_id: tag, age, mask }, &mut *out).ok();
    for difference in differences.iter().filter(|difference| **difference != 0) {
        postcard::to_io(difference, &mut *out).ok();
    }
}

/// Which snapshots a client has read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SnapshotAck {
    pub newest: Tick,
    /// Bit `n` is for the tick `n` before that.
    bits: u32,
}

impl SnapshotAck {
    fn add(&mut self, tick: Tick) {
        self.bits = self.bits.checked_shl(tick.since(self.newest)).unwrap_or(0) | 1;
        self.newest = tick;
    }

    /// For a tick that is not after `newest`.
    fn contains(self, tick: Tick) -> bool {
        self.bits.checked_shr(self.newest.since(tick)).is_some_and(|bits| bits & 1 == 1)
    }
}
