//! Instances that do not move, but can come and go. They are culled a batch at a time, and a batch
//! that has not changed costs the shadow maps nothing.

use std::sync::OnceLock;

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
    cull_data: OnceLock<(BoundingVolume, Vec<BoundedInstance>)>,
}

impl StaticBatch {
    pub fn new(instances: Vec<MeshInstance>) -> Option<Self> {
        Self::replacing(Vec::new(), instances)
    }

    /// The frame's `hidden_props` must hold the props that are `replaced`.
    pub fn replacing(replaced: Vec<MeshInstance>, instances: Vec<MeshInstance>) -> Option<Self> {
        (!instances.is_empty()).then(|| Self { instances, replaced, cull_data: OnceLock::new() })
    }

    fn cull_data(&self, meshes: &MeshRegistry) -> &(BoundingVolume, Vec<BoundedInstance>) {
        self.cull_data.get_or_init(|| {
            let bounded: Vec<BoundedInstance> =
                self.instances.iter().map(|instance| meshes.with_bounds(instance)).collect();
            let mut volume = bounded[0].volume;
            for instance in &bounded {
                volume = volume.union(instance.volume);
            }
            for instance in &self.replaced {
                volume = volume.union(meshes.with_bounds(instance).volume);
            }
            (volume, bounded)
        })
    }

    pub(super) fn volume(&self, meshes: &MeshRegistry) -> BoundingVolume {
        self.cull_data(meshes).0
    }

    pub(super) fn bounded_instances(&self, meshes: &MeshRegistry) -> &[BoundedInstance] {
        &self.cull_data(meshes).1
    }
}
