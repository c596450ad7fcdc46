//! Turns what happens into sound.

mod cues;
mod voice;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use cues::{Cue, Footsteps};
use rodio::mixer::Mixer;
use rodio::source::{LimitSettings, Zero};
use rodio::{DeviceSinkBuilder, MixerDeviceSink, Source};
use voice::{Placement, RATE, STEREO, Voice};

use crate::base::Rng;
use crate::camera::Viewpoint;
use crate::client::Client;
use crate::content::Content;
use crate::sim::Event;

/// Past this many at once, a new sound is dropped.
const MOST_VOICES: usize = 48;

pub struct Speaker {
    _device: MixerDeviceSink,
    /// Set by the device's thread if it fails.
    fault: Arc<OnceLock<String>>,
    mixer: Mixer,
    samples: HashMap<String, Arc<[f32]>>,
    /// Each playing voice holds a clone, so the count of references counts them.
    voices: Arc<()>,
    footsteps: Footsteps,
    rng: Rng,
}

impl Speaker {
    pub fn open(content: &Content) -> Result<Self> {
        let fault = Arc::new(OnceLock::new());
        let report = fault.clone();
        let on_error = move |error: rodio::cpal::Error| {
            // A gap in the sound, as when a frame hogs every core, is not the end of the device.
            if error.kind() != rodio::cpal::ErrorKind::Xrun {
                report.get_or_init(|| error.to_string());
            }
        };
        let builder = DeviceSinkBuilder::from_default_device().context("no sound device")?;
        let mut device = builder
            .with_error_callback(on_error)
            .open_sink_or_fallback()
            .context("no sound device")?;
        device.log_on_drop(false);

        let (mixer, mix) = rodio::mixer::mixer(STEREO, RATE);
        // A mix with nothing in it would end.
        mixer.add(Zero::new(STEREO, RATE));
        device.mixer().add(mix.limit(LimitSettings::default()));
        let samples = content
            .sounds
            .iter()
            .map(|(id, sound)| (id.clone(), sound.synthesize().into()))
            .collect();
        let (voices, footsteps, rng) = (Arc::new(()), Footsteps::default(), Rng::keyed(&[]));
        Ok(Self { _device: device, fault, mixer, samples, voices, footsteps, rng })
    }

    /// Why the device stopped, if it has.
    pub fn fault(&self) -> Option<&str> {
        self.fault.get().map(String::as_str)
    }

    /// Plays one tick's events, and the player's own steps.
    pub fn witness(&mut self, events: &[Event], client: &Client, ears: &Viewpoint, volume: f32) {
        let step = self.footsteps.tick(client);
        for cue in events.iter().filter_map(|event| cues::of(event, client)).chain(step) {
            self.play(&cue, &client.content, ears, volume);
        }
    }

    /// A sound of the interface, which is nowhere in the world.
    pub fn chime(&mut self, sound: &str, content: &Content, ears: &Viewpoint, volume: f32) {
        self.play(&Cue { sound, position: None, pitch: 1.0 }, content, ears, volume);
    }

    fn play(&mut self, cue: &Cue, content: &Content, ears: &Viewpoint, volume: f32) {
        let (Some(sound), Some(samples)) =
            (content.sounds.get(cue.sound), self.samples.get(cue.sound))
        else {
            return;
        };
        if Arc::strong_count(&self.voices) > MOST_VOICES {
            return;
        }
        let offset =
            cue.position.map(|position| ears.rotation.inverse() * (position - ears.position));
        let placement = Placement::at(offset.unwrap_or_default(), sound.reach, volume);
        let pitch = cue.pitch * (1.0 + sound.variation.clamp(0.0, 0.5) * self.rng.signed());
        self.mixer.add(Voice::new(samples.clone(), pitch, placement, self.voices.clone()));
    }
}
