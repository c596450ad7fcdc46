use serde::Deserialize;
use strum::{IntoStaticStr, VariantArray};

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

/// How a thermal sensor's picture is coloured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ThermalPalette {
    #[default]
    WhiteHot,
    BlackHot,
    Colour,
}

/// The night vision, thermal imaging or light that a sight or a garment adds to the view.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(from = "RawVisionEffect")]
pub struct VisionEffect {
    pub kind: VisionEffectKind,
    pub color: Srgb,
    /// The strength of the haze, from 0 (clear) to 1.
    pub fog: f32,
    /// A monocular shows a circle this many degrees across, with the naked eye's view around it.
    pub field: Option<f32>,
    /// A thermal sensor is this many pixels across.
    pub sensor: u16,
    pub palette: ThermalPalette,
}

impl VisionEffect {
    /// Whether it is an image intensifier, and so sees infrared.
    pub fn is_tube(&self) -> bool {
        matches!(self.kind, VisionEffectKind::Military | VisionEffectKind::Civilian)
    }

    pub fn needs_battery(&self) -> bool {
        self.kind != VisionEffectKind::Headlamp
    }

    /// Returns the effect after its palette has been switched `turns` times.
    #[must_use]
    pub fn with_palette_turned(self, turns: u8) -> Self {
        let palettes = ThermalPalette::VARIANTS;
        let palette = palettes[(self.palette as usize + usize::from(turns)) % palettes.len()];
        Self { palette, ..self }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawVisionEffect {
    kind: VisionEffectKind,
    color: Option<Srgb>,
    fog: Option<f32>,
    field: Option<f32>,
    sensor: Option<u16>,
    #[serde(default)]
    palette: ThermalPalette,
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
            field: raw.field,
            sensor: raw.sensor.unwrap_or(640),
            palette: raw.palette,
        }
    }
}
