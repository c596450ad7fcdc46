//! What the command line asked for, and opening the content, settings and world that it names.

mod file_name;
pub mod loading_step;
pub mod open_world;
pub mod options;
pub mod saved_tiers;
#[cfg(feature = "client")]
pub mod saved_worlds;
