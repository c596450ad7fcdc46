//! The bounds that culling tests.

use glam::{Affine3A, Vec3, Vec3Swizzles};

use crate::base::Aabb;
use crate::render::MeshInstance;

/// The intersection of an AABB and an upright cylinder about its centre. A rotated tree's AABB
/// alone would be twice as wide as the tree.
#[derive(Clone, Copy, Debug, Default)]
pub struct BoundingVolume {
    pub bounds: Aabb,
    pub radius: f32,
}

impl BoundingVolume {
    pub fn around(points: impl Iterator<Item = Vec3> + Clone) -> Self {
        let bounds = Aabb::from_points(points.clone());
        let squares = points.map(|point| point.xz().distance_squared(bounds.center().xz()));
        Self { bounds, radius: squares.fold(0.0, f32::max).sqrt() }
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        let bounds = self.bounds.union(other.bounds);
        Self { bounds, radius: bounds.half_extents().xz().length() }
    }

    /// `transform` must not shear.
    #[must_use]
    pub fn transformed(self, transform: Affine3A) -> Self {
        let bounds = self.bounds.transformed(transform);
        let axes = transform.matrix3;
        let widest = axes.x_axis.length().max(axes.z_axis.length());
        let lean = axes.y_axis.xz().length() * self.bounds.half_extents().y;
        let radius = self.radius * widest + lean;
        let center = bounds.center();
        let extent = bounds.half_extents().min(Vec3::new(radius, f32::MAX, radius));
        Self { bounds: Aabb { min: center - extent, max: center + extent }, radius }
    }

    /// Returns the volume's half extent along a horizontal `direction`.
    pub fn extent_along(self, direction: Vec3) -> f32 {
        self.radius.min(self.bounds.half_extents().dot(direction.abs()))
    }
}

#[derive(Clone, Copy)]
pub struct BoundedInstance {
    pub instance: MeshInstance,
    pub volume: BoundingVolume,
    /// The index of its previous transform, which is 0 if it has not moved.
    pub previous: u32,
}
