//! Turns what happens into sound. A thread of its own finds a device, and another if that one goes.

mod ambience;
mod cues;
mod device;
mod mixer;
mod soundscape;
mod steps;
mod throats;
mod voice;

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use device::Stream;
pub use soundscape::Listener;
use soundscape::Soundscape;

use crate::client::Client;
use crate::content::Content;
use crate::settings::Audio;

const TIME_BETWEEN_TRIES: Duration = Duration::from_secs(2);

/// `None` while there is no device, so that nothing is saved up to be played late.
type Shared = Arc<Mutex<Option<Soundscape>>>;

fn lock(shared: &Shared) -> MutexGuard<'_, Option<Soundscape>> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Speaker {
    shared: Shared,
    news: Receiver<String>,
    /// The thread ends when this is dropped.
    _alive: Arc<()>,
}

impl Speaker {
    pub fn start(content: Arc<Content>) -> Self {
        Self::through(content, TIME_BETWEEN_TRIES, device::open)
    }

    fn through<Device>(
        content: Arc<Content>,
        pause: Duration,
        mut open: impl FnMut(Stream, Sender<String>) -> Result<Device> + Send + 'static,
    ) -> Self {
        let (shared, alive, (report, news)) = (Shared::default(), Arc::new(()), channel());
        let (slot, wanted) = (shared.clone(), Arc::downgrade(&alive));
        std::thread::spawn(move || {
            let mut is_silent = false;
            while wanted.strong_count() > 0 {
                let (on_fault, faults) = channel();
                let why = match open(Stream::new(slot.clone()), on_fault.clone()) {
                    Ok(_device) => {
                        let soundscape = Soundscape::new(&content);
                        *lock(&slot) = Some(soundscape);
                        if std::mem::take(&mut is_silent) {
                            report.send("found a sound device".to_owned()).ok();
                        }
                        let mut waits = std::iter::from_fn(|| wanted.upgrade().map(drop));
                        let fault = waits.find_map(|()| faults.recv_timeout(pause).ok());
                        format!("the sound device failed ({})", fault.unwrap_or_default())
                    }
                    Err(error) => error.to_string(),
                };
                *lock(&slot) = None;
                if !std::mem::replace(&mut is_silent, true) {
                    report.send(format!("{why}; playing on in silence until one is found")).ok();
                }
                std::thread::sleep(pause);
            }
        });
        Self { shared, news, _alive: alive }
    }

    /// Lines for the player, about devices that came or went.
    pub fn news(&self) -> impl Iterator<Item = String> {
        self.news.try_iter()
    }

    pub fn set_volumes(&self, volumes: Audio) {
        lock(&self.shared).iter_mut().for_each(|it| it.mixer.volumes = volumes);
    }

    /// Once a tick, with each player at this machine.
    pub fn witness(&self, listeners: &[Listener]) {
        lock(&self.shared).iter_mut().for_each(|it| it.witness(listeners));
    }

    /// A sound of the interface.
    pub fn chime(&self, sound: &str, client: &Client) {
        lock(&self.shared).iter_mut().for_each(|it| it.chime(sound, client));
    }
}

#[cfg(test)]
mod tests;
