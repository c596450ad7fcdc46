//! A sound is a recipe: layers of noise and tones, each with a filter and an envelope.

use std::f32::consts::TAU;

use serde::Deserialize;

use crate::base::Rng;

pub const SAMPLE_RATE: u32 = 44_100;
const LONGEST_SECONDS: f32 = 20.0;
/// A layer's `decay` takes it down by this many powers of e, which is 60 dB.
const DECAY_DEPTH: f32 = 6.9;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sound {
    /// The loudest sample, from 0 to 1.
    volume: f32,
    /// How far it carries at full volume, in metres.
    pub reach: f32,
    /// How much the pitch differs from one playing to the next, as a share.
    #[serde(default)]
    pub variation: f32,
    layers: Vec<Layer>,
}

/// Times are in seconds. A pair of frequencies glides from the first to the second.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Layer {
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
}

impl Sound {
    /// Mono samples at `SAMPLE_RATE`.
    pub fn synthesize(&self) -> Vec<f32> {
        let ends = self.layers.iter().map(|layer| layer.delay + layer.attack + layer.decay);
        let mut samples = vec![0.0; sample_count(ends.fold(0.0, f32::max))];
        for (index, layer) in (0..).zip(&self.layers) {
            layer.add_to(&mut samples, Rng::keyed(&[index]));
        }
        let peak = samples.iter().fold(f32::EPSILON, |peak, sample| sample.abs().max(peak));
        let gain = self.volume.clamp(0.0, 1.0) / peak;
        samples.iter().map(|sample| if sample.is_finite() { sample * gain } else { 0.0 }).collect()
    }
}

fn sample_count(seconds: f32) -> usize {
    (seconds.min(LONGEST_SECONDS) * SAMPLE_RATE as f32) as usize
}

/// The share of the way to its input that a one-pole filter moves in a sample.
fn pole(hertz: f32) -> f32 {
    1.0 - (-TAU * hertz / SAMPLE_RATE as f32).exp()
}

impl Layer {
    fn add_to(&self, samples: &mut [f32], mut rng: Rng) {
        let length = sample_count(self.attack + self.decay);
        let (mut phase, mut low, mut lower, mut rumble) = (0.0f32, 0.0, 0.0, 0.0);
        let span = samples.iter_mut().skip(sample_count(self.delay)).take(length);
        for (index, sample) in span.enumerate() {
            // The root makes a glide quick at first, while the layer is still loud.
            let progress = (index as f32 / length as f32).sqrt();
            let glide = |[from, to]: [f32; 2]| from * (to / from).powf(progress);
            let mut value = match self.tone {
                Some(hertz) => {
                    phase = (phase + glide(hertz) / SAMPLE_RATE as f32).fract();
                    (phase * TAU).sin()
                }
                None => rng.signed(),
            };
            if let Some(hertz) = self.low_pass {
                let share = pole(glide(hertz));
                low += (value - low) * share;
                lower += (low - lower) * share;
                value = lower;
            }
            if let Some(hertz) = self.high_pass {
                rumble += (value - rumble) * pole(hertz);
                value -= rumble;
            }
            *sample += value * self.gain * self.envelope(index as f32 / SAMPLE_RATE as f32);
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
    use super::super::file::DataFile;
    use super::*;

    #[test]
    fn a_tone_has_its_pitch_length_and_volume() {
        let recipe =
            "volume = 0.5\nreach = 1\nlayers = [{ tone = [440, 440], gain = 3, decay = 1 }]";
        let samples = DataFile::of(recipe).parse::<Sound>().unwrap().synthesize();
        let falls = samples.windows(2).filter(|pair| pair[0] > 0.0 && pair[1] <= 0.0).count();
        assert_eq!((samples.len(), falls), (SAMPLE_RATE as usize, 440));
        assert!((samples.iter().copied().fold(0.0, f32::max) - 0.5).abs() < 1e-4);
    }

    #[test]
    fn every_built_in_sound_is_audible_and_dies_away() {
        for (id, sound) in &Content::shared().sounds {
            let samples = sound.synthesize();
            assert!(samples.iter().any(|sample| sample.abs() > 0.02), "{id} is silent");
            assert!(samples.last().unwrap().abs() < 0.005, "{id} ends in a click");
        }
    }
}
