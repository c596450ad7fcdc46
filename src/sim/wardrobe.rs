use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumString, VariantNames};

use super::item::BEST_QUALITY;
use super::{Event, Item, Zone};
use crate::base::PlayerId;
use crate::content::{Content, Garment, Slot, Vision};

/// What is worn in each of the seven slots.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wardrobe {
    slots: [Option<Item>; Slot::COUNT],
    pub toggles: Toggles,
}

/// A kind of adornment that a player may show or hide.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum Toggle {
    Cosmetic,
    Skin,
    Mythic,
}

impl Toggle {
    pub const ALL: [Self; 3] = [Self::Cosmetic, Self::Skin, Self::Mythic];
}

/// A bit for each that is off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Toggles(u8);

impl Toggles {
    pub fn is_on(self, toggle: Toggle) -> bool {
        self.0 & 1 << toggle as u8 == 0
    }

    pub fn set(&mut self, toggle: Toggle, is_on: bool) {
        self.0 = self.0 & !(1 << toggle as u8) | u8::from(!is_on) << toggle as u8;
    }
}

/// What a hit is multiplied by under a garment that has worn down to `quality`.
pub fn protection(garment: &Garment, quality: u8) -> f32 {
    let wear = 1.0 - f32::from(quality) / f32::from(BEST_QUALITY);
    garment.armour + (1.0 - garment.armour) * wear
}

fn covering(zone: Zone) -> &'static [Slot] {
    match zone {
        Zone::Head => &[Slot::Hat],
        Zone::Torso => &[Slot::Vest, Slot::Shirt],
        Zone::Arm => &[Slot::Shirt],
        Zone::Leg => &[Slot::Pants],
    }
}

/// What all that is worn does together. The numbers are multipliers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outfit {
    pub speed: f32,
    pub fall_damage: f32,
    pub prevents_broken_legs: bool,
}

impl Outfit {
    pub const BARE: Self = Self { speed: 1.0, fall_damage: 1.0, prevents_broken_legs: false };
}

impl Wardrobe {
    pub fn worn(&self, slot: Slot) -> Option<&Item> {
        self.slots[slot as usize].as_ref()
    }

    pub fn worn_mut(&mut self, slot: Slot) -> Option<&mut Item> {
        self.slots[slot as usize].as_mut()
    }

    /// `None` too if its kind is unknown.
    pub fn garment<'a>(&self, slot: Slot, content: &'a Content) -> Option<&'a Garment> {
        content.garment(self.worn(slot)?.guid)
    }

    /// Returns what was there.
    pub fn replace(&mut self, slot: Slot, item: Option<Item>) -> Option<Item> {
        std::mem::replace(&mut self.slots[slot as usize], item)
    }

    pub fn outfit(&self, content: &Content) -> Outfit {
        let garments = self.slots.iter().flatten().filter_map(|item| content.garment(item.guid));
        garments.fold(Outfit::BARE, |so_far, garment| Outfit {
            speed: so_far.speed * garment.speed,
            fall_damage: so_far.fall_damage * garment.fall_damage,
            prevents_broken_legs: so_far.prevents_broken_legs || garment.prevents_broken_legs,
        })
    }

    /// What the damage of a hit on `zone` is multiplied by.
    pub fn protection(&self, zone: Zone, content: &Content) -> f32 {
        let through = |slot: &Slot| {
            Some(protection(self.garment(*slot, content)?, self.worn(*slot)?.quality))
        };
        covering(zone).iter().filter_map(through).product()
    }

    /// Takes a hit on `zone`, and returns its protection against that. `frayed` hears of each new quality.
    pub fn absorb(
        &mut self,
        zone: Zone,
        content: &Content,
        mut frayed: impl FnMut(Slot, u8),
    ) -> f32 {
        let protection = self.protection(zone, content);
        for &slot in covering(zone) {
            if let Some(item) =
                self.worn_mut(slot).filter(|it| it.quality > 0 && content.item(it.guid).is_some())
            {
                item.quality -= 1;
                frayed(slot, item.quality);
            }
        }
        protection
    }

    /// What has happened to the wardrobe of `by` since it was `before`. Only a lone change of
    /// garment is heard, and only if `is_in_play`.
    pub fn events_since(&self, before: &Self, by: PlayerId, is_in_play: bool) -> Vec<Event> {
        let changed: Vec<Slot> =
            Slot::all().into_iter().filter(|it| self.worn(*it) != before.worn(*it)).collect();
        let is_heard = is_in_play && changed.len() == 1;
        let of_slots = changed.into_iter().filter_map(|slot| {
            let garment = self.worn(slot).or(before.worn(slot))?.guid;
            Some(Event::Dressed { by, slot, garment, is_heard })
        });
        let flipped = Toggle::ALL
            .into_iter()
            .filter(|it| self.toggles.is_on(*it) != before.toggles.is_on(*it));
        of_slots
            .chain(flipped.map(|toggle| Event::Toggled {
                by,
                toggle,
                on: self.toggles.is_on(toggle),
            }))
            .collect()
    }

    /// Gives legacy ids the GUIDs of the items that now declare them. Returns what has turned out
    /// not to belong in its slot.
    pub fn resolve(&mut self, content: &Content) -> Vec<Item> {
        let mut misplaced = Vec::new();
        for (slot, worn) in Slot::all().into_iter().zip(&mut self.slots) {
            for item in worn.iter_mut() {
                item.guid = content.resolve(item.guid);
            }
            misplaced.extend(
                worn.take_if(|it| {
                    content.item(it.guid).is_some_and(|def| def.slot() != Some(slot))
                }),
            );
        }
        misplaced
    }

    /// The vision of the glasses, if they are switched on.
    pub fn vision(&self, content: &Content) -> Option<Vision> {
        let glasses = self.worn(Slot::Glasses).filter(|glasses| glasses.state == [1])?;
        content.garment(glasses.guid)?.vision
    }

    /// Flips glasses whose state is exactly one byte, and returns whether they are now on.
    pub fn toggle_vision(&mut self) -> Option<bool> {
        let [switch] = self.slots[Slot::Glasses as usize].as_mut()?.state.as_mut_slice() else {
            return None;
        };
        *switch = u8::from(*switch == 0);
        Some(*switch == 1)
    }
}
