//! The frame graph, in three stages.
//!
//! - *Declare* (`FrameGraph`): lists the passes as plain data. Each binds resources by name, and holds
//!   draws or dispatches.
//! - *Plan* (`FrameGraphPlan`): checks the handles, checks each pass against its shaders, drops passes
//!   that nobody reads, picks load and store operations, and lets textures whose lives do not overlap
//!   share memory. It needs no GPU.
//! - *Execute* (`GraphExecutor`): makes what the plan needs, and opens every pass with its label and
//!   timestamps, so none escapes the profiler.

mod bind_groups;
mod buffer;
mod builder;
mod command;
mod declare;
mod describe;
mod error;
mod execute;
mod flush;
mod link;
mod pipeline_cache;
mod plan;
mod pool;
mod record;
mod texture;
mod validate;

pub use buffer::BufferDesc;
pub use builder::PassBuilder;
pub use command::{IndirectDraws, OwnTextures, Uniform};
pub use declare::{FrameGraph, PassPosition, PassScope};
pub use describe::GraphDescription;
pub use execute::{ExecutionContext, GraphExecutor};
pub use pipeline_cache::{OwnTextureLayouts, PipelineCache};
pub use plan::FrameGraphPlan;
pub use texture::{TextureDesc, TextureHandle};

#[cfg(test)]
mod tests;
