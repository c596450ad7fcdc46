//! Instances that do not move, but can come and go. They are culled a batch at a time, and a batch
//! that has not changed costs the shadow maps nothing.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::MeshInstance;
use super::cull::{BoundedInstance, BoundingVolume};
use super::mesh_registry::MeshRegistry;

/// The props of the static scene that are not drawn, identified by their positions.
#[derive(Default)]
pub struct HiddenProps(Vec<[u32; 3]>);

impl HiddenProps {
    pub fn set(&mut self, positions: impl Iterator<Item = Vec3>) {
        self.0.clear();
        self.0.extend(positions.map(|position| position.to_array().map(f32::to_bits)));
        self.0.sort_unstable();
    }

    /// Returns the bits of the positions, sorted.
    pub(super) fn positions(&self) -> &[[u32; 3]] {
        &self.0
    }

    pub(super) fn contains(&self, prop: &BoundedInstance) -> bool {
        self.0.binary_search(&prop.instance.position.to_array().map(f32::to_bits)).is_ok()
    }
}

/// An immutable group of instances that lie close together. To change it, make another.
pub struct StaticBatch {
    instances: Vec<MeshInstance>,
    /// The props that this batch replaces. They count toward its bounds, so that their shadows are
    /// erased.
    replaced: Vec<MeshInstance>,
    cull_data: OnceLock<BatchCullData>,
}

struct BatchCullData {
    volume: BoundingVolume,
    /// The opaque instances come first.
    instances: Vec<BoundedInstance>,
    opaque_count: usize,
}

impl StaticBatch {
    pub fn new(instances: Vec<MeshInstance>) -> Option<Self> {
        Self::replacing(Vec::new(), instances)
    }

    /// The frame's `hidden_props` must hold the props that are `replaced`.
    pub fn replacing(replaced: Vec<MeshInstance>, instances: Vec<MeshInstance>) -> Option<Self> {
        (!instances.is_empty()).then(|| Self { instances, replaced, cull_data: OnceLock::new() })
    }

    fn cull_data(&self, meshes: &MeshRegistry) -> &BatchCullData {
        self.cull_data.get_or_init(|| {
            let mut bounded: Vec<BoundedInstance> =
                self.instances.iter().map(|instance| meshes.with_bounds(instance)).collect();
            let mut volume = bounded[0].volume;
            for instance in &bounded {
                volume = volume.union(instance.volume);
            }
            for instance in &self.replaced {
                volume = volume.union(meshes.with_bounds(instance).volume);
            }
            let is_opaque =
                |it: &BoundedInstance| meshes.mesh(it.instance.mesh).material.is_opaque();
            bounded.sort_by_key(|instance| !is_opaque(instance));
            BatchCullData {
                volume,
                opaque_count: bounded.partition_point(is_opaque),
                instances: bounded,
            }
        })
    }

    pub(super) fn volume(&self, meshes: &MeshRegistry) -> BoundingVolume {
        self.cull_data(meshes).volume
    }

    pub(super) fn bounded_instances(&self, meshes: &MeshRegistry) -> &[BoundedInstance] {
        &self.cull_data(meshes).instances
    }

    pub(super) fn transparent_instances(&self, meshes: &MeshRegistry) -> &[BoundedInstance] {
        let data = self.cull_data(meshes);
        &data.instances[data.opaque_count..]
    }
}

/// Compares each frame's batches with the last frame's.
#[derive(Default)]
pub struct BatchTracker {
    /// The last frame's batches, in its own order.
    batches: Vec<Arc<StaticBatch>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BatchChange {
    Added,
    Removed,
}

impl BatchTracker {
    pub fn update(
        &mut self,
        now: &[Arc<StaticBatch>],
        mut on_change: impl FnMut(&Arc<StaticBatch>, BatchChange),
    ) {
        if now.iter().map(Arc::as_ptr).eq(self.batches.iter().map(Arc::as_ptr)) {
            return;
        }
        let before = std::mem::replace(&mut self.batches, now.to_vec());
        let changes = [(&*before, now, BatchChange::Removed), (now, &*before, BatchChange::Added)];
        for (these, those, change) in changes {
            let those: HashSet<_> = those.iter().map(Arc::as_ptr).collect();
            for batch in these.iter().filter(|batch| !those.contains(&Arc::as_ptr(batch))) {
                on_change(batch, change);
            }
        }
    }
}
