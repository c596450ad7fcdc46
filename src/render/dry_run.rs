//! The renderer's own work on a frame with no GPU behind it, for benchmarks and for counting allocations.

use anyhow::Result;
use wgpu::TextureFormat;

use super::cull::Effort;
use super::graph::Plan;
use super::passes::Job;
use super::planner::Planner;
use super::stock::Stock;
use super::{Frame, Scenery};
use crate::settings::Graphics;

pub struct DryRun {
    planner: Planner,
    plan: Option<Plan<Job>>,
}

impl DryRun {
    pub fn new(scenery: &Scenery, graphics: Graphics) -> Self {
        Self { planner: Planner::new(Stock::new(scenery).0.into(), graphics), plan: None }
    }

    /// Returns the number of passes.
    pub fn plan(&mut self, frame: &Frame) -> Result<usize> {
        Ok(self.plan.insert(self.planner.plan(frame, TextureFormat::Rgba8Unorm)?).steps.len())
    }

    /// For the last plan. Returns the number of instances.
    pub fn cull(&mut self, frame: &Frame, is_software: bool) -> usize {
        self.planner.walk.effort = Effort::for_adapter(is_software);
        for plan in self.plan.iter() {
            self.planner.prepare(plan, frame);
        }
        self.planner.batches.instances.len()
    }
}
