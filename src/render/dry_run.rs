//! Runs the renderer's CPU work without a GPU, for benchmarks and for counting allocations.

use anyhow::Result;
use wgpu::TextureFormat;

use super::graph::FrameGraphPlan;
use super::mesh_registry::MeshRegistry;
use super::occlusion::OcclusionBudget;
use super::passes::PassJob;
use super::planner::FramePlanner;
use super::{Frame, StaticScene};
use crate::settings::GraphicsSettings;

pub struct RenderDryRun {
    planner: FramePlanner,
    plan: Option<FrameGraphPlan<PassJob>>,
}

impl RenderDryRun {
    pub fn new(scene: &StaticScene, graphics: GraphicsSettings) -> Self {
        Self { planner: FramePlanner::new(MeshRegistry::new(scene).0.into(), graphics), plan: None }
    }

    /// Returns the number of passes.
    pub fn plan(&mut self, frame: &Frame) -> Result<usize> {
        let plan = self.planner.plan(frame, TextureFormat::Rgba8Unorm)?;
        Ok(self.plan.insert(plan).passes.len())
    }

    /// Culls for the last plan, and returns the number of instances.
    pub fn cull(&mut self, frame: &Frame, is_software: bool) -> usize {
        self.planner.culler.budget = OcclusionBudget::for_adapter(is_software);
        if let Some(plan) = &self.plan {
            self.planner.prepare(plan, frame);
        }
        self.planner.batcher.instances.len()
    }
}
