//! The programs that are made of the other layers, and the game loop that they share.
//!
//! | Module | What it holds |
//! |---|---|
//! | `window` | `nightglass play`: the game in a window |
//! | `doctor` | `nightglass doctor` |
//! | `bench_fixtures` | The worlds and frames that `benches/` times |
//! | `profiling` | `nightglass profile` and `nightglass tune` |
//! | `runner` | `nightglass run`: a script with no window, on a virtual clock |
//! | `dedicated` | `nightglass serve`: a server with no player of its own |
//! | `load_testing` | `nightglass bots` and `nightglass profile server` |
//! | `script` | The queue of console commands, and their handlers |
//! | `game` | One frame of the game loop, over a session and a frontend |
//! | `frontend` | The scenes, UI, audio and renderer; `headless_frontend` stands in without `client` |
//! | `state` | The JSON that `state` and the like print |
//! | `session` | The local players, and a handle to their server |
//! | `multiplayer` | Identities, joining and hosting |
//! | `launch` | The command line's options, and the content and world that they name |
//! | `diagnostics` | Logs, crash reports and standard output |
//! | `platform` | What differs between operating systems |
//!
//! Each module imports only from those below it in this table.

#[cfg(any(feature = "bench", all(test, feature = "client")))]
pub mod bench_fixtures;
pub mod dedicated;
pub mod diagnostics;
#[cfg(feature = "client")]
pub mod doctor;
#[cfg(feature = "client")]
mod frontend;
mod game;
#[cfg(not(feature = "client"))]
mod headless_frontend;
pub mod launch;
pub mod load_testing;
pub mod multiplayer;
pub mod platform;
#[cfg(feature = "client")]
pub mod profiling;
mod runner;
mod script;
mod session;
mod state;
#[cfg(test)]
mod tests;
#[cfg(feature = "client")]
pub mod window;

pub use diagnostics::stdout::print;
#[cfg(feature = "client")]
use frontend::Frontend;
#[cfg(not(feature = "client"))]
use headless_frontend::Frontend;
use launch::loading_step::LoadingStep;
pub use launch::options::{LaunchOptions, MultiplayerOptions, WorldFileOptions, default_data_dir};
#[cfg(feature = "client")]
pub use profiling::progress::TaskProgress;
pub use runner::{DEFAULT_FPS, run};
pub use script::ConsoleScript;
