//! The parts of `state` that are about items: worn, carried and dropped.

use glam::Vec3;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::base::Guid;
use crate::client::Client;
use crate::content::{ClothingSlot, Content};
use crate::sim::{Character, CharacterFeature, CosmeticToggle, InventoryEntry, Wardrobe};

#[derive(Serialize)]
pub struct AppearanceJson {
    wardrobe: Map<String, Value>,
    toggles: Map<String, Value>,
    character: Map<String, Value>,
}

#[derive(Serialize)]
pub struct InventoryItemJson<'a> {
    item: &'a str,
    count: u16,
    quality: u8,
    state: &'a [u8],
    /// The page, column and row of the item's corner.
    cell: Option<[u8; 3]>,
    turned: bool,
}

#[derive(Serialize)]
pub struct DroppedItemJson<'a> {
    item: &'a str,
    count: u16,
    quality: u8,
    death_drop: bool,
    position: Vec3,
}

pub fn item_id(content: &Content, guid: Guid) -> &str {
    content.item(guid).map_or("unknown", |item| &item.id)
}

pub fn appearance(wardrobe: &Wardrobe, character: &Character, content: &Content) -> AppearanceJson {
    let worn = |slot: ClothingSlot| {
        let Some(item) = wardrobe.worn(slot) else { return Value::Null };
        json!({ "item": item_id(content, item.guid), "quality": item.quality, "state": item.state })
    };
    let chosen = |feature: CharacterFeature| {
        let id = character.choice(feature, content).map(|choice| choice.id);
        (feature.key(content), json!(id))
    };
    AppearanceJson {
        wardrobe: ClothingSlot::all()
            .into_iter()
            .map(|slot| (slot.to_string(), worn(slot)))
            .collect(),
        toggles: CosmeticToggle::ALL
            .into_iter()
            .map(|toggle| (toggle.to_string(), wardrobe.toggles.is_on(toggle).into()))
            .collect(),
        character: CharacterFeature::all(content).into_iter().map(chosen).collect(),
    }
}

pub fn inventory_items<'a>(
    entries: &'a [InventoryEntry],
    content: &'a Content,
) -> Vec<InventoryItemJson<'a>> {
    let carried = entries.iter().map(|InventoryEntry { item, place, .. }| InventoryItemJson {
        item: item_id(content, item.guid),
        count: item.count,
        quality: item.quality,
        state: &item.state,
        cell: place.map(|place| [place.corner.page.0, place.corner.x, place.corner.y]),
        turned: place.is_some_and(|place| place.is_turned),
    });
    carried.collect()
}

pub fn dropped_items(client: &Client, is_loot: bool) -> Vec<DroppedItemJson<'_>> {
    let items =
        client.dropped_items(1.0).filter(|(_, item)| item.is_loot == is_loot).map(|(_, item)| {
            DroppedItemJson {
                item: item_id(&client.content, item.guid),
                count: item.count,
                quality: item.quality,
                death_drop: item.is_death_drop,
                position: item.position,
            }
        });
    items.collect()
}
