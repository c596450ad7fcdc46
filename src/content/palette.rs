use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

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
#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub struct Palette(pub BTreeMap<String, Paint>);

impl Palette {
    /// A name that the palette lacks gives magenta, which is hard to overlook.
    pub fn color(&self, name: &str) -> Srgb {
        self.0.get(name).map_or(Srgb([255, 0, 255]), |paint| paint.rgb)
    }
}
