//! Item definitions. An item is a name and a model, with an optional table for each thing it can do.

mod accessory;
mod damage;
mod garment;
mod grid_size;
mod gun;
mod held_items;
mod piece;
mod round;
mod sight;
mod vision;

use std::num::NonZeroU16;

pub use accessory::{AccessoryDef, GunLampDef, SuppressorDef};
pub use damage::HitZoneDamage;
pub use garment::{ClothingSlot, GarmentDef, WornModel};
use glam::Vec3;
pub use grid_size::GridSize;
pub use gun::{FireMode, FiringPosture, GunDef};
pub use held_items::{ConsumableDef, ConsumeAnimation, GrenadeDef, MeleeDef, MeleeMotion};
pub use piece::{PieceDef, PieceRole};
pub use round::{DragFunction, RoundDef};
use serde::Deserialize;
pub use sight::{FocalPlane, SightDef, ViewerDef};
use strum::VariantArray;
pub use vision::{VisionEffect, VisionEffectKind};

use crate::base::Guid;

/// A shirt, pants or a vest that nobody wears is flattened to this fraction of its depth.
const UNWORN_DEPTH_SCALE: f32 = 0.4;
const PIECE_HIP_POSITION: Vec3 = Vec3::new(0.2, -0.25, -0.66);

/// A kind of item. One with none of the optional tables can only be carried, like cloth.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemDef {
    /// The name of the item's file, which is also its name in the console.
    #[serde(skip)]
    pub id: String,
    /// The name that players see.
    pub name: String,
    /// The inventory shows this under the name.
    pub about: Option<String>,
    #[serde(default = "no_guid")]
    pub guid: Guid,
    /// The 16-bit id that old wardrobe files use for the item.
    pub legacy_id: Option<u16>,
    pub model: String,
    #[serde(default = "GridSize::one")]
    pub size: GridSize,
    /// The maximum number in one inventory stack.
    #[serde(default = "default_stack")]
    pub stack: NonZeroU16,
    pub gun: Option<GunDef>,
    pub melee: Option<MeleeDef>,
    pub grenade: Option<GrenadeDef>,
    pub consumable: Option<ConsumableDef>,
    pub piece: Option<PieceDef>,
    pub sight: Option<SightDef>,
    pub viewer: Option<ViewerDef>,
    pub accessory: Option<AccessoryDef>,
    pub round: Option<RoundDef>,
    pub garment: Option<GarmentDef>,
    /// One of these is used up when the tubes' battery runs flat.
    #[serde(default)]
    pub battery: bool,
}

/// What an item does in the hand.
#[derive(Clone, Copy, Debug)]
pub enum ItemUsage<'a> {
    Gun(&'a GunDef),
    Melee(&'a MeleeDef),
    Grenade(&'a GrenadeDef),
    Consumable(&'a ConsumableDef),
    Piece(&'a PieceDef),
    Viewer(&'a ViewerDef),
}

/// Items that can be held fall into these categories, and each category has a hotkey.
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
            Self::Consumable(_) | Self::Viewer(_) => HeldItemCategory::Supplies,
            Self::Piece(_) => HeldItemCategory::Pieces,
        }
    }

    /// Returns the viewmodel's position when it is not aimed, in view space: right, up and back.
    pub fn hip_position(self) -> Vec3 {
        match self {
            Self::Gun(gun) => gun.hip_position,
            Self::Melee(melee) => melee.hip_position,
            Self::Grenade(grenade) => grenade.hip_position,
            Self::Consumable(consumable) => consumable.hip_position,
            Self::Piece(_) => PIECE_HIP_POSITION,
            Self::Viewer(viewer) => viewer.hip_position,
        }
    }
}

impl ItemDef {
    /// Returns `None` if the item cannot be held.
    pub fn usage(&self) -> Option<ItemUsage<'_>> {
        self.usages().next()
    }

    /// An item that passed its checks has at most one usage.
    pub(super) fn usages(&self) -> impl Iterator<Item = ItemUsage<'_>> {
        let usages = [
            self.gun.as_ref().map(ItemUsage::Gun),
            self.melee.as_ref().map(ItemUsage::Melee),
            self.grenade.as_ref().map(ItemUsage::Grenade),
            self.consumable.as_ref().map(ItemUsage::Consumable),
            self.piece.as_ref().map(ItemUsage::Piece),
            self.viewer.as_ref().map(ItemUsage::Viewer),
        ];
        usages.into_iter().flatten()
    }

    pub fn is_weapon(&self) -> bool {
        self.gun.is_some() || self.melee.is_some()
    }

    /// Returns the ids of the guns that the item itself says it fits.
    pub(super) fn declared_fits(&self) -> &[String] {
        let of_sight = self.sight.as_ref().map(|sight| &sight.fits);
        of_sight
            .or(self.accessory.as_ref().map(|accessory| &accessory.fits))
            .map_or(&[], |fits| fits)
    }

    pub fn slot(&self) -> Option<ClothingSlot> {
        Some(self.garment.as_ref()?.slot)
    }

    /// Returns the scale of the model while the item is dropped or on show.
    pub fn resting_scale(&self) -> Vec3 {
        let is_soft = matches!(
            self.slot(),
            Some(ClothingSlot::Shirt | ClothingSlot::Pants | ClothingSlot::Vest)
        );
        Vec3::ONE.with_z(if is_soft { UNWORN_DEPTH_SCALE } else { 1.0 })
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
        let from_sight = self.sight.as_ref().and_then(|sight| sight.vision);
        let from_garment = self.garment.as_ref().and_then(|garment| garment.vision);
        from_sight.or(from_garment)
    }
}

fn no_guid() -> Guid {
    Guid::from_legacy_id(0)
}

fn default_stack() -> NonZeroU16 {
    NonZeroU16::MIN
}
