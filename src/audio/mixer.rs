//! Adds voices and ambience up into one stereo stream. It knows no device, so tests mix off line.

use strum::EnumCount;

use super::ambience::AmbienceLayer;
use super::voice::{
    AudioBus, AudioListenerPose, PlayingVoice, StereoSample, VoiceDesc, low_pass_coefficient,
};
use crate::base::ease;
use crate::content::AudioClip;
use crate::settings::{AudioSettings, Settings};
use crate::sim::VehicleId;

/// Past this many at once, the one that would be missed least gives way.
const MAX_VOICES: usize = 48;
/// Their room is set aside at the start, since the device's thread must not allocate.
const MAX_ENGINES: usize = 64;
/// A voice that would arrive fainter than this is not started.
const MIN_PRIORITY: f32 = 0.015;
/// No sample is ever louder than this.
const LIMITER_CEILING: f32 = 0.95;
/// How fast the limiter lets go, and how fast ambience follows its levels, in hertz and for a second.
const LIMITER_RELEASE_HERTZ: f32 = 0.8;
const AMBIENCE_EASING: f32 = 1.5;
const UNDERWATER_CUTOFF_HERTZ: f32 = 500.0;

/// A loop of ambience.
struct AmbienceLoop {
    clip: AudioClip,
    /// In the clip's samples.
    position: f64,
    level: f32,
}

pub struct AudioMixer {
    /// Frames a second.
    pub sample_rate: u32,
    pub listener: AudioListenerPose,
    pub volumes: AudioSettings,
    /// What each bed's loudness is moving toward.
    pub ambience_levels: [f32; AmbienceLayer::COUNT],
    voices: Vec<PlayingVoice>,
    engines: Vec<(VehicleId, PlayingVoice)>,
    ambience: [Option<AmbienceLoop>; AmbienceLayer::COUNT],
    underwater_filter: StereoSample,
    /// The limiter's gain.
    limiter_gain: f32,
}

impl AudioMixer {
    pub fn new(rate: u32, bed: impl Fn(usize) -> Option<AudioClip>) -> Self {
        Self {
            sample_rate: rate,
            listener: AudioListenerPose::default(),
            volumes: Settings::default().audio,
            ambience_levels: [0.0; AmbienceLayer::COUNT],
            voices: Vec::with_capacity(MAX_VOICES),
            engines: Vec::with_capacity(MAX_ENGINES),
            ambience: std::array::from_fn(|it| {
                bed(it).map(|clip| AmbienceLoop { clip, position: 0.0, level: 0.0 })
            }),
            underwater_filter: StereoSample::ZERO,
            limiter_gain: 1.0,
        }
    }

    pub fn play(&mut self, voice: VoiceDesc) {
        self.play_after(0, voice);
    }

    pub fn play_after(&mut self, delay_frames: usize, voice: VoiceDesc) {
        let is_cut = |old: &&mut PlayingVoice| {
            voice.choke_group.is_some() && old.voice.choke_group == voice.choke_group
        };
        for old in self.voices.iter_mut().filter(is_cut) {
            old.voice.gain = 0.0;
        }
        let ears = &self.listener;
        let mut new = PlayingVoice::new(voice, ears, self.sample_rate);
        new.delay_frames += delay_frames;
        if new.priority(ears) < MIN_PRIORITY {
            return;
        }
        if self.voices.len() < MAX_VOICES {
            return self.voices.push(new);
        }
        let least =
            self.voices.iter_mut().min_by(|a, b| a.priority(ears).total_cmp(&b.priority(ears)));
        if let Some(least) = least.filter(|least| least.priority(ears) <= new.priority(ears)) {
            *least = new;
        }
    }

    /// They fade out in the next block, but for those that `run_engine` is told of first.
    pub fn stop_engines(&mut self) {
        for (_, it) in self.engines.iter_mut() {
            it.voice.gain = 0.0;
        }
    }

    pub fn run_engine(&mut self, id: VehicleId, voice: VoiceDesc) {
        if let Some((_, playing)) = self.engines.iter_mut().find(|(other, _)| *other == id) {
            playing.voice = voice;
        } else if self.engines.len() < MAX_ENGINES {
            let mut playing = PlayingVoice::new(voice, &self.listener, self.sample_rate);
            playing.loops = true;
            self.engines.push((id, playing));
        }
    }

    pub fn fill(&mut self, block: &mut [StereoSample]) {
        block.fill(StereoSample::ZERO);
        self.mix_bus(AudioBus::Effects, self.volumes.effects, block);
        self.engines.retain_mut(|(_, it)| it.mix(block, &self.listener, self.volumes.effects));
        for (it, level) in self.ambience.iter_mut().zip(self.ambience_levels) {
            for it in it.iter_mut() {
                it.mix(block, level * self.volumes.ambience, self.sample_rate);
            }
        }
        let clearness = if self.listener.is_submerged {
            low_pass_coefficient(UNDERWATER_CUTOFF_HERTZ, self.sample_rate)
        } else {
            1.0
        };
        for frame in &mut *block {
            self.underwater_filter = self.underwater_filter.lerp(*frame, clearness);
            *frame = self.underwater_filter;
        }
        self.mix_bus(AudioBus::Interface, self.volumes.interface, block);
        self.apply_limiter(block);
    }

    fn mix_bus(&mut self, bus: AudioBus, volume: f32, block: &mut [StereoSample]) {
        self.voices.retain_mut(|it| it.voice.bus != bus || it.mix(block, &self.listener, volume));
    }

    /// It clamps down within the sample and lets go slowly, so that nothing gets past it.
    fn apply_limiter(&mut self, block: &mut [StereoSample]) {
        let release = low_pass_coefficient(LIMITER_RELEASE_HERTZ, self.sample_rate);
        for frame in block {
            *frame *= self.volumes.volume;
            let allowed = LIMITER_CEILING / frame.abs().max_element().max(LIMITER_CEILING);
            self.limiter_gain =
                (self.limiter_gain + (1.0 - self.limiter_gain) * release).min(allowed);
            *frame *= self.limiter_gain;
        }
    }

    #[cfg(test)]
    pub fn voice_count(&self) -> usize {
        self.voices.len()
    }
}

impl AmbienceLoop {
    /// The right ear hears it half a lap on, which makes one channel sound wide.
    fn mix(&mut self, block: &mut [StereoSample], target: f32, rate: u32) {
        const SILENT: f32 = 1e-4;
        let seconds = block.len() as f32 / rate as f32;
        self.level = ease(self.level, target, AMBIENCE_EASING, seconds);
        let samples = &self.clip.samples;
        let length = self.clip.samples.len();
        for frame in block.iter_mut().filter(|_| self.level > SILENT) {
            let at = self.position as usize;
            *frame += StereoSample::new(samples[at % length], samples[(at + length / 2) % length])
                * self.level;
            self.position = (self.position + f64::from(self.clip.sample_rate) / f64::from(rate))
                % length as f64;
        }
    }
}
