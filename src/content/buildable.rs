//! What can be built.

use serde::Deserialize;

use super::Cells;
use super::item::unchanged;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Buildable {
    pub role: Role,
    pub health: u16,
    /// The share of a bullet's damage that it takes.
    #[serde(default = "unchanged")]
    pub bullets: f32,
    pub sound: String,
    pub break_sound: String,
    #[serde(default)]
    pub storage: Cells,
    /// At its full size. The item's own model is a miniature of it.
    #[serde(skip)]
    pub model: String,
}

/// Decides where a piece sits, what it needs and what it holds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Floor,
    Roof,
    Stairs,
    Wall,
    Doorway,
    Rampart,
    Pillar,
    Post,
    Door,
    Furniture,
    Bed,
}
