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
    /// Furniture with this stands on bare ground as well as on a floor.
    #[serde(default)]
    pub on_ground: bool,
    /// Anybody may open its storage, and not only its owner's group.
    #[serde(default, rename = "public")]
    pub is_public: bool,
    /// Strangers cannot build within this many metres of it.
    #[serde(default)]
    pub claim_radius: f32,
    pub spikes: Option<SpikesDef>,
    /// The id of the full-size model. The item's own model is a miniature of it.
    #[serde(skip)]
    pub model: String,
}

impl PieceDef {
    pub const MAX_CLAIM_RADIUS: f32 = 50.0;
}

/// Twice a second, each zombie or stranger on the piece takes `damage`, and the piece takes `wear`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpikesDef {
    pub damage: f32,
    pub wear: f32,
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
