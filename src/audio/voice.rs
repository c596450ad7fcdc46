//! A voice is one playing sound. It is panned, attenuated, low-pass filtered and delayed by where it is.

use std::f32::consts::{FRAC_PI_4, TAU};

use glam::{Quat, Vec2, Vec3};

use crate::base::PlayerId;
use crate::content::AudioClip;

/// The speed is in metres a second.
pub const SPEED_OF_SOUND: f32 = 343.0;
/// How far toward one ear a sound straight to that side goes. The other ear always hears some.
const MAX_PAN: f32 = 0.75;
/// The low-pass cutoff of a sound at the listener.
const MAX_CUTOFF_HERTZ: f32 = 20_000.0;
/// Air halves the cutoff over this distance.
const MUFFLING_METRES: f32 = 50.0;
/// The cutoff of a sound from straight behind is multiplied by this, which tells it from one ahead.
const REAR_CUTOFF_FACTOR: f32 = 0.35;
/// A wall between the sound and the listener multiplies the cutoff and the gain by these.
const OCCLUDED_CUTOFF_FACTOR: f32 = 0.12;
const OCCLUDED_GAIN: f32 = 0.6;

/// `x` is the left channel and `y` the right.
pub type StereoSample = Vec2;

/// Each bus has its own volume setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AudioBus {
    Effects,
    Interface,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct AudioListenerPose {
    pub position: Vec3,
    pub rotation: Quat,
    pub is_submerged: bool,
}

/// Where a sound is in the world.
#[derive(Clone, Copy, Debug)]
pub struct SoundEmitter {
    pub position: Vec3,
    /// Within this many metres the sound is at full volume. Beyond that, its gain is inverse to distance.
    pub reference_distance: f32,
    pub is_occluded: bool,
}

pub struct VoiceDesc {
    pub clip: AudioClip,
    pub bus: AudioBus,
    /// With no emitter, the sound is on the listener's own body.
    pub emitter: Option<SoundEmitter>,
    pub gain: f32,
    pub pitch: f32,
    /// The player whose hands make the sound. Their next such sound cuts this one short.
    pub choke_group: Option<PlayerId>,
}

/// A voice, and how far it has got.
pub struct PlayingVoice {
    pub voice: VoiceDesc,
    /// The sample rate of the mix, which may differ from the clip's.
    sample_rate: u32,
    pub delay_frames: usize,
    /// The playback position, in the clip's samples.
    position: f64,
    /// The low-pass filter's last output.
    filtered: f32,
    /// The channels' gains at the end of the last block, if there was one.
    last_gains: Option<StereoSample>,
    /// The clip repeats until the voice's gain is zero.
    pub loops: bool,
}

/// The coefficient of a one-pole low-pass filter: the fraction of the way to its input that it moves in a frame.
pub fn low_pass_coefficient(cutoff_hertz: f32, sample_rate: u32) -> f32 {
    1.0 - (-TAU * cutoff_hertz / sample_rate as f32).exp()
}

impl VoiceDesc {
    /// Returns the gain for each channel, with equal-power panning, and the low-pass cutoff in hertz.
    fn spatialize(&self, listener: &AudioListenerPose) -> (StereoSample, f32) {
        let offset = self.emitter.map_or(Vec3::ZERO, |emitter| {
            listener.rotation.inverse() * (emitter.position - listener.position)
        });
        let direction = offset.normalize_or_zero();
        let distance = offset.length();
        let (right, left) = ((1.0 + direction.x * MAX_PAN) * FRAC_PI_4).sin_cos();
        let is_occluded = self.emitter.is_some_and(|emitter| emitter.is_occluded);
        let cutoff_factor = if is_occluded { OCCLUDED_CUTOFF_FACTOR } else { 1.0 };
        let loudness = if is_occluded { OCCLUDED_GAIN } else { 1.0 };
        let falloff =
            self.emitter.map_or(1.0, |emitter| (distance / emitter.reference_distance).max(1.0));
        let facing = 1.0 - (1.0 - REAR_CUTOFF_FACTOR) * direction.z.max(0.0);
        let cutoff_hertz =
            MAX_CUTOFF_HERTZ * cutoff_factor * facing / (1.0 + distance / MUFFLING_METRES);
        (StereoSample::new(left, right) * self.gain * loudness / falloff, cutoff_hertz)
    }
}

impl PlayingVoice {
    pub fn new(voice: VoiceDesc, listener: &AudioListenerPose, sample_rate: u32) -> Self {
        let distance =
            voice.emitter.map_or(0.0, |emitter| emitter.position.distance(listener.position));
        let delay_frames = (distance / SPEED_OF_SOUND * sample_rate as f32) as usize;
        Self {
            voice,
            sample_rate,
            delay_frames,
            position: 0.0,
            filtered: 0.0,
            last_gains: None,
            loops: false,
        }
    }

    /// Ranks the voice for voice stealing. It falls as the clip plays, since most sounds are loudest at their start.
    pub fn priority(&self, listener: &AudioListenerPose) -> f32 {
        let remaining = 1.0 - self.position as f32 / self.voice.clip.samples.len() as f32;
        self.voice.spatialize(listener).0.length() * remaining * remaining
    }

    /// Adds the voice's next frames to `block`, and returns whether it has more.
    pub fn mix(
        &mut self,
        block: &mut [StereoSample],
        listener: &AudioListenerPose,
        volume: f32,
    ) -> bool {
        let waited = self.delay_frames.min(block.len());
        self.delay_frames -= waited;
        let (gains, cutoff_hertz) = self.voice.spatialize(listener);
        let frames = block.len() as f32;
        let to = gains * volume;
        let coefficient = low_pass_coefficient(cutoff_hertz, self.sample_rate);
        // Sliding from one block's gains to the next's keeps a turning head from crackling.
        let from = self.last_gains.replace(to).unwrap_or(to);
        let AudioClip { samples, sample_rate } = &self.voice.clip;
        let step =
            f64::from(self.voice.pitch) * f64::from(*sample_rate) / f64::from(self.sample_rate);
        for (index, frame) in block.iter_mut().enumerate().skip(waited) {
            if self.loops {
                self.position %= samples.len().saturating_sub(1).max(1) as f64;
            }
            let Some(&[now, next, ..]) = samples.get(self.position as usize..) else {
                return false;
            };
            let sample = now + (next - now) * self.position.fract() as f32;
            self.filtered += (sample - self.filtered) * coefficient;
            *frame += from.lerp(to, index as f32 / frames) * self.filtered;
            self.position += step;
        }
        self.voice.gain > 0.0
    }
}
