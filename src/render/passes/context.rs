//! What the passes work with while they prepare and record.

use std::ops::Range;

use strum::VariantArray;

use super::job::WorldViewKind;
use crate::profile::GeometryCategory;
use crate::render::batches::{DrawBatcher, DrawList};
use crate::render::bindings::ViewBinding;
use crate::render::cascades::{CascadedShadowMaps, FOCUS_CASCADE};
use crate::render::cull::{BoundedInstance, BoundingVolume, Frustum};
use crate::render::dynamic_buffer::DynamicBuffer;
use crate::render::gpu_meshes::GpuMeshes;
use crate::render::graph::PassRecorder;
use crate::render::instances::GpuMeshInstance;
use crate::render::lights::VisibleLights;
use crate::render::mesh_registry::{MeshClusterId, MeshRegistry, RegisteredMesh};
use crate::render::occlusion::OcclusionCuller;
use crate::render::pipelines::RenderPipelines;
use crate::render::shader_variant::ShaderVariant;
use crate::render::ui::UiRenderer;
use crate::render::uniforms::ViewUniform;
use crate::render::viewport_texture::ViewportTexture;
use crate::render::{DebugView, Frame, MeshInstance, MeshMaterial};
use crate::settings::GraphicsSettings;

/// Each view of a frame has a uniform buffer of its own.
#[derive(Clone, Copy)]
pub enum ViewUniformSlot {
    World(WorldViewKind),
    Viewmodel,
    Ssao,
    Screen,
    Cascade(usize),
}

impl ViewUniformSlot {
    pub const COUNT: usize = Self::Cascade(FOCUS_CASCADE).index() + 1;

    /// Names the slot with `index` for a GPU debugger.
    pub fn label(index: usize) -> String {
        const NAMES: [&str; ViewUniformSlot::Cascade(0).index()] =
            ["main", "scope", "blur", "viewmodel", "occlusion", "screen"];
        match NAMES.get(index) {
            Some(name) => format!("{name} view"),
            None => format!("cascade {} view", index - NAMES.len()),
        }
    }

    pub const fn index(self) -> usize {
        match self {
            Self::World(WorldViewKind::Main) => 0,
            Self::World(WorldViewKind::Scope) => 1,
            Self::World(WorldViewKind::Blur) => 2,
            Self::Viewmodel => 3,
            Self::Ssao => 4,
            Self::Screen => 5,
            Self::Cascade(cascade) => 6 + cascade,
        }
    }
}

pub struct PassPrepareContext<'a> {
    pub frame: &'a Frame,
    pub graphics: &'a GraphicsSettings,
    pub debug_view: DebugView,
    pub cascades: &'a CascadedShadowMaps,
    /// The lights of the view that is being gathered.
    pub lights: &'a mut VisibleLights,
    pub meshes: &'a MeshRegistry,
    pub culler: &'a mut OcclusionCuller,
    pub views: &'a mut Vec<(ViewUniformSlot, ViewUniform)>,
    pub batcher: &'a mut DrawBatcher,
}

