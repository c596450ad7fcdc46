use serde::Deserialize;

use super::VisionEffect;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SightDef {
    pub zoom: f32,
    pub reticle: ReticleStyle,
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReticleStyle {
    Dot,
    Duplex,
    MilDot,
    Chevron,
    Box,
}
