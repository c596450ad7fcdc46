//! Models. A model's file lists painted parts, which are built into flat-shaded faces and convex
//! hulls. `docs/formats.md` has the format.

mod attachments;
mod build;
mod building_shapes;
mod digits;
mod faces;
mod fixture;
mod grass;
mod imported;
mod leaves;
mod loft;
mod part;
mod shapes;
mod tube;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use attachments::{ItemDispenserDef, Ladder, LampDef, ModelAttachments, SmokeColumnDef};
pub(super) use build::ModelLoader;
pub use fixture::{FixtureDef, FixtureKind, IncludedFixture};
use glam::{Affine3A, Vec3};
pub(super) use imported::model_of;
use serde::Deserialize;

use super::import::GltfVertex;
use super::{PersonJoint, SurfaceKind};
use crate::base::{Aabb, Material, Srgb};

/// Model space is in metres, with +X right, +Y up and −Z forward.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub faces: Vec<ModelFace>,
    /// The bounds of every face but the leaves. They need not enclose the hulls.
    pub bounds: Aabb,
    /// The colliders, which stop people and bullets.
    pub hulls: Vec<ConvexHullDef>,
    pub attachments: ModelAttachments,
    /// Sounds are muffled within these, and no grass grows under them.
    pub rooms: Vec<Aabb>,
    /// The terrain is no floor within these, so that rooms can lie under the ground.
    pub cellars: Vec<Aabb>,
    pub fixture: Option<FixtureDef>,
    /// The radius of the shade under a tree.
    pub canopy_radius: Option<f32>,
    /// The pivots that groups of parts turn about.
    pub joints: BTreeMap<String, Vec3>,
    points: BTreeMap<String, Vec3>,
    /// Beyond this distance the parts marked `far` replace those marked `near`.
    pub far_lod_distance: Option<f32>,
    /// Beyond this distance the model is not drawn. It must then be too low to be cover.
    pub cull_distance: Option<f32>,
    pub shadowless: bool,
}

impl Model {
    /// Returns whether any of the faces moves with a person's bones.
    pub fn is_person(&self) -> bool {
        self.joints.keys().any(|joint| PersonJoint::named(joint).is_some())
    }

    pub fn is_door(&self) -> bool {
        self.fixture.as_ref().is_some_and(|fixture| fixture.kind == FixtureKind::Door)
    }

    pub fn has_point(&self, name: &str) -> bool {
        self.points.contains_key(name)
    }

    /// Returns whether the model has a solid that is broad enough to keep a lamp's light in.
    #[cfg(feature = "client")]
    pub fn is_wall(&self) -> bool {
        /// A wall is at least this many metres along two axes.
        const MIN_SIDE: f32 = 0.7;
        let is_broad = |hull: &ConvexHullDef| {
            let size = Aabb::from_points(hull.points.iter().copied()).half_extents() * 2.0;
            size.cmpge(Vec3::splat(MIN_SIDE)).bitmask().count_ones() >= 2
        };
        !self.shadowless && self.canopy_radius.is_none() && self.hulls.iter().any(is_broad)
    }

    pub(super) fn update_bounds(&mut self) {
        let faces = self.faces.iter().filter(|face| face.lod != PartLod::Leaves);
        self.bounds = Aabb::from_points(faces.flat_map(ModelFace::positions));
    }

