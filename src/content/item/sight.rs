//! Sights, and the viewers that are sights held in the hand.

use std::ops::RangeInclusive;

use glam::Vec3;
use serde::Deserialize;

use super::VisionEffect;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SightDef {
    /// The highest magnification, which without `min_zoom` is the only one.
    pub zoom: f32,
    pub min_zoom: Option<f32>,
    #[serde(default)]
    pub focal_plane: FocalPlane,
    /// The front lens is this many millimetres across.
    pub objective: Option<f32>,
    /// The id of its reticle.
    pub reticle: String,
    /// The radius of the lens at the model's `eyepiece` point, in metres.
    pub lens_radius: f32,
    /// The ids of guns that take this sight, besides those that list it themselves.
    #[serde(default)]
    pub fits: Vec<String>,
    pub vision: Option<VisionEffect>,
}

impl SightDef {
    /// A scope is drawn in one of the three scope modes. Any other sight is just looked through.
    pub fn is_scope(&self) -> bool {
        self.zoom > 1.0 || self.vision.is_some()
    }

    pub fn zooms(&self) -> RangeInclusive<f32> {
        self.min_zoom.unwrap_or(self.zoom)..=self.zoom
    }

    /// Returns the width of the beam that leaves the eyepiece, in millimetres. It is unlimited for
    /// a sight that names no objective, or that shows its own screen.
    pub fn exit_pupil(&self, zoom: f32) -> f32 {
        self.objective.filter(|_| self.vision.is_none()).map_or(f32::MAX, |width| width / zoom)
    }
}

/// Where the reticle lies in a variable scope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FocalPlane {
    /// The marks grow with the picture, and are always true.
    #[default]
    First,
    /// The marks keep their size, and are true only at the highest zoom.
    Second,
}

/// Binoculars or a rangefinder. The item's `sight` has its optics.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ViewerDef {
    /// Nobody sees around a viewer that covers both eyes, so it is always drawn as an overlay.
    #[serde(default)]
    pub both_eyes: bool,
    /// Its laser measures distances up to this many metres.
    pub measures: Option<f32>,
    pub hip_position: Vec3,
}
