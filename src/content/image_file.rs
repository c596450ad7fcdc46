//! PNG and JPEG files, for textures and heightmaps.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use image::{DynamicImage, ImageReader, Limits};

/// The limit is in pixels. Heightmaps are often one more than a power of two.
const MAX_SIDE: u32 = 8193;
const DAMAGED: &str = "it is not a whole PNG or JPEG";

fn reader(bytes: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut limits = Limits::default();
    // A pixel takes at most four channels of 16 bits, and one more byte leaves some slack.
    limits.max_alloc = Some(u64::from(MAX_SIDE).pow(2) * 9);
    reader.limits(limits);
    Ok(reader)
}

/// Checks and returns the image's size, for which only its header is read.
pub fn pixel_count(bytes: &[u8]) -> Result<u64> {
    let (width, height) = reader(bytes)?.into_dimensions().context(DAMAGED)?;
    ensure!(width > 0 && height > 0, "it has no pixels");
    ensure!(
        width.max(height) <= MAX_SIDE,
        "it has {width} × {height} pixels, and the limit is {MAX_SIDE} a side; scale it down"
    );
    Ok(u64::from(width) * u64::from(height))
}

pub fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    pixel_count(bytes)?;
    reader(bytes)?.decode().context(DAMAGED)
}
