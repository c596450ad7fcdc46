//! The hosts that give the game a clock: the window, the off-screen runner and the profiler.

#[cfg(not(feature = "client"))]
mod blind;
#[cfg(feature = "bench")]
pub mod building_site;
#[cfg(feature = "client")]
pub mod costs;
pub mod crash;
#[cfg(feature = "client")]
pub mod doctor;
mod game;
mod gear;
mod launch;
mod loading;
pub mod logging;
mod meter;
pub mod network;
mod outlet;
mod output;
#[cfg(feature = "client")]
mod picture;
mod places;
pub mod platform;
#[cfg(feature = "client")]
pub mod profiling;
#[cfg(feature = "client")]
mod progress;
mod runner;
#[cfg(feature = "bench")]
pub mod saved_game;
mod script;
mod seat;
mod session;
#[cfg(feature = "client")]
mod shelf;
mod signals;
#[cfg(feature = "client")]
mod stage;
mod state;
#[cfg(feature = "client")]
pub mod tuning;
#[cfg(feature = "client")]
pub mod window;
#[cfg(any(feature = "bench", all(test, feature = "client")))]
pub mod workload;

mod worlds;

#[cfg(not(feature = "client"))]
use blind::Stage;
pub use launch::{LaunchOptions, default_data_dir};
use loading::LoadingStep;
pub use output::print;
#[cfg(feature = "client")]
pub use progress::TaskProgress;
pub use runner::{DEFAULT_FPS, run};
pub use script::ConsoleScript;
#[cfg(feature = "client")]
use stage::Frontend;
pub use worlds::WorldFileOptions;

#[cfg(test)]
mod tests;
