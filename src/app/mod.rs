//! The hosts that give the game a clock: the window, the off-screen runner and the profiler.

#[cfg(feature = "client")]
pub mod doctor;
#[cfg(feature = "client")]
mod frontend;
mod game;
#[cfg(not(feature = "client"))]
mod headless_frontend;
pub mod multiplayer;
pub mod platform;
#[cfg(feature = "client")]
pub mod profiling;
mod runner;
mod script;
mod session;
mod state;
#[cfg(feature = "client")]
pub mod window;

pub use diagnostics::stdout::print;
#[cfg(feature = "client")]
use frontend::Frontend;
#[cfg(not(feature = "client"))]
use headless_frontend::Frontend;
use launch::loading_step::LoadingStep;
pub use launch::open_world::WorldFileOptions;
pub use launch::options::{LaunchOptions, default_data_dir};
#[cfg(feature = "client")]
pub use profiling::progress::TaskProgress;
pub use runner::{DEFAULT_FPS, run};
pub use script::ConsoleScript;

pub mod bench_fixtures;
pub mod dedicated;
pub mod diagnostics;
pub mod launch;
pub mod load_testing;
#[cfg(test)]
mod tests;
