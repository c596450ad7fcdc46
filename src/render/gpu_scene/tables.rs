//! The mesh registry and the props, as the culling kernels read them. `shaders/cull.wgsl` says what the
//! fields mean.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec3};

use super::{GROUPS, MAX_CULL_VIEWS, SCENE_INSTANCES, SPARE_SLOTS};
use crate::render::Gpu;
use crate::render::cull::{BoundedInstance, BoundingVolume, MeshFilter};
use crate::render::graph::{BufferDesc, GraphExecutor};
use crate::render::instances::GpuMeshInstance;
use crate::render::mesh::DrawState;
use crate::render::mesh_registry::{MeshClusterId, MeshRegistry};
use crate::render::shader::shader_struct;

/// One workgroup culls this many instances. `cull.wgsl` has the same number.
pub(super) const GROUP_SIZE: usize = 64;
/// A scene with more clusters than this in its props is culled on the CPU. At that, each buffer is
/// still well within the 128 MiB that every adapter can bind.
const MAX_PROP_CLUSTERS: usize = 1_500_000;
const MAX_MESH_CLUSTERS: usize = 400_000;
const _: () = assert!(MAX_PROP_CLUSTERS * MAX_CULL_VIEWS * size_of::<u32>() < 100 << 20);

pub(super) static MESHES: BufferDesc = BufferDesc::storage::<GpuMesh>("meshes");
pub(super) static LODS: BufferDesc = BufferDesc::storage::<GpuLod>("lods");
pub(super) static CLUSTERS: BufferDesc = BufferDesc::storage::<GpuCluster>("clusters");
pub(super) static BUCKETS: BufferDesc = BufferDesc::storage::<UVec2>("buckets");

shader_struct! {
    struct GpuVolume {
        center: Vec3,
        radius: f32,
        half_extents: Vec3,
        _padding: f32,
    }
}

shader_struct! {
    pub(super) struct InstanceGroup {
        volume: GpuVolume,
        range: Vec2,
        pub first: u32,
        pub count: u32,
        viewports: u32,
        _padding: [u32; 3],
    }
}

shader_struct! {
    struct GpuMesh {
        volume: GpuVolume,
        first_lod: u32,
        lod_count: u32,
        filters: u32,
        _padding: u32,
    }
}

shader_struct! {
    struct GpuLod {
        range: Vec2,
        error: f32,
        level: u32,
        first_cluster: u32,
        cluster_count: u32,
        extras: u32,
        _padding: u32,
    }
}

shader_struct! {
    struct GpuCluster {
        volume: GpuVolume,
        first_index: u32,
        index_count: u32,
        category: u32,
        _padding: u32,
    }
}

impl From<BoundingVolume> for GpuVolume {
    fn from(BoundingVolume { bounds, radius }: BoundingVolume) -> Self {
        Self { center: bounds.center(), radius, half_extents: bounds.half_extents(), _padding: 0.0 }
    }
}

impl InstanceGroup {
    /// A group that belongs to no `viewport` is in all of them.
    pub fn new(
        meshes: &MeshRegistry,
        instances: &[BoundedInstance],
        first: u32,
        viewport: Option<usize>,
    ) -> Self {
        let volume = instances.iter().map(|it| it.volume).reduce(BoundingVolume::union);
        let ranges = instances.iter().map(|it| meshes.mesh(it.instance.mesh).range().to_finite());
        Self {
            volume: volume.unwrap_or_default().into(),
            range: ranges.fold(Vec2::ZERO, Vec2::max),
            first,
            count: instances.len() as u32,
            viewports: viewport.map_or(u32::MAX, |index| 1 << index),
            _padding: [0; 3],
        }
    }
}

/// The clusters that share a material and a vertex format, and so one indirect draw call.
pub struct MaterialBucket {
    pub state: DrawState,
    /// The range is of the GPU's clusters, which are sorted by their state.
    pub clusters: Range<u32>,
}

/// What the CPU must remember of the tables.
pub struct SceneTables {
    pub buckets: Vec<MaterialBucket>,
    /// The registry's id for each of the GPU's clusters.
    pub cluster_ids: Vec<MeshClusterId>,
    pub(super) prop_count: usize,
    pub(super) prop_groups: usize,
    /// This many clusters are drawn if every prop is in view.
    pub(super) max_prop_clusters: usize,
}

