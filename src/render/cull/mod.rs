//! Deciding what a view can see.
//!
//! A `Sight` drops what lies outside the view: whole cells of the `Grid` first, and then each thing
//! in those left. A `Walk` goes through the rest from near to far, and also drops what is hidden.

mod coverage;
mod grid;
mod hull;
mod occluder;
mod slabs;
mod walk;

use std::ops::Range;

use glam::{Mat4, Vec3, Vec4};
pub use grid::{Grid, Prop};
pub use hull::Hull;
pub use occluder::Occluder;
pub use walk::Walk;

use super::View;
use super::stock::StockedMesh;
use crate::base::Bounds;

/// What one pass looks at.
pub struct Sight {
    eye: Vec3,
    /// The sides, and then the ends. Each matrix has a plane in each row, which faces inward and is
    /// relative to the eye.
    planes: [Mat4; 2],
    magnification: f32,
    focus: Option<Vec3>,
    /// The player's setting.
    detail: f32,
}

impl Sight {
    /// `clip_from_eye` decides what is seen, and `view` how much detail it gets.
    pub fn new(view: &View, clip_from_eye: Mat4, detail: f32) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_eye.row(row));
        let planes = [Mat4::from_cols(w + x, w - x, w + y, w - y), Mat4::from_cols(z, w - z, z, z)];
        let View { position: eye, magnification, focus, .. } = *view;
        Self { eye, planes: planes.map(|it| it.transpose()), magnification, focus, detail }
    }

    pub fn sees(&self, bounds: Bounds) -> bool {
        let (center, extent) =
            ((bounds.center() - self.eye).extend(1.0), bounds.extent().extend(0.0));
        self.planes
            .iter()
            .all(|planes| (planes * center + planes.abs() * extent).cmpge(Vec4::ZERO).all())
    }

    /// What `StockedMesh::level` gives for a `mesh` within `bounds`, if that is in view.
    pub(super) fn level(&self, mesh: &StockedMesh, bounds: Bounds) -> Option<(Range<usize>, f32)> {
        self.sees(bounds).then(|| mesh.level(self.apparent_distance(bounds), self.detail))?
    }

    /// How far away `bounds` seems. What is near the focus gets the detail that it would have if the
    /// eye were there.
    fn apparent_distance(&self, bounds: Bounds) -> f32 {
        let zoomed = bounds.distance(self.eye) / self.magnification;
        self.focus.map_or(zoomed, |focus| zoomed.min(bounds.distance(focus)))
    }
}

#[cfg(test)]
mod tests;
