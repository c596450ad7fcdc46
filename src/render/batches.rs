//! Batches visible clusters into instanced draws, one for each cluster and set of shader features.

use std::ops::Range;

use super::graph::BufferDesc;
use super::instances::GpuMeshInstance;
use super::mesh_registry::{MeshClusterId, MeshRegistry};
use super::shader_features::ShaderFeatures;

/// The lists start with this capacity, so that turning the view does not reallocate them.
const RESERVED_INSTANCES: usize = 40_000;
const RESERVED_DRAWS: usize = 1 << 12;

pub static MESH_INSTANCES: BufferDesc =
    BufferDesc::new::<GpuMeshInstance>("mesh instances", wgpu::BufferUsages::VERTEX)
        .with_capacity(RESERVED_INSTANCES);

pub struct InstancedDraw {
    pub cluster: MeshClusterId,
    pub features: ShaderFeatures,
    pub instances: Range<u32>,
}

/// One pass's share of the frame's draws.
#[derive(Clone, Default)]
pub struct DrawList {
    pub opaque: Range<usize>,
    pub transparent: Range<usize>,
    /// The index of the view whose opaque draws the GPU writes, if it culls them.
    pub gpu_view: Option<u32>,
    /// The opaque draws cover every pixel under this many rows, if occlusion culling has looked.
    pub open_rows: Option<u32>,
    pub culling_ms: f32,
}

pub struct DrawBatcher {
    pub instances: Vec<GpuMeshInstance>,
    pub draws: Vec<InstancedDraw>,
    /// The first draw of the list that is being gathered. Until that list is finished, its draws
    /// only count their instances.
    first_open_draw: usize,
    /// The open draw, if any, of each cluster and set of shader features.
    open_draws: Vec<[Option<u32>; ShaderFeatures::COUNT]>,
    /// The open list's opaque instances, each with the index of its draw.
    opaque: Vec<(u32, GpuMeshInstance)>,
    transparent: Vec<TransparentInstance>,
}

struct TransparentInstance {
    distance: f32,
    cluster: MeshClusterId,
    features: ShaderFeatures,
    instance: GpuMeshInstance,
}

impl DrawBatcher {
    pub fn new(meshes: &MeshRegistry) -> Self {
        Self {
            instances: Vec::with_capacity(RESERVED_INSTANCES),
            draws: Vec::with_capacity(RESERVED_DRAWS),
            first_open_draw: 0,
            open_draws: vec![[None; ShaderFeatures::COUNT]; meshes.clusters.len()],
            opaque: Vec::with_capacity(RESERVED_INSTANCES),
            transparent: Vec::with_capacity(RESERVED_DRAWS),
        }
    }

    pub fn clear(&mut self) {
        self.instances.clear();
        self.draws.clear();
        self.first_open_draw = 0;
    }

    /// Draws with the same features, and the instances of each draw, keep the order in which they were
    /// added.
    pub fn add_opaque(
        &mut self,
        cluster: MeshClusterId,
        features: ShaderFeatures,
        instance: GpuMeshInstance,
    ) {
        let draw = *self.open_draws[cluster.0][features.index()].get_or_insert_with(|| {
            self.draws.push(InstancedDraw { cluster, features, instances: 0..0 });
            self.draws.len() as u32 - 1
        });
        self.draws[draw as usize].instances.end += 1;
        self.opaque.push((draw, instance));
    }

    pub fn add_transparent(
        &mut self,
        cluster: MeshClusterId,
        features: ShaderFeatures,
        instance: GpuMeshInstance,
        distance: f32,
    ) {
        self.transparent.push(TransparentInstance { distance, cluster, features, instance });
    }

    /// Closes the open list, and starts the next.
    pub fn finish_list(&mut self) -> DrawList {
        let opaque = self.first_open_draw..self.draws.len();
        self.group_opaque_by_draw();
        self.sort_transparent_into_draws();
        let transparent = opaque.end..self.draws.len();
        self.first_open_draw = self.draws.len();
        DrawList { opaque, transparent, ..DrawList::default() }
    }

    /// Sorts from far to near. Only neighbours in that order can share a draw.
    fn sort_transparent_into_draws(&mut self) {
        self.transparent.sort_unstable_by(|a, b| b.distance.total_cmp(&a.distance));
        let runs =
            self.transparent.chunk_by(|a, b| a.cluster == b.cluster && a.features == b.features);
        for run in runs {
            let start = self.instances.len() as u32;
            self.instances.extend(run.iter().map(|entry| entry.instance));
            let instances = start..self.instances.len() as u32;
            self.draws.push(InstancedDraw {
                cluster: run[0].cluster,
                features: run[0].features,
                instances,
            });
        }
        self.transparent.clear();
    }

    /// Makes each draw's instances contiguous with a counting sort, and then sorts the draws by
    /// features.
    fn group_opaque_by_draw(&mut self) {
        let mut start = self.instances.len() as u32;
        for draw in &mut self.draws[self.first_open_draw..] {
            self.open_draws[draw.cluster.0][draw.features.index()] = None;
            let count = draw.instances.end;
            draw.instances = start..start;
            start += count;
        }
        self.instances.resize(start as usize, GpuMeshInstance::default());
        for (draw, instance) in self.opaque.drain(..) {
            let end = &mut self.draws[draw as usize].instances.end;
            self.instances[*end as usize] = instance;
            *end += 1;
        }
        self.draws[self.first_open_draw..]
            .sort_unstable_by_key(|draw| (draw.features, draw.instances.start));
    }
}
