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
struct LoadoutsFile {
    loadouts: Vec<Loadout>,
}

/// One with the id of an earlier one replaces it.
pub fn add(file: &DataFile, content: &mut Content) -> Result<()> {
    for loadout in file.parse::<LoadoutsFile>()?.loadouts {
        for id in &loadout.items {
            file.look_up_item(id, content);
        }
        match content.loadouts.iter_mut().find(|it| it.id == loadout.id) {
            Some(old) => *old = loadout,
            None => content.loadouts.push(loadout),
        }
    }
    file.check_range("loadouts", content.loadouts.len() as f32, 1.0..=f32::from(u8::MAX));
    Ok(())
}
