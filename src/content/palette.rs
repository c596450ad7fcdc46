use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::SpannedTomlFile;
use crate::base::Srgb;

/// The physical material of a surface, which decides the effects of footsteps and bullets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SurfaceKind {
    #[default]
    Earth,
    Stone,
    Wood,
    Metal,
    Cloth,
    Water,
    Glass,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PaletteEntry {
    pub rgb: Srgb,
    #[serde(default)]
    pub surface: SurfaceKind,
    /// The strength of highlights, from 0 to 1.
    #[serde(default)]
    pub gloss: f32,
}

impl PaletteEntry {
    /// An unknown colour shows as magenta, which is hard to overlook.
    pub const MISSING: Self =
        Self { rgb: Srgb([255, 0, 255]), surface: SurfaceKind::Earth, gloss: 0.0 };
}

/// The named colours that every model and the ground are painted with.
#[derive(Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Palette(pub BTreeMap<String, PaletteEntry>);

impl Palette {
    /// Merges `files` in order, so a mod may add colours and override them.
    pub(super) fn read(files: &[SpannedTomlFile]) -> Self {
        let mut merged = Self::default();
        for file in files {
            if let Some(palette) = file.ok_or_report(file.parse::<Self>()) {
                merged.0.extend(palette.0);
            }
        }
        merged
    }

    pub fn color(&self, name: &str) -> Srgb {
        self.0.get(name).unwrap_or(&PaletteEntry::MISSING).rgb
    }
}
