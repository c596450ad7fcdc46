//! The JSON in a world's rows. These types are the format: the game's own may change freely.
//!
//! A field may be added with `#[serde(default)]`, and none may be renamed.

mod body;
mod map;
mod player;
mod story;
mod weather;
mod zombie;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
pub use map::{SavedDroppedItem, SavedMap, SavedPiece};
pub use player::SavedPlayer;
use serde::{Deserialize, Serialize};

use crate::base::Guid;
use crate::sim::{self, InventoryCell, InventoryPage, ItemPlacement};

/// Every number is clamped to this as it is saved, so that none can overflow the physics.
const MAX_MAGNITUDE: f32 = 1e5;
/// Every speed is clamped to this many metres or radians a second as it is read.
const MAX_SPEED: f32 = 100.0;

/// JSON has no NaN and no infinity, and one of them must not make a world unreadable.
fn finite<const N: usize>(numbers: impl Into<[f32; N]>) -> [f32; N] {
    numbers.into().map(finite_number)
}

fn finite_number(number: f32) -> f32 {
    if number.is_nan() { 0.0 } else { number.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE) }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(PartialEq, Serialize, Deserialize)]
struct SavedItem {
    guid: Guid,
    count: u16,
    quality: u8,
    /// The item's state bytes, in Base64.
    #[serde(default, skip_serializing_if = "is_default")]
    state: String,
}

impl SavedItem {
    fn of(item: &sim::ItemStack) -> Self {
        let state = BASE64_STANDARD.encode(&item.state);
        Self { guid: item.guid, count: item.count, quality: item.quality, state }
    }

    fn read(self) -> Result<sim::ItemStack> {
        let Self { guid, count, quality, state } = self;
        Ok(sim::ItemStack { guid, count, quality, state: BASE64_STANDARD.decode(state)? })
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
struct SavedInventoryItem {
    item: SavedItem,
    /// The page, the column and the row.
    cell: Option<[u8; 3]>,
    #[serde(default, skip_serializing_if = "is_default")]
    turned: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    held: bool,
}

impl SavedInventoryItem {
    fn of(entry: &sim::InventoryEntry) -> Self {
        let sim::InventoryEntry { item, place, is_held } = entry;
        Self {
            item: SavedItem::of(item),
            cell: place.map(|ItemPlacement { corner, .. }| [corner.page.0, corner.x, corner.y]),
            turned: place.is_some_and(|place| place.is_turned),
            held: *is_held,
        }
    }

    fn read(self) -> Result<sim::InventoryEntry> {
        let corner =
            self.cell.map(|[page, x, y]| InventoryCell { page: InventoryPage(page), x, y });
        let place = corner.map(|corner| ItemPlacement { corner, is_turned: self.turned });
        Ok(sim::InventoryEntry { item: self.item.read()?, place, is_held: self.held })
    }
}
