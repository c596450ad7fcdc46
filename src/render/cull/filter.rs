//! What a view draws, of all that is inside its frustum. The CPU and `cull.wgsl` apply the same filter.

use glam::Vec3;

use crate::base::Aabb;
use crate::render::cascades::TileRegion;
use crate::render::mesh_registry::RegisteredMesh;

/// Each discriminant is one bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeshFilter {
    Opaque = 1,
    ShadowCasters = 2,
    /// Opaque meshes, without grass and other decoration.
    Solid = 4,
    Walls = 8,
}

impl MeshFilter {
    pub fn accepts(self, mesh: &RegisteredMesh) -> bool {
        match self {
            Self::Opaque => mesh.material.is_opaque(),
            Self::ShadowCasters => mesh.casts_shadow,
            Self::Walls => mesh.is_wall,
            Self::Solid => mesh.material.is_opaque() && mesh.range().is_unlimited(),
        }
    }

    /// Returns the bits of the filters that accept `mesh`.
    pub fn bits_of(mesh: &RegisteredMesh) -> u32 {
        let all = [Self::Opaque, Self::ShadowCasters, Self::Solid, Self::Walls];
        all.into_iter().filter(|filter| filter.accepts(mesh)).map(|filter| filter as u32).sum()
    }
}

/// The discriminants must match `cull.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntityFilter {
    None = 0,
    Visible = 1,
    /// This includes the entities that only cast a shadow.
    InRegion = 2,
    /// This is like `InRegion`, but ignores the region.
    All = 3,
}

pub struct ViewFilter {
    pub meshes: MeshFilter,
    pub entities: EntityFilter,
    pub max_distance: f32,
    /// Only what touches these tiles of a shadow map is drawn.
    pub region: Option<TileRegion>,
}

impl ViewFilter {
    pub const OPAQUE: Self = Self {
        meshes: MeshFilter::Opaque,
        entities: EntityFilter::Visible,
        max_distance: f32::INFINITY,
        region: None,
    };

    pub fn reaches(&self, eye: Vec3, bounds: Aabb) -> bool {
        (self.max_distance.is_infinite() || bounds.distance(eye) < self.max_distance)
            && self.region.as_ref().is_none_or(|region| region.overlaps(bounds))
    }
}
