//! Wearable items, and the slots that they are worn in.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumString, VariantArray, VariantNames};

use super::{GridSize, VisionEffect};
use crate::content::Bone;
use crate::content::data::default_factor;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GarmentDef {
    pub slot: ClothingSlot,
    /// This sound plays when the garment is put on or taken off.
    pub sound: String,
    #[serde(default)]
    pub pockets: GridSize,
    /// Multiplies the damage of a hit on the covered zone, while the garment is at full quality.
    #[serde(default = "default_factor")]
    pub armour: f32,
    /// Multiplies the wearer's speed.
    #[serde(default = "default_factor")]
    pub speed: f32,
    /// Multiplies the damage of a fall.
    #[serde(default = "default_factor")]
    pub fall_damage: f32,
    #[serde(default)]
    pub prevents_broken_legs: bool,
    /// If this is false, the wearer's death destroys the garment.
    #[serde(default = "default_true")]
    pub drops_on_death: bool,
    /// The state bytes that a new garment starts with.
    #[serde(default)]
    pub state: Vec<u8>,
    pub vision: Option<VisionEffect>,
    /// The model that is drawn on a body, if it differs from the item's own.
    pub worn: Option<String>,
    pub sleeves: Option<String>,
    pub hides_hair: Option<bool>,
    #[serde(default)]
    pub hides_beard: bool,
}

fn default_true() -> bool {
    true
}

/// How a garment, a cosmetic or a uniform is drawn on a body.
#[derive(Clone, Copy, Debug)]
pub struct WornModel<'a> {
    pub model: &'a str,
    /// The palette colour of the sleeves. Without one, the forearms are bare.
    pub sleeves: Option<&'a str>,
    pub hides_hair: bool,
    pub hides_beard: bool,
}

/// Wardrobe files and messages list the slots in this order, so it must not change.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumCount,
    EnumString,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ClothingSlot {
    Shirt,
    Pants,
    Hat,
    Backpack,
    Vest,
    Mask,
    Glasses,
}

impl ClothingSlot {
    /// Returns the bone that a garment in this slot mostly moves with.
    pub fn bone(self) -> Bone {
        match self {
            Self::Pants => Bone::Hips,
            Self::Shirt | Self::Backpack | Self::Vest => Bone::Chest,
            Self::Hat | Self::Mask | Self::Glasses => Bone::Head,
        }
    }

    pub fn all() -> [Self; Self::COUNT] {
        std::array::from_fn(|index| <Self as VariantArray>::VARIANTS[index])
    }
}
