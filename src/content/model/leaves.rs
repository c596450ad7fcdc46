//! Leaves, scattered over the faces of a crown or a bush.

use anyhow::{Result, ensure};
use glam::{Quat, Vec3};
use serde::Deserialize;

use super::faces::MAX_FACES;
use super::loft::area_vector;
use super::{FaceVertex, ModelFace, PartLod};
use crate::base::{Aabb, Rng, Srgb};

/// Longer leaves, in metres, would add cover that other tiers lack.
const MAX_LENGTH: f32 = 0.8;
/// A tip stands off its face by at most this many metres. `geometry.wgsl` sinks leaves by more.
const MAX_LIFT: f32 = 0.22;
/// A leaf is widest at this fraction of the way from its stalk.
const WIDEST_AT: f32 = 0.45;
/// A leaf's colour is its face's times a factor between these, so the lighter leaves are also yellower.
const TINTS: [Vec3; 2] = [Vec3::new(0.8, 0.86, 0.9), Vec3::new(1.36, 1.26, 1.08)];
/// The leaves around a stalk leave it this share of the sky's light.
const STALK_EXPOSURE: f32 = 0.6;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LeafScatter {
    /// The number of leaves on each square metre.
    density: f32,
    length: f32,
    width: f32,
    /// How far a leaf may turn from pointing down and outward, in degrees.
    #[serde(default)]
    spread: f32,
}

impl LeafScatter {
    /// Returns the leaves for the `faces` of one shape.
    pub fn cover(&self, faces: &[ModelFace], rng: &mut Rng) -> Result<Vec<ModelFace>> {
        let center = Aabb::from_points(faces.iter().flat_map(ModelFace::positions)).center();
        let fits = |side: f32| (0.0..=MAX_LENGTH).contains(&side);
        ensure!(fits(self.length) && fits(self.width), "a leaf is 0 to {MAX_LENGTH} m across");
        let mut leaves = Vec::new();
        for face in faces {
            for pair in face.vertices[1..].windows(2) {
                let triangle = [face.vertices[0], pair[0], pair[1]];
                let area = area_vector(&triangle.map(|vertex| vertex.position)).length() / 2.0;
                let count = (area * self.density + rng.unit()) as usize;
                ensure!(count <= MAX_FACES - leaves.len(), "it has too many leaves");
                for _ in 0..count {
                    leaves.push(self.leaf(face, random_vertex_in(triangle, rng), center, rng));
                }
            }
        }
        Ok(leaves)
    }

    /// Makes a single-sided kite whose stalk lies on `face`.
    fn leaf(&self, face: &ModelFace, middle: FaceVertex, center: Vec3, rng: &mut Rng) -> ModelFace {
        let outward = (middle.position - center).with_y(0.0).normalize_or(Vec3::X);
        let downhill = (outward - Vec3::Y).reject_from_normalized(face.normal);
        let turn = Quat::from_axis_angle(face.normal, rng.signed() * self.spread.to_radians());
        let along = turn * downhill.normalize_or(face.normal.any_orthonormal_vector());
        let size = rng.between(0.65, 1.0);
        let stalk = middle.position - along * (self.length * size / 2.0);
        let lift = (self.length * rng.between(0.15, 0.55)).min(MAX_LIFT);
        let midrib = along * (self.length * size) + face.normal * lift;
        let roll = Quat::from_axis_angle(along, rng.signed() * 0.6);
        let across = roll * face.normal.cross(along) * (self.width * size / 2.0);
        let widest = stalk + midrib * WIDEST_AT;
        let corners = [stalk, widest - across, stalk + midrib, widest + across];
        let mut vertices = corners.map(|position| FaceVertex { position, ..middle });
        vertices[0].exposure *= STALK_EXPOSURE;
        let color = Vec3::from(face.color.0.map(f32::from)) * TINTS[0].lerp(TINTS[1], rng.unit());
        ModelFace {
            vertices: vertices.into(),
            normal: area_vector(&corners).normalize_or(face.normal),
            color: Srgb(color.to_array().map(|channel| channel as u8)),
            lod: PartLod::Leaves,
            ..face.clone()
        }
    }
}

fn random_vertex_in(triangle: [FaceVertex; 3], rng: &mut Rng) -> FaceVertex {
    let (out, across) = (rng.unit().sqrt(), rng.unit());
    let weights = Vec3::new(1.0 - out, out * (1.0 - across), out * across);
    let [a, b, c] = triangle.map(|vertex| vertex.position);
    FaceVertex {
        position: a * weights.x + b * weights.y + c * weights.z,
        exposure: weights.dot(triangle.map(|vertex| vertex.exposure).into()),
        sway: weights.dot(triangle.map(|vertex| vertex.sway).into()),
    }
}
