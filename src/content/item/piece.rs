//! Building pieces: the items that structures are made of.

use serde::Deserialize;

use super::GridSize;
use crate::content::data::default_factor;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PieceDef {
    pub role: PieceRole,
    pub health: u16,
    /// Multiplies the damage that the piece takes from bullets.
    #[serde(default = "default_factor")]
    pub bullets: f32,
    pub sound: String,
    pub break_sound: String,
    #[serde(default)]
    pub storage: GridSize,
    /// The id of the full-size model. The item's own model is a miniature of it.
    #[serde(skip)]
    pub model: String,
}

/// Decides where a piece sits, what it needs and what it holds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PieceRole {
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
