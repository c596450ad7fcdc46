//! Shapes on the ground plane. A point is an X and a Z.

use glam::Vec2;
use serde::Deserialize;

/// An axis-aligned rectangle, written as the minimum X and Z and then the maximum.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct GroundRect([f32; 4]);

impl GroundRect {
    pub fn corners(self) -> (Vec2, Vec2) {
        (Vec2::from_slice(&self.0[..2]), Vec2::from_slice(&self.0[2..]))
    }

    pub(super) fn contains(self, point: Vec2) -> bool {
        self.distance(point) == 0.0
    }

    /// The distance is zero inside the rectangle.
    pub(super) fn distance(self, point: Vec2) -> f32 {
        let (min, max) = self.corners();
        (min - point).max(point - max).max(Vec2::ZERO).length()
    }
}

/// A convex polygon in one palette colour, wound from +X toward +Z.
#[derive(Clone, Debug)]
pub struct GroundPolygon {
    pub color: String,
    pub vertices: Vec<Vec2>,
    pub min: Vec2,
    pub max: Vec2,
}

impl GroundPolygon {
    pub(super) fn new(color: &str, vertices: Vec<Vec2>) -> Self {
        let min = vertices.iter().copied().fold(Vec2::MAX, Vec2::min);
        let max = vertices.iter().copied().fold(Vec2::MIN, Vec2::max);
        Self { color: color.to_owned(), vertices, min, max }
    }

    pub fn contains(&self, point: Vec2) -> bool {
        let is_in_bounds = self.min.cmple(point).all() && point.cmple(self.max).all();
        is_in_bounds && self.edges().all(|(start, inward)| inward.dot(point - start) >= 0.0)
    }

    /// Returns each edge as its first vertex and its inward normal.
    pub fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let next = self.vertices.iter().cycle().skip(1);
        self.vertices
            .iter()
            .zip(next)
            .map(|(&from, &to)| (from, (to - from).perp().normalize_or_zero()))
    }

    /// Returns the greatest signed distance from any edge's line, which is negative inside.
    pub fn distance(&self, point: Vec2) -> f32 {
        self.edges().map(|(start, inward)| inward.dot(start - point)).fold(f32::MIN, f32::max)
    }
}

/// Returns how far along a segment its closest point to `point` is, from 0 to 1.
pub fn closest_fraction([from, to]: [Vec2; 2], point: Vec2) -> f32 {
    ((point - from).dot(to - from) / from.distance_squared(to).max(f32::EPSILON)).clamp(0.0, 1.0)
}
