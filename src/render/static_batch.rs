//! Things that stand still, but come and go. They are culled a group at a time, and a group that
//! has not changed costs the shadow maps nothing.

use std::sync::OnceLock;

use glam::Vec3;

use super::MeshInstance;
use super::cull::{BoundedInstance, BoundingVolume};
use super::mesh_registry::MeshRegistry;

/// Scenery that is not drawn, known by where it stands.
#[derive(Default)]
pub struct HiddenProps(Vec<[u32; 3]>);

impl HiddenProps {
    pub fn set(&mut self, positions: impl Iterator<Item = Vec3>) {
        self.0.clear();
        self.0.extend(positions.map(|it| it.to_array().map(f32::to_bits)));
        self.0.sort_unstable();
    }

    pub(super) fn contains(&self, prop: &BoundedInstance) -> bool {
        self.0.binary_search(&prop.instance.position.to_array().map(f32::to_bits)).is_ok()
    }
}

/// A group that lies close together. To change it, make another.
pub struct StaticBatch {
    instances: Vec<MeshInstance>,
    /// What it stands in for, whose shadow goes when it comes.
    replaced: Vec<MeshInstance>,
    cull_data: OnceLock<(BoundingVolume, Vec<BoundedInstance>)>,
}

impl StaticBatch {
    pub fn new(placed: Vec<MeshInstance>) -> Option<Self> {
        Self::replacing(Vec::new(), placed)
    }

    /// The frame's `absent` must have the scenery that is `replaced`.
    pub fn replacing(replaced: Vec<MeshInstance>, placed: Vec<MeshInstance>) -> Option<Self> {
        (!placed.is_empty()).then(|| Self {
            instances: placed,
            replaced,
            cull_data: OnceLock::new(),
        })
    }

    fn cull_data(&self, stock: &MeshRegistry) -> &(BoundingVolume, Vec<BoundedInstance>) {
        self.cull_data.get_or_init(|| {
            let props: Vec<BoundedInstance> =
                self.instances.iter().map(|it| stock.with_bounds(it)).collect();
            let hulls = props
                .iter()
                .copied()
                .chain(self.replaced.iter().map(|it| stock.with_bounds(it)))
                .map(|it| it.volume);
            (hulls.fold(props[0].volume, BoundingVolume::union), props)
        })
    }

    pub(super) fn volume(&self, stock: &MeshRegistry) -> BoundingVolume {
        self.cull_data(stock).0
    }

    pub(super) fn bounded_instances(&self, stock: &MeshRegistry) -> &[BoundedInstance] {
        &self.cull_data(stock).1
    }
}
