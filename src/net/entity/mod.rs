//! Replicated entities: their network ids, their state, and the integers that it is packed into.

pub mod packing;
pub mod state;
pub mod vehicle;
