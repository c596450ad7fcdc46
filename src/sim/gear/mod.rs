//! What a player owns: the inventory, the wardrobe and what is in hand.
//!
//! Every change is tried on a copy and kept only if it all succeeds, so nothing is lost or doubled.

mod container;
mod hotbar;
mod moves;
mod weapons;

pub use container::{ContainerId, StorageContainer};
pub use hotbar::{HOTBAR_SLOTS, Hotbar};
use serde::{Deserialize, Serialize};
pub use weapons::{SPARE_MAGAZINES, rounds_of};

use super::inventory::{Inventory, InventoryEntry, InventoryOccupancy};
use super::{InventoryCell, InventoryPage, ItemPlacement, ItemStack, RequestRefusal, Wardrobe};
use crate::base::Guid;
use crate::content::{ClothingSlot, Content, GridSize, HeldItemCategory, ItemDef};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerGear {
    pub inventory: Inventory,
    pub wardrobe: Wardrobe,
    pub hotbar: Hotbar,
    /// These items are owned but out of play, because their mod is missing or their room has gone.
    #[serde(skip)]
    pub shelved: Vec<InventoryEntry>,
    /// While an item is moved to or from a container, this is the size of the container's page.
    #[serde(skip)]
    pub(super) container_size: GridSize,
}

/// What becomes of a change after which not everything fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InventoryOverflowPolicy {
    Refuse,
    Spill,
}

impl PlayerGear {
    /// Runs `change` on a copy, and keeps the copy only if it succeeds. Also returns what spilled.
    pub fn transact<T>(
        &mut self,
        content: &Content,
        overflow: InventoryOverflowPolicy,
        change: impl FnOnce(&mut Self) -> Result<T, RequestRefusal>,
    ) -> Result<(T, Vec<ItemStack>), RequestRefusal> {
        let mut draft = self.clone();
        let result = change(&mut draft)?;
        let misfits =
            draft.inventory.assign_places(InventoryOccupancy::empty(&draft, content), content);
        let (spilled, unknown): (Vec<_>, Vec<_>) =
            misfits.into_iter().partition(|entry| content.item(entry.item.guid).is_some());
        let sizes = spilled.iter().filter_map(|entry| Some(content.item(entry.item.guid)?.size));
        if overflow == InventoryOverflowPolicy::Refuse
            && let Some(size) = sizes.max_by_key(|size| size.area())
        {
            return Err(RequestRefusal::NoRoom { size, count: spilled.len() as u32 });
        }
        draft.shelved.extend(unknown);
        *self = draft;
        Ok((result, spilled.into_iter().map(|entry| entry.item).collect()))
    }

    /// Puts back a saved entry. `finish_restore` must follow the last one.
    pub fn restore_entry(&mut self, entry: InventoryEntry, is_shelved: bool) {
        if is_shelved {
            self.shelved.push(entry);
        } else {
            self.inventory.0.push(entry);
        }
    }

