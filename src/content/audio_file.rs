//! Decodes WAV and Ogg Vorbis files.

use std::io::Cursor;
use std::num::{NonZeroU16, NonZeroU32};

use anyhow::{Context, Result, ensure};
use rodio::{Decoder, Source};

use super::AudioClip;

/// This allows over five minutes of stereo at 96 kHz.
const MAX_SAMPLES: usize = 1 << 26;

pub struct DecodedAudio {
    pub sample_rate: NonZeroU32,
    pub channels: NonZeroU16,
    /// The samples of all channels, interleaved.
    samples: Vec<f32>,
}

impl DecodedAudio {
    pub fn decode(bytes: Vec<u8>) -> Result<Self> {
        let length = bytes.len() as u64;
        let decoder = Decoder::builder()
            .with_data(Cursor::new(bytes))
            .with_byte_len(length)
            .build()
            .ok()
            .context(
                "it is not a WAV or Ogg Vorbis file that can be read; export it again as one",
            )?;
        let sample_rate = decoder.sample_rate();
        let channels = decoder.channels();
        let samples: Vec<f32> = decoder.take(MAX_SAMPLES + 1).collect();
        ensure!(samples.len() <= MAX_SAMPLES, "it has over {MAX_SAMPLES} samples; shorten it");
        ensure!(!samples.is_empty(), "it holds no sound");
        Ok(Self { sample_rate, channels, samples })
    }

    pub fn frames(&self) -> usize {
        self.samples.len() / usize::from(self.channels.get())
    }

    /// Mixes the channels down to mono, since the game pans each sound itself.
    pub fn into_clip(self, volume: f32) -> AudioClip {
        let frames = self.samples.chunks_exact(self.channels.get().into());
        AudioClip::new(
            frames.map(|frame| frame.iter().sum()).collect(),
            self.sample_rate.get(),
            volume,
        )
    }
}
