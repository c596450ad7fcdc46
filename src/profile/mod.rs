//! What frames cost: plain samples, their statistics, and the tables, files and comparisons made from them.

mod bottleneck;
mod compare;
mod costs;
mod export;
pub mod html;
mod models;
mod sample;
mod stats;
mod summary;
mod table;

pub use bottleneck::{FrameBottleneck, FramePacingLimits};
pub use compare::{ProfileComparison, ProfileMetric, SavedProfile};
pub use costs::GraphicsOptionCosts;
pub use models::{ModelDrawCounter, ModelDrawStats};
pub use sample::{
    CpuFrameStage, CpuStageTimes, EffectPoolStats, FrameSample, GeometryCategory, GpuMemoryUsage,
    PassSample, RenderTargetAllocation, ShaderInvocations, TickStats, TriangleCounts, WARMUP_PASS,
};
pub use stats::Percentiles;
pub use summary::{GpuAdapterInfo, ProfileRun, ProfileSummary, SystemInfo, mean_passes};

pub const BYTES_PER_MEBIBYTE: f64 = 1024.0 * 1024.0;

pub fn milliseconds(duration: std::time::Duration) -> f32 {
    duration.as_secs_f32() * 1000.0
}

/// The memory that this process holds now.
pub fn resident_bytes() -> Option<usize> {
    memory_stats::memory_stats().map(|stats| stats.physical_mem)
}
