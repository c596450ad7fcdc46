//! A sound is a recipe: layers of noise and tones, each with a filter and an envelope.
//! Or it names a recording.

use std::f32::consts::TAU;
use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;

use super::DataFile;
use super::DecodedAudio;
use crate::base::Rng;

pub const SAMPLE_RATE: u32 = 44_100;
const MAX_SECONDS: f32 = 20.0;
/// A layer's `decay` takes it down by this many powers of e, which is 60 dB.
const DECAY_DEPTH: f32 = 6.9;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SoundDef {
    /// The loudest sample, from 0 to 1.
    volume: f32,
    /// How far it carries at full volume, in metres.
    pub reach: f32,
    /// How much the pitch differs from one playing to the next, as a share.
    #[serde(default)]
    pub variation: f32,
    /// Makes it a loop of this length. What would run past its end comes in at its start.
    loop_seconds: Option<f32>,
    #[serde(default)]
    layers: Vec<SynthLayer>,
    /// A WAV or Ogg file beside the recipe, in place of layers.
    file: Option<String>,
    #[serde(skip)]
    recorded: Option<AudioClip>,
}

/// Mono samples, ready to play.
#[derive(Clone, Debug)]
pub struct AudioClip {
    pub samples: Arc<[f32]>,
    /// Samples a second.
    pub sample_rate: u32,
}

impl AudioClip {
    /// Scales `samples` so that the loudest is `volume`.
    pub fn new(mut samples: Vec<f32>, rate: u32, volume: f32) -> Self {
        for sample in samples.iter_mut().filter(|sample| !sample.is_finite()) {
            *sample = 0.0;
        }
        let peak = samples.iter().fold(f32::EPSILON, |peak, sample| sample.abs().max(peak));
        Self {
            samples: samples.iter().map(|sample| sample / peak * volume).collect(),
            sample_rate: rate,
        }
    }
}

/// Times are in seconds. A pair of frequencies glides from the first to the second.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct SynthLayer {
    /// A sine, in hertz. Without one the layer is white noise.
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
    /// Seconds from one to the next.
    every: f32,
    /// How much each may differ in gain and pitch, and be late, as shares.
    jitter: f32,
}

impl Default for SynthLayerRepeat {
    fn default() -> Self {
        Self { count: 1, every: 0.0, jitter: 0.0 }
    }
}

impl SoundDef {
    pub(super) fn read(file: &DataFile) -> Result<Self> {
        let mut sound: Self = file.parse()?;
        file.check_range("volume", sound.volume, 0.0..=1.0);
        file.check_range("reach", sound.reach, 0.1..=10_000.0);
        file.check_range("variation", sound.variation, 0.0..=0.5);
        file.check_range("loop_seconds", sound.loop_seconds.unwrap_or(1.0), 0.1..=MAX_SECONDS);
        let has_one = sound.file.is_some() == sound.layers.is_empty();
        file.require(has_one, "layers", "a sound has either `layers` or a `file`");
        let read = sound
            .file
            .as_ref()
            .map(|it| file.decode_attachment(it, |_, bytes| DecodedAudio::decode(bytes)));
        sound.recorded =
            read.and_then(|it| file.ok_or_report(it)).map(|it| it.into_clip(sound.volume));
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
            for turn in 0..layer.repeat.count {
                layer.mix_into(&mut samples, f32::from(turn), &mut rng);
            }
        }
        AudioClip::new(samples, SAMPLE_RATE, self.volume)
    }
}

fn sample_count(seconds: f32) -> usize {
    (seconds.min(MAX_SECONDS) * SAMPLE_RATE as f32) as usize
}

/// The share of the way to its input that a one-pole filter moves in a sample.
fn one_pole_coefficient(hertz: f32) -> f32 {
    1.0 - (-TAU * hertz / SAMPLE_RATE as f32).exp()
}

impl SynthLayer {
    fn end_seconds(&self) -> f32 {
        let SynthLayerRepeat { count, every, jitter } = self.repeat;
        self.delay + every * (f32::from(count) - 1.0 + jitter) + self.attack + self.decay
    }

    /// Adds the layer's `turn`th repeat.
    fn mix_into(&self, samples: &mut [f32], turn: f32, rng: &mut Rng) {
        let SynthLayerRepeat { every, jitter, .. } = self.repeat;
        let start = sample_count(self.delay + every * (turn + jitter * rng.unit()));
        let gain = 1.0 - jitter * rng.unit();
        let pitch = 1.0 + jitter * rng.signed() / 4.0;
        let length = sample_count(self.attack + self.decay);
        let mut phase = 0.0f32;
        let mut low = 0.0;
        let mut lower = 0.0;
        let mut rumble = 0.0;
        for index in 0..length {
            // The root makes a glide quick at first, while the layer is still loud.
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
                let share = one_pole_coefficient(glide(hertz));
                low += (value - low) * share;
                lower += (low - lower) * share;
                value = lower;
            }
            if let Some(hertz) = self.high_pass {
                rumble += (value - rumble) * one_pole_coefficient(hertz);
                value -= rumble;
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
        let samples = DataFile::for_test(recipe).parse::<SoundDef>().unwrap().clip().samples;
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
            let steepest = samples.windows(2).map(|it| (it[1] - it[0]).abs()).fold(0.0, f32::max);
            match sound.loop_seconds {
                Some(_) => assert!((first - last).abs() <= steepest, "{id} has a seam"),
                None => assert!(last.abs() < 0.005, "{id} ends in a click"),
            }
        }
    }
}
