use std::num::NonZeroU16;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumString, VariantArray, VariantNames};

use super::{Gun, Vision};
use crate::base::Guid;

/// A kind of item. One that is no gun, sight or garment is only carried, as rounds are.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemDef {
    /// The name of its file, and so its name in the console.
    #[serde(skip)]
    pub id: String,
    /// What players see.
    pub name: String,
    pub guid: Guid,
    #[expect(dead_code, reason = "part of the item format; only old wardrobe files use it")]
    pub legacy_id: Option<u16>,
    pub model: String,
    /// How many share one place in the inventory.
    #[serde(default = "single")]
    pub stack: NonZeroU16,
    pub gun: Option<Gun>,
    pub sight: Option<Sight>,
    pub garment: Option<Garment>,
}

impl ItemDef {
    pub fn vision(&self) -> Option<Vision> {
        let worn = || self.garment.as_ref()?.vision;
        self.sight.as_ref().and_then(|sight| sight.vision).or_else(worn)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sight {
    pub zoom: f32,
    pub reticle: Reticle,
    /// Of the glass at the model's `eyepiece` point, in metres.
    pub lens_radius: f32,
    pub vision: Option<Vision>,
}

impl Sight {
    /// A scope is drawn in one of the three scope modes. Any other sight is just looked through.
    pub fn is_scope(&self) -> bool {
        self.zoom > 1.0 || self.vision.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reticle {
    Dot,
    Duplex,
    MilDot,
    Chevron,
    Box,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Garment {
    pub slot: Slot,
    /// Played when it is put on or taken off.
    pub sound: String,
    /// Multiplies the wearer's speed.
    #[serde(default = "unchanged")]
    pub speed: f32,
    pub vision: Option<Vision>,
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
pub enum Slot {
    Shirt,
    Pants,
    Hat,
    Backpack,
    Vest,
    Mask,
    Glasses,
}

fn single() -> NonZeroU16 {
    NonZeroU16::MIN
}

pub(super) fn unchanged() -> f32 {
    1.0
}
