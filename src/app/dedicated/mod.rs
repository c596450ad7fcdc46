//! The dedicated server: `nightglass serve`, which has no player of its own.

mod serve;
mod terminal;

pub use serve::{DedicatedServerOptions, serve};
