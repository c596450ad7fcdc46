//! The parts of `state` that are about what is worn, carried and lying about.

use glam::Vec3;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::base::Guid;
use crate::client::Client;
use crate::content::{Content, Slot};
use crate::sim::{Character, Feature, Stowed, Toggle, Wardrobe};

#[derive(Serialize)]
pub struct Looks {
    wardrobe: Map<String, Value>,
    toggles: Map<String, Value>,
    character: Map<String, Value>,
}

#[derive(Serialize)]
pub struct Carried<'a> {
    item: &'a str,
    count: u16,
    quality: u8,
    state: &'a [u8],
    /// Its page, column and row.
    cell: Option<[u8; 3]>,
    turned: bool,
}

#[derive(Serialize)]
pub struct Loose<'a> {
    item: &'a str,
    count: u16,
    quality: u8,
    death_drop: bool,
    position: Vec3,
}

pub fn id(content: &Content, guid: Guid) -> &str {
    content.item(guid).map_or("unknown", |item| &item.id)
}

pub fn looks(wardrobe: &Wardrobe, character: &Character, content: &Content) -> Looks {
    let worn = |slot: Slot| {
        let item = wardrobe.worn(slot);
        json!(item.map(
            |it| json!({ "item": id(content, it.guid), "quality": it.quality, "state": it.state })
        ))
    };
    let chosen =
        |it: Feature| (it.key(content), json!(character.choice(it, content).map(|it| it.id)));
    Looks {
        wardrobe: Slot::all().into_iter().map(|slot| (slot.to_string(), worn(slot))).collect(),
        toggles: Toggle::ALL
            .into_iter()
            .map(|it| (it.to_string(), wardrobe.toggles.is_on(it).into()))
            .collect(),
        character: Feature::all(content).into_iter().map(chosen).collect(),
    }
}

pub fn carried<'a>(stowed: &'a [Stowed], content: &'a Content) -> Vec<Carried<'a>> {
    let carried = stowed.iter().map(|Stowed { item, place, .. }| Carried {
        item: id(content, item.guid),
        count: item.count,
        quality: item.quality,
        state: &item.state,
        cell: place.map(|it| [it.corner.page.0, it.corner.x, it.corner.y]),
        turned: place.is_some_and(|it| it.is_turned),
    });
    carried.collect()
}

pub fn loose(client: &Client, is_loot: bool) -> Vec<Loose<'_>> {
    let loose = client.loose(1.0).filter(|(_, it)| it.is_loot == is_loot).map(|(_, it)| Loose {
        item: id(&client.content, it.guid),
        count: it.count,
        quality: it.quality,
        death_drop: it.is_death_drop,
        position: it.position,
    });
    loose.collect()
}
