//! The hosts that give the game a clock: the window, the off-screen runner and the profiler.

#[cfg(not(feature = "client"))]
mod blind;
mod game;
#[cfg(feature = "client")]
mod governor;
mod launch;
mod loading;
mod output;
#[cfg(feature = "client")]
mod picture;
mod places;
#[cfg(feature = "client")]
pub mod profiling;
mod runner;
mod script;
mod session;
#[cfg(feature = "client")]
mod stage;
mod state;
#[cfg(feature = "client")]
pub mod tuning;
#[cfg(feature = "client")]
pub mod window;

#[cfg(not(feature = "client"))]
use blind::Stage;
pub use launch::Launch;
use loading::Loading;
pub use output::{note, print};
pub use runner::run;
pub use script::Script;
#[cfg(feature = "client")]
use stage::Stage;

#[cfg(test)]
mod tests;
