//! Profiling runs: `nightglass profile`, and the measurements behind `nightglass tune`.
//!
//! Off screen, each frame waits for the GPU, so that frames do not overlap. `crate::profile` turns
//! the samples into statistics and reports.

pub mod costs;
mod options;
pub mod progress;
mod recorder;
mod run;
mod scenarios;
mod target;
pub mod tuning;
mod turntable;
pub mod window;

pub use options::{ProfileOptions, ProfileSubject};
pub use run::profile;
pub use scenarios::{scenario_names, start_scenario};
pub use target::{ProfileTarget, WindowedProfileTarget};

use crate::profile::{FrameSample, ProfileRun};
use crate::render::{Renderer, Size};

/// With the settings that change what a frame costs.
pub(super) fn summarize_run(
    name: &str,
    size: Size,
    renderer: &Renderer,
    (fov, seed): (f32, u64),
    samples: Vec<FrameSample>,
) -> ProfileRun {
    let graphics = renderer.graphics();
    let settings = graphics.values().map(|(key, value)| (key, value.to_string()));
    let settings = settings.chain([("camera.fov", fov.to_string()), ("seed", seed.to_string())]);
    let settings = settings.map(|(key, value)| (key.to_owned(), value)).collect();
    ProfileRun {
        settings,
        ..ProfileRun::from_samples(
            name,
            &graphics.tier.to_string(),
            size,
            renderer.memory(),
            samples,
        )
    }
}
