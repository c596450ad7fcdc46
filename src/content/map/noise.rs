use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::Vec2;

pub struct FractalNoise(FastNoiseLite);

impl FractalNoise {
    /// Each `stream` of one seed gives a different pattern. `wavelength` is in metres.
    pub fn new(seed: u64, stream: u64, wavelength: f32, octaves: i32) -> Self {
        let seed = seed.wrapping_add(stream);
        let mut noise = FastNoiseLite::with_seed((seed ^ (seed >> 32)) as i32);
        noise.set_frequency(Some(1.0 / wavelength));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_fractal_octaves(Some(octaves));
        Self(noise)
    }

    /// Returns a value from −1 to 1.
    pub fn sample(&self, point: Vec2) -> f32 {
        self.0.get_noise_2d(point.x, point.y)
    }
}
