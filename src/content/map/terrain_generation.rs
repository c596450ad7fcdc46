//! Generates a map's terrain: natural heights first, then level sites, then roads.

use glam::{FloatExt, UVec2, Vec2};

use super::height_sampler::TerrainHeightSampler;
use super::noise::FractalNoise;
use super::{MapDef, MapSite, Terrain};
use crate::base::smoothstep;

/// The wavelength of the forest density's noise, in metres.
const FOREST_WAVELENGTH: f32 = 150.0;
/// Forest thins out over this many metres round a site, so that the site can be seen.
const GLADE_WIDTH: f32 = 70.0;
const GLADE_FOREST_DENSITY: f32 = -0.25;
/// The ground blends to a site's level over at least this many metres.
const SITE_BANK_WIDTH: f32 = 14.0;
/// The bank is this much wider for each metre that the ground must rise or fall.
const SITE_BANK_PER_METRE: f32 = 2.6;

impl Terrain {
    pub fn generate(map: &MapDef, seed: u64) -> Self {
        let def = &map.terrain;
        let cells = def.cells as u32;
        let origin = def.center - cells as f32 * def.cell_size / 2.0;
        let sampler = TerrainHeightSampler::new(def, &map.sites, seed);
        let grid = (0..=cells).flat_map(|x| (0..=cells).map(move |z| UVec2::new(x, z)));
        let mut terrain = Self {
            origin,
            cells,
            cell_size: def.cell_size,
            heights: grid
                .map(|node| sampler.height(origin + node.as_vec2() * def.cell_size))
                .collect(),
            sea_level: def.sea_level,
            lakes: def.lakes.clone(),
            pools: def.pools.clone(),
            forest_noise: FractalNoise::new(seed, 2, FOREST_WAVELENGTH, 2),
            forest_densities: Vec::new(),
        };
        let forest_density = |(_, point): (usize, Vec2)| {
            let glade_weights =
                map.sites.iter().map(|site| smoothstep(GLADE_WIDTH, 0.0, site.distance(point)));
            terrain
                .forest_noise
                .sample(point)
                .lerp(GLADE_FOREST_DENSITY, glade_weights.fold(0.0, f32::max))
        };
        terrain.forest_densities =
            terrain.nodes_near(origin, terrain.size()).map(forest_density).collect();

        let sites: Vec<_> =
            map.sites.iter().map(|site| (site, terrain.site_height(site))).collect();
        terrain.level_sites(&sites, |rise| SITE_BANK_WIDTH + SITE_BANK_PER_METRE * rise);
        let mut unclaimed = vec![1.0; terrain.heights.len()];
        for road in &map.roads {
            road.carve(&map.sites, &mut terrain, &mut unclaimed);
        }
        // The sites are levelled again, since a road's banks must not reach in under the buildings.
        terrain.level_sites(&sites, |_| def.cell_size);
        terrain
    }

    /// A site with no height of its own takes that of the highest ground near it.
    fn site_height(&self, site: &MapSite) -> f32 {
        let nearby_heights =
            self.nodes_near(site.at, 2.0 * site.radius).map(|(index, _)| self.heights[index]);
        site.height.unwrap_or_else(|| nearby_heights.fold(self.height(site.at), f32::max))
    }

    /// Flattens each site to its level. `bank_width` gives the width of the slope that makes up a
    /// difference in height.
    fn level_sites(&mut self, sites: &[(&MapSite, f32)], bank_width: impl Fn(f32) -> f32) {
        for (index, point) in self.nodes_near(self.origin, self.size()) {
            for (site, level) in sites {
                let height = self.heights[index];
                let distance = site.distance(point);
                // Raising the shore would push the coast out.
                let is_shore =
                    distance > 0.0 && self.height_above_shore(point, height) < Self::BEACH_HEIGHT;
                let max_width = if is_shore { SITE_BANK_WIDTH } else { f32::MAX };
                let bank = bank_width((height - level).abs()).min(max_width);
                self.heights[index] = level.lerp(height, smoothstep(0.0, bank, distance));
            }
        }
    }
}
