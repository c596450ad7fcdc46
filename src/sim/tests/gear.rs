use std::collections::BTreeMap;

use proptest::prelude::*;

use crate::base::{Guid, seeded_cases};
use crate::content::{ClothingSlot, Content, GridSize};
use crate::sim::{
    AttachmentMount, HeldItem, InventoryOverflowPolicy, ItemStack, PlayerGear, RequestRefusal,
};

fn gear_with(content: &Content, ids: &[&str]) -> PlayerGear {
    let mut gear = PlayerGear::default();
    for id in ids.iter() {
        gear.give(content, content.item_named(id).unwrap(), 1);
    }
    gear
}

/// How many of each item there are, wherever they are.
fn count_items(gear: &PlayerGear) -> BTreeMap<Guid, u32> {
    let mut counts = BTreeMap::new();
    for item in gear.inventory.items().chain(gear.wardrobe.worn(ClothingSlot::Glasses)) {
        *counts.entry(item.guid).or_default() += u32::from(item.count);
        if let Some(sight) = item.gun_state().attachments.sight {
            *counts.entry(sight).or_default() += 1;
        }
    }
    counts
}

#[test]
fn a_gun_comes_loaded_with_five_magazines_worth_of_rounds() {
    let content = Content::shared();
    let mut gear = gear_with(&content, &["carbine"]);
    gear.equip(content.item_named("carbine").ok()).unwrap();
    let HeldItem::Gun(weapon) = gear.in_hand(&content) else { panic!("no gun in hand") };
    assert_eq!((weapon.state.ammo, weapon.reserve), (30, 150));
}

#[test]
fn what_does_not_fit_is_refused_whole_and_names_the_room_it_needs() {
    let content = Content::shared();
    let mut gear = PlayerGear::default();
    let given = gear.transact(&content, InventoryOverflowPolicy::Refuse, |gear| {
        gear.give(&content, content.item_named("red_dot").unwrap(), 5 * 3 + 3);
        Ok(())
    });
    assert_eq!(
        (given, gear),
        (Err(RequestRefusal::NoRoom { size: GridSize(1, 1), count: 3 }), PlayerGear::default())
    );
}

#[test]
fn glasses_start_off_and_keep_their_state_in_the_inventory() {
    let content = Content::shared();
    let mut gear = gear_with(&content, &["goggles_military"]);
    let goggles = content.item_named("goggles_military").unwrap();
    gear.wear(goggles).unwrap();
    assert_eq!(gear.wardrobe.vision(&content), None);
    assert_eq!(gear.wardrobe.toggle_vision(), Some(true));
    gear.unwear(ClothingSlot::Glasses, None).unwrap();
    assert_eq!(
        (gear.wardrobe.vision(&content), &gear.inventory.entries()[0].item.state),
        (None, &vec![1])
    );
}

#[test]
fn only_glasses_whose_state_is_exactly_one_byte_toggle() {
    let content = Content::shared();
    let mut gear = PlayerGear::default();
    for state in [vec![], vec![0, 0]] {
        let glasses =
            ItemStack { state, ..ItemStack::new(content.item_named("headlamp").unwrap()) };
        gear.wardrobe.replace(ClothingSlot::Glasses, Some(glasses.clone()));
        assert_eq!(
            (gear.wardrobe.toggle_vision(), gear.wardrobe.worn(ClothingSlot::Glasses)),
            (None, Some(&glasses))
        );
    }
}

const OWNED: [&str; 6] =
    ["scope_4x", "headlamp", "carbine", "scope_8x", "marksman_rifle", "goggles_civilian"];

proptest! {
    #![proptest_config(seeded_cases(128))]

    #[test]
    fn no_series_of_requests_loses_or_doubles_an_item_or_changes_the_gun_in_hand_unasked(
        requests in prop::collection::vec((0..6u8, prop::sample::select(&OWNED[..])), 0..40),
    ) {
        let content = Content::shared();
        let mut gear = gear_with(&content, &OWNED);
        let before = count_items(&gear);
        for (verb, id) in requests {
            let item = content.item_named(id).unwrap();
            let held = gear.held().map(|item| item.guid);
            let done = gear.transact(&content, InventoryOverflowPolicy::Refuse, |gear| match verb {
                0 => gear.equip(Some(item)),
                1 => gear.attach(&content, item),
                2 => gear.detach(&content, AttachmentMount::Sight),
                3 => gear.unwear(ClothingSlot::Glasses, None),
                _ => gear.wear(item),
            });
            let expected = if verb == 0 && done.is_ok() { Some(item.guid) } else { held };
            prop_assert_eq!((count_items(&gear), gear.held().map(|item| item.guid)), (before.clone(), expected));
        }
    }
}
