use std::num::NonZeroU16;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{
    ClothingSlot, ConsumableDef, GarmentDef, GrenadeDef, GunDef, MeleeDef, PieceDef, VisionEffect,
    WornModel,
};
use crate::base::Guid;

/// Off the body, a shirt, pants or a vest is this share of its depth.
const UNWORN_DEPTH_SCALE: f32 = 0.4;
const PIECE_HIP_POSITION: Vec3 = Vec3::new(0.2, -0.25, -0.66);

/// A width and a height in the inventory's grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GridSize(pub u8, pub u8);

impl GridSize {
    /// Of an item or a pocket, either way.
    pub const MAX_SIDE: u8 = 12;

    pub fn one() -> Self {
        Self(1, 1)
    }

    pub fn area(self) -> u16 {
        u16::from(self.0) * u16::from(self.1)
    }

    #[must_use]
    pub fn rotated(self, is_turned: bool) -> Self {
        if is_turned { Self(self.1, self.0) } else { self }
    }
}

impl std::fmt::Display for GridSize {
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
    #[serde(default = "GridSize::one")]
    pub size: GridSize,
    /// How many share one place in the inventory.
    #[serde(default = "default_stack")]
    pub stack: NonZeroU16,
    pub gun: Option<GunDef>,
    pub melee: Option<MeleeDef>,
    pub grenade: Option<GrenadeDef>,
    pub consumable: Option<ConsumableDef>,
    pub piece: Option<PieceDef>,
    pub sight: Option<SightDef>,
    pub garment: Option<GarmentDef>,
}

/// What an item does in the hand.
#[derive(Clone, Copy, Debug)]
pub enum ItemUsage<'a> {
    Gun(&'a GunDef),
    Melee(&'a MeleeDef),
    Grenade(&'a GrenadeDef),
    Consumable(&'a ConsumableDef),
    Piece(&'a PieceDef),
}

/// The kinds of thing that can be held, each of which has a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub enum HeldItemCategory {
    Guns,
    Melee,
    Grenades,
    Supplies,
    Pieces,
}

impl ItemUsage<'_> {
    pub fn category(self) -> HeldItemCategory {
        match self {
            Self::Gun(_) => HeldItemCategory::Guns,
            Self::Melee(_) => HeldItemCategory::Melee,
            Self::Grenade(_) => HeldItemCategory::Grenades,
            Self::Consumable(_) => HeldItemCategory::Supplies,
            Self::Piece(_) => HeldItemCategory::Pieces,
        }
    }

    /// Where the model's origin is when carried, from the eye: right, up and back.
    pub fn hip_position(self) -> Vec3 {
        match self {
            Self::Gun(gun) => gun.hip_position,
            Self::Melee(melee) => melee.hip_position,
            Self::Grenade(grenade) => grenade.hip_position,
            Self::Consumable(consumable) => consumable.hip_position,
            Self::Piece(_) => PIECE_HIP_POSITION,
        }
    }
}

impl ItemDef {
    /// `None` if it cannot be held.
    pub fn usage(&self) -> Option<ItemUsage<'_>> {
        self.usages().next()
    }

    /// A checked item has at most one.
    pub(super) fn usages(&self) -> impl Iterator<Item = ItemUsage<'_>> {
        let usages = [
            self.gun.as_ref().map(ItemUsage::Gun),
            self.melee.as_ref().map(ItemUsage::Melee),
            self.grenade.as_ref().map(ItemUsage::Grenade),
            self.consumable.as_ref().map(ItemUsage::Consumable),
            self.piece.as_ref().map(ItemUsage::Piece),
        ];
        usages.into_iter().flatten()
    }

    pub fn is_weapon(&self) -> bool {
        self.gun.is_some() || self.melee.is_some()
    }

    pub fn slot(&self) -> Option<ClothingSlot> {
        Some(self.garment.as_ref()?.slot)
    }

    /// The scale of its model when it lies or hangs somewhere.
    pub fn resting_scale(&self) -> Vec3 {
        let is_limp = matches!(
            self.slot(),
            Some(ClothingSlot::Shirt | ClothingSlot::Pants | ClothingSlot::Vest)
        );
        Vec3::ONE.with_z(if is_limp { UNWORN_DEPTH_SCALE } else { 1.0 })
    }

    pub fn attire(&self) -> Option<WornModel<'_>> {
        let garment = self.garment.as_ref()?;
        Some(WornModel {
            model: garment.worn.as_ref().unwrap_or(&self.model),
            sleeves: garment.sleeves.as_deref(),
            hides_hair: garment.hides_hair.unwrap_or(garment.slot == ClothingSlot::Hat),
            hides_beard: garment.hides_beard,
        })
    }

    pub fn vision(&self) -> Option<VisionEffect> {
        let worn = || self.garment.as_ref()?.vision;
        self.sight.as_ref().and_then(|sight| sight.vision).or_else(worn)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SightDef {
    pub zoom: f32,
    pub reticle: ReticleStyle,
    /// Of the glass at the model's `eyepiece` point, in metres.
    pub lens_radius: f32,
    /// Guns that take it, besides those that list it.
    #[serde(default)]
    pub fits: Vec<String>,
    pub vision: Option<VisionEffect>,
}

impl SightDef {
    /// A scope is drawn in one of the three scope modes. Any other sight is just looked through.
    pub fn is_scope(&self) -> bool {
        self.zoom > 1.0 || self.vision.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReticleStyle {
    Dot,
    Duplex,
    MilDot,
    Chevron,
    Box,
}

fn no_guid() -> Guid {
    Guid::from_legacy_id(0)
}

fn default_stack() -> NonZeroU16 {
    NonZeroU16::MIN
}

pub(super) fn default_factor() -> f32 {
    1.0
}
