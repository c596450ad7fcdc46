//! A crate's things. While one is moved they are a further page of the inventory, so the same rules hold.

use serde::{Deserialize, Serialize};

use super::Kit;
use crate::content::{Cells, Content, ItemDef};
use crate::sim::inventory::{Room, pages_for};
use crate::sim::{Cell, Page, Place, Refusal, Stowed};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Store {
    pub size: Cells,
    pub items: Vec<Stowed>,
}

impl Kit {
    /// A copy in which `store` is the page `Page::STORE`. What a missing mod left there is left out.
    #[must_use]
    pub fn with_store(&self, store: &Store, content: &Content) -> Self {
        let annex = Cells(store.size.0.min(Cells::LONGEST), store.size.1.min(Cells::LONGEST));
        let mut both = Self { annex, ..self.clone() };
        both.inventory
            .0
            .extend(store.items.iter().filter(|it| content.item(it.item.guid).is_some()).cloned());
        both
    }

    /// Either end may be in `store`, which changes only if this succeeds.
    pub fn shift_with(
        &mut self,
        store: &mut Store,
        content: &Content,
        from: Cell,
        to: Place,
    ) -> Result<(), Refusal> {
        let mut both = self.with_store(store, content);
        both.shift(content, from, to)?;
        store.items.retain(|it| content.item(it.item.guid).is_none());
        let stored = both
            .inventory
            .0
            .extract_if(.., |it| it.place.is_some_and(|it| it.corner.page == Page::STORE));
        store.items.extend(stored.map(|it| Stowed { is_held: false, ..it }));
        self.inventory = both.inventory;
        Ok(())
    }

    /// The first free place for it in the crate, or else on the player.
    pub fn vacancy(&self, content: &Content, def: &ItemDef, in_store: bool) -> Option<Place> {
        let mut room = Room::empty(self, content);
        for (place, def) in
            self.inventory.0.iter().filter_map(|it| it.place.zip(content.item(it.item.guid)))
        {
            room.claim(place, def);
        }
        if in_store {
            room.claim_any(def, [Page::STORE].into_iter())
        } else {
            room.claim_any(def, pages_for(def))
        }
    }
}

impl Store {
    /// For one that was saved: what has lost its room to a mod's item, or to a smaller crate, is returned.
    pub fn settle(&mut self, content: &Content) -> Vec<Stowed> {
        let mut room = Room::empty(&Kit { annex: self.size, ..Kit::default() }, content);
        let is_lost = |it: &mut Stowed| {
            let place = it.place.filter(|place| place.corner.page == Page::STORE);
            content
                .item(it.item.guid)
                .is_some_and(|def| !place.is_some_and(|place| room.claim(place, def)))
        };
        self.items.extract_if(.., is_lost).collect()
    }
}
