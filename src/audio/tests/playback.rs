//! From the game's ticks to a device's buffer, with devices that are simulated.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use super::*;
use crate::audio::AudioSystem;
use crate::audio::playback::AudioCommand;
use crate::audio::supervisor::{AudioBackend, AudioDeviceHealth, MIN_PERIOD};
use crate::base::{FixedTimestep, Rng};
use crate::sim::VehicleId;

fn click() -> VoiceDesc {
    voice(AudioClip::new(vec![1.0; 4], SAMPLE_RATE, 0.5), None)
}

fn tick(number: u64) -> AudioCommand {
    AudioCommand::Tick { number, listener: Default::default(), ambience_levels: Default::default() }
}

/// Ten seconds of a shot on every sixth tick, in frames whose lengths `frame_seconds` gives.
/// For each shot after the first three seconds: when its tick ran, and when it left the device.
fn shots(
    rate: u32,
    play: fn(VoiceDesc) -> AudioCommand,
    mut frame_seconds: impl FnMut(f64) -> f64,
) -> Vec<(f64, f64)> {
    let (mut queue, commands) = rtrb::RingBuffer::new(256);
    let mut playback = AudioPlayback::new(AudioMixer::new(rate, |_| None), commands);
    let period = (MIN_PERIOD.as_secs_f64() * f64::from(rate)).round() as usize;
    let mut step = FixedTimestep::default();
    let mut ticks = 0;
    let mut frame_at = 0.0;
    let mut fired = Vec::new();
    // A device holds two periods, so what it is given is played after one that it already has.
    let mut samples = vec![0.0f32; period];
    while frame_at < 10.0 {
        let seconds = frame_seconds(frame_at);
        frame_at += seconds;
        while ((samples.len() - period) as f64) < frame_at * f64::from(rate) {
            let filled = samples.len();
            samples.resize(filled + period, 0.0);
            playback.fill(&mut samples[filled..], 1);
        }
        for _ in 0..step.advance(seconds) {
            ticks += 1;
            assert!(queue.push(tick(ticks)).is_ok());
            if ticks % 6 == 0 {
                assert!(queue.push(play(click())).is_ok());
                fired.push(frame_at);
            }
        }
    }
    let starts = (1..samples.len()).filter(|at| samples[at - 1] == 0.0 && samples[*at] > 0.0);
    let heard = starts.map(|at| at as f64 / f64::from(rate));
    let shots: Vec<_> = fired.into_iter().zip(heard).filter(|(at, _)| *at > 3.0).collect();
    assert!(shots.len() > 60);
    shots
}

fn worst_gap_error(shots: &[(f64, f64)]) -> f64 {
    shots.windows(2).map(|pair| (pair[1].1 - pair[0].1 - 0.1).abs()).fold(0.0, f64::max)
}

#[test]
fn automatic_fire_is_even_at_any_frame_rate_and_sample_rate() {
    for rate in [44_100, 48_000, 96_000] {
        for fps in [24.0, 30.0, 45.0, 60.0, 75.0, 144.0, 240.0] {
            let shots = shots(rate, AudioCommand::PlayOnTick, |_| 1.0 / fps);
            let worst = shots.iter().map(|(ran, heard)| heard - ran).fold(0.0, f64::max);
            println!("{rate} Hz, {fps} fps: at most {:.1} ms late", worst * 1000.0);
            assert!(worst_gap_error(&shots) < 0.002, "{rate} Hz at {fps} fps");
        }
    }
}

#[test]
fn automatic_fire_starts_within_15_ms_of_its_tick_and_stays_even_through_uneven_frames() {
    for fps in [60.0, 120.0, 165.0, 240.0] {
        let mut rng = Rng::keyed(&[]);
        // Each frame starts up to a millisecond after its refresh. The refreshes fall between the ticks.
        let shots = shots(48_000, AudioCommand::PlayOnTick, |now| {
            (((now * fps).floor() + 1.4) / fps + f64::from(rng.unit()) * 0.001) - now
        });
        for (ran, heard) in &shots {
            assert!((0.0..0.015).contains(&(heard - ran)), "{} s late at {fps} fps", heard - ran);
        }
        assert!(worst_gap_error(&shots) < 0.002, "{fps} fps");
    }
}

#[test]
fn any_other_sound_starts_within_two_periods_of_its_tick_at_any_frame_rate() {
    for fps in [24.0, 45.0, 60.0, 75.0, 144.0] {
        let shots = shots(48_000, AudioCommand::Play, |_| 1.0 / fps);
        assert!(shots.iter().all(|(ran, heard)| (0.0..0.0081).contains(&(heard - ran))), "{fps}");
    }
}

#[test]
fn a_hitch_delays_no_later_sound() {
    let mut has_hitched = false;
    let shots = shots(48_000, AudioCommand::PlayOnTick, |now| {
        if now > 5.05 && !std::mem::replace(&mut has_hitched, true) { 0.09 } else { 1.0 / 240.0 }
    });
    assert!(has_hitched && shots.iter().all(|(ran, heard)| heard - ran < 0.015), "{shots:?}");
}

