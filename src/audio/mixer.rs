//! Adds voices and ambience up into one stereo stream. It knows no device, so tests mix off line.

use strum::EnumCount;

use super::ambience::Bed;
use super::voice::{Bus, Ears, Playing, Stereo, Voice, pole};
use crate::base::ease;
use crate::content::Clip;
use crate::settings::{Audio, Settings};
use crate::sim::VehicleId;

/// Past this many at once, the one that would be missed least gives way.
const MOST_VOICES: usize = 48;
/// Their room is set aside at the start, since the device's thread must not allocate.
const MAX_ENGINES: usize = 64;
/// A voice that would arrive fainter than this is not started.
const FAINTEST: f32 = 0.015;
/// No sample is ever louder than this.
const CEILING: f32 = 0.95;
/// How fast the limiter lets go, and how fast ambience follows its levels, in hertz and for a second.
const RELEASE_HERTZ: f32 = 0.8;
const BED_EASING: f32 = 1.5;
const UNDERWATER_HERTZ: f32 = 500.0;

/// A loop of ambience.
struct Loop {
    clip: Clip,
    /// In the clip's samples.
    position: f64,
    level: f32,
}

pub struct Mixer {
    /// Frames a second.
    pub rate: u32,
    pub ears: Ears,
    pub volumes: Audio,
    /// What each bed's loudness is moving toward.
    pub levels: [f32; Bed::COUNT],
    voices: Vec<Playing>,
    engines: Vec<(VehicleId, Playing)>,
    loops: [Option<Loop>; Bed::COUNT],
    muffled: Stereo,
    /// The limiter's gain.
    squeeze: f32,
}

impl Mixer {
    pub fn new(rate: u32, bed: impl Fn(usize) -> Option<Clip>) -> Self {
        Self {
            rate,
            ears: Ears::default(),
            volumes: Settings::default().audio,
            levels: [0.0; Bed::COUNT],
            voices: Vec::with_capacity(MOST_VOICES),
            engines: Vec::with_capacity(MAX_ENGINES),
            loops: std::array::from_fn(|it| {
                bed(it).map(|clip| Loop { clip, position: 0.0, level: 0.0 })
            }),
            muffled: Stereo::ZERO,
            squeeze: 1.0,
        }
    }

    pub fn play(&mut self, voice: Voice) {
        self.play_after(0, voice);
    }

    pub fn play_after(&mut self, delay_frames: usize, voice: Voice) {
        let is_cut = |old: &&mut Playing| voice.hands.is_some() && old.voice.hands == voice.hands;
        for old in self.voices.iter_mut().filter(is_cut) {
            old.voice.gain = 0.0;
        }
        let ears = &self.ears;
        let mut new = Playing::new(voice, ears, self.rate);
        new.delay_frames += delay_frames;
        if new.worth(ears) < FAINTEST {
            return;
        }
        if self.voices.len() < MOST_VOICES {
            return self.voices.push(new);
        }
        let least = self.voices.iter_mut().min_by(|a, b| a.worth(ears).total_cmp(&b.worth(ears)));
        if let Some(least) = least.filter(|least| least.worth(ears) <= new.worth(ears)) {
            *least = new;
        }
    }

    /// They fade out in the next block, but for those that `run_engine` is told of first.
    pub fn stop_engines(&mut self) {
        for (_, it) in self.engines.iter_mut() {
            it.voice.gain = 0.0;
        }
    }

    pub fn run_engine(&mut self, id: VehicleId, voice: Voice) {
        if let Some((_, playing)) = self.engines.iter_mut().find(|(other, _)| *other == id) {
            playing.voice = voice;
        } else if self.engines.len() < MAX_ENGINES {
            let mut playing = Playing::new(voice, &self.ears, self.rate);
            playing.loops = true;
            self.engines.push((id, playing));
        }
    }

    pub fn fill(&mut self, block: &mut [Stereo]) {
        block.fill(Stereo::ZERO);
        self.mix_bus(Bus::Effects, self.volumes.effects, block);
        self.engines.retain_mut(|(_, it)| it.mix(block, &self.ears, self.volumes.effects));
        for (it, level) in self.loops.iter_mut().zip(self.levels) {
            for it in it.iter_mut() {
                it.mix(block, level * self.volumes.ambience, self.rate);
            }
        }
        let clearness =
            if self.ears.are_submerged { pole(UNDERWATER_HERTZ, self.rate) } else { 1.0 };
        for frame in &mut *block {
            self.muffled = self.muffled.lerp(*frame, clearness);
            *frame = self.muffled;
        }
        self.mix_bus(Bus::Interface, self.volumes.interface, block);
        self.limit(block);
    }

    fn mix_bus(&mut self, bus: Bus, volume: f32, block: &mut [Stereo]) {
        self.voices.retain_mut(|it| it.voice.bus != bus || it.mix(block, &self.ears, volume));
    }

    /// It clamps down within the sample and lets go slowly, so that nothing gets past it.
    fn limit(&mut self, block: &mut [Stereo]) {
        let release = pole(RELEASE_HERTZ, self.rate);
        for frame in block {
            *frame *= self.volumes.volume;
            let allowed = CEILING / frame.abs().max_element().max(CEILING);
            self.squeeze = (self.squeeze + (1.0 - self.squeeze) * release).min(allowed);
            *frame *= self.squeeze;
        }
    }

    #[cfg(test)]
    pub fn voices(&self) -> usize {
        self.voices.len()
    }
}

impl Loop {
    /// The right ear hears it half a lap on, which makes one channel sound wide.
    fn mix(&mut self, block: &mut [Stereo], target: f32, rate: u32) {
        const SILENT: f32 = 1e-4;
        let seconds = block.len() as f32 / rate as f32;
        self.level = ease(self.level, target, BED_EASING, seconds);
        let samples = &self.clip.samples;
        let length = self.clip.samples.len();
        for frame in block.iter_mut().filter(|_| self.level > SILENT) {
            let at = self.position as usize;
            *frame +=
                Stereo::new(samples[at % length], samples[(at + length / 2) % length]) * self.level;
            self.position =
                (self.position + f64::from(self.clip.rate) / f64::from(rate)) % length as f64;
        }
    }
}
