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

/// The night vision, thermal imaging or light that a sight or a garment adds to the view.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(from = "RawVisionEffect")]
pub struct VisionEffect {
    pub kind: VisionEffectKind,
    pub color: Srgb,
    /// The strength of the haze, from 0 (clear) to 1.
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
    fn from(raw: RawVisionEffect) -> Self {
        let (color, fog) = match raw.kind {
            VisionEffectKind::Military => ([20, 120, 80], 0.25),
            VisionEffectKind::Civilian => ([102, 102, 102], 0.5),
            VisionEffectKind::Thermal => ([255, 255, 255], 0.0),
            VisionEffectKind::Headlamp => ([245, 223, 147], 0.0),
        };
        Self {
            kind: raw.kind,
            color: raw.color.unwrap_or(Srgb(color)),
            fog: raw.fog.unwrap_or(fog),
        }
    }
}
