//! The kinds of raider, from `raiders.toml`.

use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RaiderDef {
    /// Players see this name.
    pub name: String,
    /// The first item is in hand, its attachments are fitted, and garments are worn.
    pub items: Vec<String>,
    /// The raider sees somebody who walks upright in clear daylight from this many metres.
    pub sight: f32,
    /// The raider's aim wanders by up to this many degrees.
    pub aim_error: f32,
    /// A dead raider drops from this loot table, and nothing that they carried.
    pub loot: String,
    pub xp: u16,
}
