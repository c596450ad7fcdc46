//! The decoded clips, and making voices from them.

use std::collections::HashMap;

use glam::Vec3;
use strum::VariantArray;

use super::ambience::AmbienceLayer;
use super::mixer::AudioMixer;
use super::sound_cue::SoundCue;
use super::voice::{AudioBus, SoundEmitter, VoiceDesc};
use crate::base::Rng;
use crate::content::{AudioClip, Content};
use crate::sim::Vehicle;

/// Every sound, ready to play.
#[derive(Clone)]
pub struct SoundBank {
    clips: HashMap<String, AudioClip>,
    rng: Rng,
}

impl SoundBank {
    pub fn new(content: &Content) -> Self {
        let clips = content.sounds.iter().map(|(id, sound)| (id.clone(), sound.clip()));
        Self { clips: clips.collect(), rng: Rng::keyed(&[]) }
    }

    /// Creates a mixer that loops this bank's ambience.
    pub fn create_mixer(&self, sample_rate: u32) -> AudioMixer {
        AudioMixer::new(sample_rate, |layer| {
            self.clips.get(<&str>::from(AmbienceLayer::VARIANTS[layer])).cloned()
        })
    }

    pub fn engine_voice(&self, vehicle: &Vehicle, content: &Content) -> Option<VoiceDesc> {
        let is_audible = vehicle.is_running || vehicle.power > 0.0;
        if !is_audible {
            return None;
        }
        let def = content.vehicle(vehicle.kind)?;
        let (idle_pitch, full_pitch) = if def.engine.flies() { (0.55, 1.15) } else { (1.0, 2.6) };
        let emitter = SoundEmitter {
            position: vehicle.chassis.position + Vec3::Y,
            reference_distance: content.sounds.get(&def.sound)?.reach,
            is_occluded: false,
        };
        Some(VoiceDesc {
            clip: self.clips.get(&def.sound)?.clone(),
            bus: AudioBus::Effects,
            emitter: Some(emitter),
            gain: 0.55 * f32::from(vehicle.is_running) + 0.45 * vehicle.power,
            pitch: idle_pitch + (full_pitch - idle_pitch) * vehicle.power,
            choke_group: None,
        })
    }

    pub fn cue_voice(
        &mut self,
        cue: &SoundCue,
        is_occluded: bool,
        content: &Content,
    ) -> Option<VoiceDesc> {
        let sound = content.sounds.get(cue.sound)?;
        let clip = self.clips.get(cue.sound)?;
        let emitter = cue.position.map(|position| SoundEmitter {
            position,
            reference_distance: sound.reach,
            is_occluded,
        });
        let SoundCue { bus, gain, choke_group, .. } = *cue;
        let pitch = cue.pitch * (1.0 + sound.variation * self.rng.signed());
        Some(VoiceDesc { clip: clip.clone(), bus, emitter, gain, pitch, choke_group })
    }
}
