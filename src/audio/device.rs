//! The system's sound device.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rodio::cpal::ErrorKind;
use rodio::{ChannelCount, DeviceSinkBuilder, MixerDeviceSink, SampleRate, Source};

use super::voice::Stereo;
use super::{Shared, lock};
use crate::content::SAMPLE_RATE;

const STEREO: ChannelCount = ChannelCount::new(2).unwrap();
const RATE: SampleRate = SampleRate::new(SAMPLE_RATE).unwrap();
/// About 6 ms. The game waits for at most one of these to be mixed.
const BLOCK_FRAMES: usize = 256;
/// A device that is starting, or starved by a long frame, reports errors and then plays on.
const LONGEST_GAP: Duration = Duration::from_secs(1);

/// The mix as samples, left and right in turn. It never ends.
pub struct Stream {
    shared: Shared,
    block: [Stereo; BLOCK_FRAMES],
    next: usize,
}

impl Stream {
    pub fn new(shared: Shared) -> Self {
        Self { shared, block: [Stereo::ZERO; BLOCK_FRAMES], next: 0 }
    }
}

impl Iterator for Stream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.next == 0 {
            match &mut *lock(&self.shared) {
                Some(soundscape) => soundscape.mixer.fill(&mut self.block),
                None => self.block.fill(Stereo::ZERO),
            }
        }
        let sample = self.block[self.next / 2][self.next % 2];
        self.next = (self.next + 1) % (2 * BLOCK_FRAMES);
        Some(sample)
    }
}

impl Source for Stream {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        STEREO
    }

    fn sample_rate(&self) -> SampleRate {
        RATE
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

/// Plays `stream` until what it returns is dropped. `faults` hears why, if the device stops.
pub fn open(stream: Stream, faults: Sender<String>) -> Result<MixerDeviceSink> {
    // Otherwise ALSA would fill the terminal with its complaints at every try.
    #[cfg(target_os = "linux")]
    let _complaints = alsa::Output::local_error_handler();
    let last_played = Arc::new(Mutex::new(Instant::now()));
    let heartbeat = last_played.clone();
    let on_error = move |error: rodio::cpal::Error| {
        let is_gone =
            matches!(error.kind(), ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated);
        if is_gone || last_played.lock().is_ok_and(|when| when.elapsed() > LONGEST_GAP) {
            faults.send(error.to_string()).ok();
        }
    };
    let builder = DeviceSinkBuilder::from_default_device().context("no sound device")?;
    let mut device =
        builder.with_error_callback(on_error).open_sink_or_fallback().context("no sound device")?;
    device.log_on_drop(false);
    device.mixer().add(stream.periodic_access(LONGEST_GAP / 10, move |_| {
        heartbeat.lock().into_iter().for_each(|mut when| *when = Instant::now());
    }));
    Ok(device)
}
