//! Makes the mip chains of materials' images.

use std::borrow::Cow;
use std::sync::LazyLock;

use glam::Vec4;
use image::{Rgba, RgbaImage};

use crate::base::Srgb;

/// What an image's bytes stand for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ImageEncoding {
    /// The pixels are colours in sRGB, with an alpha.
    Color,
    /// The channels are plain numbers, such as normals or roughness.
    Data,
}

/// Returns the mip chain, from `image` itself down to one pixel.
pub fn mipmaps(image: &RgbaImage, encoding: ImageEncoding) -> Vec<Cow<'_, RgbaImage>> {
    let next = |level: &Cow<RgbaImage>| {
        (level.dimensions() != (1, 1)).then(|| Cow::Owned(downsample(level, encoding)))
    };
    std::iter::successors(Some(Cow::Borrowed(image)), next).collect()
}

fn downsample(image: &RgbaImage, encoding: ImageEncoding) -> RgbaImage {
    let (width, height) = image.dimensions();
    RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let pixels = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| {
            image[((2 * x + right).min(width - 1), (2 * y + down).min(height - 1))].0
        });
        Rgba(match encoding {
            ImageEncoding::Color => average_colors(pixels),
            ImageEncoding::Data => std::array::from_fn(|channel| {
                ((pixels.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>() + 2) / 4) as u8
            }),
        })
    })
}

/// Averages in linear space and weights by alpha, so that a cut-out gets no fringe from its
/// transparent pixels.
fn average_colors(pixels: [[u8; 4]; 4]) -> [u8; 4] {
    /// This keeps the colour of fully transparent pixels, which an opaque material still shows.
    const MIN_WEIGHT: f32 = 1e-3;
    static SRGB_TO_LINEAR: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| Srgb([byte as u8; 3]).to_linear().x));
    let weighted = pixels.map(|bytes| {
        let linear = Vec4::from(bytes.map(|byte| SRGB_TO_LINEAR[usize::from(byte)])).with_w(1.0);
        linear * (f32::from(bytes[3]) + MIN_WEIGHT)
    });
    let sum: Vec4 = weighted.iter().sum();
    let Srgb([red, green, blue]) = Srgb::from_linear(sum.truncate() / sum.w);
    [red, green, blue, (sum.w / 4.0).round() as u8]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn smallest(pixels: [[u8; 4]; 2], encoding: ImageEncoding) -> [u8; 4] {
        let image = RgbaImage::from_fn(8, 2, |x, _| Rgba(pixels[x as usize % 2]));
        let levels = mipmaps(&image, encoding);
        assert_eq!(levels.len(), 4);
        levels[3][(0, 0)].0
    }

    #[test]
    fn mipmaps_average_light_and_ignore_what_is_clear() {
        // Half the light is 188 when gamma-encoded.
        assert_eq!(
            smallest([[0, 0, 0, 255], [255; 4]], ImageEncoding::Color),
            [188, 188, 188, 255]
        );
        assert_eq!(
            smallest([[0, 255, 0, 0], [200, 0, 0, 254]], ImageEncoding::Color),
            [200, 0, 0, 127]
        );
    }

    #[test]
    fn data_is_averaged_as_it_stands() {
        assert_eq!(
            smallest([[0, 100, 0, 0], [200, 0, 0, 254]], ImageEncoding::Data),
            [100, 50, 0, 127]
        );
    }
}
