//! What frames cost: plain samples, their statistics, and the tables, files and comparisons made from them.

mod compare;
mod costs;
mod export;
pub mod html;
mod limit;
mod models;
mod sample;
mod stats;
mod summary;
mod table;

pub use compare::{Comparison, Metric, Saved};
pub use costs::Costs;
pub use limit::{Limit, Pacing};
pub use models::{ModelLoad, ModelTally};
pub use sample::{
    Allocation, FrameSample, Invocations, Kind, Memory, PassSample, PoolLoad, Span, Spans,
    TickLoad, Triangles,
};
pub use stats::Spread;
pub use summary::{Adapter, Host, Run, Summary, mean_passes};

pub const BYTES_A_MEBIBYTE: f64 = 1024.0 * 1024.0;

pub fn milliseconds(duration: std::time::Duration) -> f32 {
    duration.as_secs_f32() * 1000.0
}

/// The memory that this process holds now.
pub fn resident_bytes() -> Option<usize> {
    memory_stats::memory_stats().map(|it| it.physical_mem)
}
