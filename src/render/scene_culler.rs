//! Finds what each view of the scene draws: on the GPU where the strategy says so, or else on the CPU.
//! Transparent meshes must be sorted, so they are always found on the CPU.

use std::sync::Arc;
use std::time::Instant;

use glam::Affine3A;

use super::batches::{DrawBatcher, DrawList};
use super::cull::{BoundedInstance, EntityFilter, Frustum, ViewFilter};
use super::entities::{EntityTracker, TrackedEntity};
use super::gpu_scene::{CullView, GpuCulling, GpuScene};
use super::instances::GpuMeshInstance;
use super::mesh_registry::{MeshCluster, MeshRegistry, VisibleCluster};
use super::occlusion::OcclusionCuller;
use super::shader_features::ShaderFeatures;
use super::skinning::JointStream;
use super::{DebugView, MeshInstance, MeshMaterial, ViewportFrame};
use crate::base::Aabb;
use crate::profile::milliseconds;

/// All that one viewport shows besides the props.
#[derive(Clone, Copy)]
pub struct ViewportContents<'a> {
    pub frame: &'a ViewportFrame,
    pub tracker: &'a EntityTracker,
}

impl<'a> ViewportContents<'a> {
    /// Finds the joints of an instance that `visible_entities` has listed.
    pub fn joints_of(self, instance: &MeshInstance) -> &'a [Affine3A] {
        // An entity with no joints has the same first joint as the one after it.
        let has_them = |entity: &TrackedEntity| entity.first_joint == instance.first_joint;
        let index = self.tracker.entities.iter().rposition(has_them);
        index.map_or(&[], |index| self.frame.entities.get(index).1)
    }

    /// Lists the instances of the entities that are seen, if their meshes are wanted.
    pub fn visible_entities(
        self,
        meshes: &MeshRegistry,
        is_wanted: impl Fn(MeshMaterial) -> bool,
    ) -> impl Iterator<Item = BoundedInstance> {
        let instances = self.frame.entities.instances();
        let entities = self.tracker.entities.iter().filter(|entity| entity.is_visible);
        entities
            .flat_map(|entity| entity.instances.clone().map(move |index| (entity, index)))
            .filter(move |(_, index)| is_wanted(meshes.mesh(instances[*index].mesh).material))
            .map(|(entity, index)| BoundedInstance {
                previous: self.tracker.previous_indices[index],
                ..meshes.with_bounds(&entity.with_joints(&instances[index]))
            })
    }
}

pub struct SceneCuller {
    pub meshes: Arc<MeshRegistry>,
    /// Without this, everything is culled on the CPU.
    pub gpu_scene: Option<GpuScene>,
    pub gpu_culling: Option<GpuCulling>,
    pub occlusion: OcclusionCuller,
    pub batcher: DrawBatcher,
    pub joints: JointStream,
    /// Instances are tinted by their LODs.
    pub shows_lods: bool,
    /// The time that this frame's culling has taken so far.
    pub elapsed_ms: f32,
}

impl SceneCuller {
    pub fn new(meshes: Arc<MeshRegistry>, gpu_scene: Option<GpuScene>) -> Self {
        Self {
            batcher: DrawBatcher::new(&meshes),
            joints: JointStream::default(),
            meshes,
            gpu_scene,
            gpu_culling: None,
            occlusion: OcclusionCuller::default(),
            shows_lods: false,
            elapsed_ms: 0.0,
        }
    }

    fn add_gpu_view(
        &mut self,
        frustum: &Frustum,
        filter: &ViewFilter,
        shows_lods: bool,
    ) -> Option<u32> {
        self.gpu_culling.as_mut()?.add_view(CullView::new(frustum, filter, shows_lods))
    }

    fn finish_list(&mut self, gpu_view: Option<u32>, started: Instant) -> DrawList {
        let list = self.batcher.finish_list();
        let culling_ms = milliseconds(started.elapsed());
        self.elapsed_ms += culling_ms;
        DrawList { gpu_view, culling_ms, ..list }
    }

    /// Culls a view that draws only depth.
    pub fn cull_depth(
        &mut self,
        contents: ViewportContents,
        frustum: &Frustum,
        filter: &ViewFilter,
    ) -> DrawList {
        let started = Instant::now();
        let gpu_view = self.add_gpu_view(frustum, filter, false);
        if gpu_view.is_none() {
            self.gather_depth(contents, frustum, filter);
        }
        self.finish_list(gpu_view, started)
    }

    /// Culls one of the many small views that draw only depth, for which the GPU's pass has no room.
    pub fn cull_depth_on_cpu(
        &mut self,
        contents: ViewportContents,
        frustum: &Frustum,
        filter: &ViewFilter,
    ) -> DrawList {
        let started = Instant::now();
        self.gather_depth(contents, frustum, filter);
        self.finish_list(None, started)
    }

