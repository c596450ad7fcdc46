//! What a character may look like. The first of each list is the default.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use super::{ClothingSlot, Content, DataFile, WornModel, checks};
use crate::base::Srgb;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AppearanceCatalog {
    pub faces: Vec<HeadStyleOption>,
    pub hair: Vec<HeadStyleOption>,
    pub beards: Vec<HeadStyleOption>,
    pub skin_colors: Vec<AppearanceColor>,
    /// For beards too.
    pub hair_colors: Vec<AppearanceColor>,
    pub cosmetics: Vec<CosmeticDef>,
    pub skins: Vec<ItemSkinDef>,
    pub mythics: Vec<CosmeticParticleEffect>,
    /// One for each team.
    pub uniforms: [TeamUniform; 2],
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HeadStyleOption {
    pub id: String,
    pub name: String,
    pub model: Option<String>,
    /// Only those with that entitlement may have it.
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

/// Drawn in place of whatever is worn in its slot.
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

/// Other colours for an item in the hand.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemSkinDef {
    pub id: String,
    pub name: String,
    pub item: String,
    pub(super) recolor: BTreeMap<String, String>,
    /// The item's, built again in these colours.
    #[serde(skip)]
    pub model: String,
}

/// Particles round a cosmetic or a skin.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CosmeticParticleEffect {
    pub id: String,
    pub name: String,
    /// At a particle's birth and at its end.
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

/// A team's shirt, pants and hat in one.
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

pub fn read(file: &DataFile, content: &Content) -> Result<AppearanceCatalog> {
    let mut looks: AppearanceCatalog = file.parse()?;
    let lengths = [
        ("faces", looks.faces.len()),
        ("hair", looks.hair.len()),
        ("beards", looks.beards.len()),
        ("skin_colors", looks.skin_colors.len()),
        ("hair_colors", looks.hair_colors.len()),
    ];
    for (key, length) in lengths {
        file.check_range(key, length as f32, 1.0..=f32::from(u8::MAX));
    }
    for model in
        [&looks.faces, &looks.hair, &looks.beards].into_iter().flatten().flat_map(|it| &it.model)
    {
        file.look_up("model", model, &content.models);
    }
    let cosmetics = looks.cosmetics.iter().map(CosmeticDef::attire);
    for attire in cosmetics.chain(looks.uniforms.iter().map(TeamUniform::attire)) {
        checks::check_attire(content, file, attire);
    }
    for skin in &mut looks.skins {
        let Some(item) = file.look_up_item(&skin.item, content) else { continue };
        skin.model = format!("{}/{}", item.model, skin.id);
    }
    Ok(looks)
}
