//! Turns recorded frames into a `ProfileRun`, for a capture in the game and for `nightglass profile`.

use std::collections::VecDeque;

use crate::profile::{FrameSample, ProfileRun};
use crate::render::{RenderOptions, Renderer, Size};
use crate::settings::STRATEGY_KEY;

/// The run lists every setting that changes what a frame costs.
pub fn summarize_run(
    name: &str,
    size: Size,
    renderer: &Renderer,
    fov: f32,
    seed: u64,
    samples: VecDeque<FrameSample>,
) -> ProfileRun {
    let RenderOptions { graphics, strategy, .. } = *renderer.options();
    let settings = graphics
        .values()
        .map(|(key, value)| (key, value.to_string()))
        .chain([
            (STRATEGY_KEY, strategy.to_string()),
            ("camera.fov", fov.to_string()),
            ("seed", seed.to_string()),
        ])
        .map(|(key, value)| (key.to_owned(), value))
        .collect();
    let tier = graphics.tier.to_string();
    ProfileRun {
        settings,
        ..ProfileRun::from_samples(name, &tier, size, renderer.memory(), samples)
    }
}
