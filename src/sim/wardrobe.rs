use serde::{Deserialize, Serialize};
use strum::EnumCount;

use super::Item;
use crate::content::{Content, Slot, Vision};

/// What is worn in each of the seven slots.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wardrobe([Option<Item>; Slot::COUNT]);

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
        self.0[slot as usize].as_ref()
    }

    /// Returns what was there.
    pub fn replace(&mut self, slot: Slot, item: Option<Item>) -> Option<Item> {
        std::mem::replace(&mut self.0[slot as usize], item)
    }

    pub fn outfit(&self, content: &Content) -> Outfit {
        let garments = self.0.iter().flatten().filter_map(|item| content.garment(item.guid));
        garments.fold(Outfit::BARE, |so_far, garment| Outfit {
            speed: so_far.speed * garment.speed,
            fall_damage: so_far.fall_damage * garment.fall_damage,
            prevents_broken_legs: so_far.prevents_broken_legs || garment.prevents_broken_legs,
        })
    }

    /// The vision of the glasses, if they are switched on.
    pub fn vision(&self, content: &Content) -> Option<Vision> {
        let glasses = self.worn(Slot::Glasses).filter(|glasses| glasses.state == [1])?;
        content.garment(glasses.guid)?.vision
    }

    /// Flips glasses whose state is exactly one byte, and returns whether they are now on.
    pub fn toggle_vision(&mut self) -> Option<bool> {
        let [switch] = self.0[Slot::Glasses as usize].as_mut()?.state.as_mut_slice() else {
            return None;
        };
        *switch = u8::from(*switch == 0);
        Some(*switch == 1)
    }
}
