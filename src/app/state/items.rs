//! The parts of `state` that are about what is worn, carried and lying about.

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
    /// Its page, column and row.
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
        let item = wardrobe.worn(slot);
        json!(item.map(
            |it| json!({ "item": item_id(content, it.guid), "quality": it.quality, "state": it.state })
        ))
    };
    let chosen = |it: CharacterFeature| {
        (it.key(content), json!(character.choice(it, content).map(|it| it.id)))
    };
    AppearanceJson {
        wardrobe: ClothingSlot::all()
            .into_iter()
            .map(|slot| (slot.to_string(), worn(slot)))
            .collect(),
        toggles: CosmeticToggle::ALL
            .into_iter()
            .map(|it| (it.to_string(), wardrobe.toggles.is_on(it).into()))
            .collect(),
        character: CharacterFeature::all(content).into_iter().map(chosen).collect(),
    }
}

pub fn inventory_items<'a>(
    stowed: &'a [InventoryEntry],
    content: &'a Content,
) -> Vec<InventoryItemJson<'a>> {
    let carried = stowed.iter().map(|InventoryEntry { item, place, .. }| InventoryItemJson {
        item: item_id(content, item.guid),
        count: item.count,
        quality: item.quality,
        state: &item.state,
        cell: place.map(|it| [it.corner.page.0, it.corner.x, it.corner.y]),
        turned: place.is_some_and(|it| it.is_turned),
    });
    carried.collect()
}

pub fn dropped_items(client: &Client, is_loot: bool) -> Vec<DroppedItemJson<'_>> {
    let loose = client.dropped_items(1.0).filter(|(_, it)| it.is_loot == is_loot).map(|(_, it)| {
        DroppedItemJson {
            item: item_id(&client.content, it.guid),
            count: it.count,
            quality: it.quality,
            death_drop: it.is_death_drop,
            position: it.position,
        }
    });
    loose.collect()
}
