//! The parts of a report that is one page, and needs no other file.

use anyhow::Result;
use base64::Engine;
use image::DynamicImage;
use image::codecs::jpeg::JpegEncoder;
pub use quick_xml::escape::escape;

const STYLE: &str = include_str!("report.css");
const MAX_IMAGE_SIDE: u32 = 960;
const JPEG_QUALITY: u8 = 85;

/// Returns the start of a page, up to and including its heading. `policy` is its content security policy.
pub fn head(title: &str, policy: &str) -> String {
    format!(
        "<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content=\"width=device-width\">\
         <meta http-equiv=Content-Security-Policy content=\"{policy}\"><title>{title}</title><style>{STYLE}</style><h1>{title}</h1>"
    )
}

/// Encodes `image` as a JPEG in a data URL, for an `img` element's `src`.
pub fn data_url(image: &DynamicImage) -> Result<String> {
    let side = MAX_IMAGE_SIDE.min(image.width().max(image.height()));
    let mut bytes = Vec::new();
    image
        .thumbnail(side, side)
        .write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?;
    let encoded = base64::engine::general_purpose::STANDARD.encode(bytes);
    Ok(format!("data:image/jpeg;base64,{encoded}"))
}