    fn gather_depth(&mut self, contents: ViewportContents, frustum: &Frustum, filter: &ViewFilter) {
        let Self { meshes, batcher, .. } = self;
        let frame = contents.frame;
        let reaches = |bounds: Aabb| filter.reaches(frustum.eye, bounds);
        let is_wanted = |instance: &MeshInstance| filter.meshes.accepts(meshes.mesh(instance.mesh));
        let mut add = |bounded: &BoundedInstance, ignores_region: bool| {
            if !ignores_region && !reaches(bounded.volume.bounds) {
                return;
            }
            for visible in meshes.visible_clusters(bounded, frustum) {
                if ignores_region || reaches(visible.volume.bounds) {
                    let instance = GpuMeshInstance::new(&visible.instance, 0);
                    batcher.add_opaque(visible.cluster, ShaderFeatures::NONE, instance);
                }
            }
        };
        for prop in meshes.grid.candidates(frustum, &reaches) {
            if is_wanted(&prop.instance) && !frame.hidden_props.contains(prop) {
                add(prop, false);
            }
        }
        for batch in &frame.static_batches {
            let bounds = batch.volume(meshes).bounds;
            if frustum.intersects(bounds) && reaches(bounds) {
                for bounded in
                    batch.bounded_instances(meshes).iter().filter(|it| is_wanted(&it.instance))
                {
                    add(bounded, false);
                }
            }
        }
        let is_in_view = |bounds: Aabb| reaches(bounds) && frustum.intersects(bounds);
        for entity in &contents.tracker.entities {
            // Entities are drawn into depth only as shadow casters.
            let casts_here = || entity.caster_bounds.is_some_and(is_in_view);
            let is_drawn = match filter.entities {
                EntityFilter::None => false,
                EntityFilter::Visible => entity.is_visible && casts_here(),
                EntityFilter::InRegion => casts_here(),
                EntityFilter::All => true,
            };
            if is_drawn {
                let instances = &frame.entities.instances()[entity.instances.clone()];
                for instance in instances.iter().filter(|instance| is_wanted(instance)) {
                    let bounded = meshes.with_bounds(&entity.with_joints(instance));
                    add(&bounded, filter.entities == EntityFilter::All);
                }
            }
        }
    }

    /// Culls a lit view. If the CPU culls it, `begin_occlusion` starts the occlusion culler.
    /// `features` is given each cluster, with its instance and its nearest depth.
    pub fn cull_lit(
        &mut self,
        contents: ViewportContents,
        frustum: &Frustum,
        begin_occlusion: impl FnOnce(&mut OcclusionCuller),
        features: impl Fn(&MeshCluster, &VisibleCluster, f32) -> ShaderFeatures,
    ) -> DrawList {
        let started = Instant::now();
        let gpu_view = self.add_gpu_view(frustum, &ViewFilter::OPAQUE, self.shows_lods);
        let Self { meshes, batcher, occlusion, shows_lods, .. } = self;
        let mut add = |visible: &VisibleCluster, depth: f32| {
            let cluster = &meshes.clusters[visible.cluster.0];
            let bounds = visible.volume.bounds;
            let tint =
                if *shows_lods { DebugView::tint(cluster.lod) } else { visible.instance.tint };
            let instance =
                GpuMeshInstance::new(&MeshInstance { tint, ..visible.instance }, visible.previous);
            let features = features(cluster, visible, depth);
            let distance = match cluster.material {
                MeshMaterial::Water(_) | MeshMaterial::DeepSea(_) => f32::INFINITY,
                MeshMaterial::Blended(_) => bounds.center().distance(frustum.eye),
                MeshMaterial::VertexColored
                | MeshMaterial::Textured(_)
                | MeshMaterial::Masked(_) => {
                    return batcher.add_opaque(visible.cluster, features, instance);
                }
            };
            batcher.add_transparent(visible.cluster, features, instance, distance);
        };
        let mut open_rows = None;
        if gpu_view.is_some() {
            for_each_transparent(meshes, contents, frustum, |visible| add(visible, 0.0));
        } else {
            begin_occlusion(occlusion);
            occlusion.for_each_visible(meshes, frustum, contents, add);
            open_rows = occlusion.open_rows();
        }
        DrawList { open_rows, ..self.finish_list(gpu_view, started) }
    }
}

fn for_each_transparent(
    meshes: &MeshRegistry,
    contents: ViewportContents,
    frustum: &Frustum,
    mut visit: impl FnMut(&VisibleCluster),
) {
    let frame = contents.frame;
    let props = meshes.transparent_grid.candidates(frustum, &|_| true);
    let props = props.filter(|prop| !frame.hidden_props.contains(prop));
    let batched = frame.static_batches.iter().flat_map(|batch| batch.transparent_instances(meshes));
    let entities = contents.visible_entities(meshes, MeshMaterial::is_transparent);
    for bounded in props.chain(batched).copied().chain(entities) {
        for visible in meshes.visible_clusters(&bounded, frustum) {
            visit(&visible);
        }
    }
}
