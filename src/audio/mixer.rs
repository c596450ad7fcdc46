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

/// Past this many voices at once, the one with the lowest priority is stolen.
const MAX_VOICES: usize = 48;
/// Room for the engines is reserved at the start, since the device's thread must not allocate.
const MAX_ENGINES: usize = 64;
/// A voice that would arrive fainter than this is not started.
const MIN_PRIORITY: f32 = 0.015;
/// No sample is ever louder than this.
const LIMITER_CEILING: f32 = 0.95;
/// How fast the limiter's gain recovers.
const LIMITER_RELEASE_HERTZ: f32 = 0.8;
/// The rate, per second, at which ambience eases toward its levels.
const AMBIENCE_EASING: f32 = 1.5;
const UNDERWATER_CUTOFF_HERTZ: f32 = 500.0;

struct AmbienceLoop {
    clip: AudioClip,
    /// The playback position, in the clip's samples.
    position: f64,
    level: f32,
}

pub struct AudioMixer {
    pub sample_rate: u32,
    pub listener: AudioListenerPose,
    pub volumes: AudioSettings,
    /// The gain that each layer of ambience is easing toward.
    pub ambience_levels: [f32; AmbienceLayer::COUNT],
    voices: Vec<PlayingVoice>,
    engines: Vec<(VehicleId, PlayingVoice)>,
    ambience: [Option<AmbienceLoop>; AmbienceLayer::COUNT],
    /// The last output of the low-pass filter that muffles the world under water.
    underwater_filter: StereoSample,
    limiter_gain: f32,
}

impl AudioMixer {
    pub fn new(sample_rate: u32, ambience_clip: impl Fn(usize) -> Option<AudioClip>) -> Self {
        Self {
            sample_rate,
            listener: AudioListenerPose::default(),
            volumes: Settings::default().audio,
            ambience_levels: [0.0; AmbienceLayer::COUNT],
            voices: Vec::with_capacity(MAX_VOICES),
            engines: Vec::with_capacity(MAX_ENGINES),
            ambience: std::array::from_fn(|layer| {
                ambience_clip(layer).map(|clip| AmbienceLoop { clip, position: 0.0, level: 0.0 })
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
        let listener = &self.listener;
        let mut new = PlayingVoice::new(voice, listener, self.sample_rate);
        new.delay_frames += delay_frames;
        if new.priority(listener) < MIN_PRIORITY {
            return;
        }
        if self.voices.len() < MAX_VOICES {
            self.voices.push(new);
            return;
        }
        let least = self
            .voices
            .iter_mut()
            .min_by(|a, b| a.priority(listener).total_cmp(&b.priority(listener)));
        if let Some(least) =
            least.filter(|least| least.priority(listener) <= new.priority(listener))
        {
            *least = new;
        }
    }

    /// Fades every engine out in the next block, but for those that `run_engine` renews first.
    pub fn stop_engines(&mut self) {
        for (_, playing) in self.engines.iter_mut() {
            playing.voice.gain = 0.0;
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
        self.engines
            .retain_mut(|(_, playing)| playing.mix(block, &self.listener, self.volumes.effects));
        for (layer, level) in self.ambience.iter_mut().zip(self.ambience_levels) {
            if let Some(layer) = layer {
                layer.mix(block, level * self.volumes.ambience, self.sample_rate);
            }
        }
        let coefficient = if self.listener.is_submerged {
            low_pass_coefficient(UNDERWATER_CUTOFF_HERTZ, self.sample_rate)
        } else {
            1.0
        };
        for frame in &mut *block {
            self.underwater_filter = self.underwater_filter.lerp(*frame, coefficient);
            *frame = self.underwater_filter;
        }
        self.mix_bus(AudioBus::Interface, self.volumes.interface, block);
        self.apply_limiter(block);
    }

    fn mix_bus(&mut self, bus: AudioBus, volume: f32, block: &mut [StereoSample]) {
        self.voices.retain_mut(|playing| {
            playing.voice.bus != bus || playing.mix(block, &self.listener, volume)
        });
    }

    /// Applies the master volume and a peak limiter. Its attack is instant, so no sample gets past it.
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
    /// The right channel plays half a loop ahead of the left, which makes a mono clip sound wide.
    fn mix(&mut self, block: &mut [StereoSample], target: f32, sample_rate: u32) {
        const SILENT: f32 = 1e-4;
        let seconds = block.len() as f32 / sample_rate as f32;
        self.level = ease(self.level, target, AMBIENCE_EASING, seconds);
        let samples = &self.clip.samples;
        let length = self.clip.samples.len();
        if self.level <= SILENT {
            return;
        }
        for frame in block {
            let at = self.position as usize;
            *frame += StereoSample::new(samples[at % length], samples[(at + length / 2) % length])
                * self.level;
            self.position = (self.position
                + f64::from(self.clip.sample_rate) / f64::from(sample_rate))
                % length as f64;
        }
    }
}
