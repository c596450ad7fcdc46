//! What frames cost: plain samples, their statistics, and the tables, files and comparisons made from them.

mod compare;
mod export;
mod stats;
mod summary;
mod table;

pub use compare::{Comparison, Metric, Saved};
use serde::Serialize;
pub use stats::Spread;
pub use summary::{Adapter, Host, Run, Summary, mean_passes};

/// One pass of one frame, or its mean over many.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PassSample {
    pub name: &'static str,
    pub size: [u32; 2],
    /// From the start of the frame's work on the GPU.
    #[serde(skip)]
    pub gpu_start_ms: f32,
    /// `None` where the adapter gave no timestamps.
    pub gpu_ms: Option<f32>,
    /// Culling for the pass and recording it.
    pub cpu_ms: f32,
    pub draws: u32,
    pub triangles: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameSample {
    /// From the start of one frame to the start of the next.
    pub frame_ms: f32,
    /// From the start of the frame until its work is handed to the GPU.
    pub cpu_ms: f32,
    /// From the frame's own timestamps, so it includes what lies between the passes.
    pub gpu_ms: Option<f32>,
    pub passes: Vec<PassSample>,
}

pub fn milliseconds(duration: std::time::Duration) -> f32 {
    duration.as_secs_f32() * 1000.0
}
