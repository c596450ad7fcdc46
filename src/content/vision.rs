use serde::Deserialize;
use strum::IntoStaticStr;

use crate::base::Srgb;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum VisionEffectKind {
    Military,
    Civilian,
    Thermal,
    Headlamp,
}

/// What a sight or a pair of glasses does to the view.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(from = "RawVisionEffect")]
pub struct VisionEffect {
    pub kind: VisionEffectKind,
    pub color: Srgb,
    /// From 0, clear, to 1.
    pub fog: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawVisionEffect {
    kind: VisionEffectKind,
    color: Option<Srgb>,
    fog: Option<f32>,
}

impl From<RawVisionEffect> for VisionEffect {
    fn from(written: RawVisionEffect) -> Self {
        let (color, fog) = match written.kind {
            VisionEffectKind::Military => ([20, 120, 80], 0.25),
            VisionEffectKind::Civilian => ([102, 102, 102], 0.5),
            VisionEffectKind::Thermal => ([255, 255, 255], 0.0),
            VisionEffectKind::Headlamp => ([245, 223, 147], 0.0),
        };
        Self {
            kind: written.kind,
            color: written.color.unwrap_or(Srgb(color)),
            fog: written.fog.unwrap_or(fog),
        }
    }
}
