//! What can be worn, and where.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumString, VariantArray, VariantNames};

use super::item::{GridSize, default_factor};
use super::{Bone, VisionEffect};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GarmentDef {
    pub slot: ClothingSlot,
    /// Played when it is put on or taken off.
    pub sound: String,
    #[serde(default)]
    pub pockets: GridSize,
    /// Multiplies the damage of a hit on what it covers, while it is as new.
    #[serde(default = "default_factor")]
    pub armour: f32,
    /// Multiplies the wearer's speed.
    #[serde(default = "default_factor")]
    pub speed: f32,
    /// Multiplies the harm of a fall.
    #[serde(default = "default_factor")]
    pub fall_damage: f32,
    #[serde(default)]
    pub prevents_broken_legs: bool,
    /// Otherwise death destroys it.
    #[serde(default = "default_true")]
    pub drops_on_death: bool,
    /// The bytes that a new one starts with.
    #[serde(default)]
    pub state: Vec<u8>,
    pub vision: Option<VisionEffect>,
    /// Its model on a body, if that is not the item's own.
    pub worn: Option<String>,
    pub sleeves: Option<String>,
    pub hides_hair: Option<bool>,
    #[serde(default)]
    pub hides_beard: bool,
}

fn default_true() -> bool {
    true
}

/// How something looks on a body, be it a garment, a cosmetic or a uniform.
#[derive(Clone, Copy, Debug)]
pub struct WornModel<'a> {
    pub model: &'a str,
    /// Their colour in the palette. With none, the forearms are bare.
    pub sleeves: Option<&'a str>,
    pub hides_hair: bool,
    pub hides_beard: bool,
}

/// Always in this order.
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
    /// The one that it mostly moves with.
    pub fn bone(self) -> Bone {
        match self {
            Self::Pants => Bone::Hips,
            Self::Shirt | Self::Backpack | Self::Vest => Bone::Chest,
            Self::Hat | Self::Mask | Self::Glasses => Bone::Head,
        }
    }

    pub fn all() -> [Self; Self::COUNT] {
        std::array::from_fn(|place| <Self as VariantArray>::VARIANTS[place])
    }
}
