//! A grid that keeps scattered props away from roads and buildings.

use glam::{UVec2, Vec2};

use super::{GroundPolygon, Terrain};

/// No tree or rock stands within this many metres of a road or a building.
const CLEARED_MARGIN: f32 = 4.0;
/// No grass grows within this many metres of one.
const BARE_MARGIN: f32 = 1.0;
/// Cells are 1 m wide, unless the map would need more than this many.
const MAX_CELLS_PER_SIDE: f32 = 2048.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PropClearingLevel {
    /// Anything may be scattered.
    Wild,
    /// Only undergrowth may be scattered.
    Cleared,
    /// Nothing may be scattered.
    Bare,
}

pub struct PropClearingGrid {
    origin: Vec2,
    cell_size: f32,
    cells_per_side: u32,
    cells: Vec<PropClearingLevel>,
}

impl PropClearingGrid {
    pub fn new(terrain: &Terrain) -> Self {
        let cell_size = (terrain.size() / MAX_CELLS_PER_SIDE).max(1.0);
        let cells_per_side = (terrain.size() / cell_size).ceil() as u32;
        let cells = vec![PropClearingLevel::Wild; (cells_per_side * cells_per_side) as usize];
        Self { origin: terrain.origin, cell_size, cells_per_side, cells }
    }

    /// Clears the ground under and round `polygon`.
    pub fn clear(&mut self, polygon: &GroundPolygon) {
        let first = self.cell_at(polygon.min - CLEARED_MARGIN);
        let last = self.cell_at(polygon.max + CLEARED_MARGIN);
        for x in first.x..=last.x {
            for z in first.y..=last.y {
                let cell = UVec2::new(x, z);
                let center = self.origin + (cell.as_vec2() + 0.5) * self.cell_size;
                let level = match polygon.distance(center) {
                    ..BARE_MARGIN => PropClearingLevel::Bare,
                    ..CLEARED_MARGIN => PropClearingLevel::Cleared,
                    _ => PropClearingLevel::Wild,
                };
                let index = self.index(cell);
                self.cells[index] = self.cells[index].max(level);
            }
        }
    }

    pub fn at(&self, point: Vec2) -> PropClearingLevel {
        self.cells[self.index(self.cell_at(point))]
    }

    fn cell_at(&self, point: Vec2) -> UVec2 {
        ((point - self.origin) / self.cell_size)
            .as_uvec2()
            .min(UVec2::splat(self.cells_per_side - 1))
    }

    fn index(&self, cell: UVec2) -> usize {
        (cell.x * self.cells_per_side + cell.y) as usize
    }
}
