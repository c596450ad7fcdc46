//! What frames cost: plain samples, their statistics, and the tables, files and comparisons made from them.

mod bottleneck;
mod compare;
mod costs;
mod cpu_time;
mod export;
mod flight_recorder;
mod flip;
mod frame_view;
mod graph_layout;
mod hitch;
pub mod html;
mod models;
mod report;
mod sample;
mod snapshot;
mod stats;
mod summary;
mod table;

pub use bottleneck::{FrameBottleneck, FramePacingLimits};
pub use compare::{ComparisonOptions, ProfileComparison, ProfileMetric, SavedProfile};
pub use costs::GraphicsOptionCosts;
pub use cpu_time::{CpuFrameStage, CpuStageTimes, FrameStart, ThreadSpan};
pub use flight_recorder::{FlightRecorder, RecorderState};
pub use flip::PerceivedImage;
pub use frame_view::{FrameCamera, FrameView};
pub use graph_layout::{
    GraphLayout, GraphPass, GraphResource, GraphResourceKind, LoadOperation, ResourceUse,
    StoreOperation,
};
pub use hitch::{Hitch, HitchCause, Neighbours};
pub use models::{ModelDrawCounter, ModelDrawStats, PickedModel};
pub use report::{REPORT_FILE, report_texels};
pub use sample::{
    EffectPoolStats, FrameEvents, FrameSample, GeometryCategory, GpuMemoryUsage, PassSample,
    RebuildReason, RenderTargetAllocation, ShaderInvocations, TickStats, TriangleCounts,
    WARMUP_PASS,
};
pub use snapshot::{TexelEncoding, TexelMapping, TextureSnapshot};
pub use stats::Percentiles;
pub use summary::{
    GpuAdapterInfo, PassSummary, ProfileRun, ProfileSummary, SystemInfo, summarize_passes,
};

pub const BYTES_PER_MEBIBYTE: f64 = 1024.0 * 1024.0;

pub fn milliseconds(duration: std::time::Duration) -> f32 {
    duration.as_secs_f32() * 1000.0
}

/// The memory that this process holds now.
pub fn resident_bytes() -> Option<usize> {
    memory_stats::memory_stats().map(|stats| stats.physical_mem)
}
