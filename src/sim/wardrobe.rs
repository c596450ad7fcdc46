//! Worn clothing: its armour, its effect on movement, and the vision of glasses.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumString, VariantNames};

use super::item::MAX_QUALITY;
use super::{GameEvent, HitZone, ItemStack};
use crate::base::PlayerId;
use crate::content::{ClothingSlot, Content, GarmentDef, VisionEffect};

/// What is worn in each of the seven slots.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wardrobe {
    slots: [Option<ItemStack>; ClothingSlot::COUNT],
    pub toggles: CosmeticToggles,
}

/// A kind of adornment that a player may show or hide.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum CosmeticToggle {
    Cosmetic,
    Skin,
    Mythic,
}

impl CosmeticToggle {
    pub const ALL: [Self; 3] = [Self::Cosmetic, Self::Skin, Self::Mythic];
}

/// The toggles that are off each have a bit set, so the default shows everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CosmeticToggles(u8);

impl CosmeticToggles {
    pub fn is_on(self, toggle: CosmeticToggle) -> bool {
        self.0 & (1 << toggle as u8) == 0
    }

    pub fn set(&mut self, toggle: CosmeticToggle, is_on: bool) {
        let bit = 1 << toggle as u8;
        if is_on {
            self.0 &= !bit;
        } else {
            self.0 |= bit;
        }
    }
}

/// Returns what damage is multiplied by under a garment that has worn down to `quality`.
pub fn protection(garment: &GarmentDef, quality: u8) -> f32 {
    let wear = 1.0 - f32::from(quality) / f32::from(MAX_QUALITY);
    garment.armour + (1.0 - garment.armour) * wear
}

fn slots_covering(zone: HitZone) -> &'static [ClothingSlot] {
    match zone {
        HitZone::Head => &[ClothingSlot::Hat],
        HitZone::Torso => &[ClothingSlot::Vest, ClothingSlot::Shirt],
        HitZone::Arm => &[ClothingSlot::Shirt],
        HitZone::Leg => &[ClothingSlot::Pants],
    }
}

/// The combined effect of all that is worn. The numbers are multipliers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutfitModifiers {
    pub speed: f32,
    pub fall_damage: f32,
    pub prevents_broken_legs: bool,
}

impl OutfitModifiers {
    pub const BARE: Self = Self { speed: 1.0, fall_damage: 1.0, prevents_broken_legs: false };
}

impl Wardrobe {
    pub fn worn(&self, slot: ClothingSlot) -> Option<&ItemStack> {
        self.slots[slot as usize].as_ref()
    }

    pub fn worn_mut(&mut self, slot: ClothingSlot) -> Option<&mut ItemStack> {
        self.slots[slot as usize].as_mut()
    }

    /// Returns `None` for an empty slot, and for a garment of an unknown kind.
    pub fn garment<'a>(&self, slot: ClothingSlot, content: &'a Content) -> Option<&'a GarmentDef> {
        content.garment(self.worn(slot)?.guid)
    }

    /// Returns what was in the slot.
    pub fn replace(&mut self, slot: ClothingSlot, item: Option<ItemStack>) -> Option<ItemStack> {
        std::mem::replace(&mut self.slots[slot as usize], item)
    }

    pub fn outfit(&self, content: &Content) -> OutfitModifiers {
        let garments = self.slots.iter().flatten().filter_map(|item| content.garment(item.guid));
        garments.fold(OutfitModifiers::BARE, |so_far, garment| OutfitModifiers {
            speed: so_far.speed * garment.speed,
            fall_damage: so_far.fall_damage * garment.fall_damage,
            prevents_broken_legs: so_far.prevents_broken_legs || garment.prevents_broken_legs,
        })
    }

    /// Returns what the damage of a hit on `zone` is multiplied by.
    pub fn protection(&self, zone: HitZone, content: &Content) -> f32 {
        let through = |slot: &ClothingSlot| {
            Some(protection(self.garment(*slot, content)?, self.worn(*slot)?.quality))
        };
        slots_covering(zone).iter().filter_map(through).product()
    }

    /// Wears down the garments over `zone`, and returns the protection that they gave.
    /// `on_damaged` is called with each new quality.
    pub fn absorb_hit(
        &mut self,
        zone: HitZone,
        content: &Content,
        mut on_damaged: impl FnMut(ClothingSlot, u8),
    ) -> f32 {
        let protection = self.protection(zone, content);
        for &slot in slots_covering(zone) {
            if let Some(item) = self.worn_mut(slot)
                && item.quality > 0
                && content.item(item.guid).is_some()
            {
                item.quality -= 1;
                on_damaged(slot, item.quality);
            }
        }
        protection
    }

    /// Lists what has happened to the wardrobe of `by` since it was `before`. Only a lone change of
    /// garment is heard, and only if `is_in_play`.
    pub fn events_since(&self, before: &Self, by: PlayerId, is_in_play: bool) -> Vec<GameEvent> {
        let changed: Vec<ClothingSlot> = ClothingSlot::all()
            .into_iter()
            .filter(|slot| self.worn(*slot) != before.worn(*slot))
            .collect();
        let is_heard = is_in_play && changed.len() == 1;
        let mut events = Vec::new();
        for slot in changed {
            if let Some(item) = self.worn(slot).or(before.worn(slot)) {
                events.push(GameEvent::ChangedGarment { by, slot, garment: item.guid, is_heard });
            }
        }
        for toggle in CosmeticToggle::ALL {
            let on = self.toggles.is_on(toggle);
            if on != before.toggles.is_on(toggle) {
                events.push(GameEvent::Toggled { by, toggle, on });
            }
        }
        events
    }

    /// Gives legacy ids the GUIDs of the items that now declare them. Returns what has turned out
    /// not to belong in its slot.
    pub fn resolve(&mut self, content: &Content) -> Vec<ItemStack> {
        let mut misplaced = Vec::new();
        for (slot, worn) in ClothingSlot::all().into_iter().zip(&mut self.slots) {
            let Some(item) = worn else { continue };
            item.guid = content.resolve_legacy_guid(item.guid);
            let is_misplaced = |item: &mut ItemStack| {
                content.item(item.guid).is_some_and(|def| def.slot() != Some(slot))
            };
            if let Some(item) = worn.take_if(is_misplaced) {
                misplaced.push(item);
            }
        }
        misplaced
    }

    /// Returns the vision of the glasses, if they are switched on.
    pub fn vision(&self, content: &Content) -> Option<VisionEffect> {
        let glasses = self.worn(ClothingSlot::Glasses).filter(|glasses| glasses.state == [1])?;
        content.garment(glasses.guid)?.vision
    }

    /// Flips glasses whose state is exactly one byte, and returns whether they are now on.
    pub fn toggle_vision(&mut self) -> Option<bool> {
        let [switch] = self.slots[ClothingSlot::Glasses as usize].as_mut()?.state.as_mut_slice()
        else {
            return None;
        };
        *switch = u8::from(*switch == 0);
        Some(*switch == 1)
    }
}
