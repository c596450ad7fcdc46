//! What a player owns: the inventory, the wardrobe and what is in hand.
//!
//! Every change is tried on a copy and kept only if it all succeeds, so nothing is lost or doubled.

mod container;
mod moves;
mod weapons;

pub use container::StorageContainer;
use serde::{Deserialize, Serialize};
pub use weapons::{SPARE_MAGAZINES, rounds_of};

use super::inventory::{Inventory, InventoryEntry, InventoryOccupancy};
use super::{InventoryCell, InventoryPage, ItemPlacement, ItemStack, RequestRefusal, Wardrobe};
use crate::content::{ClothingSlot, Content, GridSize, HeldItemCategory, ItemDef, Loadout};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerKit {
    pub inventory: Inventory,
    pub wardrobe: Wardrobe,
    /// What is owned but out of play, because its mod is missing or the room that it had has gone.
    #[serde(skip)]
    pub shelved: Vec<InventoryEntry>,
    /// The size of the crate whose things are among these, for as long as one is being moved.
    #[serde(skip)]
    pub(super) container_size: GridSize,
}

/// What becomes of a change after which not everything fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OverflowPolicy {
    Refuse,
    Spill,
}

impl PlayerKit {
    /// Keeps what `change` did only if it succeeds. Also returns what spilled.
    pub fn transact<T>(
        &mut self,
        content: &Content,
        overflow: OverflowPolicy,
        change: impl FnOnce(&mut Self) -> Result<T, RequestRefusal>,
    ) -> Result<(T, Vec<ItemStack>), RequestRefusal> {
        let mut draft = self.clone();
        let result = change(&mut draft)?;
        let misfits =
            draft.inventory.assign_places(InventoryOccupancy::empty(&draft, content), content);
        let (spilled, unknown): (Vec<_>, Vec<_>) =
            misfits.into_iter().partition(|it| content.item(it.item.guid).is_some());
        let sizes = spilled.iter().filter_map(|it| Some(content.item(it.item.guid)?.size));
        if let Some(size) =
            sizes.max_by_key(|size| size.area()).filter(|_| overflow == OverflowPolicy::Refuse)
        {
            return Err(RequestRefusal::NoRoom { size, count: spilled.len() as u32 });
        }
        draft.shelved.extend(unknown);
        *self = draft;
        Ok((result, spilled.into_iter().map(|it| it.item).collect()))
    }

    /// Puts back something that was stored. `revive` must follow the last.
    pub fn restore_entry(&mut self, stowed: InventoryEntry, is_shelved: bool) {
        if is_shelved { &mut self.shelved } else { &mut self.inventory.0 }.push(stowed);
    }

    /// For one that was stored, perhaps under other mods: all that can come back into play does.
    /// Returns what has no room, unless that may be in the pockets of a missing mod's garment.
    pub fn finish_restore(&mut self, content: &Content) -> Vec<ItemStack> {
        for stowed in std::mem::take(&mut self.shelved) {
            self.inventory.push(
                ItemStack { guid: content.resolve_legacy_guid(stowed.item.guid), ..stowed.item },
                stowed.place,
            );
        }
        for item in self.wardrobe.resolve(content) {
            self.inventory.push(item, None);
        }
        self.shelved =
            self.inventory.assign_places(InventoryOccupancy::empty(self, content), content);
        let can_be_held =
            |index: &usize| content.usage(self.inventory.0[*index].item.guid).is_some();
        self.set_held(self.held_index().filter(can_be_held));
        let is_missing = |slot: &ClothingSlot| {
            self.wardrobe.worn(*slot).is_some_and(|it| content.item(it.guid).is_none())
        };
        if ClothingSlot::all().iter().any(is_missing) { Vec::new() } else { self.unshelve(content) }
    }

    /// Takes what is shelved only for want of room.
    pub fn unshelve(&mut self, content: &Content) -> Vec<ItemStack> {
        self.shelved
            .extract_if(.., |it| content.item(it.item.guid).is_some())
            .map(|it| it.item)
            .collect()
    }

    /// With the first item in hand, what fits it on it, and garments worn.
    pub fn of_loadout(content: &Content, loadout: &Loadout) -> Result<Self, RequestRefusal> {
        let items = || loadout.items.iter().filter_map(|id| content.item_named(id).ok());
        let mut kit = Self::default();
        for item in items() {
            kit.give(content, item, 1);
        }
        kit.equip(items().next())?;
        for item in items() {
            if item.garment.is_some() {
                kit.wear(item)?;
            } else if kit.mount_for(content, item).is_some() {
                kit.attach(content, item)?;
            }
        }
        Ok(kit)
    }

    fn held_index(&self) -> Option<usize> {
        self.inventory.0.iter().position(|it| it.is_held)
    }

    pub fn held(&self) -> Option<&ItemStack> {
        Some(&self.inventory.0[self.held_index()?].item)
    }

    pub fn holds_from(&self, page: InventoryPage) -> bool {
        self.inventory
            .0
            .iter()
            .any(|it| it.is_held && it.place.is_some_and(|it| it.corner.page == page))
    }

    fn set_held(&mut self, index: Option<usize>) {
        for (at, it) in (0..).zip(&mut self.inventory.0) {
            it.is_held = Some(at) == index;
        }
    }

    pub fn equip(&mut self, item: Option<&ItemDef>) -> Result<(), RequestRefusal> {
        let index = match item {
            Some(item) if item.usage().is_none() => {
                return Err(RequestRefusal::wrong_kind(item, "thing to hold"));
            }
            Some(item) if self.held().is_some_and(|held| held.guid == item.guid) => return Ok(()),
            item => item.map(|item| self.index_of(item)).transpose()?,
        };
        self.set_held(index);
        Ok(())
    }

