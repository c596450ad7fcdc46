//! Keeps a sound device open: it finds one, replaces one that fails, and gives one that crackles a longer buffer.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Weak};
use std::time::Duration;

use anyhow::Result;
use rtrb::RingBuffer;

use super::AudioDeviceHandle;
use super::playback::AudioPlayback;
use super::sound_bank::SoundBank;
use super::soundscape::Soundscape;
use crate::content::Content;

pub const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// A period is the length of sound that a device asks for at a time. The device buffers two.
pub const MIN_PERIOD: Duration = Duration::from_millis(4);
const MAX_PERIOD: Duration = Duration::from_millis(32);
const POLLS_BETWEEN_TRIES: u32 = 8;
/// A wireless device may take seconds to wake.
const MAX_STALLED_POLLS: u32 = 16;
/// Underruns in this many polls of one window are crackle. Fewer are the odd stall, as when a map loads.
const MAX_POLLS_WITH_UNDERRUNS: u32 = 6;
const UNDERRUN_WINDOW_POLLS: u32 = 20;
/// The command queue has room for many seconds of a crowded fight.
const QUEUE_LENGTH: usize = 4096;

/// Counters that a device's callbacks update, and the supervisor polls.
#[derive(Default)]
pub struct AudioDeviceHealth {
    pub callbacks: AtomicU64,
    pub frames: AtomicU64,
    pub underruns: AtomicU32,
    pub is_disconnected: AtomicBool,
}

/// Opens sound devices. Tests replace the system's backend with a fake.
pub trait AudioBackend {
    /// A stream plays until it is dropped.
    type Stream;

    /// `playback` is called with the device's sample rate, once there is a device.
    fn open(
        &mut self,
        period: Duration,
        health: Arc<AudioDeviceHealth>,
        playback: impl FnOnce(u32) -> AudioPlayback,
    ) -> Result<Self::Stream>;
}

/// Why the supervisor closed a stream.
enum AudioStreamEnd {
    Failed,
    Crackled,
    Shutdown,
}

/// Keeps a device open, and sends a connection to each new one, until `owner` is dropped.
pub fn run(
    mut backend: impl AudioBackend,
    content: &Content,
    connections: &Sender<AudioDeviceHandle>,
    owner: &Weak<()>,
    poll_interval: Duration,
) {
    // The clips take a while to make. They outlive every device here, so no device's thread frees one.
    let bank = std::cell::LazyCell::new(|| SoundBank::new(content));
    let mut period = MIN_PERIOD;
    let mut is_silent = false;
    while owner.strong_count() > 0 {
        let (queue, commands) = RingBuffer::new(QUEUE_LENGTH);
        let health = Arc::<AudioDeviceHealth>::default();
        let playback = |rate: u32| AudioPlayback::new(bank.create_mixer(rate), commands);
        let reason = match backend.open(period, health.clone(), playback) {
            Ok(_stream) => {
                if is_silent {
                    is_silent = false;
                    tracing::info!("found a sound device");
                }
                let soundscape = Soundscape::new(SoundBank::clone(&bank));
                connections.send(AudioDeviceHandle { soundscape, queue }).ok();
                match monitor_stream(&health, period < MAX_PERIOD, owner, poll_interval) {
                    AudioStreamEnd::Shutdown => return,
                    AudioStreamEnd::Failed => "the sound device failed".to_owned(),
                    AudioStreamEnd::Crackled => {
                        period *= 2;
                        tracing::debug!("the sound crackles, so its period is now {period:?}");
                        continue;
                    }
                }
            }
            Err(error) => {
                tracing::trace!("{error:#}");
                error.to_string()
            }
        };
        if !is_silent {
            is_silent = true;
            tracing::info!("{reason}; playing on in silence until one is found");
        }
        period = MIN_PERIOD;
        std::thread::sleep(poll_interval * POLLS_BETWEEN_TRIES);
    }
}

fn monitor_stream(
    health: &AudioDeviceHealth,
    can_lengthen: bool,
    owner: &Weak<()>,
    interval: Duration,
) -> AudioStreamEnd {
    let mut frames = 0;
    let mut stalled_polls = 0;
    // Bit `n` is set if there was an underrun `n` polls ago.
    let mut underruns = 0u32;
    while owner.strong_count() > 0 {
        std::thread::sleep(interval);
        let played = health.frames.load(Relaxed);
        stalled_polls = if played == frames { stalled_polls + 1 } else { 0 };
        frames = played;
        if health.is_disconnected.load(Relaxed) || stalled_polls > MAX_STALLED_POLLS {
            return AudioStreamEnd::Failed;
        }
        underruns = underruns << 1 | u32::from(health.underruns.swap(0, Relaxed) > 0);
        underruns &= (1 << UNDERRUN_WINDOW_POLLS) - 1;
        if can_lengthen && underruns.count_ones() >= MAX_POLLS_WITH_UNDERRUNS {
            return AudioStreamEnd::Crackled;
        }
    }
    AudioStreamEnd::Shutdown
}
