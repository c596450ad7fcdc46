//! Adds the draws of a culled view to its pass.

use std::ops::Range;

use glam::Vec4;
use wgpu::BufferUsages;

use super::batches::{DrawList, MESH_INSTANCES};
use super::gpu_scene::SCENE_INSTANCES;
use super::graph::{BufferDesc, OwnTextures, PassBuilder};
use super::mesh::DrawState;
use super::mesh_pipeline::MeshShading;
use super::scene_culler::SceneCuller;
use super::shader_features::ShaderFeatures;
use super::skinning::{JOINT_WEIGHTS, JOINTS};
use super::{MeshMaterial, MeshVertex};

/// All meshes share one set of vertex and index buffers.
pub static VERTICES: BufferDesc = BufferDesc::new::<MeshVertex>("vertices", BufferUsages::VERTEX);
pub static INDICES: BufferDesc = BufferDesc::new::<u32>("indices", BufferUsages::INDEX);
/// This runs parallel to the vertices, as far as the last textured one.
pub static UVS: BufferDesc = BufferDesc::new::<Vec4>("uvs", BufferUsages::VERTEX);

fn bind_geometry(pass: &mut PassBuilder) {
    pass.set_vertex_buffer(0, &VERTICES).set_index_buffer(&INDICES);
}

fn set_state(
    pass: &mut PassBuilder,
    shading: MeshShading,
    state: DrawState,
    features: ShaderFeatures,
    is_indirect: bool,
) {
    if state.is_skinned {
        pass.read_buffer(&JOINTS).set_vertex_buffer(3, &JOINT_WEIGHTS);
    }
    pass.set_pipeline(shading.pipeline(state, features, is_indirect));
    if let Some(id) = state.material.id() {
        pass.set_vertex_buffer(2, &UVS).set_own_textures(OwnTextures::Material(id));
    }
}

impl SceneCuller {
    pub fn draw_opaque(&self, pass: &mut PassBuilder, list: &DrawList, shading: MeshShading) {
        pass.add_culling_time(list.culling_ms);
        self.draw_direct(pass, &list.opaque, shading);
        let (Some(view), Some(scene), Some(culling)) =
            (list.gpu_view, &self.gpu_scene, &self.gpu_culling)
        else {
            return;
        };
        bind_geometry(pass);
        culling.bind_view(pass, view);
        for (index, bucket) in scene.tables.buckets.iter().enumerate() {
            if is_drawn_as_opaque(bucket.state.material, shading) {
                set_state(pass, shading, bucket.state, ShaderFeatures::ALL, true);
                pass.draw_indirect(scene.indirect_draws(view, index));
            }
        }
    }

    pub fn draw_transparent(&self, pass: &mut PassBuilder, list: &DrawList, shading: MeshShading) {
        self.draw_direct(pass, &list.transparent, shading);
    }

    fn draw_direct(&self, pass: &mut PassBuilder, draws: &Range<usize>, shading: MeshShading) {
        if draws.is_empty() {
            return;
        }
        bind_geometry(pass);
        pass.set_vertex_buffer(1, &MESH_INSTANCES);
        let mut bound = None;
        for draw in &self.batcher.draws[draws.clone()] {
            let cluster = &self.meshes.clusters[draw.cluster.0];
            let wanted = (cluster.draw_state(), draw.features);
            if bound.replace(wanted) != Some(wanted) {
                set_state(pass, shading, cluster.draw_state(), draw.features, false);
            }
            pass.draw_indexed(cluster.indices.clone(), draw.instances.clone(), cluster.kind);
        }
    }

    /// Draws one triangle with every pipeline that `shading` can come to need. A pass that
    /// `draws_scene` draws what the GPU culls, if it does. `is_specialized` is set if each instance gets
    /// its own features.
    pub fn draw_warmup(
        &self,
        pass: &mut PassBuilder,
        shading: MeshShading,
        draws_scene: bool,
        is_specialized: bool,
    ) {
        bind_geometry(pass);
        // Any bytes will do for the instance, whichever way they are read.
        pass.set_vertex_buffer(1, &MESH_INSTANCES);
        for cluster in self.meshes.cluster_of_each_pipeline() {
            let state = cluster.draw_state();
            let is_indirect = draws_scene
                && self.gpu_scene.is_some()
                && is_drawn_as_opaque(state.material, shading);
            if is_indirect {
                pass.read_buffer(&SCENE_INSTANCES);
            }
            let is_used =
                |features: &ShaderFeatures| is_specialized || *features == ShaderFeatures::ALL;
            for features in ShaderFeatures::all_for(state).filter(is_used) {
                set_state(pass, shading, state, features, is_indirect);
                pass.draw_indexed(
                    cluster.indices.start..cluster.indices.start + 3,
                    0..1,
                    cluster.kind,
                );
            }
        }
    }
}

/// Glass casts a shadow like any other surface.
fn is_drawn_as_opaque(material: MeshMaterial, shading: MeshShading) -> bool {
    material.is_opaque() || matches!(shading, MeshShading::Depth | MeshShading::LampDepth)
}
