//! Storage containers. While an item is moved, the container is one more page of the inventory, so
//! the same rules hold.

use serde::{Deserialize, Serialize};

use super::PlayerGear;
use crate::content::map::FixtureId;
use crate::content::{Content, GridSize, ItemDef};
use crate::sim::building::PieceId;
use crate::sim::inventory::{InventoryOccupancy, pages_for};
use crate::sim::{
    InventoryCell, InventoryEntry, InventoryPage, ItemPlacement, ItemStack, RequestRefusal,
};

/// A container is a piece that somebody built, or one of the map's fixtures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContainerId {
    Piece(PieceId),
    Fixture(FixtureId),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StorageContainer {
    pub size: GridSize,
    pub items: Vec<InventoryEntry>,
}

impl PlayerGear {
    /// Returns a copy that has `container` as the page `InventoryPage::CONTAINER`.
    /// The items of missing mods are left out.
    #[must_use]
    pub fn with_container(&self, container: &StorageContainer, content: &Content) -> Self {
        let GridSize(width, height) = container.size;
        let container_size =
            GridSize(width.min(GridSize::MAX_SIDE), height.min(GridSize::MAX_SIDE));
        let mut both = Self { container_size, ..self.clone() };
        let known = container.items.iter().filter(|entry| content.item(entry.item.guid).is_some());
        both.inventory.0.extend(known.cloned());
        both
    }

    /// Either end may be in `container`, which changes only if the move succeeds.
    pub fn move_item_with_container(
        &mut self,
        container: &mut StorageContainer,
        content: &Content,
        from: InventoryCell,
        to: ItemPlacement,
    ) -> Result<(), RequestRefusal> {
        let mut both = self.with_container(container, content);
        both.move_item(content, from, to)?;
        container.items.retain(|entry| content.item(entry.item.guid).is_none());
        let stored = both.inventory.0.extract_if(.., |entry| {
            entry.place.is_some_and(|place| place.corner.page == InventoryPage::CONTAINER)
        });
        container.items.extend(stored.map(|entry| InventoryEntry { is_held: false, ..entry }));
        self.inventory = both.inventory;
        Ok(())
    }

    /// Finds the first free place for an item, either in the container or on the player.
    pub fn find_free_place(
        &self,
        content: &Content,
        def: &ItemDef,
        in_container: bool,
    ) -> Option<ItemPlacement> {
        let mut occupancy = InventoryOccupancy::empty(self, content);
        for entry in &self.inventory.0 {
            if let Some(place) = entry.place
                && let Some(def) = content.item(entry.item.guid)
            {
                occupancy.claim(place, def);
            }
        }
        if in_container {
            occupancy.claim_any(def, [InventoryPage::CONTAINER].into_iter())
        } else {
            occupancy.claim_any(def, pages_for(def))
        }
    }
}

impl StorageContainer {
    /// Puts `item` in the first free place. An item for which there is no room is not added.
    pub fn add(&mut self, content: &Content, item: ItemStack) {
        let both = PlayerGear::default().with_container(self, content);
        let place =
            content.item(item.guid).and_then(|def| both.find_free_place(content, def, true));
        if place.is_some() {
            self.items.push(InventoryEntry { item, place, is_held: false });
        }
    }

    /// After loading, removes and returns the items that have lost their room to a mod's item or to
    /// a smaller container.
    pub fn evict_misfits(&mut self, content: &Content) -> Vec<InventoryEntry> {
        let mut occupancy = InventoryOccupancy::empty(
            &PlayerGear { container_size: self.size, ..PlayerGear::default() },
            content,
        );
        let is_lost = |entry: &mut InventoryEntry| {
            let place = entry.place.filter(|place| place.corner.page == InventoryPage::CONTAINER);
            content
                .item(entry.item.guid)
                .is_some_and(|def| !place.is_some_and(|place| occupancy.claim(place, def)))
        };
        self.items.extract_if(.., is_lost).collect()
    }
}
