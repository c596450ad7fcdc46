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
pub use delta::{Care, Census, Counted, Decoder, Encoder, Receipt, Tally};
pub use dressing::Dressing;
pub use error::{LinkError, Parting};
pub use identity::{Fingerprint, Identity};
pub use link::{ClientLink, ServerLink, loopback};
pub use message::{
    Applicant, Fellowship, LONGEST_CHAT, LONGEST_WORDS, MOST_REPEATED_COMMANDS, Member, Notice,
    Own, Request, Snapshot, TICKS_A_SNAPSHOT, ToClient, ToServer, Welcome, size_of_encoded,
};
pub use pieces::Batch;
pub use quic::{Call, DEFAULT_PORT, Door, Listener, dial};
pub use shot::Shot;
pub use sighting::{MOST_PLAYERS, Sighting, Tag};
pub use spoiler::Conditions;

#[cfg(test)]
mod tests;

pub use crate::base::names::LONGEST_NAME;
