//! What each client is sent at the end of a tick.

pub mod appearance;
pub mod concealment;
pub mod events;
pub mod interest;
pub mod pieces;
pub mod snapshots;
