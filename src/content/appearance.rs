//! The choices of character customisation. The first entry of each list is the default.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{ClothingSlot, WornModel};
use crate::base::Srgb;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AppearanceCatalog {
    pub faces: Vec<HeadStyleOption>,
    pub hair: Vec<HeadStyleOption>,
    pub beards: Vec<HeadStyleOption>,
    pub skin_colors: Vec<AppearanceColor>,
    /// Beards take these colours too.
    pub hair_colors: Vec<AppearanceColor>,
    pub cosmetics: Vec<CosmeticDef>,
    pub skins: Vec<ItemSkinDef>,
    pub mythics: Vec<CosmeticParticleEffect>,
    /// The red team's uniform, and then the blue team's.
    pub uniforms: [TeamUniform; 2],
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HeadStyleOption {
    pub id: String,
    pub name: String,
    pub model: Option<String>,
    /// Only players with the supporter entitlement may choose it.
    #[serde(default)]
    pub supporter: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AppearanceColor {
    pub id: String,
    pub name: String,
    pub rgb: Srgb,
    #[serde(default)]
    pub supporter: bool,
}

/// A cosmetic is drawn in place of whatever is worn in its slot.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CosmeticDef {
    pub id: String,
    pub name: String,
    pub slot: ClothingSlot,
    model: String,
    sleeves: Option<String>,
    hides_hair: Option<bool>,
    #[serde(default)]
    hides_beard: bool,
}

impl CosmeticDef {
    pub fn attire(&self) -> WornModel<'_> {
        WornModel {
            model: &self.model,
            sleeves: self.sleeves.as_deref(),
            hides_hair: self.hides_hair.unwrap_or(self.slot == ClothingSlot::Hat),
            hides_beard: self.hides_beard,
        }
    }
}

/// A recolouring of an item, which shows while it is held.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemSkinDef {
    pub id: String,
    pub name: String,
    pub item: String,
    pub(super) recolor: BTreeMap<String, String>,
    /// The id of the item's model as it was rebuilt in these colours.
    #[serde(skip)]
    pub model: String,
}

/// Particles that surround a cosmetic or a skinned item.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CosmeticParticleEffect {
    pub id: String,
    pub name: String,
    /// A particle's colour at the start and at the end of its life.
    pub rgb: [Srgb; 2],
    pub drift: ParticleDrift,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ParticleDrift {
    Rise,
    Fall,
    Circle,
}

/// A team's shirt, pants and hat as one model.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TeamUniform {
    model: String,
    sleeves: String,
}

impl TeamUniform {
    pub fn attire(&self) -> WornModel<'_> {
        let model = &self.model;
        let sleeves = Some(self.sleeves.as_str());
        WornModel { model, sleeves, hides_hair: false, hides_beard: false }
    }
}
