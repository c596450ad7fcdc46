use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{DataFile, Source};
use crate::base::Srgb;

/// What a bullet or a boot meets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    #[default]
    Earth,
    Stone,
    Wood,
    Metal,
    Cloth,
    Water,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Paint {
    pub rgb: Srgb,
    #[serde(default)]
    pub surface: Surface,
    /// The strength of highlights, from 0 to 1.
    #[serde(default)]
    pub gloss: f32,
}

/// The named colours that every model and the ground are painted with.
#[derive(Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Palette(pub BTreeMap<String, Paint>);

impl Palette {
    /// A mod may add colours, and change them.
    pub(super) fn read(base: &Source, mods: &[Source]) -> Result<Self> {
        let has_one = |it: &&Source| it.folder.stems("", "toml").iter().any(|id| id == "palette");
        let mut palette = Self::default();
        for source in [base].into_iter().chain(mods.iter().filter(has_one)) {
            palette.0.extend(DataFile::read(source, "palette.toml")?.parse::<Self>()?.0);
        }
        Ok(palette)
    }

    /// A name that the palette lacks gives magenta, which is hard to overlook.
    pub fn color(&self, name: &str) -> Srgb {
        self.0.get(name).map_or(Srgb([255, 0, 255]), |paint| paint.rgb)
    }
}
