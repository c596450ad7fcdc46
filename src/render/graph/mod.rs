//! A small frame graph, in three stages.
//!
//! - *Declare* (`FrameGraph`): list the passes, each taking and returning texture handles.
//! - *Plan* (`FrameGraphPlan`): a pure function checks the handles, drops passes that nobody reads, picks load
//!   and store operations, and lets textures whose lives do not overlap share memory.
//! - *Execute* (`GraphExecutor`): opens every pass with its label and timestamps, so none escapes the profiler.
//!
//! The graph does not know what a pass draws. It carries a `Job` of the caller's for that.

mod declare;
mod execute;
mod plan;
mod pool;

pub use declare::{FrameGraph, TextureDesc, TextureHandle};
pub use execute::{GraphExecutionContext, GraphExecutor, InputTexture, PassRecorder};
pub use plan::FrameGraphPlan;

#[cfg(test)]
mod tests;
