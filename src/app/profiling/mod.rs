//! Profiling runs: `nightglass profile`, and the measurements behind `nightglass tune`.
//!
//! Off screen, each frame waits for the GPU, so that frames do not overlap. `crate::profile` turns
//! the samples into statistics and reports.

pub mod costs;
mod options;
pub mod progress;
mod recorder;
mod run;
pub mod scenarios;
mod target;
pub mod tuning;
mod turntable;
pub mod window;

pub use options::{ProfileOptions, ProfileWorkload};
pub use run::profile;
pub use scenarios::scenario_names;
