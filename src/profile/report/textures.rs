//! Snapshots of textures, packed for the report's scripts with their exact values.

use std::io::Write;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::Serialize;

use crate::profile::{TexelEncoding, TextureSnapshot};

/// The runs of a report share this many texels for each texture, down to a least size.
const SHARED_TEXELS: usize = 320 * 180;
const MIN_TEXELS: usize = 64 * 36;

/// Returns how many texels to keep of each texture, in a report of this many different runs.
pub fn report_texels(runs: usize) -> usize {
    (SHARED_TEXELS / runs.max(1)).max(MIN_TEXELS)
}

#[derive(Serialize)]
pub struct ReportTexture {
    image: usize,
    encoding: TexelEncoding,
    channels: usize,
    stride: u32,
    size: [u32; 2],
    /// The texels are deflated and in Base64. Each byte of each channel has a plane of its own, the
    /// lowest first, because like bytes compress far better together.
    planes: String,
}

impl ReportTexture {
    pub fn of(snapshot: &TextureSnapshot) -> Result<Self> {
        let TextureSnapshot { image, encoding, channels, stride, size, ref texels, .. } = *snapshot;
        let mut deflated = ZlibEncoder::new(Vec::new(), Compression::default());
        for channel in 0..channels {
            for byte in 0..size_of::<u32>() {
                let plane: Vec<u8> =
                    texels.iter().map(|it| it[channel].to_le_bytes()[byte]).collect();
                deflated.write_all(&plane)?;
            }
        }
        Ok(Self {
            image,
            encoding,
            channels,
            stride,
            size,
            planes: STANDARD.encode(deflated.finish()?),
        })
    }
}
