//! What a player starts a life with in a skirmish.

use anyhow::Result;
use serde::Deserialize;

use super::{Content, DataFile};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Loadout {
    pub id: String,
    pub name: String,
    pub about: String,
    /// The first goes in hand. Sights that fit it go on it, and garments are worn.
    pub items: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Loadouts {
    loadouts: Vec<Loadout>,
}

pub fn read(file: &DataFile, content: &Content) -> Result<Vec<Loadout>> {
    let Loadouts { loadouts } = file.parse()?;
    file.within("loadouts", loadouts.len() as f32, 1.0..=f32::from(u8::MAX))?;
    for id in loadouts.iter().flat_map(|loadout| &loadout.items) {
        file.item(id, content)?;
    }
    Ok(loadouts)
}