#[test]
fn a_mono_device_gets_both_ears_and_a_surround_one_its_front_pair() {
    let peaks = |channels: usize, side: f32| {
        let mut mixer = mixer();
        mixer.play(voice(shot(), Some(Vec3::X * side)));
        let mut samples = vec![7i16; 4800 * channels];
        AudioPlayback::new(mixer, rtrb::RingBuffer::new(1).1).fill(&mut samples, channels);
        let peak = |channel: usize| samples.iter().skip(channel).step_by(channels).max().copied();
        (0..channels).filter_map(peak).collect::<Vec<_>>()
    };
    assert!(peaks(1, 1.0)[0] > 5000 && peaks(1, 1.0)[0].abs_diff(peaks(1, -1.0)[0]) <= 1);
    assert_eq!(peaks(6, 1.0), [peaks(2, 1.0), vec![0; 4]].concat());
}

#[test]
fn pitch_and_the_speed_of_sound_are_the_same_at_any_device_rate() {
    for rate in [16_000, 48_000, 192_000] {
        let mut mixer = AudioMixer::new(rate, |_| None);
        mixer.play(voice(tone(440.0, SAMPLE_RATE), Some(Vec3::NEG_Z * 34.3)));
        let mut frames = vec![StereoSample::ZERO; 2 * rate as usize];
        mixer.fill(&mut frames);
        let start = frames.iter().position(|frame| *frame != StereoSample::ZERO).unwrap();
        let falls = frames.windows(2).filter(|pair| pair[0].x > 0.0 && pair[1].x <= 0.0).count();
        assert!(start.abs_diff(rate as usize / 10) <= 2 && falls == 440, "{rate}: {start} {falls}");
    }
}

#[test]
fn the_devices_thread_never_allocates() {
    let (mut queue, commands) = rtrb::RingBuffer::new(1024);
    let mut playback = AudioPlayback::new(mixer(), commands);
    let clip = shot();
    for number in 0..300 {
        let engine = AudioCommand::Engine(VehicleId(number as _), voice(clip.clone(), None));
        for command in [tick(number), AudioCommand::Play(voice(clip.clone(), None)), engine] {
            assert!(queue.push(command).is_ok());
        }
        let counted = allocation_counter::measure(|| playback.fill(&mut [0.0f32; 128], 2));
        assert_eq!((counted.count_total, counted.count_current), (0, 0));
    }
}

/// A device's period and health, and what it would play.
type OpenedAudioDevice = (Duration, Arc<AudioDeviceHealth>, AudioPlayback);

/// It opens one device for each message on `plugs`.
struct FakeAudioBackend {
    plugs: Receiver<()>,
    opened: Sender<OpenedAudioDevice>,
}

impl AudioBackend for FakeAudioBackend {
    type Stream = ();

    fn open(
        &mut self,
        period: Duration,
        health: Arc<AudioDeviceHealth>,
        playback: impl FnOnce(u32) -> AudioPlayback,
    ) -> anyhow::Result<()> {
        self.plugs.try_recv()?;
        self.opened.send((period, health, playback(48_000))).ok();
        Ok(())
    }
}

/// Only a hang takes this long.
fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(started.elapsed().as_secs() < 60);
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn sound_returns_each_time_a_device_appears_and_one_that_crackles_gets_a_longer_period() {
    let (plug, plugs) = channel();
    let (opened, devices) = channel();
    let mut audio = AudioSystem::with_backend(
        Content::shared(),
        FakeAudioBackend { plugs, opened },
        Duration::from_millis(10),
    );
    let volumes = crate::settings::Settings::default().audio;
    for _ in 0..2 {
        audio.end_frame(volumes);
        assert!(audio.connection.is_none());
        plug.send(()).unwrap();
        let (period, health, mut playback) = eventually(|| devices.try_recv().ok());
        assert_eq!(period, MIN_PERIOD);
        eventually(|| (audio.end_frame(volumes), audio.connection.as_ref().map(drop)).1);
        audio.connection.as_mut().unwrap().soundscape.commands.push(AudioCommand::Play(click()));
        audio.end_frame(volumes);
        let mut samples = [0.0f32; 8];
        playback.fill(&mut samples, 2);
        assert!(samples[0] > 0.01);
        health.is_disconnected.store(true, SeqCst);
    }
    plug.send(()).and(plug.send(())).unwrap();
    let (_, health, _) = eventually(|| devices.try_recv().ok());
    let (period, ..) = eventually(|| {
        health.frames.fetch_add(1, SeqCst);
        health.underruns.fetch_add(1, SeqCst);
        devices.try_recv().ok()
    });
    assert_eq!(period, 2 * MIN_PERIOD);
}
