use glam::{FloatExt, UVec2, Vec2, Vec3};

use super::terrain_def::{FractalNoise, TerrainHeightSampler};
use super::{Lake, MapDef, MapSite, WaterPool};
use crate::base::smoothstep;

const GROVE_WAVELENGTH: f32 = 150.0;
/// Patches of dry grass follow the same noise as the woods, this many times as fine.
const DRY_FINENESS: f32 = 3.7;
/// Woods thin out over this many metres round a site, so that it can be seen.
const SITE_GLADE: f32 = 70.0;
const GLADE_FOREST_DENSITY: f32 = -0.25;
/// The ground comes level with a site over this many metres, and more for each metre that it must move.
const SITE_BANK: f32 = 14.0;
const SITE_BANK_PER_METRE: f32 = 2.6;
/// A lake has no tide, so its beach is this many times as low as the sea's.
const LAKE_BEACH_FACTOR: f32 = 5.0;

/// A square grid of heights. Each cell is split along the diagonal from its −X +Z corner.
pub struct Terrain {
    /// The corner with the least X and Z.
    pub origin: Vec2,
    pub cells: u32,
    pub cell_size: f32,
    /// One column of rising Z for each X.
    pub heights: Vec<f32>,
    pub sea_level: Option<f32>,
    pub lakes: Vec<Lake>,
    pub pools: Vec<WaterPool>,
    forest_noise: FractalNoise,
    /// The woodedness at each node.
    forest_densities: Vec<f32>,
}

impl Terrain {
    /// Sand ends this far above the sea.
    pub const BEACH_HEIGHT: f32 = 2.0;

    pub fn generate(map: &MapDef, seed: u64) -> Self {
        let form = &map.terrain;
        let cells = map.terrain.cells as u32;
        let origin = form.center - cells as f32 * form.cell_size / 2.0;
        let relief = TerrainHeightSampler::new(form, &map.sites, seed);
        let grid = (0..=cells).flat_map(|x| (0..=cells).map(move |z| UVec2::new(x, z)));
        let mut terrain = Self {
            origin,
            cells,
            cell_size: form.cell_size,
            heights: grid
                .map(|node| relief.height(origin + node.as_vec2() * form.cell_size))
                .collect(),
            sea_level: form.sea_level,
            lakes: form.lakes.clone(),
            pools: form.pools.clone(),
            forest_noise: FractalNoise::new(seed, 2, GROVE_WAVELENGTH, 2),
            forest_densities: Vec::new(),
        };
        let woodedness = |(_, point): (usize, Vec2)| {
            let open =
                map.sites.iter().map(|site| smoothstep(SITE_GLADE, 0.0, site.distance(point)));
            terrain.forest_noise.sample(point).lerp(GLADE_FOREST_DENSITY, open.fold(0.0, f32::max))
        };
        terrain.forest_densities =
            terrain.nodes_near(origin, terrain.size()).map(woodedness).collect();
        let sites: Vec<_> =
            map.sites.iter().map(|site| (site, terrain.site_height(site))).collect();
        terrain.level_sites(&sites, |rise| SITE_BANK + SITE_BANK_PER_METRE * rise);
        let mut unclaimed = vec![1.0; terrain.heights.len()];
        for road in map.roads.iter() {
            road.carve(map, &mut terrain, &mut unclaimed);
        }
        // A road's banks must not reach in under the buildings.
        terrain.level_sites(&sites, |_| form.cell_size);
        terrain
    }

    /// A site with no height of its own crowns the ground about it.
    fn site_height(&self, site: &MapSite) -> f32 {
        let about =
            self.nodes_near(site.at, 2.0 * site.radius).map(|(index, _)| self.heights[index]);
        site.height.unwrap_or_else(|| about.fold(self.height(site.at), f32::max))
    }

    /// `bank` gives the width of the slope that makes up a difference in height.
    fn level_sites(&mut self, sites: &[(&MapSite, f32)], bank: impl Fn(f32) -> f32) {
        for (index, point) in self.nodes_near(self.origin, self.size()) {
            for (site, level) in sites {
                let height = self.heights[index];
                let away = site.distance(point);
                // Raising the shore would push the coast out.
                let is_shore =
                    away > 0.0 && self.height_above_shore(point, height) < Self::BEACH_HEIGHT;
                let bank =
                    bank((height - level).abs()).min(if is_shore { SITE_BANK } else { f32::MAX });
                self.heights[index] = level.lerp(height, smoothstep(0.0, bank, away));
            }
        }
    }

    /// The length of a side, in metres.
    /// The CRC-32 of the grid, the heights and the water levels. Worlds store it, so it must never change.
    pub fn checksum(&self) -> u32 {
        let grid = [self.origin.x, self.origin.y, self.cell_size];
        let numbers =
            grid.into_iter().chain(self.heights.iter().copied()).chain(self.water_levels());
        crc32fast::hash(&numbers.flat_map(f32::to_le_bytes).collect::<Vec<u8>>())
    }

