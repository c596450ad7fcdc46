//! Models: lists of painted parts, turned into flat-shaded faces. `docs/formats.md` has the format.

mod build;
mod digits;
mod part;
mod shapes;

use std::collections::BTreeMap;

pub(super) use build::build_all;
use glam::Vec3;
use serde::Deserialize;

use super::Surface;
use crate::base::Srgb;

/// In metres, with +X right, +Y up and −Z forward.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub faces: Vec<Face>,
    /// The corners of the convex hulls that stop people and bullets.
    pub solids: Vec<Solid>,
    pub lamps: Vec<Lamp>,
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

    /// The middle of its bounding box.
    pub fn center(&self) -> Vec3 {
        let corners =
            self.faces.iter().flat_map(|face| &face.corners).map(|corner| corner.position);
        let (min, max) =
            corners.fold((Vec3::MAX, Vec3::MIN), |(min, max), it| (min.min(it), max.max(it)));
        (min + max) / 2.0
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    #[default]
    Always,
    Near,
    Far,
}

#[derive(Clone, Debug)]
pub struct Solid {
    pub points: Vec<Vec3>,
    pub surface: Surface,
}

/// A light that is on at night.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lamp {
    pub at: Vec3,
    pub rgb: Srgb,
    pub brightness: f32,
    pub range: f32,
    /// It lights a wide cone about this direction.
    pub toward: Vec3,
}
