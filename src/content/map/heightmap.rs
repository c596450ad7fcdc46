use anyhow::{Result, ensure};
use glam::{FloatExt, UVec2, Vec2};
use image::{ImageBuffer, Luma};

use crate::content::image_file;

/// A PNG's brightness as heights from 0 to 1. North is at its top.
#[derive(Debug)]
pub struct Heightmap(ImageBuffer<Luma<u16>, Vec<u16>>);

impl Heightmap {
    /// The image may be grey or colour, with 8 or 16 bits.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let image = image_file::decode(bytes)?;
        ensure!(
            image.width() >= 2 && image.height() >= 2,
            "a heightmap needs at least 2 pixels a side"
        );
        Ok(Self(image.into_luma16()))
    }

    pub fn size(&self) -> UVec2 {
        self.0.dimensions().into()
    }

    /// Samples bilinearly. `uv` runs from 0 at the centre of the first pixel to 1 at that of the last.
    pub fn sample(&self, uv: Vec2) -> f32 {
        let position = uv.clamp(Vec2::ZERO, Vec2::ONE) * (self.size() - 1).as_vec2();
        let corner = position.as_uvec2().min(self.size() - 2);
        let fraction = position - corner.as_vec2();
        let pixel = |x: u32, y: u32| f32::from(self.0[(corner.x + x, corner.y + y)][0]);
        let row = |y: u32| pixel(0, y).lerp(pixel(1, y), fraction.x);
        row(0).lerp(row(1), fraction.y) / f32::from(u16::MAX)
    }
}
