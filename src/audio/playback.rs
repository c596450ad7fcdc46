//! The device thread's work: it takes the game's commands, and mixes them into the device's buffer.

use cpal::{FromSample, Sample};
use rtrb::Consumer;
use strum::EnumCount;

use super::ambience::Bed;
use super::jitter_buffer::JitterBuffer;
use super::mixer::Mixer;
use super::voice::{Ears, Stereo, Voice};
use crate::settings::Audio;
use crate::sim::VehicleId;

/// The most frames that are mixed at a time.
const BLOCK_FRAMES: usize = 256;

pub enum Command {
    /// Starts a tick's commands. Engines that these do not name fall silent.
    Tick {
        number: u64,
        ears: Ears,
        levels: [f32; Bed::COUNT],
    },
    /// Starts on the sample that its tick falls on.
    PlayOnTick(Voice),
    /// Starts with the device's next buffer.
    Play(Voice),
    Engine(VehicleId, Voice),
    Volumes(Audio),
}

pub struct Playback {
    mixer: Mixer,
    commands: Consumer<Command>,
    jitter_buffer: JitterBuffer,
    frames_mixed: u64,
}

impl Playback {
    pub fn new(mixer: Mixer, commands: Consumer<Command>) -> Self {
        Self { jitter_buffer: JitterBuffer::new(mixer.rate), mixer, commands, frames_mixed: 0 }
    }

    /// `samples` are interleaved. One channel gets both ears, and any past the second stay silent.
    pub fn fill<S: Sample + FromSample<f32>>(&mut self, samples: &mut [S], channels: usize) {
        self.take_commands();
        let mut block = [Stereo::ZERO; BLOCK_FRAMES];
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

    fn take_commands(&mut self) {
        let Ok(arrived) = self.commands.read_chunk(self.commands.slots()) else { return };
        let (older, newer) = arrived.as_slices();
        let mut ticks = older.iter().chain(newer).filter_map(|command| {
            if let Command::Tick { number, .. } = command { Some(*number) } else { None }
        });
        if let Some(first) = ticks.next() {
            let last = ticks.next_back().unwrap_or(first);
            self.jitter_buffer.observe(first..=last, self.frames_mixed);
        }
        let mut tick = 0;
        for command in arrived {
            match command {
                Command::Tick { number, ears, levels } => {
                    tick = number;
                    self.mixer.ears = ears;
                    self.mixer.levels = levels;
                    self.mixer.stop_engines();
                }
                Command::PlayOnTick(voice) => {
                    let delay_frames = self.jitter_buffer.place(tick, self.frames_mixed);
                    self.mixer.play_after(delay_frames, voice);
                }
                Command::Play(voice) => self.mixer.play(voice),
                Command::Engine(id, voice) => self.mixer.run_engine(id, voice),
                Command::Volumes(volumes) => self.mixer.volumes = volumes,
            }
        }
    }
}
