//! Delta compression of snapshots.
//!
//! Each entity has its own baseline: the newest version of it that the client has acknowledged.
//! So a snapshot can be decoded whichever others were lost, and may leave out whatever has no room.

mod decoder;
mod encoder;
mod format;
mod packed_entities;
mod patch;

pub use decoder::SnapshotDecoder;
pub use encoder::{SendPriority, SnapshotEncoder, SnapshotSchedulingStats};
pub use format::{SnapshotAck, SnapshotDelta, TICKS_PER_SNAPSHOT};
pub use packed_entities::{PackedEntities, PackedEntity};
