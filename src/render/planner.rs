//! The CPU half of a frame: which passes run, and what each of them draws.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use wgpu::TextureFormat;

use super::batches::{DrawBatcher, DrawList};
use super::cascades::CascadedShadowMaps;
use super::graph::FrameGraphPlan;
use super::lights::VisibleLights;
use super::mesh_registry::MeshRegistry;
use super::occlusion::OcclusionCuller;
use super::passes::{self, PassJob, PassPrepareContext, ViewUniformSlot};
use super::uniforms::ViewUniform;
use super::{DebugView, Frame};
use crate::profile::milliseconds;
use crate::settings::GraphicsSettings;

/// The planner reuses its lists, so that a steady frame allocates nothing.
pub struct FramePlanner {
    pub(super) meshes: Arc<MeshRegistry>,
    /// The player's settings, with fallbacks for what the adapter lacks.
    pub(super) graphics: GraphicsSettings,
    pub(super) debug_view: DebugView,
    pub(super) cascades: CascadedShadowMaps,
    lights: VisibleLights,
    pub(super) culler: OcclusionCuller,
    pub(super) batcher: DrawBatcher,
    pub(super) views: Vec<(ViewUniformSlot, ViewUniform)>,
    /// Each pass's draws, and the milliseconds that culling them took.
    pub(super) draw_lists: Vec<(DrawList, f32)>,
}

impl FramePlanner {
    pub fn new(meshes: Arc<MeshRegistry>, graphics: GraphicsSettings) -> Self {
        Self {
            batcher: DrawBatcher::new(&meshes),
            meshes,
            graphics,
            debug_view: DebugView::Normal,
            cascades: CascadedShadowMaps::default(),
            lights: VisibleLights::default(),
            culler: OcclusionCuller::default(),
            views: Vec::new(),
            draw_lists: Vec::new(),
        }
    }

    /// The plan must be executed, because the next frame reuses this one's shadow maps.
    pub fn plan(
        &mut self,
        frame: &Frame,
        screen: TextureFormat,
    ) -> Result<FrameGraphPlan<PassJob>> {
        if !frame.has_no_scene {
            self.cascades.update(frame, self.graphics.shadows, &self.meshes);
        }
        let (graph, output) = passes::declare(frame, &self.graphics, &self.cascades, screen);
        Ok(graph.plan(output)?)
    }

    /// Culls and batches the draws of each pass.
    pub fn prepare(&mut self, plan: &FrameGraphPlan<PassJob>, frame: &Frame) {
        self.batcher.clear();
        self.views.clear();
        self.draw_lists.clear();
        self.draw_lists.reserve(plan.passes.len());
        let mut context = PassPrepareContext {
            frame,
            graphics: &self.graphics,
            debug_view: self.debug_view,
            cascades: &self.cascades,
            lights: &mut self.lights,
            meshes: &self.meshes,
            culler: &mut self.culler,
            views: &mut self.views,
            batcher: &mut self.batcher,
        };
        for pass in &plan.passes {
            let started = Instant::now();
            let list = pass.job.prepare(pass.size, &mut context);
            self.draw_lists.push((list, milliseconds(started.elapsed())));
        }
    }
}
