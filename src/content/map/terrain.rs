use glam::{UVec2, Vec2, Vec3};

use super::noise::FractalNoise;
use super::{Lake, WaterPool};

/// Patches of dry grass follow the forest's noise, at this many times its frequency.
const DRYNESS_FREQUENCY_FACTOR: f32 = 3.7;
/// A lake has no tide, so its beach is this many times lower than the sea's.
const LAKE_BEACH_FACTOR: f32 = 5.0;

/// A square grid of heights. Each cell is split along the diagonal from its −X +Z corner.
pub struct Terrain {
    /// The corner with the minimum X and Z.
    pub origin: Vec2,
    pub cells: u32,
    pub cell_size: f32,
    /// The height of each grid node, at the index `x * (cells + 1) + z`.
    pub heights: Vec<f32>,
    pub sea_level: Option<f32>,
    pub lakes: Vec<Lake>,
    pub pools: Vec<WaterPool>,
    pub(super) forest_noise: FractalNoise,
    /// The forest density of each node, indexed like `heights`.
    pub(super) forest_densities: Vec<f32>,
}

impl Terrain {
    /// Sand ends this far above the sea.
    pub const BEACH_HEIGHT: f32 = 2.0;

    /// Returns the CRC-32 of the grid, the heights and the water levels. Saved worlds store it, so
    /// it must never change.
    pub fn checksum(&self) -> u32 {
        let grid = [self.origin.x, self.origin.y, self.cell_size];
        let numbers =
            grid.into_iter().chain(self.heights.iter().copied()).chain(self.water_levels());
        crc32fast::hash(&numbers.flat_map(f32::to_le_bytes).collect::<Vec<u8>>())
    }

    /// Returns the length of a side, in metres.
    pub fn size(&self) -> f32 {
        self.cells as f32 * self.cell_size
    }

    /// Returns the nearest point that is at least `margin` inside the edge.
    pub fn clamp_inside(&self, point: Vec2, margin: f32) -> Vec2 {
        point.max(self.origin + margin).min(self.origin + self.size() - margin)
    }

    /// Returns the position of a grid node. A node past the edge is clamped to it.
    pub fn node(&self, node: UVec2) -> Vec3 {
        let node = node.min(UVec2::splat(self.cells));
        let point = self.origin + node.as_vec2() * self.cell_size;
        Vec3::new(point.x, self.heights[(node.x * (self.cells + 1) + node.y) as usize], point.y)
    }

    /// Iterates over the nodes in the square that extends `reach` from `center`, each as its index
    /// in `heights` and its position.
    pub(super) fn nodes_near(
        &self,
        center: Vec2,
        reach: f32,
    ) -> impl Iterator<Item = (usize, Vec2)> + use<> {
        let Self { origin, cells, cell_size, .. } = *self;
        let node_at =
            |point: Vec2| ((point - origin) / cell_size).ceil().as_uvec2().min(UVec2::splat(cells));
        let first = node_at(center - reach);
        let last = node_at(center + reach);
        let nodes =
            (first.x..=last.x).flat_map(move |x| (first.y..=last.y).map(move |z| UVec2::new(x, z)));
        nodes.map(move |node| {
            ((node.x * (cells + 1) + node.y) as usize, origin + node.as_vec2() * cell_size)
        })
    }

    pub fn height(&self, point: Vec2) -> f32 {
        self.interpolate(&self.heights, point).0
    }

    pub fn on_ground(&self, point: Vec2) -> Vec3 {
        Vec3::new(point.x, self.height(point), point.y)
    }

    /// The normal is that of the triangle at `point`, and is not smoothed.
    pub fn height_and_normal(&self, point: Vec2) -> (f32, Vec3) {
        let (height, gradient) = self.interpolate(&self.heights, point);
        (height, Vec3::new(-gradient.x, self.cell_size, -gradient.y).normalize())
    }

    /// Interpolates per-node `values` over the triangle at `point`. Returns the value, and its
    /// gradient per cell.
    pub(super) fn interpolate(&self, values: &[f32], point: Vec2) -> (f32, Vec2) {
        let grid = (self.clamp_inside(point, 0.0) - self.origin) / self.cell_size;
        let cell = grid.as_uvec2().min(UVec2::splat(self.cells - 1));
        let in_cell = grid - cell.as_vec2();
        let corner =
            |x: u32, z: u32| values[((cell.x + x) * (self.cells + 1) + cell.y + z) as usize];
        if in_cell.element_sum() <= 1.0 {
            let gradient = Vec2::new(corner(1, 0), corner(0, 1)) - corner(0, 0);
            (corner(0, 0) + gradient.dot(in_cell), gradient)
        } else {
            let gradient = corner(1, 1) - Vec2::new(corner(0, 1), corner(1, 0));
            (corner(1, 1) + gradient.dot(in_cell - 1.0), gradient)
        }
    }

    fn lake_at(&self, point: Vec2) -> Option<&Lake> {
        self.lakes.iter().find(|lake| lake.at.distance(point) < lake.rim_radius())
    }

    pub fn pool_at(&self, point: Vec2) -> Option<&WaterPool> {
        self.pools.iter().find(|pool| pool.area.contains(point))
    }

    /// Iterates over the surface height of each body of water.
    pub fn water_levels(&self) -> impl Iterator<Item = f32> {
        let lakes = self.lakes.iter().map(|lake| lake.level);
        lakes.chain(self.pools.iter().map(|pool| pool.level)).chain(self.sea_level)
    }

    /// Returns the height of the water that would lie over `point` if the ground were low enough.
    pub fn water_level(&self, point: Vec2) -> Option<f32> {
        let lake = || self.lake_at(point).map(|lake| lake.level);
        self.pool_at(point).map(|pool| pool.level).or_else(lake).or(self.sea_level)
    }

    /// Returns how far `height` is above the water at `point`, scaled so that every beach ends at
    /// `BEACH_HEIGHT`.
    pub fn height_above_shore(&self, point: Vec2, height: f32) -> f32 {
        match self.lake_at(point) {
            Some(lake) => (height - lake.level) * LAKE_BEACH_FACTOR,
            None => self.sea_level.map_or(f32::MAX, |sea| height - sea),
        }
    }

    /// Returns a value from −1 in open meadow to 1 deep in a forest.
    pub fn forest_density(&self, point: Vec2) -> f32 {
        self.interpolate(&self.forest_densities, point).0
    }

    /// Returns a value from −1 where the grass is lush to 1 where it is parched.
    pub fn dryness(&self, point: Vec2) -> f32 {
        self.forest_noise.sample(point * DRYNESS_FREQUENCY_FACTOR)
    }
}
