use std::num::NonZeroU16;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumString, VariantArray, VariantNames};

use super::{Consumable, Grenade, Gun, Melee, Vision};
use crate::base::Guid;

/// A kind of item. One that has none of the optional parts is only carried, as rounds are.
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
    pub melee: Option<Melee>,
    pub grenade: Option<Grenade>,
    pub consumable: Option<Consumable>,
    pub sight: Option<Sight>,
    pub garment: Option<Garment>,
}

/// What an item does in the hand.
#[derive(Clone, Copy, Debug)]
pub enum Usage<'a> {
    Gun(&'a Gun),
    Melee(&'a Melee),
    Grenade(&'a Grenade),
    Consumable(&'a Consumable),
}

/// The kinds of thing that can be held, each of which has a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub enum Pouch {
    Guns,
    Melee,
    Grenades,
    Supplies,
}

impl Usage<'_> {
    pub fn pouch(self) -> Pouch {
        match self {
            Self::Gun(_) => Pouch::Guns,
            Self::Melee(_) => Pouch::Melee,
            Self::Grenade(_) => Pouch::Grenades,
            Self::Consumable(_) => Pouch::Supplies,
        }
    }

    /// Where the model's origin is when carried, from the eye: right, up and back.
    pub fn hip_position(self) -> Vec3 {
        match self {
            Self::Gun(gun) => gun.hip_position,
            Self::Melee(melee) => melee.hip_position,
            Self::Grenade(grenade) => grenade.hip_position,
            Self::Consumable(consumable) => consumable.hip_position,
        }
    }
}

impl ItemDef {
    /// `None` if it cannot be held.
    pub fn usage(&self) -> Option<Usage<'_>> {
        self.usages().next()
    }

    /// A checked item has at most one.
    pub(super) fn usages(&self) -> impl Iterator<Item = Usage<'_>> {
        let usages = [
            self.gun.as_ref().map(Usage::Gun),
            self.melee.as_ref().map(Usage::Melee),
            self.grenade.as_ref().map(Usage::Grenade),
            self.consumable.as_ref().map(Usage::Consumable),
        ];
        usages.into_iter().flatten()
    }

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
    /// Multiplies the harm of a fall.
    #[serde(default = "unchanged")]
    pub fall_damage: f32,
    #[serde(default)]
    pub prevents_broken_legs: bool,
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
