//! The device thread's work: it takes the game's commands, and mixes them into the device's buffer.

use cpal::{FromSample, Sample};
use rtrb::Consumer;
use strum::EnumCount;

use super::ambience::AmbienceLayer;
use super::jitter_buffer::AudioJitterBuffer;
use super::mixer::AudioMixer;
use super::voice::{AudioListenerPose, StereoSample, VoiceDesc};
use crate::settings::AudioSettings;
use crate::sim::VehicleId;

/// The most frames that are mixed at a time.
const BLOCK_FRAMES: usize = 256;

pub enum AudioCommand {
    /// Starts a tick's commands. Engines that these do not name fall silent.
    Tick {
        number: u64,
        listener: AudioListenerPose,
        ambience_levels: [f32; AmbienceLayer::COUNT],
    },
    /// Starts on the sample that its tick falls on.
    PlayOnTick(VoiceDesc),
    /// Starts with the device's next buffer.
    Play(VoiceDesc),
    Engine(VehicleId, VoiceDesc),
    Volumes(AudioSettings),
}

pub struct AudioPlayback {
    mixer: AudioMixer,
    commands: Consumer<AudioCommand>,
    jitter_buffer: AudioJitterBuffer,
    frames_mixed: u64,
}

impl AudioPlayback {
    pub fn new(mixer: AudioMixer, commands: Consumer<AudioCommand>) -> Self {
        Self {
            jitter_buffer: AudioJitterBuffer::new(mixer.sample_rate),
            mixer,
            commands,
            frames_mixed: 0,
        }
    }

    /// `samples` are interleaved. One channel gets both ears, and any past the second stay silent.
    pub fn fill<S: Sample + FromSample<f32>>(&mut self, samples: &mut [S], channels: usize) {
        self.apply_commands();
        let mut block = [StereoSample::ZERO; BLOCK_FRAMES];
        for part in samples.chunks_mut(BLOCK_FRAMES * channels) {
            let block = &mut block[..part.len() / channels];
            self.mixer.fill(block);
            self.frames_mixed += block.len() as u64;
            for (frame, mixed) in part.chunks_exact_mut(channels).zip(&*block) {
                match frame {
                    [only] => *only = S::from_sample(mixed.element_sum() / 2.0),
                    [left, right, others @ ..] => {
                        *left = S::from_sample(mixed.x);
                        *right = S::from_sample(mixed.y);
                        others.fill(S::EQUILIBRIUM);
                    }
                    [] => {}
                }
            }
        }
    }

    fn apply_commands(&mut self) {
        let Ok(arrived) = self.commands.read_chunk(self.commands.slots()) else { return };
        let (older, newer) = arrived.as_slices();
        let mut ticks = older.iter().chain(newer).filter_map(|command| {
            if let AudioCommand::Tick { number, .. } = command { Some(*number) } else { None }
        });
        if let Some(first) = ticks.next() {
            let last = ticks.next_back().unwrap_or(first);
            self.jitter_buffer.observe(first..=last, self.frames_mixed);
        }
        let mut tick = 0;
        for command in arrived {
            match command {
                AudioCommand::Tick { number, listener, ambience_levels } => {
                    tick = number;
                    self.mixer.listener = listener;
                    self.mixer.ambience_levels = ambience_levels;
                    self.mixer.stop_engines();
                }
                AudioCommand::PlayOnTick(voice) => {
                    let delay_frames = self.jitter_buffer.schedule(tick, self.frames_mixed);
                    self.mixer.play_after(delay_frames, voice);
                }
                AudioCommand::Play(voice) => self.mixer.play(voice),
                AudioCommand::Engine(id, voice) => self.mixer.run_engine(id, voice),
                AudioCommand::Volumes(volumes) => self.mixer.volumes = volumes,
            }
        }
    }
}
