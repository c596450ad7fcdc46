//! The lie of the land, before anybody built on it.

use std::sync::Arc;

use anyhow::Result;
use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::{FloatExt, Vec2};
use serde::Deserialize;

use super::{GroundRect, Heightmap, MapSite};
use crate::base::smoothstep;
use crate::content::DataFile;

// For a basin: distances from the level ground, in metres.
const BERM_CREST: f32 = 10.0;
const BERM_BACK: f32 = 26.0;
const HILLS_FROM: f32 = 14.0;
const HILLS_FULL: f32 = 330.0;

// For an island: distances inland, in metres.
const BEACH_WIDTH: f32 = 24.0;
const CLIFF_WIDTH: f32 = 13.0;
const LOWLAND_FULL: f32 = 170.0;
const BEACH_SLOPE: f32 = 0.095;
const SEABED: f32 = -12.0;
/// How far the seed moves the coast, in metres. It leaves the coast alone near a site.
const COAST_NOISE_METRES: f32 = 48.0;
const COAST_NOISE_FADE: [f32; 2] = [20.0, 110.0];

const LAKE_NOISE_METRES: f32 = 12.0;
const LAKE_SLOPE: f32 = 0.13;
const LAKE_BLEND: f32 = 45.0;
const BUMP_HEIGHT: f32 = 0.8;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TerrainDef {
    pub center: Vec2,
    /// Along each side. It takes any whole number, so that the check can give the true range.
    pub cells: i64,
    pub cell_size: f32,
    shape: TerrainShape,
    pub sea_level: Option<f32>,
    #[serde(default)]
    pub lakes: Vec<Lake>,
    #[serde(default)]
    pub pools: Vec<WaterPool>,
}

