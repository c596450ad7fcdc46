//! Models: lists of painted parts, turned into flat-shaded faces. `docs/formats.md` has the format.

mod attachments;
mod build;
mod building_shapes;
mod course_blocks;
mod digits;
mod faces;
mod grass;
mod imported;
mod part;
mod shapes;

use std::collections::BTreeMap;

pub use attachments::{Ladder, LampDef, ModelAttachments, PickupDef};
pub(super) use build::ModelLoader;
pub(super) use course_blocks::course_block_model;
use glam::{Affine3A, Vec3};
pub use imported::TexturedTriangle;
use serde::Deserialize;

use super::SurfaceKind;
use crate::base::{Aabb, Srgb};

/// The share of the sky's light that reaches into a room.
pub const INDOOR_EXPOSURE: f32 = 0.55;

/// In metres, with +X right, +Y up and −Z forward.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub faces: Vec<ModelFace>,
    /// Of the faces.
    pub bounds: Aabb,
    /// The corners of the convex hulls that stop people and bullets.
    pub hulls: Vec<ConvexHullDef>,
    pub attachments: ModelAttachments,
    /// Faces and people within these are shaded, and no grass grows under them.
    pub rooms: Vec<Aabb>,
    /// The radius of the shade under it.
    pub canopy_radius: Option<f32>,
    /// The pivots that groups of parts turn about.
    pub joints: BTreeMap<String, Vec3>,
    points: BTreeMap<String, Vec3>,
    /// Beyond this distance the parts marked `far` replace those marked `near`.
    pub far_lod_distance: Option<f32>,
    /// Beyond this distance it is not drawn. Only for what hides nobody.
    pub cull_distance: Option<f32>,
    pub shadowless: bool,
}

impl Model {
    pub fn has_point(&self, name: &str) -> bool {
        self.points.contains_key(name)
    }

    /// With its faces' left and right swapped, and all else as it was.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        let mut twin = self.clone();
        let mirror = Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
        for face in twin.faces.iter_mut() {
            face.transform(mirror);
        }
        twin
    }

    /// A copy that fits in the hand, less whatever would be deep underground.
    #[must_use]
    pub fn miniature(&self) -> Self {
        /// In metres.
        const LENGTH: f32 = 0.22;
        const DEEPEST: f32 = -1.0;
        let whole =
            Aabb { min: self.bounds.min.with_y(self.bounds.min.y.max(DEEPEST)), ..self.bounds };
        let foot = whole.center().with_y(whole.min.y);
        let scale = LENGTH / 2.0 / whole.half_extents().max_element().max(LENGTH);
        let shrink = |point: Vec3| (point.max(whole.min) - foot) * scale;
        let mut faces = self.faces.clone();
        for it in faces.iter_mut().flat_map(|face| &mut face.vertices) {
            it.position = shrink(it.position);
        }
        let bounds = Aabb::from_points([whole.min, whole.max].map(shrink));
        let points = [("grip".to_owned(), Vec3::NEG_Y * 0.04)].into();
        Self { faces, bounds, points, ..Self::default() }
    }

    /// A named place on the model, or else its origin.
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
    /// Only a face from a glTF file has one. `color` is then that of its middle.
    pub textured: Option<Box<TexturedTriangle>>,
}

impl ModelFace {
    fn transform(&mut self, by: Affine3A) {
        let normals = by.matrix3.inverse().transpose();
        let turned = |normal: Vec3| (normals * normal).normalize_or(Vec3::Y);
        self.normal = turned(self.normal);
        for corner in self.vertices.iter_mut() {
            corner.position = by.transform_point3(corner.position);
        }
        for it in self.textured.iter_mut().flat_map(|it| &mut it.vertices) {
            it.normal = turned(it.normal);
        }
        if by.matrix3.determinant() < 0.0 {
            self.flip_winding();
        }
    }

    /// Winds it the other way.
    fn flip_winding(&mut self) {
        self.vertices.reverse();
        for it in self.textured.iter_mut() {
            it.vertices.reverse();
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct FaceVertex {
    pub position: Vec3,
    /// The share of the sky's light that reaches it.
    pub exposure: f32,
    /// How far the wind moves it, in metres.
    pub sway: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SurfaceFinish {
    #[default]
    Matte,
    /// Broken into small patches of lighter and darker.
    Ground,
    /// Lets light through, as leaves do.
    Soft,
    Cloud,
    /// Shines at night.
    Lamp,
    /// Keeps its own colour in any light or fog.
    Unlit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PartLod {
    #[default]
    Always,
    Near,
    /// Hides nobody, so it may end sooner on a lower tier.
    Trim,
    Far,
}

#[derive(Clone, Debug)]
pub struct ConvexHullDef {
    pub points: Vec<Vec3>,
    pub surface: SurfaceKind,
    /// Its faces are drawn where its hull is, so nobody can see through it.
    pub is_opaque: bool,
}
