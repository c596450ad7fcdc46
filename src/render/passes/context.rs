//! What the passes work with while they prepare and record.

use std::ops::Range;

use strum::VariantArray;

use super::Eye;
use crate::profile::Kind;
use crate::render::batches::{Batches, DrawList};
use crate::render::bindings::ViewBinding;
use crate::render::cascades::{Cascades, FOCUS_CASCADE};
use crate::render::cull::{Hull, Sight, Walk};
use crate::render::graph::Recorder;
use crate::render::instances::Instance;
use crate::render::interface::InterfacePainter;
use crate::render::lights::Lights;
use crate::render::pane::Sheet;
use crate::render::pipelines::Pipelines;
use crate::render::planner::Planner;
use crate::render::shading::Shading;
use crate::render::stock::{ClusterId, Stock, StockedMesh};
use crate::render::store::{Store, Stream};
use crate::render::uniforms::ViewUniform;
use crate::render::{Diagnosis, Frame, Placed, Style};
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

    /// Names the slot with `index` for a GPU debugger.
    pub fn label(index: usize) -> String {
        const NAMES: [&str; ViewSlot::Cascade(0).index()] =
            ["main", "scope", "blur", "viewmodel", "occlusion", "screen"];
        match NAMES.get(index) {
            Some(name) => format!("{name} view"),
            None => format!("cascade {} view", index - NAMES.len()),
        }
    }

    pub const fn index(self) -> usize {
        match self {
            Self::Eye(Eye::Main) => 0,
            Self::Eye(Eye::Scope) => 1,
            Self::Eye(Eye::Blur) => 2,
            Self::Viewmodel => 3,
            Self::Occlusion => 4,
            Self::Screen => 5,
            Self::Cascade(cascade) => 6 + cascade,
        }
    }
}

pub struct Preparing<'a> {
    pub frame: &'a Frame,
    pub graphics: &'a Graphics,
    pub diagnosis: Diagnosis,
    pub cascades: &'a Cascades,
    /// Those of the view that is being gathered.
    pub lights: &'a mut Lights,
    pub stock: &'a Stock,
    pub walk: &'a mut Walk,
    pub views: &'a mut Vec<(ViewSlot, ViewUniform)>,
    pub batches: &'a mut Batches,
}

impl Preparing<'_> {
    /// For a pass that draws only depth: each solid prop, body and `extra` in `sight` that passes both tests.
    pub(super) fn gather_depth(
        &mut self,
        sight: &Sight,
        extra: &[Placed],
        is_wanted: impl Fn(&StockedMesh) -> bool,
        is_in_place: impl Fn(Hull) -> bool,
    ) -> DrawList {
        if self.frame.is_rehearsal {
            return self.one_of_each(Style::is_solid, &[Shading::Plain]);
        }
        let stock = self.stock;
        let wanted = |placed: &Placed| is_wanted(stock.mesh(placed.mesh));
        let bodies =
            self.frame.bodies.iter().chain(extra).filter(|it| wanted(it)).map(|it| stock.prop(it));
        let fixtures = self
            .frame
            .fixtures
            .iter()
            .filter(|it| sight.sees(it.hull(stock).bounds) && is_in_place(it.hull(stock)));
        let props = stock
            .grid
            .candidates(sight, &is_in_place)
            .filter(|it| !self.frame.absent.has(it))
            .chain(fixtures.flat_map(|it| it.props(stock)))
            .filter(|it| wanted(&it.placed));
        for prop in props.copied().chain(bodies).filter(|prop| is_in_place(prop.hull)) {
            for seen in stock.clusters_seen(&prop, sight).filter(|it| is_in_place(it.hull)) {
                self.batches.add(seen.cluster, Shading::Plain, Instance::new(&seen.placed, 0));
            }
        }
        self.batches.finish(&[])
    }

    /// For a rehearsal: a draw in each of `shadings` for each style that `is_wanted`.
    pub(super) fn one_of_each(
        &mut self,
        is_wanted: fn(Style) -> bool,
        shadings: &[Shading],
    ) -> DrawList {
        let mut styles: Vec<Style> = Vec::new();
        for (index, cluster) in self.stock.clusters.iter().enumerate() {
            if is_wanted(cluster.style)
                && !cluster.indices.is_empty()
                && !styles.contains(&cluster.style)
            {
                styles.push(cluster.style);
                for &shading in shadings {
                    self.batches.add(ClusterId(index), shading, bytemuck::Zeroable::zeroed());
                }
            }
        }
        self.batches.finish(&self.frame.sprites)
    }

    pub(super) fn one_of_everything(&mut self) -> DrawList {
        self.one_of_each(|_| true, Shading::VARIANTS)
    }
}

pub struct Resources<'a> {
    pub frame: &'a Frame,
    pub pipelines: &'a Pipelines,
    pub planner: &'a Planner,
    pub store: &'a Store,
    pub instances: &'a Stream,
    pub sprites: &'a Stream,
    pub views: &'a [ViewBinding],
    pub overlay: &'a InterfacePainter,
    pub sheets: &'a [Sheet],
}

impl Resources<'_> {
    pub(super) fn look_from(&self, slot: ViewSlot, out: &mut Recorder) {
        out.pass.set_bind_group(0, &self.views[slot.index()].group, &[]);
    }

    pub(super) fn meshes<'p>(
        &self,
        pipeline_of: impl Fn(Style, Shading) -> &'p wgpu::RenderPipeline,
        draws: &Range<usize>,
        out: &mut Recorder,
    ) {
        let store = self.store;
        let draws = &self.planner.batches.draws[draws.clone()];
        if draws.is_empty() {
            return;
        }
        out.pass.set_vertex_buffer(0, store.vertices.slice(..));
        out.pass.set_vertex_buffer(1, self.instances.buffer.slice(..));
        out.pass.set_index_buffer(store.indices.slice(..), wgpu::IndexFormat::Uint32);
        let mut bound = None;
        for draw in draws {
            let cluster = &self.planner.stock.clusters[draw.cluster.0];
            let state = (cluster.style, draw.shading);
            if bound.replace(state) != Some(state) {
                out.pass.set_pipeline(pipeline_of(cluster.style, draw.shading));
                if let Some(skin) = cluster.style.skin() {
                    out.pass.set_vertex_buffer(2, store.texture_places.slice(..));
                    out.pass.set_bind_group(2, &store.skins.groups[skin.0], &[]);
                }
            }
            out.kind = cluster.kind;
            out.draw_indexed(cluster.indices.clone(), draw.instances.clone());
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
        out.pass.set_vertex_buffer(0, self.sprites.buffer.slice(..));
        out.draw(QUAD_VERTICES, list.sprites.clone());
    }
}
