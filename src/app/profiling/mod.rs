//! Profiling runs: `nightglass profile`, and the measurements behind `nightglass tune`.
//!
//! Off screen, each frame waits for the GPU, so that frames do not overlap. `crate::profile` turns
//! the samples into statistics and reports.

mod case;
pub mod costs;
mod options;
pub mod progress;
mod recorder;
mod run;
pub mod scenarios;
pub mod scripted_game;
mod target;
pub mod tuning;
mod turntable;
pub mod window;

pub use case::read_script;
pub use options::{ProfileOptions, ProfileWorkload, SettingSweep};
pub use run::profile;
pub use scenarios::scenario_names;
