//! A crate's things. While one is moved they are a further page of the inventory, so the same rules hold.

use serde::{Deserialize, Serialize};

use super::PlayerKit;
use crate::content::{Content, GridSize, ItemDef};
use crate::sim::inventory::{InventoryOccupancy, pages_for};
use crate::sim::{InventoryCell, InventoryEntry, InventoryPage, ItemPlacement, RequestRefusal};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StorageContainer {
    pub size: GridSize,
    pub items: Vec<InventoryEntry>,
}

impl PlayerKit {
    /// A copy in which `store` is the page `Page::CONTAINER`. What a missing mod left there is left out.
    #[must_use]
    pub fn with_container(&self, store: &StorageContainer, content: &Content) -> Self {
        let annex =
            GridSize(store.size.0.min(GridSize::MAX_SIDE), store.size.1.min(GridSize::MAX_SIDE));
        let mut both = Self { container_size: annex, ..self.clone() };
        both.inventory
            .0
            .extend(store.items.iter().filter(|it| content.item(it.item.guid).is_some()).cloned());
        both
    }

    /// Either end may be in `store`, which changes only if this succeeds.
    pub fn move_item_with_container(
        &mut self,
        store: &mut StorageContainer,
        content: &Content,
        from: InventoryCell,
        to: ItemPlacement,
    ) -> Result<(), RequestRefusal> {
        let mut both = self.with_container(store, content);
        both.move_item(content, from, to)?;
        store.items.retain(|it| content.item(it.item.guid).is_none());
        let stored = both.inventory.0.extract_if(.., |it| {
            it.place.is_some_and(|it| it.corner.page == InventoryPage::CONTAINER)
        });
        store.items.extend(stored.map(|it| InventoryEntry { is_held: false, ..it }));
        self.inventory = both.inventory;
        Ok(())
    }

    /// The first free place for it in the crate, or else on the player.
    pub fn find_free_place(
        &self,
        content: &Content,
        def: &ItemDef,
        in_store: bool,
    ) -> Option<ItemPlacement> {
        let mut room = InventoryOccupancy::empty(self, content);
        for (place, def) in
            self.inventory.0.iter().filter_map(|it| it.place.zip(content.item(it.item.guid)))
        {
            room.claim(place, def);
        }
        if in_store {
            room.claim_any(def, [InventoryPage::CONTAINER].into_iter())
        } else {
            room.claim_any(def, pages_for(def))
        }
    }
}

impl StorageContainer {
    /// For one that was saved: what has lost its room to a mod's item, or to a smaller crate, is returned.
    pub fn evict_misfits(&mut self, content: &Content) -> Vec<InventoryEntry> {
        let mut room = InventoryOccupancy::empty(
            &PlayerKit { container_size: self.size, ..PlayerKit::default() },
            content,
        );
        let is_lost = |it: &mut InventoryEntry| {
            let place = it.place.filter(|place| place.corner.page == InventoryPage::CONTAINER);
            content
                .item(it.item.guid)
                .is_some_and(|def| !place.is_some_and(|place| room.claim(place, def)))
        };
        self.items.extract_if(.., is_lost).collect()
    }
}
