//! The system's default sound device, at its own rate, channels and sample format.

use crate::base::trace::{self, SpanKind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig,
    SupportedBufferSize, SupportedStreamConfig,
};

use super::mixer::AudioMixer;
use super::playback::AudioPlayback;
use super::supervisor::{AudioBackend, AudioDeviceHealth, MIN_PERIOD};

pub struct CpalBackend;

pub struct AudioOutputStream {
    _playing: cpal::Stream,
    format: SupportedStreamConfig,
}

impl AudioBackend for CpalBackend {
    type Stream = AudioOutputStream;

    fn open(
        &mut self,
        period: Duration,
        health: Arc<AudioDeviceHealth>,
        playback: impl FnOnce(u32) -> AudioPlayback,
    ) -> Result<AudioOutputStream> {
        // Otherwise ALSA would fill the terminal with its complaints at every try.
        #[cfg(target_os = "linux")]
        let _complaints = alsa::Output::local_error_handler();
        let device = cpal::default_host().default_output_device().context("no sound device")?;
        let format = device.default_output_config().context("no sound device")?;
        let config = StreamConfig { buffer_size: buffer_size(&format, period), ..format.config() };
        let build = match format.sample_format() {
            SampleFormat::F32 => build_stream::<f32>,
            SampleFormat::F64 => build_stream::<f64>,
            SampleFormat::I32 => build_stream::<i32>,
            SampleFormat::I24 => build_stream::<cpal::I24>,
            SampleFormat::I16 => build_stream::<i16>,
            SampleFormat::U16 => build_stream::<u16>,
            SampleFormat::U8 => build_stream::<u8>,
            other => bail!("the sound device takes only {other} samples"),
        };
        let playing = build(&device, config, playback(format.sample_rate()), health)
            .context("the sound device cannot be opened")?;
        Ok(AudioOutputStream { _playing: playing, format })
    }
}

/// The buffer size nearest to `period` that the device allows.
fn buffer_size(format: &SupportedStreamConfig, period: Duration) -> BufferSize {
    let frames = (period.as_secs_f32() * format.sample_rate() as f32).round() as u32;
    BufferSize::Fixed(match *format.buffer_size() {
        SupportedBufferSize::Range { min, max } => frames.min(max).max(min),
        SupportedBufferSize::Unknown => frames,
    })
}

fn build_stream<Sample: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut playback: AudioPlayback,
    health: Arc<AudioDeviceHealth>,
) -> Result<cpal::Stream> {
    let channels = usize::from(config.channels);
    let counters = health.clone();
    let fill = move |samples: &mut [Sample], _: &cpal::OutputCallbackInfo| {
        trace::name_thread("audio");
        let _span = trace::span(SpanKind::Mix);
        playback.fill(samples, channels);
        counters.callbacks.fetch_add(1, Relaxed);
        counters.frames.fetch_add((samples.len() / channels) as u64, Relaxed);
    };
    let on_error = move |error: cpal::Error| match error.kind() {
        ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated => {
            health.is_disconnected.store(true, Relaxed);
        }
        ErrorKind::Xrun => {
            health.underruns.fetch_add(1, Relaxed);
        }
        // The device plays on after other errors. If it does not, the supervisor sees it stall.
        _ => {}
    };
    let stream = device.build_output_stream(config, fill, on_error, None)?;
    stream.play()?;
    Ok(stream)
}

/// How the default device played. Its name is left out, since people name devices after themselves.
pub struct AudioDeviceReport {
    pub rate: u32,
    pub channels: u16,
    pub sample_format: String,
    pub period_ms: f32,
    pub underruns: u32,
}

/// Plays silence for `length`, as the game would open the device.
pub fn probe(length: Duration) -> Result<AudioDeviceReport> {
    let health = Arc::<AudioDeviceHealth>::default();
    let silence =
        |rate: u32| AudioPlayback::new(AudioMixer::new(rate, |_| None), rtrb::RingBuffer::new(1).1);
    let AudioOutputStream { _playing, format } =
        CpalBackend.open(MIN_PERIOD, health.clone(), silence)?;
    std::thread::sleep(length);
    let callbacks = health.callbacks.load(Relaxed);
    ensure!(callbacks > 0, "the sound device opens, but asks for no sound");
    let frames_per_callback = health.frames.load(Relaxed) as f32 / callbacks as f32;
    Ok(AudioDeviceReport {
        rate: format.sample_rate(),
        channels: format.channels(),
        sample_format: format.sample_format().to_string(),
        period_ms: 1000.0 * frames_per_callback / format.sample_rate() as f32,
        underruns: health.underruns.load(Relaxed),
    })
}
