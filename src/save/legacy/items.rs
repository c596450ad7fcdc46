//! Reads the columns of an item, in an inventory or on the ground.

use anyhow::{Result, ensure};
use glam::Quat;
use rusqlite::Row;

use super::tables::read_floats;
use crate::base::{Guid, PlayerId};
use crate::sim::{
    DroppedItemRecord, InventoryCell, InventoryEntry, InventoryPage, ItemDropCause, ItemPlacement,
    ItemStack, MAX_QUALITY,
};

fn read_item(row: &Row) -> Result<ItemStack> {
    let guid = Guid::from_bytes(row.get("guid")?);
    let count = row.get("count")?;
    let item = ItemStack { guid, count, quality: row.get("quality")?, state: row.get("state")? };
    ensure!(
        count > 0 && item.quality <= MAX_QUALITY && item.state.len() <= u8::MAX.into(),
        "no item can be like it"
    );
    Ok(item)
}

pub fn read_inventory_item(row: &Row) -> Result<InventoryEntry> {
    let mut place = None;
    if let Some(page) = row.get::<_, Option<u8>>("page")? {
        let corner =
            InventoryCell { page: InventoryPage(page), x: row.get("x")?, y: row.get("y")? };
        place = Some(ItemPlacement { corner, is_turned: row.get("turned")? });
    }
    Ok(InventoryEntry { item: read_item(row)?, place, is_held: false })
}

pub fn read_dropped_item(row: &Row) -> Result<DroppedItemRecord> {
    let rotation = Quat::from_array(read_floats(row, ["qx", "qy", "qz", "qw"])?);
    Ok(DroppedItemRecord {
        item: read_item(row)?,
        position: read_floats(row, ["x", "y", "z"])?.into(),
        rotation: if rotation.is_normalized() { rotation } else { Quat::IDENTITY },
        ticks_left: row.get("ticks_left")?,
        // The owner is not known, so no other player's presence may make the item expire.
        owner: PlayerId::NOBODY,
        cause: if row.get("death_drop")? { ItemDropCause::Died } else { ItemDropCause::Spilled },
    })
}
