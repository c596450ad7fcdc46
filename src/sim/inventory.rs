//! The items that a player carries, in the order that they were acquired, and where each lies.
//!
//! A change may leave items with no place, or on a page that has gone. `assign_places` then finds them room.

use serde::{Deserialize, Serialize};

use super::{
    InventoryCell, InventoryPage, ItemPlacement, ItemStack, OccupancyGrid, PlayerGear,
    RequestRefusal,
};
use crate::base::Guid;
use crate::content::{Content, GridSize, ItemDef};

const HANDS_SIZE: GridSize = GridSize(5, 3);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InventoryEntry {
    pub item: ItemStack,
    /// Every entry has a place once `assign_places` has run.
    pub place: Option<ItemPlacement>,
    /// At most one entry is held.
    pub is_held: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inventory(pub(super) Vec<InventoryEntry>);

pub fn page_size(page: InventoryPage, gear: &PlayerGear, content: &Content) -> GridSize {
    match page.slot() {
        Some(slot) => {
            gear.wardrobe.garment(slot, content).map(|garment| garment.pockets).unwrap_or_default()
        }
        None if page == InventoryPage::HANDS => HANDS_SIZE,
        None if page == InventoryPage::CONTAINER => gear.container_size,
        None if page.is_weapon_slot() => GridSize::one(),
        None => GridSize::default(),
    }
}

/// A gun goes to a weapon slot first, and a blade last. Pockets fill before the hands, which keeps
/// those free for what is large.
pub(super) fn pages_for(def: &ItemDef) -> impl Iterator<Item = InventoryPage> {
    let slots = |is_allowed: bool| InventoryPage::WEAPONS.into_iter().filter(move |_| is_allowed);
    slots(def.gun.is_some())
        .chain(InventoryPage::pockets())
        .chain([InventoryPage::HANDS])
        .chain(slots(def.melee.is_some()))
}

/// The taken cells of every page.
pub(super) struct InventoryOccupancy([OccupancyGrid; InventoryPage::COUNT]);

impl InventoryOccupancy {
    pub fn empty(gear: &PlayerGear, content: &Content) -> Self {
        let grid = |page: InventoryPage| OccupancyGrid::new(page, page_size(page, gear, content));
        Self(std::array::from_fn(|page| grid(InventoryPage(page as u8))))
    }

    pub fn claim(&mut self, place: ItemPlacement, def: &ItemDef) -> bool {
        let page = place.corner.page;
        (def.is_weapon() || !page.is_weapon_slot())
            && self.0.get_mut(usize::from(page.0)).is_some_and(|grid| grid.claim(place, def.size))
    }

    pub fn claim_any(
        &mut self,
        def: &ItemDef,
        mut pages: impl Iterator<Item = InventoryPage>,
    ) -> Option<ItemPlacement> {
        pages.find_map(|page| self.0[usize::from(page.0)].claim_any(def.size))
    }
}

impl Inventory {
    pub fn entries(&self) -> &[InventoryEntry] {
        &self.0
    }

    pub fn items(&self) -> impl Iterator<Item = &ItemStack> {
        self.0.iter().map(|entry| &entry.item)
    }

    pub fn find(&self, guid: Guid) -> Option<usize> {
        self.items().position(|item| item.guid == guid)
    }

    /// Returns the index of the entry that covers `cell`.
    pub fn at(&self, cell: InventoryCell, content: &Content) -> Option<usize> {
        let covers = |entry: &InventoryEntry| {
            Some(entry.place?.covers(content.item(entry.item.guid)?.size, cell))
        };
        self.0.iter().position(|entry| covers(entry) == Some(true))
    }

    pub fn count(&self, guid: Guid) -> u32 {
        self.items().filter(|item| item.guid == guid).map(|item| u32::from(item.count)).sum()
    }

    /// Adds `count` items in their initial state.
    pub fn add(&mut self, def: &ItemDef, count: u32) {
        self.stack(def, &ItemStack::new(def), count, None);
    }

    /// Adds `count` copies of `like`. They fill existing stacks first, and new stacks try `place`.
    pub fn stack(
        &mut self,
        def: &ItemDef,
        like: &ItemStack,
        mut count: u32,
        place: Option<ItemPlacement>,
    ) {
        let max_stack = u32::from(def.stack.get());
        for InventoryEntry { item, .. } in
            self.0.iter_mut().filter(|entry| entry.item.can_stack_with(like))
        {
            let added = max_stack.saturating_sub(u32::from(item.count)).min(count);
            item.count += added as u16;
            count -= added;
        }
        while count > 0 {
            let added = max_stack.min(count);
            self.push(ItemStack { count: added as u16, ..like.clone() }, place);
            count -= added;
        }
    }

    /// Takes `count` from the newest stacks. After a refusal some may have gone, so use it in a transaction.
    pub fn spend(&mut self, def: &ItemDef, count: u16) -> Result<(), RequestRefusal> {
        let mut left = count;
        while left > 0 {
            let lacking = || RequestRefusal::Lacks { item: def.name.clone(), count: left };
            let index =
                self.0.iter().rposition(|entry| entry.item.guid == def.guid).ok_or_else(lacking)?;
            left -= self.take(index, left).count;
        }
        Ok(())
    }

    pub fn push(&mut self, item: ItemStack, place: Option<ItemPlacement>) {
        self.0.push(InventoryEntry { item, place, is_held: false });
    }

    /// Takes up to `count` of the item with this index. If that is all, later ones move down.
    pub fn take(&mut self, index: usize, count: u16) -> ItemStack {
        let stack = &mut self.0[index].item;
        if count >= stack.count {
            return self.0.remove(index).item;
        }
        stack.count -= count;
        ItemStack { count, ..stack.clone() }
    }

    /// Leaves what still fits where it is, and finds room for the rest, the largest first. Returns
    /// what there is no room for, and what is of no known kind.
    pub(super) fn assign_places(
        &mut self,
        mut occupancy: InventoryOccupancy,
        content: &Content,
    ) -> Vec<InventoryEntry> {
        let mut unplaced = Vec::new();
        let mut misfits: Vec<_> =
            self.0.extract_if(.., |entry| content.item(entry.item.guid).is_none()).collect();
        for entry in &mut self.0 {
            let Some(def) = content.item(entry.item.guid) else { continue };
            entry.place = entry.place.filter(|place| occupancy.claim(*place, def));
            if entry.place.is_none() {
                unplaced.push((def, entry));
            }
        }
        unplaced.sort_by_key(|(def, _)| std::cmp::Reverse(def.size.area()));
        for (def, entry) in unplaced {
            entry.place = occupancy.claim_any(def, pages_for(def));
        }
        misfits.extend(self.0.extract_if(.., |entry| entry.place.is_none()));
        misfits
    }
}
