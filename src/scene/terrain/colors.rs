//! The ground's colour, by height, slope and noise.

use glam::{Vec3, Vec3Swizzles};

use crate::base::{Rng, Srgb, smoothstep};
use crate::content::Palette;
use crate::content::map::Terrain;

/// Neighbouring triangles differ in brightness by this share.
const BRIGHTNESS_VARIATION: f32 = 0.03;
/// Meadow gives way to moor between these heights above the sea, in metres.
const MOOR_START: f32 = 48.0;
const MOOR_FULL: f32 = 80.0;
const WET_SAND: f32 = 0.8;

/// The terrain's palette. Each colour is gamma-encoded, from 0 to 255.
pub struct TerrainColors<'a> {
    terrain: &'a Terrain,
    meadow: Vec3,
    dry: Vec3,
    forest_floor: Vec3,
    earth: Vec3,
    rock: Vec3,
    sand: Vec3,
}

impl<'a> TerrainColors<'a> {
    pub fn new(terrain: &'a Terrain, palette: &Palette) -> Self {
        let color = |name: &str| Vec3::from(palette.color(name).0.map(f32::from));
        Self {
            terrain,
            meadow: color("meadow"),
            dry: color("dry_grass"),
            forest_floor: color("moss"),
            earth: color("earth"),
            rock: color("slate"),
            sand: color("sand"),
        }
    }

    /// A triangle has one flat colour, except that the beach blends across it.
    pub fn triangle_colors(&self, vertices: [Vec3; 3], normal: Vec3) -> [Srgb; 3] {
        let center = vertices.iter().sum::<Vec3>() / 3.0;
        let mut rng = Rng::keyed(&[center.x, center.z].map(|axis| u64::from(axis.to_bits())));
        let slope = 1.0 - normal.y + 0.025 * rng.signed();
        let soil = self
            .grass_color(center, 0.1 * rng.signed())
            .lerp(self.earth, 0.7 * smoothstep(0.13, 0.21, slope));
        let rock = self.rock * (1.08 + 0.12 * rng.signed());
        let brightness = 1.0 + BRIGHTNESS_VARIATION * rng.signed();
        vertices.map(|vertex| {
            let shore = self.terrain.height_above_shore(vertex.xz(), vertex.y);
            let sand = self.sand * (WET_SAND + (1.0 - WET_SAND) * smoothstep(0.15, 0.7, shore));
            let color = soil
                .lerp(
                    sand,
                    smoothstep(Terrain::BEACH_HEIGHT + 0.3, Terrain::BEACH_HEIGHT - 0.3, shore),
                )
                .lerp(rock, smoothstep(0.2, 0.27, slope));
            Srgb((color * brightness).to_array().map(|channel| channel as u8))
        })
    }

    /// Returns the linear tint that makes meadow grass match the ground at `point`.
    pub fn grass_tint(&self, point: Vec3) -> Vec3 {
        let ratio = self.grass_color(point, 0.0) / self.meadow;
        ratio * ratio
    }

    fn grass_color(&self, point: Vec3, jitter: f32) -> Vec3 {
        let moor = smoothstep(MOOR_START, MOOR_FULL, point.y);
        let dryness = self.terrain.dryness(point.xz()) + jitter + 0.6 * moor;
        let wooded = smoothstep(-0.1, 0.3, self.terrain.forest_density(point.xz())) * (1.0 - moor);
        self.meadow
            .lerp(self.dry, 0.8 * smoothstep(-0.15, 0.7, dryness))
            .lerp(self.forest_floor, 0.7 * wooded)
    }
}
