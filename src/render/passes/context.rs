//! What the passes work with while they prepare and record.

use std::ops::Range;

use glam::Vec3;

use super::{Eye, OverlayPainter};
use crate::base::Bounds;
use crate::profile::Kind;
use crate::render::batches::{Batches, DrawList, Instance};
use crate::render::bindings::ViewBinding;
use crate::render::cascades::{Cascades, FOCUS_CASCADE};
use crate::render::cull::{Bounded, Sight};
use crate::render::graph::Recorder;
use crate::render::lights::Lights;
use crate::render::pipelines::Pipelines;
use crate::render::store::{Store, StoredMesh};
use crate::render::uniforms::ViewUniform;
use crate::render::{Diagnosis, Frame, Gpu, Placed, Style};
use crate::settings::Graphics;

/// Each view of a frame has a uniform buffer of its own.
#[derive(Clone, Copy)]
pub enum ViewSlot {
    Eye(Eye),
    Viewmodel,
    Occlusion,
    Screen,
    Cascade(usize),
}

impl ViewSlot {
    pub const COUNT: usize = Self::Cascade(FOCUS_CASCADE).index() + 1;

    pub(super) const fn index(self) -> usize {
        match self {
            Self::Eye(Eye::Main) => 0,
            Self::Eye(Eye::Scope) => 1,
            Self::Viewmodel => 2,
            Self::Occlusion => 3,
            Self::Screen => 4,
            Self::Cascade(cascade) => 5 + cascade,
        }
    }
}

pub struct Preparing<'a> {
    pub gpu: &'a Gpu,
    pub frame: &'a Frame,
    pub graphics: &'a Graphics,
    pub diagnosis: Diagnosis,
    pub cascades: &'a Cascades,
    /// Those of the view that is being gathered.
    pub lights: &'a mut Lights,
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

    /// Adds each prop, body and `extra` that is in `sight` and `is_wanted`, at the level that its distance calls for.
    pub(super) fn gather(
        &mut self,
        sight: &Sight,
        extra: &[Placed],
        is_wanted: impl Fn(&StoredMesh, Bounds) -> bool,
    ) {
        let (store, frame, detail) = (self.store, self.frame, self.graphics.detail);
        let bodies = frame.bodies.iter().chain(extra).map(|body| store.bounded(body));
        for Bounded { mut placed, bounds } in
            store.grid.candidates(sight, detail).copied().chain(bodies)
        {
            let mesh = store.mesh(placed.mesh);
            if is_wanted(mesh, bounds)
                && let Some(distance) = sight.apparent_distance(bounds)
                && let Some((level, height)) = mesh.level(distance, detail)
            {
                placed.scale *= Vec3::new(1.0, height, 1.0);
                if self.diagnosis == Diagnosis::Levels {
                    placed.tint = Diagnosis::tint(store.levels[level.0].coarseness);
                }
                let instance = Instance::new(&placed, self.lights.reaching(bounds));
                match mesh.style {
                    Style::Water(_) => self.batches.add_clear(level, instance, f32::INFINITY),
                    Style::Blended(_) => self.batches.add_clear(
                        level,
                        instance,
                        bounds.center().distance(frame.view.position),
                    ),
                    _ => self.batches.add(level, instance),
                }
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
    pub(super) fn meshes<'p>(
        &self,
        pipeline_of: impl Fn(Style) -> &'p wgpu::RenderPipeline,
        draws: &Range<usize>,
        out: &mut Recorder,
    ) {
        let (store, draws) = (self.store, &self.batches.draws[draws.clone()]);
        if draws.is_empty() {
            return;
        }
        out.pass.set_vertex_buffer(0, store.vertices.slice(..));
        out.pass.set_vertex_buffer(1, self.batches.instances.buffer.slice(..));
        out.pass.set_index_buffer(store.indices.slice(..), wgpu::IndexFormat::Uint32);
        let mut bound = None;
        for draw in draws {
            let level = &store.levels[draw.level.0];
            if bound.replace(level.style) != Some(level.style) {
                out.pass.set_pipeline(pipeline_of(level.style));
                if let Some(skin) = level.style.skin() {
                    out.pass.set_vertex_buffer(2, store.texture_places.slice(..));
                    out.pass.set_bind_group(2, &store.skins.groups[skin.0], &[]);
                }
            }
            out.kind = level.kind;
            out.draw_indexed(level.indices.clone(), draw.instances.clone());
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
        out.kind = Kind::Effects;
        out.pass.set_pipeline(pipeline);
        out.pass.set_vertex_buffer(0, self.batches.sprites.buffer.slice(..));
        out.draw(QUAD_VERTICES, list.sprites.clone());
    }
}
