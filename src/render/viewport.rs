//! The state that one rendered image keeps from frame to frame. The screen has a viewport, and so
//! has each player of a split screen, whose image the same passes draw to a texture.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::bindings::{BindGroupLayouts, ViewBinding};
use super::dynamic_buffer::DynamicBuffer;
use super::graph::GraphExecutor;
use super::passes::ViewUniformSlot;
use super::planner::FramePlanner;
use super::{Gpu, Size};

pub(super) struct Viewport {
    pub planner: FramePlanner,
    pub executor: GraphExecutor,
    pub views: Vec<ViewBinding>,
    pub instances: DynamicBuffer,
    pub sprites: DynamicBuffer,
    /// The size at which the executor's textures were made, or `None` if they are out of date.
    pub target_size: Option<Size>,
}

impl Viewport {
    pub fn new(device: &wgpu::Device, layouts: &BindGroupLayouts, planner: FramePlanner) -> Self {
        Self {
            planner,
            executor: GraphExecutor::default(),
            views: (0..ViewUniformSlot::COUNT)
                .map(|slot| layouts.bind_view(device, &ViewUniformSlot::label(slot)))
                .collect(),
            instances: DynamicBuffer::new(device, "mesh instances"),
            sprites: DynamicBuffer::new(device, "sprite instances"),
            target_size: None,
        }
    }

    /// Returns whether the render targets had to be dropped.
    pub fn resize(&mut self, size: Size) -> bool {
        let is_new = self.target_size.replace(size) != Some(size);
        if is_new {
            self.executor = GraphExecutor::default();
            self.planner.cascades.invalidate();
        }
        is_new
    }

    pub fn upload(&mut self, gpu: &Gpu) {
        for (slot, uniform) in &self.planner.views {
            gpu.queue.write_buffer(
                &self.views[slot.index()].buffer,
                0,
                bytemuck::bytes_of(uniform),
            );
        }
        self.instances.upload(gpu, &self.planner.batcher.instances);
        self.sprites.upload(gpu, &self.planner.batcher.sprites);
    }
}

/// Returns a pass's name for the player with `number`, such as `world/player2`. There are few such
/// names, so each is made once and leaked.
pub(super) fn player_pass_name(name: &'static str, number: usize) -> &'static str {
    static NAMES: Mutex<BTreeMap<(&str, usize), &str>> = Mutex::new(BTreeMap::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.entry((name, number)).or_insert_with(|| format!("{name}/player{number}").leak())
}
