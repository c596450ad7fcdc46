use std::num::NonZeroU16;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Attire, Buildable, Consumable, Garment, Grenade, Gun, Melee, Slot, Vision};
use crate::base::Guid;

/// Off the body, a shirt, pants or a vest is this share of its depth.
const LIMPNESS: f32 = 0.4;
const PIECE_IN_HAND: Vec3 = Vec3::new(0.2, -0.25, -0.66);

/// A width and a height in the inventory's grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cells(pub u8, pub u8);

impl Cells {
    /// Of an item or a pocket, either way.
    pub const LONGEST: u8 = 12;

    pub fn one() -> Self {
        Self(1, 1)
    }

    pub fn area(self) -> u16 {
        u16::from(self.0) * u16::from(self.1)
    }

    #[must_use]
    pub fn turned(self, is_turned: bool) -> Self {
        if is_turned { Self(self.1, self.0) } else { self }
    }
}

impl std::fmt::Display for Cells {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} × {}", self.0, self.1)
    }
}

/// A kind of item. One that has none of the optional parts is only carried, as rounds are.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemDef {
    /// The name of its file, and so its name in the console.
    #[serde(skip)]
    pub id: String,
    /// What players see.
    pub name: String,
    #[serde(default = "no_guid")]
    pub guid: Guid,
    /// What old wardrobe files know it by.
    pub legacy_id: Option<u16>,
    pub model: String,
    #[serde(default = "Cells::one")]
    pub size: Cells,
    /// How many share one place in the inventory.
    #[serde(default = "single")]
    pub stack: NonZeroU16,
    pub gun: Option<Gun>,
    pub melee: Option<Melee>,
    pub grenade: Option<Grenade>,
    pub consumable: Option<Consumable>,
    pub piece: Option<Buildable>,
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
    Piece(&'a Buildable),
}

/// The kinds of thing that can be held, each of which has a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub enum Pouch {
    Guns,
    Melee,
    Grenades,
    Supplies,
    Pieces,
}

impl Usage<'_> {
    pub fn pouch(self) -> Pouch {
        match self {
            Self::Gun(_) => Pouch::Guns,
            Self::Melee(_) => Pouch::Melee,
            Self::Grenade(_) => Pouch::Grenades,
            Self::Consumable(_) => Pouch::Supplies,
            Self::Piece(_) => Pouch::Pieces,
        }
    }

    /// Where the model's origin is when carried, from the eye: right, up and back.
    pub fn hip_position(self) -> Vec3 {
        match self {
            Self::Gun(gun) => gun.hip_position,
            Self::Melee(melee) => melee.hip_position,
            Self::Grenade(grenade) => grenade.hip_position,
            Self::Consumable(consumable) => consumable.hip_position,
            Self::Piece(_) => PIECE_IN_HAND,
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
            self.piece.as_ref().map(Usage::Piece),
        ];
        usages.into_iter().flatten()
    }

    pub fn is_weapon(&self) -> bool {
        self.gun.is_some() || self.melee.is_some()
    }

    pub fn slot(&self) -> Option<Slot> {
        Some(self.garment.as_ref()?.slot)
    }

    /// The scale of its model when it lies or hangs somewhere.
    pub fn resting_scale(&self) -> Vec3 {
        let is_limp = matches!(self.slot(), Some(Slot::Shirt | Slot::Pants | Slot::Vest));
        Vec3::ONE.with_z(if is_limp { LIMPNESS } else { 1.0 })
    }

    pub fn attire(&self) -> Option<Attire<'_>> {
        let garment = self.garment.as_ref()?;
        Some(Attire {
            model: garment.worn.as_ref().unwrap_or(&self.model),
            sleeves: garment.sleeves.as_deref(),
            hides_hair: garment.hides_hair.unwrap_or(garment.slot == Slot::Hat),
            hides_beard: garment.hides_beard,
        })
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
    /// Guns that take it, besides those that list it.
    #[serde(default)]
    pub fits: Vec<String>,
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

fn no_guid() -> Guid {
    Guid::of_legacy_id(0)
}

fn single() -> NonZeroU16 {
    NonZeroU16::MIN
}

pub(super) fn unchanged() -> f32 {
    1.0
}
