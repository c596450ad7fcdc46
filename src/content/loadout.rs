use serde::Deserialize;

/// The items that a player spawns with in a skirmish or on a course.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Loadout {
    pub id: String,
    pub name: String,
    pub about: String,
    /// The first item goes in the hand. Sights that fit it are mounted, and garments are worn.
    pub items: Vec<String>,
}
