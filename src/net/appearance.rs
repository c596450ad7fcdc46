//! Reliable updates of how a player looks, which the server sends to every client.

use serde::{Deserialize, Serialize};
use strum::EnumCount;

use crate::base::{Guid, PlayerId};
use crate::content::ClothingSlot;
use crate::sim::{
    Character, CharacterFeature, CosmeticToggle, CosmeticToggles, GameEvent, ItemStack,
    PlayerAppearance, Wardrobe,
};

/// The contents of a clothing slot. An empty slot is all zeros.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PackedGarment {
    guid: [u8; 16],
    quality: u8,
    state: Vec<u8>,
}

impl PackedGarment {
    fn of(item: Option<&ItemStack>) -> Self {
        let Some(item) = item else { return Self::default() };
        Self { guid: item.guid.bytes(), quality: item.quality, state: item.state.clone() }
    }

    fn into_item(self) -> Option<ItemStack> {
        let Self { guid, quality, state } = self;
        (guid != [0; 16]).then(|| ItemStack {
            quality,
            state,
            ..ItemStack::plain(Guid::from_bytes(guid))
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AppearanceUpdate {
    /// The whole wardrobe is sent on joining, and after a change of several slots. It makes no sound.
    Whole(Box<[PackedGarment; ClothingSlot::COUNT]>, CosmeticToggles),
    Wear {
        slot: ClothingSlot,
        worn: PackedGarment,
        is_heard: bool,
    },
    Quality(ClothingSlot, u8),
    Toggle(CosmeticToggle, bool),
    Face(u8),
    /// The glasses' new state.
    Vision(u8),
    /// The whole character is sent on joining, and after any change but of the face.
    Character(Character),
}

impl AppearanceUpdate {
    pub fn whole(wardrobe: &Wardrobe) -> Self {
        Self::Whole(
            ClothingSlot::all().map(|slot| PackedGarment::of(wardrobe.worn(slot))).into(),
            wardrobe.toggles,
        )
    }

    /// Returns the fewest updates that turn `sent` into `wardrobe` and `character`. A lone change of
    /// garment makes a sound if `is_in_play`.
    pub fn diff(
        sent: &PlayerAppearance,
        wardrobe: &Wardrobe,
        character: &Character,
        is_in_play: bool,
        was_swapped: impl Fn(ClothingSlot) -> bool,
    ) -> Vec<Self> {
        let mut updates = Vec::new();
        for slot in ClothingSlot::all() {
            let old = sent.wardrobe.worn(slot);
            let new = wardrobe.worn(slot);
            if old == new {
                continue;
            }
            // A swap for another copy of the same garment must not pass for damage or a switch.
            let old = if was_swapped(slot) { None } else { old };
            updates.push(Self::diff_slot(slot, old, new, is_in_play));
        }
        if updates.iter().filter(|update| matches!(update, Self::Wear { .. })).count() > 1 {
            updates = vec![Self::whole(wardrobe)];
        } else {
            for toggle in CosmeticToggle::ALL {
                let is_on = wardrobe.toggles.is_on(toggle);
                if is_on != sent.wardrobe.toggles.is_on(toggle) {
                    updates.push(Self::Toggle(toggle, is_on));
                }
            }
        }
        if sent.character != *character {
            updates.push(Self::diff_character(&sent.character, character));
        }
        updates
    }

    /// Returns the update for a slot that has changed.
    fn diff_slot(
        slot: ClothingSlot,
        old: Option<&ItemStack>,
        new: Option<&ItemStack>,
        is_heard: bool,
    ) -> Self {
        if let (Some(old), Some(new)) = (old, new)
            && old.guid == new.guid
        {
            if old.state == new.state && new.quality < old.quality {
                return Self::Quality(slot, new.quality);
            }
            if slot == ClothingSlot::Glasses && old.quality == new.quality && new.state.len() == 1 {
                return Self::Vision(new.state[0]);
            }
        }
        Self::Wear { slot, worn: PackedGarment::of(new), is_heard }
    }

    fn diff_character(old: &Character, new: &Character) -> Self {
        let face = new.pick(CharacterFeature::Face);
        let mut with_new_face = old.clone();
        with_new_face.choose(CharacterFeature::Face, face);
        if with_new_face == *new { Self::Face(face) } else { Self::Character(new.clone()) }
    }

    /// Applies the update to the appearance of the player `by`, and returns the events that it implies.
    pub fn apply(self, by: PlayerId, appearance: &mut PlayerAppearance) -> Vec<GameEvent> {
        let PlayerAppearance { wardrobe, character } = appearance;
        let before = wardrobe.clone();
        let is_heard = matches!(self, Self::Wear { is_heard: true, .. });
        match self {
            Self::Whole(slots, toggles) => {
                for (slot, garment) in ClothingSlot::all().into_iter().zip(*slots) {
                    wardrobe.replace(slot, garment.into_item());
                }
                wardrobe.toggles = toggles;
            }
            Self::Wear { slot, worn, .. } => {
                wardrobe.replace(slot, worn.into_item());
            }
            Self::Toggle(toggle, is_on) => wardrobe.toggles.set(toggle, is_on),
            Self::Face(face) => character.choose(CharacterFeature::Face, face),
            Self::Character(new) => *character = new,
            Self::Quality(slot, quality) => {
                if let Some(item) = wardrobe.worn_mut(slot) {
                    item.quality = quality;
                }
                return vec![GameEvent::GarmentDamaged { by, slot, quality }];
            }
            Self::Vision(state) => {
                let Some(glasses) = wardrobe.worn_mut(ClothingSlot::Glasses) else {
                    return Vec::new();
                };
                glasses.state = vec![state];
                return vec![GameEvent::SwitchedVision {
                    by,
                    glasses: glasses.guid,
                    on: state == 1,
                }];
            }
        }
        wardrobe.events_since(&before, by, is_heard)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::Content;
    use crate::net::encoded_size;

    fn dressed(ids: &[&str]) -> Wardrobe {
        let content = Content::shared();
        let mut wardrobe = Wardrobe::default();
        for def in ids.iter().map(|id| content.item_named(id).unwrap()) {
            wardrobe.replace(def.slot().unwrap(), Some(ItemStack::plain(def.guid)));
        }
        wardrobe
    }

    #[test]
    fn each_message_is_within_its_size_after_its_header() {
        let all = ["parka", "jeans", "cap", "daypack", "heavy_vest", "bandana", "sunglasses"];
        let wardrobe = dressed(&all);
        let slot = ClothingSlot::Vest;
        let wear = AppearanceUpdate::Wear {
            slot,
            worn: PackedGarment::of(wardrobe.worn(slot)),
            is_heard: true,
        };
        // The header here is a byte for the kind, and one for the slot where there is one.
        for (message, header, max_bytes) in [
            (AppearanceUpdate::whole(&wardrobe), 1, 134),
            (wear, 2, 20),
            (AppearanceUpdate::Quality(slot, 100), 2, 1),
            (AppearanceUpdate::Toggle(CosmeticToggle::Mythic, true), 1, 2),
            (AppearanceUpdate::Face(255), 1, 1),
            (AppearanceUpdate::Vision(255), 1, 1),
        ] {
            assert!(encoded_size(&message) - header <= max_bytes, "{message:?}");
        }
    }

    #[test]
    fn a_change_takes_the_smallest_message_that_tells_it() {
        let mut sent = PlayerAppearance {
            wardrobe: dressed(&["cap", "headlamp"]),
            ..PlayerAppearance::default()
        };
        sent.wardrobe.worn_mut(ClothingSlot::Glasses).unwrap().state = vec![0];
        type Change = fn(&mut PlayerAppearance);
        let changes: [(Change, &str); 7] = [
            (
                |appearance| appearance.wardrobe.worn_mut(ClothingSlot::Hat).unwrap().quality -= 1,
                "[Quality(Hat, 99)",
            ),
            (
                |appearance| {
                    appearance.wardrobe.worn_mut(ClothingSlot::Glasses).unwrap().state[0] = 1
                },
                "[Vision(1)",
            ),
            (
                |appearance| appearance.wardrobe.toggles.set(CosmeticToggle::Skin, false),
                "[Toggle(Skin, false)",
            ),
            (|appearance| appearance.character.choose(CharacterFeature::Face, 2), "[Face(2)"),
            (|appearance| appearance.character.choose(CharacterFeature::Hair, 2), "[Character("),
            (|appearance| drop(appearance.wardrobe.replace(ClothingSlot::Hat, None)), "[Wear {"),
            (|appearance| appearance.wardrobe = dressed(&["jeans"]), "[Whole("),
        ];
        for (change, expected) in changes {
            let mut now = sent.clone();
            change(&mut now);
            let messages =
                AppearanceUpdate::diff(&sent, &now.wardrobe, &now.character, true, |_| false);
            assert!(
                messages.len() == 1 && format!("{messages:?}").starts_with(expected),
                "{messages:?}"
            );
            for message in messages {
                drop(message.apply(PlayerId(1), &mut sent));
            }
            assert_eq!(sent, now);
        }
    }
}