    /// Brings back into play all of a saved gear that can come back, perhaps under other mods.
    /// Returns what has no room, unless that may belong in the pockets of a missing mod's garment.
    pub fn finish_restore(&mut self, content: &Content) -> Vec<ItemStack> {
        for entry in std::mem::take(&mut self.shelved) {
            self.inventory.push(
                ItemStack { guid: content.resolve_legacy_guid(entry.item.guid), ..entry.item },
                entry.place,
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
            self.wardrobe.worn(*slot).is_some_and(|worn| content.item(worn.guid).is_none())
        };
        if ClothingSlot::all().iter().any(is_missing) { Vec::new() } else { self.unshelve(content) }
    }

    /// Takes the items that are shelved only for want of room.
    pub fn unshelve(&mut self, content: &Content) -> Vec<ItemStack> {
        self.shelved
            .extract_if(.., |entry| content.item(entry.item.guid).is_some())
            .map(|entry| entry.item)
            .collect()
    }

    /// Makes gear with the first of `ids` in hand, its attachments fitted and the garments worn.
    pub fn of_items(content: &Content, ids: &[String]) -> Result<Self, RequestRefusal> {
        let items = || ids.iter().filter_map(|id| content.item_named(id).ok());
        let mut gear = Self::default();
        for item in items() {
            gear.give(content, item, 1);
        }
        gear.equip(items().next())?;
        for item in items() {
            if item.garment.is_some() {
                gear.wear(item)?;
            } else if gear.mount_for(content, item).is_some() {
                gear.attach(content, item)?;
            }
        }
        Ok(gear)
    }

    fn held_index(&self) -> Option<usize> {
        self.inventory.0.iter().position(|entry| entry.is_held)
    }

    pub fn held(&self) -> Option<&ItemStack> {
        Some(&self.inventory.0[self.held_index()?].item)
    }

    /// Whether an item of this kind is carried or worn.
    pub fn owns(&self, guid: Guid) -> bool {
        let is_worn =
            |slot: &ClothingSlot| self.wardrobe.worn(*slot).is_some_and(|item| item.guid == guid);
        self.inventory.find(guid).is_some() || ClothingSlot::all().iter().any(is_worn)
    }

    pub fn holds_from(&self, page: InventoryPage) -> bool {
        let is_on_page = |place: ItemPlacement| place.corner.page == page;
        self.inventory.0.iter().any(|entry| entry.is_held && entry.place.is_some_and(is_on_page))
    }

    fn set_held(&mut self, held: Option<usize>) {
        for (index, entry) in self.inventory.0.iter_mut().enumerate() {
            entry.is_held = Some(index) == held;
        }
    }

    pub fn equip(&mut self, item: Option<&ItemDef>) -> Result<(), RequestRefusal> {
        let index = match item {
            Some(item) if item.usage().is_none() => {
                return Err(RequestRefusal::wrong_kind(item, "thing to hold"));
            }
            Some(item) if self.held().is_some_and(|held| held.guid == item.guid) => return Ok(()),
            Some(item) => Some(self.index_of(item)?),
            None => None,
        };
        self.set_held(index);
        Ok(())
    }

    /// Takes what is in `cell` in hand.
    pub fn hold(&mut self, content: &Content, cell: InventoryCell) -> Result<(), RequestRefusal> {
        let (index, def) = self.in_cell(content, cell)?;
        if def.usage().is_none() {
            return Err(RequestRefusal::wrong_kind(def, "thing to hold"));
        }
        self.set_held(Some(index));
        Ok(())
    }

    /// Lists each kind of item that can be held, with those on the hotbar first, and the rest by category.
    pub fn holdable_items<'a>(&self, content: &'a Content) -> Vec<(HeldItemCategory, &'a ItemDef)> {
        let items = self.inventory.items().enumerate();
        let firsts = items.filter(|(index, item)| self.inventory.find(item.guid) == Some(*index));
        let defs = firsts.filter_map(|(_, item)| content.item(item.guid));
        let mut hotbar: Vec<_> =
            defs.filter_map(|def| Some((def.usage()?.category(), def))).collect();
        hotbar.sort_by_key(|(category, def)| {
            (self.hotbar.slot_of(def.guid).unwrap_or(HOTBAR_SLOTS), *category)
        });
        hotbar
    }

    /// Puts on what is in `cell`, or with `InventoryCell::NOTHING` takes the garment off.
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

    /// Puts on the first garment of this kind in the inventory.
    pub fn wear(&mut self, item: &ItemDef) -> Result<(), RequestRefusal> {
        let slot = item.slot().ok_or_else(|| RequestRefusal::wrong_kind(item, "garment"))?;
        let garment = self.inventory.take(self.index_of(item)?, 1);
        self.put_on(slot, garment, None);
        Ok(())
    }

    /// The garment that this replaces goes to the inventory, at `place` if it fits there.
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

    /// An item that was held from the garment's pockets is put away.
    pub fn take_off(&mut self, slot: ClothingSlot) -> Result<ItemStack, RequestRefusal> {
        let old = self.wardrobe.replace(slot, None).ok_or(RequestRefusal::EmptySlot(slot))?;
        if self.holds_from(InventoryPage::of(slot)) {
            self.set_held(None);
        }
        Ok(old)
    }

    /// Takes up to `count` of the held stack.
    pub fn take_held(&mut self, count: u16) -> Result<ItemStack, RequestRefusal> {
        Ok(self.inventory.take(self.held_index().ok_or(RequestRefusal::NothingHeld)?, count))
    }

    /// Takes a whole stack of `item`, preferring the one in hand.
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
        self.inventory.0.drain(..).map(|entry| entry.item).collect()
    }

    /// Empties every clothing slot, and returns the garments that drop on death.
    pub fn strip(&mut self, content: &Content) -> Vec<ItemStack> {
        let worn = ClothingSlot::all().map(|slot| self.wardrobe.replace(slot, None));
        let (known, unknown): (Vec<_>, Vec<_>) =
            worn.into_iter().flatten().partition(|item| content.item(item.guid).is_some());
        for item in unknown {
            self.inventory.push(item, None);
        }
        let drops = |item: &ItemStack| {
            content.garment(item.guid).is_some_and(|garment| garment.drops_on_death)
        };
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
        let guid = self.inventory.0[index].item.guid;
        let def = content.item(guid).ok_or(RequestRefusal::UnknownItem)?;
        Ok((index, def))
    }
}
