use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result};
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, RgbImage};

/// High enough that the HUD's small text stays clean.
const JPEG_QUALITY: u8 = 88;

/// Writes a JPEG if the name asks for one, and else a PNG. It makes the folders that are missing.
pub fn save(picture: &RgbImage, path: &Path) -> Result<()> {
    let mut bytes = Cursor::new(Vec::new());
    match ImageFormat::from_path(path) {
        Ok(ImageFormat::Jpeg) => {
            picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?
        }
        _ => picture.write_to(&mut bytes, ImageFormat::Png)?,
    }
    let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    made.and_then(|()| std::fs::write(path, bytes.into_inner()))
        .with_context(|| format!("cannot write {}", path.display()))
}