impl PassPrepareContext<'_> {
    /// Gathers the draws of a depth-only pass. It takes the frame's instances and the `extra` ones,
    /// if they are inside `frustum` and pass both tests.
    pub(super) fn gather_depth(
        &mut self,
        frustum: &Frustum,
        extra: &[MeshInstance],
        is_wanted: impl Fn(&RegisteredMesh) -> bool,
        is_in_region: impl Fn(BoundingVolume) -> bool,
    ) -> DrawList {
        if self.frame.is_warmup {
            return self.warmup_draws(MeshMaterial::is_opaque, &[ShaderVariant::VertexLit]);
        }
        let frame = self.frame;
        let meshes = self.meshes;
        let has_wanted_mesh = |instance: &MeshInstance| is_wanted(meshes.mesh(instance.mesh));
        let mut add = |bounded: &BoundedInstance| {
            if !is_in_region(bounded.volume) {
                return;
            }
            for visible in meshes.visible_clusters(bounded, frustum) {
                if is_in_region(visible.volume) {
                    let instance = GpuMeshInstance::new(&visible.instance, 0);
                    self.batcher.add_opaque(visible.cluster, ShaderVariant::VertexLit, instance);
                }
            }
        };
        for prop in meshes.grid.candidates(frustum, &is_in_region) {
            if !frame.hidden_props.contains(prop) && has_wanted_mesh(&prop.instance) {
                add(prop);
            }
        }
        for batch in &frame.static_batches {
            let volume = batch.volume(meshes);
            if !frustum.intersects(volume.bounds) || !is_in_region(volume) {
                continue;
            }
            for bounded in batch.bounded_instances(meshes) {
                if has_wanted_mesh(&bounded.instance) {
                    add(bounded);
                }
            }
        }
        for instance in frame.dynamic_instances.iter().chain(extra) {
            if has_wanted_mesh(instance) {
                add(&meshes.with_bounds(instance));
            }
        }
        self.batcher.finish_list(&[])
    }

    /// Gathers a warm-up frame's draws: one in each of `variants` for each material that
    /// `is_wanted`.
    pub(super) fn warmup_draws(
        &mut self,
        is_wanted: fn(MeshMaterial) -> bool,
        variants: &[ShaderVariant],
    ) -> DrawList {
        let mut materials: Vec<MeshMaterial> = Vec::new();
        for (index, cluster) in self.meshes.clusters.iter().enumerate() {
            if is_wanted(cluster.material)
                && !cluster.indices.is_empty()
                && !materials.contains(&cluster.material)
            {
                materials.push(cluster.material);
                for &variant in variants {
                    self.batcher.add_opaque(
                        MeshClusterId(index),
                        variant,
                        bytemuck::Zeroable::zeroed(),
                    );
                }
            }
        }
        self.batcher.finish_list(&self.frame.sprites)
    }

    pub(super) fn all_warmup_draws(&mut self) -> DrawList {
        self.warmup_draws(|_| true, ShaderVariant::VARIANTS)
    }
}

pub struct PassRecordContext<'a> {
    pub frame: &'a Frame,
    pub pipelines: &'a RenderPipelines,
    pub graphics: &'a GraphicsSettings,
    pub cascades: &'a CascadedShadowMaps,
    pub meshes: &'a MeshRegistry,
    pub batcher: &'a DrawBatcher,
    pub gpu_meshes: &'a GpuMeshes,
    pub instances: &'a DynamicBuffer,
    pub sprites: &'a DynamicBuffer,
    pub views: &'a [ViewBinding],
    pub ui: &'a UiRenderer,
    pub viewport_textures: &'a [ViewportTexture],
}

impl PassRecordContext<'_> {
    pub(super) fn bind_view(&self, slot: ViewUniformSlot, recorder: &mut PassRecorder) {
        recorder.pass.set_bind_group(0, &self.views[slot.index()].group, &[]);
    }

    pub(super) fn draw_meshes<'p>(
        &self,
        pipeline_for: impl Fn(MeshMaterial, ShaderVariant) -> &'p wgpu::RenderPipeline,
        draws: &Range<usize>,
        recorder: &mut PassRecorder,
    ) {
        let gpu_meshes = self.gpu_meshes;
        let draws = &self.batcher.draws[draws.clone()];
        if draws.is_empty() {
            return;
        }
        recorder.pass.set_vertex_buffer(0, gpu_meshes.vertices.slice(..));
        recorder.pass.set_vertex_buffer(1, self.instances.buffer.slice(..));
        recorder.pass.set_index_buffer(gpu_meshes.indices.slice(..), wgpu::IndexFormat::Uint32);
        let mut bound = None;
        for draw in draws {
            let cluster = &self.meshes.clusters[draw.cluster.0];
            let state = (cluster.material, draw.variant);
            if bound.replace(state) != Some(state) {
                recorder.pass.set_pipeline(pipeline_for(cluster.material, draw.variant));
                if let Some(id) = cluster.material.id() {
                    recorder.pass.set_vertex_buffer(2, gpu_meshes.uvs.slice(..));
                    recorder.pass.set_bind_group(2, &gpu_meshes.materials.bind_groups[id.0], &[]);
                }
            }
            recorder.kind = cluster.kind;
            recorder.draw_indexed(cluster.indices.clone(), draw.instances.clone());
        }
    }

    pub(super) fn draw_sprites(
        &self,
        pipeline: &wgpu::RenderPipeline,
        list: &DrawList,
        recorder: &mut PassRecorder,
    ) {
        const QUAD_VERTICES: u32 = 6;
        if list.sprites.is_empty() {
            return;
        }
        recorder.kind = GeometryCategory::Effects;
        recorder.pass.set_pipeline(pipeline);
        recorder.pass.set_vertex_buffer(0, self.sprites.buffer.slice(..));
        recorder.draw(QUAD_VERTICES, list.sprites.clone());
    }
}
