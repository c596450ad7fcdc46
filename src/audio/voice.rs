//! One playing sound, placed between the ears.

use std::f32::consts::{FRAC_PI_4, TAU};
use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use rodio::{ChannelCount, SampleRate, Source};

use crate::content::SAMPLE_RATE;

pub const STEREO: ChannelCount = ChannelCount::new(2).unwrap();
pub const RATE: SampleRate = SampleRate::new(SAMPLE_RATE).unwrap();
const SPEED_OF_SOUND: f32 = 343.0;
/// How far toward one ear a sound straight to that side goes. The other ear always hears some.
const WIDEST_PAN: f32 = 0.75;
/// The highest pitch that is heard nearby, in hertz, and the metres over which air halves it.
const CLEAR_HERTZ: f32 = 20_000.0;
const MUFFLING_METRES: f32 = 50.0;

/// What distance and direction do to a sound.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    gains: [f32; 2],
    delay_frames: u32,
    /// The share of the way to its input that the low-pass filter moves in a frame.
    clearness: f32,
}

impl Placement {
    /// `offset` is in the listener's space. Within `reach` metres the sound is at full volume.
    pub fn at(offset: Vec3, reach: f32, volume: f32) -> Self {
        let distance = offset.length();
        let pan = offset.normalize_or_zero().x * WIDEST_PAN;
        let (right, left) = ((1.0 + pan) * FRAC_PI_4).sin_cos();
        let gain = volume / (distance / reach).max(1.0);
        let hertz = CLEAR_HERTZ / (1.0 + distance / MUFFLING_METRES);
        Self {
            gains: [left * gain, right * gain],
            delay_frames: (distance / SPEED_OF_SOUND * SAMPLE_RATE as f32) as u32,
            clearness: 1.0 - (-TAU * hertz / SAMPLE_RATE as f32).exp(),
        }
    }
}

pub struct Voice {
    samples: Arc<[f32]>,
    /// In samples. It moves by `pitch` each frame.
    position: f64,
    pitch: f32,
    placement: Placement,
    filtered: f32,
    next_is_right: bool,
    _counted: Arc<()>,
}

impl Voice {
    pub fn new(samples: Arc<[f32]>, pitch: f32, placement: Placement, counted: Arc<()>) -> Self {
        Self {
            samples,
            position: 0.0,
            pitch,
            placement,
            filtered: 0.0,
            next_is_right: false,
            _counted: counted,
        }
    }

    fn advance(&mut self) -> Option<()> {
        if self.placement.delay_frames > 0 {
            self.placement.delay_frames -= 1;
            return Some(());
        }
        let index = self.position as usize;
        let (from, to) = (self.samples.get(index)?, self.samples.get(index + 1)?);
        let sample = from + (to - from) * self.position.fract() as f32;
        self.filtered += (sample - self.filtered) * self.placement.clearness;
        self.position += f64::from(self.pitch);
        Some(())
    }
}

impl Iterator for Voice {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        let is_right = self.next_is_right;
        if !is_right {
            self.advance()?;
        }
        self.next_is_right = !is_right;
        Some(self.filtered * self.placement.gains[usize::from(is_right)])
    }
}

impl Source for Voice {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        STEREO
    }

    fn sample_rate(&self) -> SampleRate {
        RATE
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Through rodio's mixer, so that the order of its channels is tested too.
    fn mixed(offset: Vec3) -> Vec<f32> {
        let (mixer, mix) = rodio::mixer::mixer(STEREO, RATE);
        mixer.add(Voice::new(
            vec![0.5; 500].into(),
            1.0,
            Placement::at(offset, 5.0, 1.0),
            Arc::new(()),
        ));
        mix.take(4 * SAMPLE_RATE as usize).collect()
    }

    #[test]
    fn a_sound_on_the_right_is_louder_on_the_right_at_any_distance() {
        for distance in [1.0, 10.0, 100.0] {
            let mix = mixed(Vec3::X * distance);
            let [left, right] = [0, 1].map(|ear| mix.iter().skip(ear).step_by(2).sum::<f32>());
            assert!(left > 0.0 && right > 2.0 * left, "at {distance} m: {left}, {right}");
        }
    }

    #[test]
    fn a_sound_from_343_metres_arrives_a_second_late() {
        let first = mixed(Vec3::NEG_Z * 343.0).iter().position(|sample| *sample != 0.0).unwrap();
        assert!((first / 2).abs_diff(SAMPLE_RATE as usize) <= 1, "{first}");
    }
}
