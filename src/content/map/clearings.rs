//! Where nothing is strewn, metre by metre.

use glam::{UVec2, Vec2};

use super::{GroundPolygon, Terrain};

/// Metres from a road or a building within which no tree or rock stands, and no grass grows.
const CLEARED_MARGIN: f32 = 4.0;
const BARE_MARGIN: f32 = 1.0;
/// A larger map gets coarser squares.
const MAX_CELLS_PER_SIDE: f32 = 2048.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClearingLevel {
    Wild,
    Cleared,
    Bare,
}

pub struct ClearingGrid {
    origin: Vec2,
    cell_size: f32,
    cells_per_side: u32,
    cells: Vec<ClearingLevel>,
}

impl ClearingGrid {
    pub fn new(terrain: &Terrain) -> Self {
        let square = (terrain.size() / MAX_CELLS_PER_SIDE).max(1.0);
        let side = (terrain.size() / square).ceil() as u32;
        Self {
            origin: terrain.origin,
            cell_size: square,
            cells_per_side: side,
            cells: vec![ClearingLevel::Wild; (side * side) as usize],
        }
    }

    pub fn clear(&mut self, patch: &GroundPolygon) {
        let first = self.cell_at(patch.min - CLEARED_MARGIN);
        let last = self.cell_at(patch.max + CLEARED_MARGIN);
        for square in
            (first.x..=last.x).flat_map(|x| (first.y..=last.y).map(move |z| UVec2::new(x, z)))
        {
            let clearing =
                match patch.distance(self.origin + (square.as_vec2() + 0.5) * self.cell_size) {
                    ..BARE_MARGIN => ClearingLevel::Bare,
                    ..CLEARED_MARGIN => ClearingLevel::Cleared,
                    _ => ClearingLevel::Wild,
                };
            let index = self.index(square);
            self.cells[index] = self.cells[index].max(clearing);
        }
    }

    pub fn at(&self, point: Vec2) -> ClearingLevel {
        self.cells[self.index(self.cell_at(point))]
    }

    fn cell_at(&self, point: Vec2) -> UVec2 {
        ((point - self.origin) / self.cell_size)
            .as_uvec2()
            .min(UVec2::splat(self.cells_per_side - 1))
    }

    fn index(&self, square: UVec2) -> usize {
        (square.x * self.cells_per_side + square.y) as usize
    }
}
