//! The inventory's pages, and which of their cells are free.

use serde::{Deserialize, Serialize};
use strum::EnumCount;

use crate::content::{ClothingSlot, GridSize};

/// One grid of the inventory: a weapon slot, a garment's pockets, the hands or an open container.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InventoryPage(pub u8);

impl InventoryPage {
    pub const WEAPONS: [Self; 2] = [Self(0), Self(1)];
    pub const HANDS: Self = Self(9);
    pub const CONTAINER: Self = Self(10);
    pub const COUNT: usize = 11;

    pub fn of(slot: ClothingSlot) -> Self {
        Self(2 + slot as u8)
    }

    pub fn pockets() -> [Self; ClothingSlot::COUNT] {
        ClothingSlot::all().map(Self::of)
    }

    pub fn slot(self) -> Option<ClothingSlot> {
        ClothingSlot::all().into_iter().find(|slot| Self::of(*slot) == self)
    }

    /// A weapon slot holds one weapon of any size, in its only cell.
    pub fn is_weapon_slot(self) -> bool {
        Self::WEAPONS.contains(&self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InventoryCell {
    pub page: InventoryPage,
    pub x: u8,
    pub y: u8,
}

impl InventoryCell {
    /// Wearing what is here takes the garment off.
    pub const NOTHING: Self = Self { page: InventoryPage(u8::MAX), x: 0, y: 0 };
}

/// Where an item lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ItemPlacement {
    /// The item's top left is in this cell.
    pub corner: InventoryCell,
    /// A turned item has its width and height swapped.
    pub is_turned: bool,
}

impl ItemPlacement {
    /// Returns the cells that an item of `size` takes up here.
    pub fn span(self, size: GridSize) -> GridSize {
        if self.corner.page.is_weapon_slot() {
            GridSize::one()
        } else {
            size.rotated(self.is_turned)
        }
    }

    pub fn covers(self, size: GridSize, cell: InventoryCell) -> bool {
        let GridSize(width, height) = self.span(size);
        let corner = self.corner;
        let within = |at: u8, from: u8, length: u8| {
            at.checked_sub(from).is_some_and(|offset| offset < length)
        };
        cell.page == corner.page
            && within(cell.x, corner.x, width)
            && within(cell.y, corner.y, height)
    }
}

/// One page, with a bit for each cell that is taken.
#[derive(Clone, Copy, Debug)]
pub struct OccupancyGrid {
    page: InventoryPage,
    size: GridSize,
    rows: [u16; GridSize::MAX_SIDE as usize],
}

impl OccupancyGrid {
    /// `size` is at most `GridSize::MAX_SIDE` each way.
    pub fn new(page: InventoryPage, size: GridSize) -> Self {
        Self { page, size, rows: Default::default() }
    }

    /// Takes the cells of an item of `size`, if they all exist and are free.
    pub fn claim(&mut self, place: ItemPlacement, size: GridSize) -> bool {
        let GridSize(width, height) = place.span(size);
        let InventoryCell { x, y, .. } = place.corner;
        if x.saturating_add(width) > self.size.0 || y.saturating_add(height) > self.size.1 {
            return false;
        }
        let rows = &mut self.rows[y.into()..(y + height).into()];
        let bits = ((1 << width) - 1) << x;
        if rows.iter().any(|row| row & bits != 0) {
            return false;
        }
        for row in rows {
            *row |= bits;
        }
        true
    }

    /// Takes the first free place in reading order, turning the item only if it must.
    pub fn claim_any(&mut self, size: GridSize) -> Option<ItemPlacement> {
        let page = self.page;
        let GridSize(width, height) = self.size;
        let cells =
            || (0..height).flat_map(move |y| (0..width).map(move |x| InventoryCell { page, x, y }));
        let places =
            |is_turned: bool| cells().map(move |corner| ItemPlacement { corner, is_turned });
        places(false).chain(places(true)).find(|place| self.claim(*place, size))
    }
}