    pub fn size(&self) -> f32 {
        self.cells as f32 * self.cell_size
    }

    /// The nearest point that is at least `margin` inside the edge.
    pub fn clamp_inside(&self, point: Vec2, margin: f32) -> Vec2 {
        point.max(self.origin + margin).min(self.origin + self.size() - margin)
    }

    /// A corner of the grid. One past the edge gives the edge.
    pub fn node(&self, node: UVec2) -> Vec3 {
        let node = node.min(UVec2::splat(self.cells));
        let place = self.origin + node.as_vec2() * self.cell_size;
        Vec3::new(place.x, self.heights[(node.x * (self.cells + 1) + node.y) as usize], place.y)
    }

    /// The index in `heights` and the place of each node of the square that reaches `reach` from `center`.
    pub(super) fn nodes_near(
        &self,
        center: Vec2,
        reach: f32,
    ) -> impl Iterator<Item = (usize, Vec2)> + use<> {
        let Self { origin, cells, cell_size, .. } = *self;
        let node =
            |point: Vec2| ((point - origin) / cell_size).ceil().as_uvec2().min(UVec2::splat(cells));
        let first = node(center - reach);
        let last = node(center + reach);
        let nodes =
            (first.x..=last.x).flat_map(move |x| (first.y..=last.y).map(move |z| UVec2::new(x, z)));
        nodes.map(move |it| {
            ((it.x * (cells + 1) + it.y) as usize, origin + it.as_vec2() * cell_size)
        })
    }

    pub fn height(&self, point: Vec2) -> f32 {
        self.interpolate(&self.heights, point).0
    }

    pub fn on_ground(&self, point: Vec2) -> Vec3 {
        Vec3::new(point.x, self.height(point), point.y)
    }

    /// The height and the normal of the triangle over `point`.
    pub fn height_and_normal(&self, point: Vec2) -> (f32, Vec3) {
        let (height, rise) = self.interpolate(&self.heights, point);
        (height, Vec3::new(-rise.x, self.cell_size, -rise.y).normalize())
    }

    /// Of `values`, which has one for each node: the value at `point`, and its rise across a cell there.
    pub(super) fn interpolate(&self, values: &[f32], point: Vec2) -> (f32, Vec2) {
        let grid = (self.clamp_inside(point, 0.0) - self.origin) / self.cell_size;
        let cell = grid.as_uvec2().min(UVec2::splat(self.cells - 1));
        let within = grid - cell.as_vec2();
        let corner =
            |x: u32, z: u32| values[((cell.x + x) * (self.cells + 1) + cell.y + z) as usize];
        if within.element_sum() <= 1.0 {
            let rise = Vec2::new(corner(1, 0), corner(0, 1)) - corner(0, 0);
            (corner(0, 0) + rise.dot(within), rise)
        } else {
            let rise = corner(1, 1) - Vec2::new(corner(0, 1), corner(1, 0));
            (corner(1, 1) + rise.dot(within - 1.0), rise)
        }
    }

    fn lake_at(&self, point: Vec2) -> Option<&Lake> {
        self.lakes.iter().find(|lake| lake.at.distance(point) < lake.rim_radius())
    }

    pub fn pool_at(&self, point: Vec2) -> Option<&WaterPool> {
        self.pools.iter().find(|pool| pool.area.contains(point))
    }

    /// The height of each body of water.
    pub fn water_levels(&self) -> impl Iterator<Item = f32> {
        let lakes = self.lakes.iter().map(|lake| lake.level);
        lakes.chain(self.pools.iter().map(|pool| pool.level)).chain(self.sea_level)
    }

    /// The height of the water that would lie over `point` if the ground were low enough.
    pub fn water_level(&self, point: Vec2) -> Option<f32> {
        let lake = || self.lake_at(point).map(|lake| lake.level);
        self.pool_at(point).map(|pool| pool.level).or_else(lake).or(self.sea_level)
    }

    /// How far above the water `height` is at `point`, on the scale of the sea's beach.
    pub fn height_above_shore(&self, point: Vec2, height: f32) -> f32 {
        match self.lake_at(point) {
            Some(lake) => (height - lake.level) * LAKE_BEACH_FACTOR,
            None => self.sea_level.map_or(f32::MAX, |sea| height - sea),
        }
    }

    /// From −1 in open meadow to 1 deep in a grove.
    pub fn forest_density(&self, point: Vec2) -> f32 {
        self.interpolate(&self.forest_densities, point).0
    }

    /// From −1 where the grass is lush to 1 where it is parched.
    pub fn dryness(&self, point: Vec2) -> f32 {
        self.forest_noise.sample(point * DRY_FINENESS)
    }
}
