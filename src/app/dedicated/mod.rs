//! The dedicated server: `nightglass serve`, which has no player of its own.

pub mod serve;
pub mod terminal;
