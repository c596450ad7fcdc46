//! The protocol between the server and its clients, and the links that carry it.
//! `docs/netcode.md` describes the design.
//!
//! The modules form layers, and each uses only those before it:
//!
//! 1. `identity`, `error`, `address` and `codec` are the basics.
//! 2. `entity`, `player_state`, `pieces`, `shot` and `appearance` put game state into wire form.
//! 3. `delta` compresses snapshots against what a client has acknowledged.
//! 4. `packet` has the channels and their queues, and `message` lists all that can be sent.
//! 5. `link` is one end of a connection, with an optional `conditioner` and network `thread`.
//! 6. `quic` carries links across a network.

mod address;
mod appearance;
mod codec;
mod conditioner;
mod delta;
mod entity;
mod error;
mod identity;
mod link;
mod message;
mod packet;
mod pieces;
mod player_state;
mod quic;
mod shot;
#[cfg(test)]
mod tests;
mod thread;

pub use address::{ANY_ADDRESS, DEFAULT_PORT, parse_bind, split_host_port};
pub use appearance::AppearanceUpdate;
pub use codec::encoded_size;
pub use conditioner::LinkConditions;
pub use delta::{
    PackedEntities, PackedEntity, SendPriority, SnapshotAck, SnapshotDecoder, SnapshotEncoder,
    SnapshotSchedulingStats, TICKS_PER_SNAPSHOT,
};
pub use entity::{EntityState, MAX_PLAYERS, NetId, PLAYER_SLOTS, PlayerDisclosure};
pub use error::{DisconnectReason, LinkError};
pub use identity::{IdentityKey, KeyFingerprint};
pub use link::{IncomingPlayer, LinkToClient, LinkToServer, loopback};
pub use message::{
    AdminRequest, ChatLine, ClientMessage, GroupState, MAX_CHAT_CHARS, MAX_REDUNDANT_COMMANDS,
    MAX_TEXT_CHARS, PlayerRequest, RosterEntry, ServerMessage, Snapshot, WelcomeMessage,
};
pub use pieces::PieceUpdateBatch;
pub use player_state::PlayerState;
pub use quic::{DialConfig, ListenConfig, QuicListener, dial};
pub use shot::PackedPellet;
