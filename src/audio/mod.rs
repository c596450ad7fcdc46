//! Turns what happens into sound.
//!
//! The game's thread decides what is heard (`Soundscape`), and sends that as `Command`s through a
//! lock-free queue. The device's thread mixes them (`AudioPlayback`), and never waits or allocates. A
//! third thread finds a device, and another if that one goes (`supervisor`).

mod ambience;
mod cues;
mod device;
mod jitter_buffer;
mod mixer;
mod playback;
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
pub use soundscape::AudioListener;
use soundscape::Soundscape;

use crate::client::Client;
use crate::content::Content;
use crate::settings::AudioSettings;

/// The game's end of one open device.
struct AudioConnection {
    soundscape: Soundscape,
    queue: Producer<AudioCommand>,
}

pub struct AudioSystem {
    /// There is none without a device, so that nothing is saved up to be played late.
    connection: Option<AudioConnection>,
    connections: Receiver<AudioConnection>,
    /// The supervisor's thread ends when this is dropped.
    _alive: Arc<()>,
}

impl AudioSystem {
    pub fn start(content: Arc<Content>) -> Self {
        Self::with_backend(content, device::CpalBackend, supervisor::POLL_INTERVAL)
    }

    fn with_backend(
        content: Arc<Content>,
        host: impl supervisor::AudioBackend + Send + 'static,
        poll_interval: std::time::Duration,
    ) -> Self {
        let (sender, connections) = channel();
        let alive = Arc::new(());
        let speaker = Arc::downgrade(&alive);
        std::thread::spawn(move || {
            supervisor::run(host, &content, &sender, &speaker, poll_interval);
        });
        Self { connection: None, connections, _alive: alive }
    }

    /// Once a tick, with each player at this machine.
    pub fn tick(&mut self, listeners: &[AudioListener]) {
        if let Some(connection) = &mut self.connection {
            connection.soundscape.tick(listeners);
        }
    }

    /// A sound of the interface, which starts at once.
    pub fn play_ui_sound(&mut self, sound: &str, client: &Client) {
        if let Some(connection) = &mut self.connection {
            connection.soundscape.play_ui_sound(sound, client);
            connection.flush();
        }
    }

    /// Once a frame, after its ticks. It sends their sounds to the device.
    pub fn end_frame(&mut self, volumes: AudioSettings) {
        if let Ok(connection) = self.connections.try_recv() {
            self.connection = Some(connection);
        }
        self.connection.take_if(|it| it.queue.is_abandoned());
        if let Some(connection) = &mut self.connection {
            connection.soundscape.commands.push(AudioCommand::Volumes(volumes));
            connection.flush();
        }
    }
}

impl AudioConnection {
    /// The commands arrive all together. If the device has stalled and has no room, they are dropped.
    fn flush(&mut self) {
        let commands = self.soundscape.commands.drain(..);
        if let Ok(chunk) = self.queue.write_chunk_uninit(commands.len()) {
            chunk.fill_from_iter(commands);
        }
    }
}

#[cfg(test)]
mod tests;
