//! Runs the renderer's CPU work without a GPU, for benchmarks and for counting allocations.

use anyhow::Result;
use wgpu::TextureFormat;

use super::mesh_registry::MeshRegistry;
use super::planner::FramePlanner;
use super::shader::ShaderLibrary;
use super::{Frame, RenderOptions, StaticScene, Strategy};
use crate::base::AssetFolder;
use crate::settings::GraphicsSettings;

pub struct RenderDryRun {
    pub(super) planner: FramePlanner,
    shaders: ShaderLibrary,
    is_warmed_up: bool,
}

impl RenderDryRun {
    pub fn new(scene: &StaticScene, graphics: GraphicsSettings, strategy: Strategy) -> Self {
        let options = RenderOptions {
            graphics,
            strategy,
            can_draw_indirect: true,
            thumbnail_samples: 4,
            debug_view: Default::default(),
        };
        Self {
            planner: FramePlanner::new(MeshRegistry::new(scene).0.into(), options),
            shaders: ShaderLibrary::new(AssetFolder::built_in_shaders()),
            is_warmed_up: false,
        }
    }

    /// Declares, culls and plans `frame`, and returns the number of instances that the CPU has batched.
    pub fn plan(&mut self, frame: &Frame) -> Result<usize> {
        let warms_up = !std::mem::replace(&mut self.is_warmed_up, true);
        self.planner.plan(frame, TextureFormat::Rgba8Unorm, &mut self.shaders, warms_up)?;
        Ok(self.planner.scene.batcher.instances.len())
    }
}