impl TerrainDef {
    /// Reads the PNG that its shape names, if it names one.
    pub(in crate::content) fn read_heightmap(&mut self, map_file: &DataFile) -> Result<()> {
        let TerrainShape::Heightmap { file, pixels, .. } = &mut self.shape else { return Ok(()) };
        *pixels =
            Some(Arc::new(map_file.decode_attachment(file, |_, bytes| Heightmap::decode(&bytes))?));
        Ok(())
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
enum TerrainShape {
    /// Ground at exactly height 0, ringed by a berm and then by hills.
    Basin { level: GroundRect, berm_height: f32, hill_height: f32 },
    /// The `land`'s discs run together, with rolling ground as high as they say, less the `bays`.
    Island(IslandShape),
    /// A PNG beside the map's file, stretched over the whole terrain.
    Heightmap {
        file: String,
        black: f32,
        white: f32,
        #[serde(skip)]
        pixels: Option<Arc<Heightmap>>,
    },
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct IslandShape {
    land: Vec<TerrainDisc>,
    bays: Vec<TerrainDisc>,
    hills: Vec<TerrainDisc>,
    cliffs: Vec<TerrainDisc>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct TerrainDisc {
    at: Vec2,
    radius: f32,
    #[serde(default)]
    height: f32,
}

impl TerrainDisc {
    /// Its full height within `top` of its radius, and none at its edge.
    fn height_at(&self, point: Vec2, top: f32) -> f32 {
        self.height * smoothstep(self.radius, self.radius * top, self.at.distance(point))
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lake {
    pub at: Vec2,
    radius: f32,
    pub level: f32,
}

impl Lake {
    /// The radius at which its banks are above the water all round.
    pub fn rim_radius(&self) -> f32 {
        self.radius + 2.0 * LAKE_NOISE_METRES
    }
}

/// A square pit full of water. Its sides slope over one cell, for a model's deck to cover.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WaterPool {
    pub area: GroundRect,
    pub level: f32,
    pub depth: f32,
}

pub struct FractalNoise(FastNoiseLite);

impl FractalNoise {
    /// Each `stream` of one seed is a different pattern.
    pub fn new(seed: u64, stream: u64, wavelength: f32, octaves: i32) -> Self {
        let seed = seed.wrapping_add(stream);
        let mut noise = FastNoiseLite::with_seed((seed ^ (seed >> 32)) as i32);
        noise.set_frequency(Some(1.0 / wavelength));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_fractal_octaves(Some(octaves));
        Self(noise)
    }

    /// From −1 to 1.
    pub fn sample(&self, point: Vec2) -> f32 {
        self.0.get_noise_2d(point.x, point.y)
    }
}

/// A landform with its seed.
pub struct TerrainHeightSampler<'a> {
    def: &'a TerrainDef,
    sites: &'a [MapSite],
    hills: FractalNoise,
    bumps: FractalNoise,
    coast: FractalNoise,
    ridges: FractalNoise,
}

impl<'a> TerrainHeightSampler<'a> {
    pub fn new(form: &'a TerrainDef, sites: &'a [MapSite], seed: u64) -> Self {
        Self {
            def: form,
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
                let place =
                    (point - self.def.center) / (self.def.cells as f32 * self.def.cell_size) + 0.5;
                black.lerp(*white, pixels.as_ref().map_or(0.0, |pixels| pixels.sample(place)))
            }
        };
        if let Some(pool) = self.def.pools.iter().find(|pool| pool.area.contains(point)) {
            return pool.level - pool.depth;
        }
        self.def.lakes.iter().fold(height, |height, lake| self.carve_lake(lake, point, height))
    }

    fn basin_height(&self, point: Vec2, away: f32, berm_height: f32, hill_height: f32) -> f32 {
        let begun = smoothstep(0.0, BERM_CREST, away);
        let berm = begun - 0.6 * smoothstep(BERM_CREST, BERM_BACK, away);
        let hill =
            (0.62 + 0.5 * self.hills.sample(point)) * smoothstep(HILLS_FROM, HILLS_FULL, away);
        berm * berm_height + hill * hill_height + self.bumps.sample(point) * BUMP_HEIGHT * begun
    }

    fn island_height(
        &self,
        point: Vec2,
        IslandShape { land, bays, hills, cliffs }: &IslandShape,
    ) -> f32 {
        let from_site = self.sites.iter().map(|site| site.distance(point)).fold(f32::MAX, f32::min);
        let wander = self.coast.sample(point)
            * COAST_NOISE_METRES
            * smoothstep(COAST_NOISE_FADE[0], COAST_NOISE_FADE[1], from_site);
        let from_bay =
            bays.iter().map(|bay| bay.at.distance(point) - bay.radius).fold(f32::MAX, f32::min);
        let within =
            |disc: &TerrainDisc| (disc.radius - disc.at.distance(point)).min(from_bay) + wander;
        let inland = land.iter().map(within).fold(f32::MIN, f32::max);
        let highest = |rise: &dyn Fn(&TerrainDisc) -> f32, of: &[TerrainDisc]| {
            of.iter().map(rise).fold(0.0, f32::max)
        };

        let bump = self.bumps.sample(point);
        let ridge = 1.0 - 2.0 * self.ridges.sample(point).abs();
        let beach = (inland.min(BEACH_WIDTH) * BEACH_SLOPE).max(SEABED) + 0.12 * bump;
        let downs = highest(
            &|disc| disc.height * smoothstep(BEACH_WIDTH / 2.0, LOWLAND_FULL, within(disc)),
            land,
        );
        let hill = highest(&|hill| hill.height_at(point, 0.0), hills) * (0.86 + 0.22 * ridge);
        let cliff = highest(&|cliff| cliff.height_at(point, 0.35), cliffs);
        beach
            + downs * (1.0 + 0.6 * self.hills.sample(point) + 0.15 * ridge)
            + (hill + bump * (BUMP_HEIGHT / 2.0 + 0.03 * hill))
                * smoothstep(BEACH_WIDTH / 2.0, 3.0 * BEACH_WIDTH, inland)
            + cliff * smoothstep(-3.0, CLIFF_WIDTH, inland + 6.0 * bump)
    }

    fn carve_lake(&self, lake: &Lake, point: Vec2, height: f32) -> f32 {
        let away = lake.at.distance(point);
        if away > lake.rim_radius() + LAKE_BLEND {
            return height;
        }
        let bowl = lake.level
            + (away - lake.radius + self.ridges.sample(point) * LAKE_NOISE_METRES) * LAKE_SLOPE;
        bowl.lerp(height, smoothstep(lake.rim_radius(), lake.rim_radius() + LAKE_BLEND, away))
    }
}
