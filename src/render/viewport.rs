//! All that one picture keeps from frame to frame. The screen has one of these, and so has each
//! player of a split screen, whose picture is drawn to a texture by the very same passes.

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
    /// The picture's size when the executor's textures were made, unless an option has changed since.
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

    /// Returns whether it had to start afresh.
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

/// The name of a pass for the player with `number`, such as `world/player2`. There are few, and each is made once.
pub(super) fn player_pass_name(name: &'static str, number: usize) -> &'static str {
    static NAMES: Mutex<BTreeMap<(&str, usize), &str>> = Mutex::new(BTreeMap::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.entry((name, number)).or_insert_with(|| format!("{name}/player{number}").leak())
}
