//! What the server and its clients say to each other, and the links that carry it as bytes.

mod address;
mod bounds;
mod delta;
mod dressing;
mod error;
mod identity;
mod link;
mod message;
mod packing;
mod pieces;
mod quic;
mod shot;
mod sighting;
mod spoiler;
mod vehicles;

pub use address::{ANY_ADDRESS, parse_bind};
pub use delta::{
    PackedEntities, PackedEntity, SendPriority, SnapshotAck, SnapshotDecoder, SnapshotEncoder,
    SnapshotStats,
};
pub use dressing::AppearanceUpdate;
pub use error::{DisconnectReason, LinkError};
pub use identity::{IdentityKey, KeyFingerprint};
pub use link::{ClientLink, ServerLink, loopback};
pub use message::{
    ChatLine, ClientMessage, GroupState, IncomingPlayer, MAX_CHAT_CHARS, MAX_REDUNDANT_COMMANDS,
    MAX_TEXT_CHARS, PlayerRequest, PlayerState, RosterEntry, ServerMessage, Snapshot,
    TICKS_PER_SNAPSHOT, WelcomeMessage, encoded_size,
};
pub use pieces::PieceBatch;
pub use quic::{DEFAULT_PORT, DialConfig, ListenConfig, QuicListener, dial};
pub use shot::PackedShot;
pub use sighting::{EntityState, MAX_PLAYERS, NetId};
pub use spoiler::LinkConditions;

#[cfg(test)]
mod tests;

pub use crate::base::names::MAX_NAME_CHARS;
