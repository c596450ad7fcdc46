//! What the server tells everyone of how each player looks. All of it is reliable.

use serde::{Deserialize, Serialize};
use strum::EnumCount;

use crate::base::{Guid, PlayerId};
use crate::content::ClothingSlot;
use crate::sim::{
    Character, CharacterFeature, CosmeticToggle, CosmeticToggles, GameEvent, ItemStack,
    PlayerAppearance, Wardrobe,
};

/// What a slot holds. An empty one is all zeros.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PackedGarment {
    guid: [u8; 16],
    quality: u8,
    state: Vec<u8>,
}

impl PackedGarment {
    fn of(item: Option<&ItemStack>) -> Self {
        item.map(|it| Self { guid: it.guid.bytes(), quality: it.quality, state: it.state.clone() })
            .unwrap_or_default()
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
    /// On joining, and after a change of several slots. It makes no sound.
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
    /// On joining, and after any change but of the face.
    Character(Character),
}

impl AppearanceUpdate {
    pub fn whole(wardrobe: &Wardrobe) -> Self {
        Self::Whole(
            ClothingSlot::all().map(|slot| PackedGarment::of(wardrobe.worn(slot))).into(),
            wardrobe.toggles,
        )
    }

    /// The fewest that turn `told` into these. A lone change of garment is heard if `is_in_play`.
    pub fn diff(
        told: &PlayerAppearance,
        wardrobe: &Wardrobe,
        character: &Character,
        is_in_play: bool,
        was_swapped: impl Fn(ClothingSlot) -> bool,
    ) -> Vec<Self> {
        let of_slot = |slot: ClothingSlot| {
            let old = told.wardrobe.worn(slot);
            let new = wardrobe.worn(slot);
            // Another copy of the same garment must not pass for wear, or for a switch.
            Self::diff_slot(
                slot,
                old.filter(|_| new.is_none() || old == new || !was_swapped(slot)),
                new,
                is_in_play,
            )
        };
        let mut changes: Vec<Self> = ClothingSlot::all().into_iter().filter_map(of_slot).collect();
        if changes.iter().filter(|it| matches!(it, Self::Wear { .. })).count() > 1 {
            changes = vec![Self::whole(wardrobe)];
        } else {
            let now = CosmeticToggle::ALL
                .map(|toggle| (toggle, wardrobe.toggles.is_on(toggle)))
                .into_iter();
            let flipped =
                now.filter(|(toggle, is_on)| told.wardrobe.toggles.is_on(*toggle) != *is_on);
            changes.extend(flipped.map(|(toggle, is_on)| Self::Toggle(toggle, is_on)));
        }
        if told.character != *character {
            let mut refaced = told.character.clone();
            let face = character.pick(CharacterFeature::Face);
            refaced.choose(CharacterFeature::Face, face);
            changes.push(if refaced == *character {
                Self::Face(face)
            } else {
                Self::Character(character.clone())
            });
        }
        changes
    }

    fn diff_slot(
        slot: ClothingSlot,
        old: Option<&ItemStack>,
        new: Option<&ItemStack>,
        is_heard: bool,
    ) -> Option<Self> {
        let same_garment = old.zip(new).filter(|(old, new)| old.guid == new.guid);
        Some(match same_garment {
            _ if old == new => return None,
            Some((old, new)) if old.state == new.state && new.quality < old.quality => {
                Self::Quality(slot, new.quality)
            }
            Some((old, ItemStack { quality, state, .. }))
                if slot == ClothingSlot::Glasses && old.quality == *quality && state.len() == 1 =>
            {
                Self::Vision(state[0])
            }
            _ => Self::Wear { slot, worn: PackedGarment::of(new), is_heard },
        })
    }

    /// Returns the events that it stands for.
    pub fn apply(
        self,
        by: PlayerId,
        PlayerAppearance { wardrobe, character }: &mut PlayerAppearance,
    ) -> Vec<GameEvent> {
        let before = wardrobe.clone();
        let is_heard = matches!(self, Self::Wear { is_heard: true, .. });
        match self {
            Self::Whole(slots, toggles) => {
                for (slot, it) in ClothingSlot::all().into_iter().zip(*slots) {
                    drop(wardrobe.replace(slot, it.into_item()));
                }
                wardrobe.toggles = toggles;
            }
            Self::Wear { slot, worn, .. } => drop(wardrobe.replace(slot, worn.into_item())),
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
        for (message, header, most) in [
            (AppearanceUpdate::whole(&wardrobe), 1, 134),
            (wear, 2, 20),
            (AppearanceUpdate::Quality(slot, 100), 2, 1),
            (AppearanceUpdate::Toggle(CosmeticToggle::Mythic, true), 1, 2),
            (AppearanceUpdate::Face(255), 1, 1),
            (AppearanceUpdate::Vision(255), 1, 1),
        ] {
            assert!(encoded_size(&message) - header <= most, "{message:?}");
        }
    }

    #[test]
    fn a_change_takes_the_smallest_message_that_tells_it() {
        let mut told = PlayerAppearance {
            wardrobe: dressed(&["cap", "headlamp"]),
            ..PlayerAppearance::default()
        };
        told.wardrobe.worn_mut(ClothingSlot::Glasses).unwrap().state = vec![0];
        type Change = fn(&mut PlayerAppearance);
        let changes: [(Change, &str); 7] = [
            (
                |it| it.wardrobe.worn_mut(ClothingSlot::Hat).unwrap().quality -= 1,
                "[Quality(Hat, 99)",
            ),
            (|it| it.wardrobe.worn_mut(ClothingSlot::Glasses).unwrap().state[0] = 1, "[Vision(1)"),
            (|it| it.wardrobe.toggles.set(CosmeticToggle::Skin, false), "[Toggle(Skin, false)"),
            (|it| it.character.choose(CharacterFeature::Face, 2), "[Face(2)"),
            (|it| it.character.choose(CharacterFeature::Hair, 2), "[Character("),
            (|it| drop(it.wardrobe.replace(ClothingSlot::Hat, None)), "[Wear {"),
            (|it| it.wardrobe = dressed(&["jeans"]), "[Whole("),
        ];
        for (change, expected) in changes {
            let mut now = told.clone();
            change(&mut now);
            let messages =
                AppearanceUpdate::diff(&told, &now.wardrobe, &now.character, true, |_| false);
            assert!(
                messages.len() == 1 && format!("{messages:?}").starts_with(expected),
                "{messages:?}"
            );
            for message in messages {
                drop(message.apply(PlayerId(1), &mut told));
            }
            assert_eq!(told, now);
        }
    }
}
