//! Models: lists of painted parts, turned into flat-shaded faces. `docs/formats.md` has the format.

mod blades;
mod build;
mod digits;
mod faces;
mod fittings;
mod imported;
mod masonry;
mod part;
mod shapes;
mod terrace;

use std::collections::BTreeMap;

pub(super) use build::Workshop;
pub use fittings::{Fittings, Ladder, Lamp, Pickup};
use glam::{Affine3A, Vec3};
pub use imported::Coat;
use serde::Deserialize;
pub(super) use terrace::of_block;

use super::Surface;
use crate::base::{Bounds, Srgb};

/// The share of the sky's light that reaches into a room.
pub const INDOOR_EXPOSURE: f32 = 0.55;

/// In metres, with +X right, +Y up and −Z forward.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub faces: Vec<Face>,
    /// Of the faces.
    pub bounds: Bounds,
    /// The corners of the convex hulls that stop people and bullets.
    pub solids: Vec<Solid>,
    pub fittings: Fittings,
    /// Faces and people within these are shaded, and no grass grows under them.
    pub rooms: Vec<Bounds>,
    /// The radius of the shade under it.
    pub canopy: Option<f32>,
    /// The pivots that groups of parts turn about.
    pub joints: BTreeMap<String, Vec3>,
    points: BTreeMap<String, Vec3>,
    /// Beyond this distance the parts marked `far` replace those marked `near`.
    pub far_from: Option<f32>,
    /// Beyond this distance it is not drawn. Only for what hides nobody.
    pub hidden_from: Option<f32>,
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
            Bounds { min: self.bounds.min.with_y(self.bounds.min.y.max(DEEPEST)), ..self.bounds };
        let foot = whole.center().with_y(whole.min.y);
        let scale = LENGTH / 2.0 / whole.extent().max_element().max(LENGTH);
        let shrink = |point: Vec3| (point.max(whole.min) - foot) * scale;
        let mut faces = self.faces.clone();
        for it in faces.iter_mut().flat_map(|face| &mut face.corners) {
            it.position = shrink(it.position);
        }
        let bounds = Bounds::around([whole.min, whole.max].map(shrink));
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
pub struct Face {
    pub corners: Vec<Corner>,
    pub normal: Vec3,
    pub color: Srgb,
    pub gloss: f32,
    pub finish: Finish,
    pub detail: Detail,
    pub joint: Option<String>,
    /// Only a face from a glTF file has one. `color` is then that of its middle.
    pub coat: Option<Box<Coat>>,
}

impl Face {
    fn transform(&mut self, by: Affine3A) {
        let normals = by.matrix3.inverse().transpose();
        let turned = |normal: Vec3| (normals * normal).normalize_or(Vec3::Y);
        self.normal = turned(self.normal);
        for corner in self.corners.iter_mut() {
            corner.position = by.transform_point3(corner.position);
        }
        for it in self.coat.iter_mut().flat_map(|it| &mut it.corners) {
            it.normal = turned(it.normal);
        }
        if by.matrix3.determinant() < 0.0 {
            self.turn_over();
        }
    }

    /// Winds it the other way.
    fn turn_over(&mut self) {
        self.corners.reverse();
        for it in self.coat.iter_mut() {
            it.corners.reverse();
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub position: Vec3,
    /// The share of the sky's light that reaches it.
    pub exposure: f32,
    /// How far the wind moves it, in metres.
    pub sway: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finish {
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
pub enum Detail {
    #[default]
    Always,
    Near,
    /// Hides nobody, so it may end sooner on a lower tier.
    Trim,
    Far,
}

#[derive(Clone, Debug)]
pub struct Solid {
    pub points: Vec<Vec3>,
    pub surface: Surface,
    /// Its faces are drawn where its hull is, so nobody can see through it.
    pub is_opaque: bool,
}
