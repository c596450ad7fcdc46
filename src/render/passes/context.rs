//! What the passes work with while they prepare and record.

use super::{Eye, OverlayPainter};
use crate::render::batches::{Batches, DrawList};
use crate::render::bindings::ViewBinding;
use crate::render::cascades::{Cascades, MOST_CASCADES};
use crate::render::cull::{Bounded, Sight};
use crate::render::graph::Recorder;
use crate::render::pipelines::Pipelines;
use crate::render::store::Store;
use crate::render::uniforms::ViewUniform;
use crate::render::{Frame, Gpu, Light};
use crate::settings::Graphics;

/// Each view of a frame has a uniform buffer of its own.
#[derive(Clone, Copy)]
pub enum ViewSlot {
    Eye(Eye),
    Viewmodel,
    Cascade(usize),
}

impl ViewSlot {
    pub const COUNT: usize = 3 + MOST_CASCADES;

    pub(super) fn index(self) -> usize {
        match self {
            Self::Eye(Eye::Main) => 0,
            Self::Eye(Eye::Scope) => 1,
            Self::Viewmodel => 2,
            Self::Cascade(cascade) => 3 + cascade,
        }
    }
}

pub struct Preparing<'a> {
    pub gpu: &'a Gpu,
    pub frame: &'a Frame,
    pub graphics: &'a Graphics,
    pub cascades: Cascades,
    pub store: &'a Store,
    pub views: &'a [ViewBinding],
    pub batches: &'a mut Batches,
    pub overlay: &'a mut OverlayPainter,
    pub encoder: &'a mut wgpu::CommandEncoder,
}

impl Preparing<'_> {
    pub(super) fn set_view(&self, slot: ViewSlot, uniform: &ViewUniform) {
        self.gpu.queue.write_buffer(
            &self.views[slot.index()].buffer,
            0,
            bytemuck::bytes_of(uniform),
        );
    }

    /// Adds each prop and body that is in `sight` and `is_wanted`, at the level that its distance calls for.
    pub(super) fn gather(
        &mut self,
        sight: &Sight,
        lights: &[Light],
        is_wanted: impl Fn(&Bounded) -> bool,
    ) {
        let store = self.store;
        let bodies = self.frame.bodies.iter().map(|body| store.bounded(body));
        for thing in store.grid.candidates(sight).copied().chain(bodies).filter(is_wanted) {
            let distance = sight.apparent_distance(thing.bounds);
            if let Some(level) =
                distance.and_then(|distance| store.level(thing.placed.mesh, distance))
            {
                self.batches.add(level, &thing, lights);
            }
        }
    }
}

pub struct Resources<'a> {
    pub frame: &'a Frame,
    pub pipelines: &'a Pipelines,
    pub store: &'a Store,
    pub views: &'a [ViewBinding],
    pub batches: &'a Batches,
    pub overlay: &'a OverlayPainter,
}

impl Resources<'_> {
    pub(super) fn meshes(
        &self,
        pipeline: &wgpu::RenderPipeline,
        list: &DrawList,
        out: &mut Recorder,
    ) {
        if list.draws.is_empty() {
            return;
        }
        out.pass.set_pipeline(pipeline);
        out.pass.set_vertex_buffer(0, self.store.vertices.slice(..));
        out.pass.set_vertex_buffer(1, self.batches.instances.buffer.slice(..));
        out.pass.set_index_buffer(self.store.indices.slice(..), wgpu::IndexFormat::Uint32);
        for draw in &self.batches.draws[list.draws.clone()] {
            out.draw_indexed(draw.indices.clone(), draw.instances.clone());
        }
    }

    pub(super) fn sprites(
        &self,
        pipeline: &wgpu::RenderPipeline,
        list: &DrawList,
        out: &mut Recorder,
    ) {
        const QUAD_VERTICES: u32 = 6;
        if list.sprites.is_empty() {
            return;
        }
        out.pass.set_pipeline(pipeline);
        out.pass.set_vertex_buffer(0, self.batches.sprites.buffer.slice(..));
        out.draw(QUAD_VERTICES, list.sprites.clone());
    }
}
