//! The natural height of the ground, before sites and roads are levelled into it.

use glam::{FloatExt, Vec2};

use super::noise::FractalNoise;
use super::terrain_def::{IslandShape, LAKE_NOISE_METRES, TerrainDisc, TerrainShape};
use super::{Lake, MapSite, TerrainDef};
use crate::base::smoothstep;

// These are distances from a basin's level ground, in metres.
const BERM_CREST: f32 = 10.0;
const BERM_BACK: f32 = 26.0;
const HILLS_FROM: f32 = 14.0;
const HILLS_FULL: f32 = 330.0;

// These are distances inland from an island's coast, in metres.
const BEACH_WIDTH: f32 = 24.0;
const CLIFF_WIDTH: f32 = 13.0;
const LOWLAND_FULL: f32 = 170.0;

const BEACH_SLOPE: f32 = 0.095;
const SEABED_HEIGHT: f32 = -12.0;
/// Noise moves the coast by up to this many metres.
const COAST_NOISE_METRES: f32 = 48.0;
/// That noise fades in between these distances from a site, so that no seed floods one.
const COAST_NOISE_FADE: [f32; 2] = [20.0, 110.0];

const LAKE_SLOPE: f32 = 0.13;
const LAKE_BLEND_WIDTH: f32 = 45.0;
const BUMP_HEIGHT: f32 = 0.8;

/// A terrain definition with its seeded noise.
pub struct TerrainHeightSampler<'a> {
    def: &'a TerrainDef,
    sites: &'a [MapSite],
    hills: FractalNoise,
    bumps: FractalNoise,
    coast: FractalNoise,
    ridges: FractalNoise,
}

impl<'a> TerrainHeightSampler<'a> {
    pub fn new(def: &'a TerrainDef, sites: &'a [MapSite], seed: u64) -> Self {
        Self {
            def,
            sites,
            hills: FractalNoise::new(seed, 0, 320.0, 3),
            bumps: FractalNoise::new(seed, 1, 22.0, 2),
            coast: FractalNoise::new(seed, 30, 210.0, 4),
            ridges: FractalNoise::new(seed, 40, 130.0, 3),
        }
    }

    pub fn height(&self, point: Vec2) -> f32 {
        let height = match &self.def.shape {
            TerrainShape::Basin { level, berm_height, hill_height } => {
                self.basin_height(point, level.distance(point), *berm_height, *hill_height)
            }
            TerrainShape::Island(island) => self.island_height(point, island),
            TerrainShape::Heightmap { black, white, pixels, .. } => {
                let uv =
                    (point - self.def.center) / (self.def.cells as f32 * self.def.cell_size) + 0.5;
                black.lerp(*white, pixels.as_ref().map_or(0.0, |pixels| pixels.sample(uv)))
            }
        };
        if let Some(pool) = self.def.pools.iter().find(|pool| pool.area.contains(point)) {
            return pool.level - pool.depth;
        }
        self.def.lakes.iter().fold(height, |height, lake| self.carve_lake(lake, point, height))
    }

    fn basin_height(&self, point: Vec2, distance: f32, berm_height: f32, hill_height: f32) -> f32 {
        let ramp = smoothstep(0.0, BERM_CREST, distance);
        let berm = ramp - 0.6 * smoothstep(BERM_CREST, BERM_BACK, distance);
        let hill =
            (0.62 + 0.5 * self.hills.sample(point)) * smoothstep(HILLS_FROM, HILLS_FULL, distance);
        berm * berm_height + hill * hill_height + self.bumps.sample(point) * BUMP_HEIGHT * ramp
    }

    fn island_height(
        &self,
        point: Vec2,
        IslandShape { land, bays, hills, cliffs }: &IslandShape,
    ) -> f32 {
        let from_site = self.sites.iter().map(|site| site.distance(point)).fold(f32::MAX, f32::min);
        let coast_shift = self.coast.sample(point)
            * COAST_NOISE_METRES
            * smoothstep(COAST_NOISE_FADE[0], COAST_NOISE_FADE[1], from_site);
        let from_bay =
            bays.iter().map(|bay| bay.at.distance(point) - bay.radius).fold(f32::MAX, f32::min);
        let distance_inland = |disc: &TerrainDisc| {
            (disc.radius - disc.at.distance(point)).min(from_bay) + coast_shift
        };
        let inland = land.iter().map(distance_inland).fold(f32::MIN, f32::max);
        let highest = |height_of: &dyn Fn(&TerrainDisc) -> f32, discs: &[TerrainDisc]| {
            discs.iter().map(height_of).fold(0.0, f32::max)
        };

        let bump = self.bumps.sample(point);
        let ridge = 1.0 - 2.0 * self.ridges.sample(point).abs();
        let beach = (inland.min(BEACH_WIDTH) * BEACH_SLOPE).max(SEABED_HEIGHT) + 0.12 * bump;
        let lowland = highest(
            &|disc| {
                disc.height * smoothstep(BEACH_WIDTH / 2.0, LOWLAND_FULL, distance_inland(disc))
            },
            land,
        );
        let hill = highest(&|hill| hill.height_at(point, 0.0), hills) * (0.86 + 0.22 * ridge);
        let cliff = highest(&|cliff| cliff.height_at(point, 0.35), cliffs);
        beach
            + lowland * (1.0 + 0.6 * self.hills.sample(point) + 0.15 * ridge)
            + (hill + bump * (BUMP_HEIGHT / 2.0 + 0.03 * hill))
                * smoothstep(BEACH_WIDTH / 2.0, 3.0 * BEACH_WIDTH, inland)
            + cliff * smoothstep(-3.0, CLIFF_WIDTH, inland + 6.0 * bump)
    }

    fn carve_lake(&self, lake: &Lake, point: Vec2, height: f32) -> f32 {
        let distance = lake.at.distance(point);
        if distance > lake.rim_radius() + LAKE_BLEND_WIDTH {
            return height;
        }
        let bowl = lake.level
            + (distance - lake.radius + self.ridges.sample(point) * LAKE_NOISE_METRES) * LAKE_SLOPE;
        bowl.lerp(
            height,
            smoothstep(lake.rim_radius(), lake.rim_radius() + LAKE_BLEND_WIDTH, distance),
        )
    }
}
