//! Replicated entities: their network ids, their state, and its quantisation.
//!
//! An entity crosses the wire as a fixed array of integers, called words. Words differ little from
//! one snapshot to the next, so their deltas are short, and any words at all unpack to finite
//! values. Each kind puts its most changeable words first, where one byte of a change mask covers them.

mod actor;
mod dropped_item;
mod id;
mod player;
mod state;
mod vehicle;
mod words;

pub use id::{MAX_PLAYERS, NetId, PLAYER_SLOTS};
pub use player::PlayerDisclosure;
pub use state::EntityState;
pub use words::{EntityWords, Quantizer, WORDS_PER_ENTITY};
