//! Cuts the sea into tiles, so that none is drawn under the land and deep ones get a cheaper shader.

use std::ops::RangeInclusive;

use glam::{UVec2, Vec2, Vec3Swizzles};

use super::DARKEST_DEPTH;
use crate::content::map::Terrain;

const TILES_ACROSS_MAP: u32 = 16;
/// Past the map, the tiles end at these distances in metres. One vast triangle would be imprecise
/// near the eye.
const OUTER_REACHES: [f32; 3] = [1_000.0, 6_000.0, 40_000.0];
/// The rows and columns of tiles that lie on the map, and those that its shelf reaches.
const ON_MAP: RangeInclusive<u32> = OUTER_TILES + 1..=OUTER_TILES + TILES_ACROSS_MAP;
const WITHIN_SHELF: RangeInclusive<u32> = OUTER_TILES..=OUTER_TILES + TILES_ACROSS_MAP + 1;
const OUTER_TILES: u32 = OUTER_REACHES.len() as u32;
/// A coarse LOD of the terrain may lie this many metres under the true ground.
const DRY_MARGIN: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeaBed {
    Dry,
    Shallow,
    /// All of the tile is past `DARKEST_DEPTH`.
    Deep,
}

/// A grid whose lines run from end to end, so that no two tiles can crack apart.
pub struct SeaTiles<'a> {
    terrain: &'a Terrain,
    level: f32,
    /// Each line's distance from the terrain's origin, which is the same along X and Z.
    lines: Vec<f32>,
}

impl<'a> SeaTiles<'a> {
    pub fn new(terrain: &'a Terrain, level: f32) -> Self {
        let tile_size = terrain.size() / TILES_ACROSS_MAP as f32;
        // The shelf past the map's edge is narrower than a tile.
        let beyond = [0.0].iter().chain(&OUTER_REACHES).map(|reach| tile_size + reach);
        let before = beyond.clone().rev().map(|distance| -distance);
        let within = (0..=TILES_ACROSS_MAP).map(|line| line as f32 * tile_size);
        let after = beyond.map(|distance| terrain.size() + distance);
        Self { terrain, level, lines: before.chain(within).chain(after).collect() }
    }

    /// Returns the corners of all the tiles, row by row.
    pub fn corners(&self) -> Vec<Vec2> {
        let row = |z: f32| self.lines.iter().map(move |x| self.terrain.origin + Vec2::new(*x, z));
        self.lines.iter().copied().flat_map(row).collect()
    }

    /// Returns the triangles of the tiles that lie over `bed`, as indices into `corners`.
    pub fn indices(&self, bed: SeaBed) -> Vec<u32> {
        let count = self.lines.len() as u32;
        let mut indices = Vec::new();
        for z in 0..count - 1 {
            for x in (0..count - 1).filter(|x| self.bed(*x, z) == bed) {
                let (near, far) = (z * count + x, (z + 1) * count + x);
                indices.extend([near, far, far + 1, near, far + 1, near + 1]);
            }
        }
        indices
    }

    fn bed(&self, x: u32, z: u32) -> SeaBed {
        let (Some(columns), Some(rows)) = (self.nodes_under(x), self.nodes_under(z)) else {
            return SeaBed::Deep;
        };
        let mut is_dry = ON_MAP.contains(&x) && ON_MAP.contains(&z);
        let mut is_deep = true;
        for column in columns {
            for row in rows.clone() {
                let ground = self.terrain.node(UVec2::new(column, row));
                is_dry &= ground.y > self.level + DRY_MARGIN;
                is_deep &= ground.y <= self.level - DARKEST_DEPTH
                    && self.terrain.water_level(ground.xz()) == Some(self.level);
            }
        }
        match (is_dry, is_deep) {
            (true, _) => SeaBed::Dry,
            (false, true) => SeaBed::Deep,
            (false, false) => SeaBed::Shallow,
        }
    }

    /// Returns the terrain's nodes that give one row or column of tiles its depth, unless it is past the shelf.
    fn nodes_under(&self, tile: u32) -> Option<RangeInclusive<u32>> {
        let [start, end] = [tile, tile + 1].map(|line| self.lines[line as usize]);
        let node = |distance: f32| distance / self.terrain.cell_size;
        WITHIN_SHELF.contains(&tile).then(|| node(start).floor() as u32..=node(end).ceil() as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::Content;

    /// Returns how many of the triangles hold `point`.
    fn layers(corners: &[Vec2], indices: &[u32], point: Vec2) -> usize {
        let holds = |triangle: &&[u32]| {
            let [a, b, c] = [0, 1, 2].map(|corner| corners[triangle[corner] as usize]);
            [(a, b), (b, c), (c, a)]
                .iter()
                .all(|(from, to)| (to - from).perp_dot(point - from) < 0.0)
        };
        indices.chunks(3).filter(holds).count()
    }

    #[test]
    fn the_sea_is_drawn_once_wherever_it_is_and_as_deep_only_where_it_is_deep() {
        for seed in [0, 77] {
            let terrain = Content::shared()
                .generate_layout("island", seed, &Default::default())
                .unwrap()
                .terrain;
            let level = terrain.sea_level.unwrap();
            let tiles = SeaTiles::new(&terrain, level);
            let corners = tiles.corners();
            let [shallow, deep] = [SeaBed::Shallow, SeaBed::Deep].map(|bed| tiles.indices(bed));
            assert!(!deep.is_empty() && !tiles.indices(SeaBed::Dry).is_empty());

            // The steps put no point on a tile's edge, and reach past the map on every side.
            for (x, z) in (0..100).flat_map(|x| (0..100).map(move |z| (x as f32, z as f32))) {
                let share = Vec2::new(x * 0.013_07, z * 0.013_11) - Vec2::new(0.1513, 0.1537);
                let point = terrain.origin + share * terrain.size();
                let depth = level - terrain.height(point);
                let [shallow, deep] = [&shallow, &deep].map(|it| layers(&corners, it, point));
                assert!(depth < 0.0 || shallow + deep == 1, "{point} is {depth} m deep");
                let is_on_map = terrain.clamp_inside(point, 0.0) == point;
                assert!(deep == 0 || !is_on_map || depth >= DARKEST_DEPTH, "{point}");
            }
            assert_eq!(layers(&corners, &deep, Vec2::new(30_000.0, -20_000.0)), 1);
        }
    }
}
