//! A request to play a sound, by its id.

use glam::Vec3;

use super::voice::AudioBus;
use crate::base::PlayerId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SoundCue<'a> {
    pub sound: &'a str,
    pub bus: AudioBus,
    /// With no position, the sound is on the listener's own body.
    pub position: Option<Vec3>,
    pub gain: f32,
    pub pitch: f32,
    /// The player whose hands make the sound. Their next such sound cuts this one short.
    pub choke_group: Option<PlayerId>,
    /// The sound goes through the jitter buffer. This is for automatic fire, where even spacing
    /// matters more than latency.
    pub is_tick_aligned: bool,
}

impl<'a> SoundCue<'a> {
    pub fn new(sound: &'a str, position: Option<Vec3>) -> Self {
        Self {
            sound,
            bus: AudioBus::Effects,
            position,
            gain: 1.0,
            pitch: 1.0,
            choke_group: None,
            is_tick_aligned: false,
        }
    }

    /// A sound of the interface, which has no position in the world.
    pub fn ui(sound: &'a str) -> Self {
        Self { bus: AudioBus::Interface, ..Self::new(sound, None) }
    }

    #[must_use]
    pub fn with_pitch(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }

    #[must_use]
    pub fn with_gain(self, gain: f32) -> Self {
        Self { gain: gain.min(1.0), ..self }
    }
}
