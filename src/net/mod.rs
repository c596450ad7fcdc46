//! What the server and its clients say to each other, and the links that carry it as bytes.

mod address;
mod appearance;
mod codec;
mod conditioner;
mod delta;
mod error;
mod identity;
mod link;
mod message;
mod pieces;
mod quic;
mod shot;

pub use address::{ANY_ADDRESS, parse_bind};
pub use appearance::AppearanceUpdate;
pub use conditioner::LinkConditions;
pub use delta::{
    PackedEntities, PackedEntity, SendPriority, SnapshotAck, SnapshotDecoder, SnapshotEncoder,
    SnapshotStats,
};
pub use entity::state::{EntityState, MAX_PLAYERS, NetId};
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

pub mod entity;
#[cfg(test)]
mod tests;

pub use crate::base::names::MAX_NAME_CHARS;