    /// Takes what is in `cell` in hand.
    pub fn hold(&mut self, content: &Content, cell: InventoryCell) -> Result<(), RequestRefusal> {
        let (index, def) = self.in_cell(content, cell)?;
        def.usage().ok_or_else(|| RequestRefusal::wrong_kind(def, "thing to hold"))?;
        self.set_held(Some(index));
        Ok(())
    }

    /// What can be held, each kind once, by pouch and then in the order that it was got.
    pub fn hotbar<'a>(&self, content: &'a Content) -> Vec<(HeldItemCategory, &'a ItemDef)> {
        let items = self.inventory.items().enumerate();
        let firsts = items.filter(|(index, item)| self.inventory.find(item.guid) == Some(*index));
        let defs = firsts.filter_map(|(_, item)| content.item(item.guid));
        let mut belt: Vec<_> =
            defs.filter_map(|def| Some((def.usage()?.category(), def))).collect();
        belt.sort_by_key(|(pouch, _)| *pouch);
        belt
    }

    /// Puts on what is in `cell`, or with `Cell::NOTHING` takes the garment off.
    pub fn wear_from_cell(
        &mut self,
        content: &Content,
        slot: ClothingSlot,
        cell: InventoryCell,
    ) -> Result<(), RequestRefusal> {
        if cell.page == InventoryCell::NOTHING.page {
            return self.unwear(slot, None);
        }
        let (index, def) = self.in_cell(content, cell)?;
        if def.slot() != Some(slot) {
            return Err(RequestRefusal::wrong_kind(def, &format!("garment for the {slot} slot")));
        }
        let place = self.inventory.0[index].place;
        let garment = self.inventory.take(index, 1);
        self.put_on(slot, garment, place);
        Ok(())
    }

    /// The first of its kind in the inventory.
    pub fn wear(&mut self, item: &ItemDef) -> Result<(), RequestRefusal> {
        let slot = item.slot().ok_or_else(|| RequestRefusal::wrong_kind(item, "garment"))?;
        let garment = self.inventory.take(self.index_of(item)?, 1);
        self.put_on(slot, garment, None);
        Ok(())
    }

    /// What it replaces goes to the inventory, at `place` if it fits there.
    pub fn put_on(&mut self, slot: ClothingSlot, garment: ItemStack, place: Option<ItemPlacement>) {
        self.unwear(slot, place).ok();
        self.wardrobe.replace(slot, Some(garment));
    }

    pub fn unwear(
        &mut self,
        slot: ClothingSlot,
        place: Option<ItemPlacement>,
    ) -> Result<(), RequestRefusal> {
        let old = self.take_off(slot)?;
        self.inventory.push(old, place);
        Ok(())
    }

    /// What was held from its pockets is put away.
    pub fn take_off(&mut self, slot: ClothingSlot) -> Result<ItemStack, RequestRefusal> {
        let old = self.wardrobe.replace(slot, None).ok_or(RequestRefusal::EmptySlot(slot))?;
        if self.holds_from(InventoryPage::of(slot)) {
            self.set_held(None);
        }
        Ok(old)
    }

    /// Takes up to `count` of what is in hand.
    pub fn take_held(&mut self, count: u16) -> Result<ItemStack, RequestRefusal> {
        Ok(self.inventory.take(self.held_index().ok_or(RequestRefusal::NothingHeld)?, count))
    }

    /// Takes a whole stack of `item`: the one in hand, if that is it.
    pub fn take_stack(&mut self, item: &ItemDef) -> Result<ItemStack, RequestRefusal> {
        match self.held() {
            Some(held) if held.guid == item.guid => self.take_held(u16::MAX),
            _ => Ok(self.inventory.take(self.index_of(item)?, u16::MAX)),
        }
    }

    pub fn take_from(
        &mut self,
        content: &Content,
        cell: InventoryCell,
    ) -> Result<ItemStack, RequestRefusal> {
        Ok(self.inventory.take(self.in_cell(content, cell)?.0, u16::MAX))
    }

    /// Empties the inventory.
    pub fn take_all(&mut self) -> Vec<ItemStack> {
        self.inventory.0.drain(..).map(|it| it.item).collect()
    }

    /// Empties every slot, and returns the garments that outlast their wearer.
    pub fn strip(&mut self, content: &Content) -> Vec<ItemStack> {
        let worn = ClothingSlot::all().map(|slot| self.wardrobe.replace(slot, None));
        let (known, unknown): (Vec<_>, Vec<_>) =
            worn.into_iter().flatten().partition(|it| content.item(it.guid).is_some());
        for item in unknown {
            self.inventory.push(item, None);
        }
        let drops =
            |item: &ItemStack| content.garment(item.guid).is_some_and(|it| it.drops_on_death);
        known.into_iter().filter(drops).collect()
    }

    fn index_of(&self, item: &ItemDef) -> Result<usize, RequestRefusal> {
        self.inventory.find(item.guid).ok_or_else(|| RequestRefusal::NotOwned(item.id.clone()))
    }

    fn in_cell<'a>(
        &self,
        content: &'a Content,
        cell: InventoryCell,
    ) -> Result<(usize, &'a ItemDef), RequestRefusal> {
        let index = self.inventory.at(cell, content).ok_or(RequestRefusal::EmptyCell)?;
        Ok((
            index,
            content.item(self.inventory.0[index].item.guid).ok_or(RequestRefusal::UnknownItem)?,
        ))
    }
}