    /// Returns a copy whose faces are mirrored across X = 0. Nothing else is mirrored.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        let mut copy = self.clone();
        let mirror = Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
        for face in &mut copy.faces {
            face.transform(mirror);
        }
        copy
    }

    /// Returns a copy that fits in the hand. Foundations that go deep underground are cut short.
    #[must_use]
    pub fn miniature(&self) -> Self {
        // Both are in metres.
        const LENGTH: f32 = 0.22;
        const MIN_Y: f32 = -1.0;
        let kept =
            Aabb { min: self.bounds.min.with_y(self.bounds.min.y.max(MIN_Y)), ..self.bounds };
        let foot = kept.center().with_y(kept.min.y);
        let scale = LENGTH / 2.0 / kept.half_extents().max_element().max(LENGTH);
        let shrink = |point: Vec3| (point.max(kept.min) - foot) * scale;
        let mut faces = self.faces.clone();
        for vertex in faces.iter_mut().flat_map(|face| &mut face.vertices) {
            vertex.position = shrink(vertex.position);
        }
        let bounds = Aabb::from_points([kept.min, kept.max].map(shrink));
        let points = [("grip".to_owned(), Vec3::NEG_Y * 0.04)].into();
        Self { faces, bounds, points, ..Self::default() }
    }

    /// Returns a named point, or the origin if the model has none of that name.
    pub fn point(&self, name: &str) -> Vec3 {
        self.points.get(name).copied().unwrap_or_default()
    }
}

/// A triangle or a quadrilateral, wound anticlockwise as seen from outside.
#[derive(Clone, Debug)]
pub struct ModelFace {
    pub vertices: Vec<FaceVertex>,
    pub normal: Vec3,
    pub color: Srgb,
    pub gloss: f32,
    pub finish: SurfaceFinish,
    pub lod: PartLod,
    pub joint: Option<String>,
    /// Only a face from a glTF file has this. `color` is then the colour at its centre.
    pub textured: Option<Box<TexturedTriangle>>,
}

impl ModelFace {
    pub fn center(&self) -> Vec3 {
        self.positions().sum::<Vec3>() / self.vertices.len() as f32
    }

    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.vertices.iter().map(|vertex| vertex.position)
    }

    fn transform(&mut self, transform: Affine3A) {
        let normal_matrix = transform.matrix3.inverse().transpose();
        let transform_normal = |normal: Vec3| (normal_matrix * normal).normalize_or(Vec3::Y);
        self.normal = transform_normal(self.normal);
        for vertex in &mut self.vertices {
            vertex.position = transform.transform_point3(vertex.position);
        }
        if let Some(triangle) = &mut self.textured {
            for vertex in &mut triangle.vertices {
                vertex.normal = transform_normal(vertex.normal);
            }
        }
        if transform.matrix3.determinant() < 0.0 {
            self.flip_winding();
        }
    }

    fn flip_winding(&mut self) {
        self.vertices.reverse();
        if let Some(triangle) = &mut self.textured {
            triangle.vertices.reverse();
        }
    }
}

/// The material, uvs and smooth normals of a face that comes from a glTF file.
#[derive(Clone, Debug)]
pub struct TexturedTriangle {
    pub material: Arc<Material>,
    /// The positions here are never transformed. The face's own vertices have the true ones.
    pub vertices: [GltfVertex; 3],
}

#[derive(Clone, Copy, Debug)]
pub struct FaceVertex {
    pub position: Vec3,
    /// The fraction of the sky's light that reaches the vertex.
    pub exposure: f32,
    /// How far the wind moves the vertex, in metres.
    pub sway: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SurfaceFinish {
    #[default]
    Matte,
    /// The colour is broken into small lighter and darker patches.
    Ground,
    /// The surface is translucent, like leaves.
    Soft,
    Cloud,
    /// The surface glows at night.
    Lamp,
    /// The surface keeps its own colour in any light or fog.
    Unlit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PartLod {
    #[default]
    Always,
    Near,
    /// Trim gives no cover, so a lower tier may stop drawing it sooner.
    Trim,
    /// Lush parts are low plants that only a high detail setting adds, close to the eye.
    Lush,
    /// A part's `leaves` are like lush parts, but are seen from further away.
    #[serde(skip)]
    Leaves,
    Far,
}

#[derive(Clone, Debug)]
pub struct ConvexHullDef {
    pub points: Vec<Vec3>,
    pub surface: SurfaceKind,
    /// The drawn faces fill the hull, so it can serve as an occluder.
    pub is_opaque: bool,
}
