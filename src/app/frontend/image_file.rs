//! Saving an image as a PNG or a JPEG.

use std::io::Cursor;
use std::path::Path;

use anyhow::Result;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, RgbImage};

use crate::base::disk;

/// This is high enough that the HUD's small text stays clean.
const JPEG_QUALITY: u8 = 88;

/// Writes a JPEG if the name asks for one, and else a PNG. It makes the folders that are missing.
pub fn save(image: &RgbImage, path: &Path) -> Result<()> {
    let mut bytes = Cursor::new(Vec::new());
    match ImageFormat::from_path(path) {
        Ok(ImageFormat::Jpeg) => {
            image.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?
        }
        _ => image.write_to(&mut bytes, ImageFormat::Png)?,
    }
    disk::write(path, bytes.into_inner())
}
