//! Deciding what a view can see.
//!
//! A `Sight` drops what lies outside the view: whole cells of the `Grid` first, and then each thing
//! in those left. A `OcclusionCuller` goes through the rest from near to far, and also drops what is hidden.

mod bounding_volume;
mod coverage;
mod depth_buckets;
mod grid;
mod occluder;
mod occlusion;

use std::ops::Range;

pub use bounding_volume::BoundingVolume;
pub use coverage::CircleSide;
use glam::{Mat4, Vec3, Vec4};
pub use grid::{BoundedInstance, CullGrid};
pub use occluder::OccluderTriangle;
pub use occlusion::{OcclusionBudget, OcclusionCuller};

use super::RenderView;
use super::mesh_registry::RegisteredMesh;
use crate::base::{Aabb, Rng};

/// How far a mesh may stray from its true shape, in pixels or texels of its target.
const MAX_LOD_ERROR: f32 = 0.5;

/// The unluckiest tuft of grass loses this share of a scope's zoom, as a power.
const GRASS_THINNING: f32 = 0.7;

/// What one pass looks at.
pub struct Frustum {
    eye: Vec3,
    /// The sides, and then the ends. Each matrix has a plane in each row, which faces inward and is
    /// relative to the eye.
    planes: [Mat4; 2],
    magnification: f32,
    focus: Option<Vec3>,
    /// The player's setting.
    detail: f32,
    /// How far a mesh may stray from its true shape: in metres, and in metres for each metre away.
    tolerance: [f32; 2],
}

impl Frustum {
    /// `clip_from_eye` decides what is seen, and `view` how much detail it gets.
    pub fn new(view: &RenderView, clip_from_eye: Mat4, detail: f32) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_eye.row(row));
        let planes = [Mat4::from_cols(w + x, w - x, w + y, w - y), Mat4::from_cols(z, w - z, z, z)];
        let RenderView { position: eye, magnification, focus, .. } = *view;
        Self {
            eye,
            planes: planes.map(|it| it.transpose()),
            magnification,
            focus,
            detail,
            tolerance: [0.0; 2],
        }
    }

    /// For a view in which a pixel spans this many radians.
    #[must_use]
    pub fn with_pixel_angle(self, radians: f32) -> Self {
        Self { tolerance: [0.0, radians * MAX_LOD_ERROR], ..self }
    }

    /// For a shadow map.
    #[must_use]
    pub fn with_texel_size(self, metres: f32) -> Self {
        Self { tolerance: [metres * MAX_LOD_ERROR, 0.0], ..self }
    }

    pub fn intersects(&self, bounds: Aabb) -> bool {
        let center = (bounds.center() - self.eye).extend(1.0);
        let extent = bounds.half_extents().extend(0.0);
        self.planes
            .iter()
            .all(|planes| (planes * center + planes.abs() * extent).cmpge(Vec4::ZERO).all())
    }

    /// What `RegisteredMesh::select_lod` gives for `prop`, if that is in view.
    pub(super) fn select_lod(
        &self,
        mesh: &RegisteredMesh,
        prop: &BoundedInstance,
    ) -> Option<(Range<usize>, f32)> {
        let bounds = prop.volume.bounds;
        self.intersects(bounds).then(|| {
            let metres = self.tolerance[0]
                + self.tolerance[1] * self.apparent_distance(bounds) * self.magnification;
            let tolerance = metres / prop.instance.scale.max_element();
            let is_thinned = self.magnification > 1.0 && !mesh.range().is_unlimited();
            let zoom = if is_thinned { self.thinned_zoom(prop) } else { self.magnification };
            mesh.select_lod(self.zoomed_distance(zoom, bounds), self.detail, tolerance)
        })?
    }

    /// A scope sees the ground edge on, where tufts of grass stand many deep. Each therefore takes its
    /// own share of the zoom, and they thin out with distance.
    fn thinned_zoom(&self, prop: &BoundedInstance) -> f32 {
        let random = Rng::keyed(&[u64::from(prop.instance.position.x.to_bits())]).unit();
        self.magnification.powf(1.0 - GRASS_THINNING * random)
    }

    /// How far away `bounds` seems. What is near the focus gets the detail that it would have if the
    /// eye were there.
    fn apparent_distance(&self, bounds: Aabb) -> f32 {
        self.zoomed_distance(self.magnification, bounds)
    }

    fn zoomed_distance(&self, zoom: f32, bounds: Aabb) -> f32 {
        let zoomed = bounds.distance(self.eye) / zoom;
        self.focus.map_or(zoomed, |focus| zoomed.min(bounds.distance(focus)))
    }
}

#[cfg(test)]
mod tests;