impl SceneTables {
    /// Returns `None` if the scene is too large for the GPU to cull.
    pub fn new(meshes: &MeshRegistry) -> Option<Self> {
        let props = &meshes.grid.props;
        let max_prop_clusters: usize =
            props.iter().map(|prop| meshes.mesh(prop.instance.mesh).max_clusters).sum();
        if max_prop_clusters > MAX_PROP_CLUSTERS || meshes.clusters.len() > MAX_MESH_CLUSTERS {
            return None;
        }
        // The sort is stable, so each LOD's clusters stay together.
        let state = |id: &MeshClusterId| meshes.clusters[id.0].draw_state();
        let mut cluster_ids: Vec<_> = (0..meshes.clusters.len()).map(MeshClusterId).collect();
        cluster_ids.sort_by_key(state);
        let mut buckets: Vec<MaterialBucket> = Vec::new();
        for run in cluster_ids.chunk_by(|a, b| state(a) == state(b)) {
            let start = buckets.last().map_or(0, |last| last.clusters.end);
            let clusters = start..start + run.len() as u32;
            buckets.push(MaterialBucket { state: state(&run[0]), clusters });
        }
        let cells = meshes.grid.cells.iter();
        let prop_groups = cells.map(|cell| cell.children.len().div_ceil(GROUP_SIZE)).sum();
        Some(Self { buckets, cluster_ids, prop_count: props.len(), prop_groups, max_prop_clusters })
    }

    /// Returns whether `buffer` is one that `upload` fills.
    pub fn owns(buffer: &BufferDesc) -> bool {
        [&SCENE_INSTANCES, &GROUPS, &MESHES, &LODS, &CLUSTERS, &BUCKETS].contains(&buffer)
    }

    pub fn upload(&self, meshes: &MeshRegistry, gpu: &Gpu, executor: &mut GraphExecutor) {
        let props = &meshes.grid.props;
        let instances: Vec<_> =
            props.iter().map(|it| GpuMeshInstance::new(&it.instance, 0)).collect();
        executor.load_buffer(gpu, &SCENE_INSTANCES, &instances, SPARE_SLOTS);
        let mut groups = Vec::new();
        for cell in &meshes.grid.cells {
            for first in cell.children.clone().step_by(GROUP_SIZE) {
                let members = &props[first..cell.children.end.min(first + GROUP_SIZE)];
                groups.push(InstanceGroup::new(meshes, members, first as u32, None));
            }
        }
        executor.load_buffer(gpu, &GROUPS, &groups, SPARE_SLOTS / 8);

        let mut sorted_index = vec![0; self.cluster_ids.len()];
        let mut clusters = Vec::new();
        for id in &self.cluster_ids {
            let cluster = &meshes.clusters[id.0];
            sorted_index[id.0] = clusters.len() as u32;
            clusters.push(GpuCluster {
                volume: cluster.volume.into(),
                first_index: cluster.indices.start,
                index_count: cluster.indices.len() as u32,
                category: cluster.kind as u32,
                _padding: 0,
            });
        }
        executor.load_buffer(gpu, &CLUSTERS, &clusters, 0);

        let mut gpu_meshes = Vec::new();
        let mut lods = Vec::new();
        for mesh in meshes.meshes() {
            gpu_meshes.push(GpuMesh {
                volume: mesh.volume.into(),
                first_lod: lods.len() as u32,
                lod_count: mesh.lods.len() as u32,
                filters: MeshFilter::bits_of(mesh),
                _padding: 0,
            });
            lods.extend(mesh.lods.iter().map(|lod| GpuLod {
                range: lod.range.to_finite(),
                error: lod.error,
                extras: lod.extras as u32,
                _padding: 0,
                level: meshes.clusters[lod.clusters.start].lod as u32,
                first_cluster: sorted_index[lod.clusters.start],
                cluster_count: lod.clusters.len() as u32,
            }));
        }
        executor.load_buffer(gpu, &MESHES, &gpu_meshes, 0);
        executor.load_buffer(gpu, &LODS, &lods, 0);
        let ranges = self.buckets.iter().map(|it| UVec2::new(it.clusters.start, it.clusters.end));
        executor.load_buffer(gpu, &BUCKETS, &ranges.collect::<Vec<_>>(), 0);
    }
}
