//! Turns the client's world and its events into sound, with the game's own mixer.
//!
//! The game's thread decides what is heard (`Soundscape`), and sends that as `AudioCommand`s through a
//! lock-free queue. The device's thread mixes them (`AudioPlayback`), and never waits or allocates. A
//! third thread finds a device, and another if that one goes (`supervisor`).

mod ambience;
mod cues;
mod device;
mod jitter_buffer;
mod mixer;
mod playback;
mod sound_bank;
mod sound_cue;
mod soundscape;
mod steps;
mod supervisor;
mod voice;
mod zombie_sounds;

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

pub use device::{AudioDeviceReport, probe};
use playback::AudioCommand;
use rtrb::Producer;
use soundscape::Soundscape;
pub use soundscape::SoundscapeListener;

use crate::client::Client;
use crate::content::Content;
use crate::settings::AudioSettings;

/// The game's end of one open device.
struct AudioDeviceHandle {
    soundscape: Soundscape,
    queue: Producer<AudioCommand>,
}

pub struct AudioSystem {
    /// There is no connection without a device, so that no sound is queued up to be played late.
    connection: Option<AudioDeviceHandle>,
    connections: Receiver<AudioDeviceHandle>,
    /// The supervisor's thread ends when this is dropped.
    _alive: Arc<()>,
}

impl AudioSystem {
    pub fn start(content: Arc<Content>) -> Self {
        Self::with_backend(content, device::CpalBackend, supervisor::POLL_INTERVAL)
    }

    fn with_backend(
        content: Arc<Content>,
        backend: impl supervisor::AudioBackend + Send + 'static,
        poll_interval: std::time::Duration,
    ) -> Self {
        let (sender, connections) = channel();
        let alive = Arc::new(());
        let owner = Arc::downgrade(&alive);
        std::thread::spawn(move || {
            supervisor::run(backend, &content, &sender, &owner, poll_interval);
        });
        Self { connection: None, connections, _alive: alive }
    }

    /// Queues one tick's sounds. There is a listener for each player at this machine.
    pub fn tick(&mut self, listeners: &[SoundscapeListener]) {
        if let Some(connection) = &mut self.connection {
            connection.soundscape.tick(listeners);
        }
    }

    /// Plays a sound of the interface at once, without waiting for the end of the frame.
    pub fn play_ui_sound(&mut self, sound: &str, client: &Client) {
        if let Some(connection) = &mut self.connection {
            connection.soundscape.play_ui_sound(sound, client);
            connection.flush();
        }
    }

    /// Sends the frame's sounds to the device. It is called once a frame, after the ticks.
    pub fn end_frame(&mut self, volumes: AudioSettings) {
        if let Ok(connection) = self.connections.try_recv() {
            self.connection = Some(connection);
        }
        self.connection.take_if(|connection| connection.queue.is_abandoned());
        if let Some(connection) = &mut self.connection {
            connection.soundscape.commands.push(AudioCommand::Volumes(volumes));
            connection.flush();
        }
    }
}

impl AudioDeviceHandle {
    /// Sends the queued commands as one batch. If the device has stalled and the ring is full, they are dropped.
    fn flush(&mut self) {
        let commands = self.soundscape.commands.drain(..);
        if let Ok(chunk) = self.queue.write_chunk_uninit(commands.len()) {
            chunk.fill_from_iter(commands);
        }
    }
}

#[cfg(test)]
mod tests;
