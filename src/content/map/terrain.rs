use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::{UVec2, Vec2, Vec3};

use super::Landform;
use crate::base::smoothstep;

// Distances from the level ground, in metres.
const BERM_CREST: f32 = 10.0;
const BERM_BACK: f32 = 26.0;
const HILLS_FROM: f32 = 14.0;
const HILLS_FULL: f32 = 330.0;

const HILL_WAVELENGTH: f32 = 320.0;
const BUMP_WAVELENGTH: f32 = 22.0;
const BUMP_HEIGHT: f32 = 0.8;
const GROVE_WAVELENGTH: f32 = 150.0;

/// A square grid of heights. Each cell is split along the diagonal from its −X +Z corner.
pub struct Terrain {
    /// The corner with the least X and Z.
    pub origin: Vec2,
    pub cells: u32,
    pub cell_size: f32,
    /// One column of rising Z for each X.
    pub heights: Vec<f32>,
    groves: FastNoiseLite,
}

fn noise(seed: u64, wavelength: f32, octaves: i32) -> FastNoiseLite {
    let mut noise = FastNoiseLite::with_seed((seed ^ (seed >> 32)) as i32);
    noise.set_frequency(Some(1.0 / wavelength));
    noise.set_fractal_type(Some(FractalType::FBm));
    noise.set_fractal_octaves(Some(octaves));
    noise
}

impl Terrain {
    pub fn generate(form: &Landform, seed: u64) -> Self {
        let hills = noise(seed, HILL_WAVELENGTH, 3);
        let bumps = noise(seed.wrapping_add(1), BUMP_WAVELENGTH, 2);
        let height = |point: Vec2| {
            let away = form.level.distance(point);
            let berm =
                smoothstep(0.0, BERM_CREST, away) - 0.6 * smoothstep(BERM_CREST, BERM_BACK, away);
            let hill = 0.62 + 0.5 * hills.get_noise_2d(point.x, point.y);
            berm * form.berm_height
                + hill * form.hill_height * smoothstep(HILLS_FROM, HILLS_FULL, away)
                + bumps.get_noise_2d(point.x, point.y)
                    * BUMP_HEIGHT
                    * smoothstep(0.0, BERM_CREST, away)
        };
        let cells = u32::from(form.cells);
        let origin = form.center - cells as f32 * form.cell_size / 2.0;
        let grid = (0..=cells).flat_map(|x| (0..=cells).map(move |z| UVec2::new(x, z)));
        Self {
            origin,
            cells,
            cell_size: form.cell_size,
            heights: grid.map(|node| height(origin + node.as_vec2() * form.cell_size)).collect(),
            groves: noise(seed.wrapping_add(2), GROVE_WAVELENGTH, 2),
        }
    }

    /// The length of a side, in metres.
    pub fn size(&self) -> f32 {
        self.cells as f32 * self.cell_size
    }

    /// The nearest point that is at least `margin` inside the edge.
    pub fn inside(&self, point: Vec2, margin: f32) -> Vec2 {
        point.max(self.origin + margin).min(self.origin + self.size() - margin)
    }

    /// A corner of the grid. One past the edge gives the edge.
    pub fn node(&self, node: UVec2) -> Vec3 {
        let node = node.min(UVec2::splat(self.cells));
        let place = self.origin + node.as_vec2() * self.cell_size;
        Vec3::new(place.x, self.heights[(node.x * (self.cells + 1) + node.y) as usize], place.y)
    }

    pub fn height(&self, point: Vec2) -> f32 {
        self.surface(point).0
    }

    /// The height and the normal of the triangle over `point`.
    pub fn surface(&self, point: Vec2) -> (f32, Vec3) {
        let grid = (self.inside(point, 0.0) - self.origin) / self.cell_size;
        let cell = grid.as_uvec2().min(UVec2::splat(self.cells - 1));
        let within = grid - cell.as_vec2();
        let corner = |x: u32, z: u32| self.node(cell + UVec2::new(x, z)).y;
        let (height, rise) = if within.element_sum() <= 1.0 {
            let rise = Vec2::new(corner(1, 0), corner(0, 1)) - corner(0, 0);
            (corner(0, 0) + rise.dot(within), rise)
        } else {
            let rise = corner(1, 1) - Vec2::new(corner(0, 1), corner(1, 0));
            (corner(1, 1) + rise.dot(within - 1.0), rise)
        };
        (height, Vec3::new(-rise.x, self.cell_size, -rise.y).normalize())
    }

    /// From −1 in open meadow to 1 deep in a grove.
    pub fn woodedness(&self, point: Vec2) -> f32 {
        self.groves.get_noise_2d(point.x, point.y)
    }
}
