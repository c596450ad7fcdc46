//! All that one picture keeps from frame to frame. The screen has one of these, and so has each
//! player of a split screen, whose picture is drawn to a texture by the very same passes.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::bindings::{Bindings, ViewBinding};
use super::graph::{Executor, Input};
use super::passes::ViewSlot;
use super::planner::Planner;
use super::store::Stream;
use super::{Gpu, Size};

pub(super) struct Pane {
    pub planner: Planner,
    pub executor: Executor,
    pub views: Vec<ViewBinding>,
    pub instances: Stream,
    pub sprites: Stream,
    /// The picture's size when the executor's textures were made, unless an option has changed since.
    pub sized: Option<Size>,
}

impl Pane {
    pub fn new(device: &wgpu::Device, bindings: &Bindings, planner: Planner) -> Self {
        Self {
            planner,
            executor: Executor::default(),
            views: (0..ViewSlot::COUNT)
                .map(|slot| bindings.view(device, &ViewSlot::label(slot)))
                .collect(),
            instances: Stream::new(device, "mesh instances"),
            sprites: Stream::new(device, "sprite instances"),
            sized: None,
        }
    }

    /// Returns whether it had to start afresh.
    pub fn fit(&mut self, size: Size) -> bool {
        let is_new = self.sized.replace(size) != Some(size);
        if is_new {
            self.executor = Executor::default();
            self.planner.cascades.forget();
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
        self.instances.upload(gpu, &self.planner.batches.instances);
        self.sprites.upload(gpu, &self.planner.batches.sprites);
    }
}

/// What a player's picture is drawn to, and read from to put it on the screen.
pub struct Sheet {
    pub(super) view: wgpu::TextureView,
    pub(super) as_input: wgpu::BindGroup,
}

impl Sheet {
    pub(super) fn new(
        device: &wgpu::Device,
        bindings: &Bindings,
        size: Size,
        format: wgpu::TextureFormat,
    ) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING;
        let texture = super::canvas::texture(device, "pane", size, format, usage);
        let view = super::canvas::view(&texture, "pane");
        Self { as_input: bindings.inputs(device, "pane", &[Input { view: &view, format }]), view }
    }
}

/// The name of a pass for the player with `number`, such as `world/player2`. There are few, and each is made once.
pub(super) fn numbered(name: &'static str, number: usize) -> &'static str {
    static NAMES: Mutex<BTreeMap<(&str, usize), &str>> = Mutex::new(BTreeMap::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.entry((name, number)).or_insert_with(|| format!("{name}/player{number}").leak())
}
