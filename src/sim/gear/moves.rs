//! Moving an item from one place in the inventory to another.

use super::PlayerGear;
use crate::content::{Content, ItemDef};
use crate::sim::inventory::InventoryOccupancy;
use crate::sim::{InventoryCell, ItemPlacement, RequestRefusal};

impl PlayerGear {
    /// An item that is moved onto its own kind stacks. Onto one other item, the two trade places
    /// if both then fit.
    pub fn move_item(
        &mut self,
        content: &Content,
        from: InventoryCell,
        to: ItemPlacement,
    ) -> Result<(), RequestRefusal> {
        let (index, def) = self.in_cell(content, from)?;
        let to =
            ItemPlacement { is_turned: to.is_turned && !to.corner.page.is_weapon_slot(), ..to };
        let origin = self.inventory.0[index].place;
        let displaced = match self.overlapping_entries(content, to, def, Some(index))[..] {
            [] => None,
            [other] if self.merge(index, other, def) => return Ok(()),
            [other] => Some(other),
            _ => return Err(RequestRefusal::NoRoomThere),
        };
        self.inventory.0[index].place = Some(to);
        for is_turned in [false, true] {
            if let Some(other) = displaced {
                self.inventory.0[other].place =
                    origin.map(|place| ItemPlacement { is_turned, ..place });
            }
            if self.is_layout_valid(content) {
                return Ok(());
            }
        }
        Err(RequestRefusal::NoRoomThere)
    }

    /// Makes a new stack of the smaller half of the one in `cell`.
    pub fn split(&mut self, content: &Content, cell: InventoryCell) -> Result<(), RequestRefusal> {
        let (index, def) = self.in_cell(content, cell)?;
        let half = self.inventory.0[index].item.count / 2;
        if half == 0 {
            return Err(RequestRefusal::wrong_kind(def, "stack of several"));
        }
        let taken = self.inventory.take(index, half);
        self.inventory.push(taken, None);
        Ok(())
    }

    /// Whether a new item could lie at `place`.
    pub fn has_room_at(&self, content: &Content, place: ItemPlacement, def: &ItemDef) -> bool {
        InventoryOccupancy::empty(self, content).claim(place, def)
            && self.overlapping_entries(content, place, def, None).is_empty()
    }

    fn overlapping_entries(
        &self,
        content: &Content,
        to: ItemPlacement,
        def: &ItemDef,
        except: Option<usize>,
    ) -> Vec<usize> {
        let span = to.span(def.size);
        let InventoryCell { page, x, y } = to.corner;
        let cell = |right: u8, down: u8| InventoryCell {
            page,
            x: x.saturating_add(right),
            y: y.saturating_add(down),
        };
        let cells = (0..span.0).flat_map(|right| (0..span.1).map(move |down| cell(right, down)));
        let mut found: Vec<usize> =
            cells.filter_map(|cell| self.inventory.at(cell, content)).collect();
        found.retain(|index| Some(*index) != except);
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Moves items from one stack onto another, and returns whether any moved.
    fn merge(&mut self, from: usize, onto: usize, def: &ItemDef) -> bool {
        let [moved, other] = [from, onto].map(|index| &self.inventory.0[index].item);
        let count = def.stack.get().saturating_sub(other.count).min(moved.count);
        let merges = count > 0 && moved.can_stack_with(other);
        if merges {
            let moves_held_stack = self.inventory.0[from].is_held && count == moved.count;
            self.inventory.0[onto].is_held |= moves_held_stack;
            self.inventory.0[onto].item.count += count;
            self.inventory.take(from, count);
        }
        merges
    }

    fn is_layout_valid(&self, content: &Content) -> bool {
        let mut occupancy = InventoryOccupancy::empty(self, content);
        self.inventory.0.iter().all(|entry| {
            entry
                .place
                .zip(content.item(entry.item.guid))
                .is_some_and(|(place, def)| occupancy.claim(place, def))
        })
    }
}
