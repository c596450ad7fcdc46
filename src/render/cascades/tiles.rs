//! A mask with one bit for each tile of a shadow map.

use std::ops::Range;

use glam::{Affine3A, UVec4, Vec2};

use crate::base::Aabb;

/// This must match `clear_tiles.wgsl` and `cull.wgsl`.
pub const TILES_PER_SIDE: u32 = u64::BITS;

/// Some of a shadow map's tiles, and where the map lies in the world.
pub struct TileRegion {
    pub tiles: ShadowTileMask,
    pub uv_from_world: Affine3A,
}

impl TileRegion {
    pub fn overlaps(&self, bounds: Aabb) -> bool {
        let Aabb { min, max } = bounds.transformed(self.uv_from_world);
        self.tiles.overlaps([min.truncate(), max.truncate()])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShadowTileMask([u64; TILES_PER_SIDE as usize]);

impl ShadowTileMask {
    pub const NONE: Self = Self([0; TILES_PER_SIDE as usize]);
    pub const ALL: Self = Self([u64::MAX; TILES_PER_SIDE as usize]);

    pub fn columns(Range { start, end }: Range<u32>) -> Self {
        let row = u64::MAX.unbounded_shl(start) & !u64::MAX.unbounded_shl(end);
        Self([row; TILES_PER_SIDE as usize])
    }

    /// Returns each row as its low word and its high word, two rows to a vector.
    pub fn to_words(self) -> [UVec4; TILES_PER_SIDE as usize / 2] {
        std::array::from_fn(|index| {
            let (first, second) = (self.0[2 * index], self.0[2 * index + 1]);
            UVec4::from([first, first >> 32, second, second >> 32].map(|word| word as u32))
        })
    }

    /// Returns the rows that a UV rectangle touches, and its bits in each of them.
    fn touched([min, max]: [Vec2; 2]) -> (Range<usize>, u64) {
        let first = |edge: f32| ((edge * TILES_PER_SIDE as f32) as u32).min(TILES_PER_SIDE);
        let last = |edge: f32| ((edge * TILES_PER_SIDE as f32 + 1.0) as u32).min(TILES_PER_SIDE);
        let from = |column: u32| u64::MAX.unbounded_shl(column);
        (first(min.y) as usize..last(max.y) as usize, from(first(min.x)) & !from(last(max.x)))
    }

    pub fn mark(&mut self, area: [Vec2; 2]) {
        let (rows, bits) = Self::touched(area);
        for row in rows {
            self.0[row] |= bits;
        }
    }

    pub fn overlaps(&self, area: [Vec2; 2]) -> bool {
        let (mut rows, bits) = Self::touched(area);
        rows.any(|row| self.0[row] & bits != 0)
    }

    /// Returns each run of marked tiles within a row. Tiles are numbered row by row from the top
    /// left.
    pub fn runs(&self) -> impl Iterator<Item = Range<u32>> {
        (0..).zip(self.0).flat_map(|(row, mut bits): (u32, u64)| {
            std::iter::from_fn(move || {
                let start = bits.trailing_zeros();
                let end = start + bits.unbounded_shr(start).trailing_ones();
                bits &= u64::MAX.unbounded_shl(end);
                (start < end).then_some(row * TILES_PER_SIDE + start..row * TILES_PER_SIDE + end)
            })
        })
    }
}
