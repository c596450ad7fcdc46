//! One playing sound, placed between the ears.

use std::f32::consts::{FRAC_PI_4, TAU};

use glam::{Quat, Vec2, Vec3};

use crate::base::PlayerId;
use crate::content::AudioClip;

const SPEED_OF_SOUND: f32 = 343.0;
/// How far toward one ear a sound straight to that side goes. The other ear always hears some.
const MAX_PAN: f32 = 0.75;
/// The highest pitch that is heard nearby, in hertz, and the metres over which air halves it.
const MAX_CUTOFF_HERTZ: f32 = 20_000.0;
const MUFFLING_METRES: f32 = 50.0;
/// The share of that pitch which is left of a sound from straight behind, which tells it from one ahead.
const REAR_CUTOFF_FACTOR: f32 = 0.35;
/// The shares of the pitch and the loudness that come through a wall.
const THROUGH_WALL: [f32; 2] = [0.12, 0.6];

/// Left and right.
pub type StereoSample = Vec2;

/// Each has a volume of its own.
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
    /// Within this many metres it is at full volume.
    pub reference_distance: f32,
    pub is_occluded: bool,
}

pub struct VoiceDesc {
    pub clip: AudioClip,
    pub bus: AudioBus,
    /// `None` is on the listener's own body.
    pub emitter: Option<SoundEmitter>,
    pub gain: f32,
    pub pitch: f32,
    /// The player whose hands make it. Their next such sound cuts it short.
    pub choke_group: Option<PlayerId>,
}

/// A voice, and how far it has got.
pub struct PlayingVoice {
    pub voice: VoiceDesc,
    /// The mix's frames a second.
    sample_rate: u32,
    pub delay_frames: usize,
    /// In the clip's samples.
    position: f64,
    filtered: f32,
    /// At the end of the last block, if there was one.
    last_gains: Option<StereoSample>,
    /// It starts again at its end, until its gain is zero.
    pub loops: bool,
}

/// The share of the way to its input that a low-pass filter moves in a frame.
pub fn low_pass_coefficient(hertz: f32, rate: u32) -> f32 {
    1.0 - (-TAU * hertz / rate as f32).exp()
}

impl VoiceDesc {
    /// For each ear, and then the highest pitch that is heard.
    fn spatialize(&self, ears: &AudioListenerPose) -> (StereoSample, f32) {
        let offset = self
            .emitter
            .map_or(Vec3::ZERO, |it| ears.rotation.inverse() * (it.position - ears.position));
        let direction = offset.normalize_or_zero();
        let distance = offset.length();
        let (right, left) = ((1.0 + direction.x * MAX_PAN) * FRAC_PI_4).sin_cos();
        let [clearness, loudness] =
            if self.emitter.is_some_and(|it| it.is_occluded) { THROUGH_WALL } else { [1.0; 2] };
        let falloff = self.emitter.map_or(1.0, |it| (distance / it.reference_distance).max(1.0));
        let facing = 1.0 - (1.0 - REAR_CUTOFF_FACTOR) * direction.z.max(0.0);
        let hertz = MAX_CUTOFF_HERTZ * clearness * facing / (1.0 + distance / MUFFLING_METRES);
        (StereoSample::new(left, right) * self.gain * loudness / falloff, hertz)
    }
}

impl PlayingVoice {
    pub fn new(voice: VoiceDesc, ears: &AudioListenerPose, rate: u32) -> Self {
        let distance = voice.emitter.map_or(0.0, |place| place.position.distance(ears.position));
        let delay_frames = (distance / SPEED_OF_SOUND * rate as f32) as usize;
        Self {
            voice,
            sample_rate: rate,
            delay_frames,
            position: 0.0,
            filtered: 0.0,
            last_gains: None,
            loops: false,
        }
    }

    /// How much it would be missed. Most sounds are loudest at their start.
    pub fn priority(&self, ears: &AudioListenerPose) -> f32 {
        let left = 1.0 - self.position as f32 / self.voice.clip.samples.len() as f32;
        self.voice.spatialize(ears).0.length() * left * left
    }

    /// Adds its next frames to `block`, and returns whether it has more.
    pub fn mix(
        &mut self,
        block: &mut [StereoSample],
        ears: &AudioListenerPose,
        volume: f32,
    ) -> bool {
        let waited = self.delay_frames.min(block.len());
        self.delay_frames -= waited;
        let (gains, hertz) = self.voice.spatialize(ears);
        let frames = block.len() as f32;
        let to = gains * volume;
        let clearness = low_pass_coefficient(hertz, self.sample_rate);
        // Sliding from one block's gains to the next's keeps a turning head from crackling.
        let from = self.last_gains.replace(to).unwrap_or(to);
        let AudioClip { samples, sample_rate: rate } = &self.voice.clip;
        let step = f64::from(self.voice.pitch) * f64::from(*rate) / f64::from(self.sample_rate);
        for (index, frame) in block.iter_mut().enumerate().skip(waited) {
            if self.loops {
                self.position %= samples.len().saturating_sub(1).max(1) as f64;
            }
            let Some(&[now, next, ..]) = samples.get(self.position as usize..) else {
                return false;
            };
            let sample = now + (next - now) * self.position.fract() as f32;
            self.filtered += (sample - self.filtered) * clearness;
            *frame += from.lerp(to, index as f32 / frames) * self.filtered;
            self.position += step;
        }
        self.voice.gain > 0.0
    }
}
