//! Sound definitions. A sound either names an audio file, or is synthesised from layers of noise
//! and tones, each with filters and an envelope.

use std::f32::consts::TAU;

use anyhow::Result;
use serde::Deserialize;

use super::{AudioClip, DecodedAudio, SpannedTomlFile};
use crate::base::Rng;

pub const SAMPLE_RATE: u32 = 44_100;
const MAX_SECONDS: f32 = 20.0;
/// A layer falls by this many powers of e over its `decay`, which is 60 dB.
const DECAY_DEPTH: f32 = 6.9;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SoundDef {
    /// The peak amplitude, from 0 to 1.
    volume: f32,
    /// The distance that the sound carries at full volume, in metres.
    pub reach: f32,
    /// The pitch varies by up to this fraction each time that the sound is played.
    #[serde(default)]
    pub variation: f32,
    /// Makes the sound a loop of this length. Samples past the end wrap round to the start.
    loop_seconds: Option<f32>,
    #[serde(default)]
    layers: Vec<SynthLayer>,
    /// The path of a WAV or Ogg file to play, in place of layers.
    file: Option<String>,
    #[serde(skip)]
    recorded: Option<AudioClip>,
}

/// Times are in seconds. A pair of frequencies glides from the first to the second.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct SynthLayer {
    /// The frequency of a sine wave, in hertz. Without one, the layer is white noise.
    tone: Option<[f32; 2]>,
    low_pass: Option<[f32; 2]>,
    high_pass: Option<f32>,
    gain: f32,
    #[serde(default)]
    delay: f32,
    #[serde(default)]
    attack: f32,
    decay: f32,
    #[serde(default)]
    repeat: SynthLayerRepeat,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SynthLayerRepeat {
    count: u8,
    /// The interval between repeats, in seconds.
    every: f32,
    /// The fraction by which each repeat may vary in gain, pitch and timing.
    jitter: f32,
}

impl Default for SynthLayerRepeat {
    fn default() -> Self {
        Self { count: 1, every: 0.0, jitter: 0.0 }
    }
}

impl SoundDef {
    pub(super) fn read(file: &SpannedTomlFile) -> Result<Self> {
        let mut sound: Self = file.parse()?;
        file.check_range("volume", sound.volume, 0.0..=1.0);
        file.check_range("reach", sound.reach, 0.1..=10_000.0);
        file.check_range("variation", sound.variation, 0.0..=0.5);
        file.check_range("loop_seconds", sound.loop_seconds.unwrap_or(1.0), 0.1..=MAX_SECONDS);
        let has_one_source = sound.file.is_some() == sound.layers.is_empty();
        file.require(has_one_source, "layers", "a sound has either `layers` or a `file`");
        if let Some(path) = &sound.file {
            let audio = file.decode_attachment(path, |_, bytes| DecodedAudio::decode(bytes));
            sound.recorded = file.ok_or_report(audio).map(|audio| audio.into_clip(sound.volume));
        }
        Ok(sound)
    }

    pub fn clip(&self) -> AudioClip {
        self.recorded.clone().unwrap_or_else(|| self.synthesize())
    }

    fn synthesize(&self) -> AudioClip {
        let longest = self.layers.iter().map(SynthLayer::end_seconds).fold(0.0, f32::max);
        let mut samples = vec![0.0; sample_count(self.loop_seconds.unwrap_or(longest)).max(1)];
        for (index, layer) in (0..).zip(&self.layers) {
            let mut rng = Rng::keyed(&[index]);
            for repeat_index in 0..layer.repeat.count {
                layer.mix_into(&mut samples, f32::from(repeat_index), &mut rng);
            }
        }
        AudioClip::new(samples, SAMPLE_RATE, self.volume)
    }
}

fn sample_count(seconds: f32) -> usize {
    (seconds.min(MAX_SECONDS) * SAMPLE_RATE as f32) as usize
}

/// Returns the smoothing coefficient of a one-pole low-pass filter with this cutoff.
fn one_pole_coefficient(hertz: f32) -> f32 {
    1.0 - (-TAU * hertz / SAMPLE_RATE as f32).exp()
}

impl SynthLayer {
    fn end_seconds(&self) -> f32 {
        let SynthLayerRepeat { count, every, jitter } = self.repeat;
        self.delay + every * (f32::from(count) - 1.0 + jitter) + self.attack + self.decay
    }

    /// Adds one repeat of the layer to `samples`.
    fn mix_into(&self, samples: &mut [f32], repeat_index: f32, rng: &mut Rng) {
        let SynthLayerRepeat { every, jitter, .. } = self.repeat;
        let start = sample_count(self.delay + every * (repeat_index + jitter * rng.unit()));
        let gain = 1.0 - jitter * rng.unit();
        let pitch = 1.0 + jitter * rng.signed() / 4.0;
        let length = sample_count(self.attack + self.decay);
        let mut phase = 0.0f32;
        let mut first_pole = 0.0;
        let mut second_pole = 0.0;
        let mut low_band = 0.0;
        for index in 0..length {
            // The square root makes a glide quick at first, while the layer is still loud.
            let progress = (index as f32 / length as f32).sqrt();
            let glide = |[from, to]: [f32; 2]| pitch * from * (to / from).powf(progress);
            let mut value = match self.tone {
                Some(hertz) => {
                    phase = (phase + glide(hertz) / SAMPLE_RATE as f32).fract();
                    (phase * TAU).sin()
                }
                None => rng.signed(),
            };
            if let Some(hertz) = self.low_pass {
                let coefficient = one_pole_coefficient(glide(hertz));
                first_pole += (value - first_pole) * coefficient;
                second_pole += (first_pole - second_pole) * coefficient;
                value = second_pole;
            }
            if let Some(hertz) = self.high_pass {
                low_band += (value - low_band) * one_pole_coefficient(hertz);
                value -= low_band;
            }
            let envelope = self.envelope(index as f32 / SAMPLE_RATE as f32);
            samples[(start + index) % samples.len()] += value * self.gain * gain * envelope;
        }
    }

    fn envelope(&self, seconds: f32) -> f32 {
        if seconds < self.attack {
            seconds / self.attack
        } else {
            (-DECAY_DEPTH * (seconds - self.attack) / self.decay).exp()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Content;
    use super::*;

    #[test]
    fn a_tone_has_its_pitch_length_and_volume() {
        let recipe =
            "volume = 0.5\nreach = 1\nlayers = [{ tone = [440, 440], gain = 3, decay = 1 }]";
        let samples = SpannedTomlFile::for_test(recipe).parse::<SoundDef>().unwrap().clip().samples;
        let falls = samples.windows(2).filter(|pair| pair[0] > 0.0 && pair[1] <= 0.0).count();
        assert_eq!((samples.len(), falls), (SAMPLE_RATE as usize, 440));
        assert!((samples.iter().copied().fold(0.0, f32::max) - 0.5).abs() < 1e-4);
    }

    #[test]
    fn every_built_in_sound_is_audible_and_dies_away_or_loops_without_a_click() {
        for (id, sound) in &Content::shared().sounds {
            let samples = sound.clip().samples;
            assert!(samples.iter().any(|sample| sample.abs() > 0.02), "{id} is silent");
            let first = samples[0];
            let last = samples[samples.len() - 1];
            let steepest =
                samples.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max);
            match sound.loop_seconds {
                Some(_) => assert!((first - last).abs() <= steepest, "{id} has a seam"),
                None => assert!(last.abs() < 0.005, "{id} ends in a click"),
            }
        }
    }
}
