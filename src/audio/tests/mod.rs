mod playback;

use glam::{Quat, Vec3};

use super::ambience::{self, AmbienceLayer};
use super::mixer::AudioMixer;
use super::playback::AudioPlayback;
use super::voice::{AudioBus, SoundEmitter, StereoSample, VoiceDesc};
use crate::base::{PlayerId, TimeOfDay, yaw_rotation};
use crate::content::{AudioClip, Content, DecodedAudio, SAMPLE_RATE};
use crate::sim::{CollisionSpace, Weather, WeatherKind};

const RATE: usize = SAMPLE_RATE as usize;

fn tone(hertz: f32, rate: u32) -> AudioClip {
    let wave =
        (0..rate).map(|index| (index as f32 / rate as f32 * hertz).fract() * std::f32::consts::TAU);
    AudioClip::new(wave.map(f32::sin).collect(), rate, 0.5)
}

fn shot() -> AudioClip {
    Content::shared().sounds["shot_rifle"].clip()
}

fn voice(clip: AudioClip, position: Option<Vec3>) -> VoiceDesc {
    let place = position.map(|position| SoundEmitter {
        position,
        reference_distance: 40.0,
        is_occluded: false,
    });
    VoiceDesc {
        clip,
        bus: AudioBus::Effects,
        emitter: place,
        gain: 1.0,
        pitch: 1.0,
        choke_group: None,
    }
}

fn mixer() -> AudioMixer {
    let mut mixer = AudioMixer::new(SAMPLE_RATE, |_| Some(tone(100.0, SAMPLE_RATE)));
    mixer.volumes.volume = 1.0;
    mixer
}

fn render(mixer: &mut AudioMixer, seconds: f32) -> Vec<StereoSample> {
    let mut frames = vec![StereoSample::ZERO; (seconds * RATE as f32) as usize];
    for block in frames.chunks_mut(256) {
        mixer.fill(block);
    }
    frames
}

fn mixed(voices: impl IntoIterator<Item = VoiceDesc>, seconds: f32) -> Vec<StereoSample> {
    let mut mixer = mixer();
    for voice in voices {
        mixer.play(voice);
    }
    render(&mut mixer, seconds)
}

/// The RMS level of each channel.
fn loudness(frames: &[StereoSample]) -> StereoSample {
    (frames.iter().map(|frame| frame * frame).sum::<StereoSample>() / frames.len() as f32)
        .map(f32::sqrt)
}

#[test]
fn a_source_on_the_right_is_louder_on_the_right_at_1_10_and_100_metres() {
    for (yaw, distance) in
        [0.0, 130.0].into_iter().flat_map(|yaw| [(yaw, 1.0), (yaw, 10.0), (yaw, 100.0)])
    {
        let mut mixer = mixer();
        mixer.listener.rotation = yaw_rotation(yaw);
        mixer.play(voice(shot(), Some(yaw_rotation(yaw) * Vec3::X * distance)));
        // As a device gets it, so that the order of the channels is tested too.
        let mut samples = vec![0.0f32; 2 * RATE];
        AudioPlayback::new(mixer, rtrb::RingBuffer::new(1).1).fill(&mut samples, 2);
        let listener =
            loudness(&samples.chunks(2).map(StereoSample::from_slice).collect::<Vec<_>>());
        assert!(listener.x > 0.0 && listener.y > 3.0 * listener.x, "at {distance} m: {listener}");
    }
}

#[test]
fn a_sound_stays_where_it_is_when_the_head_turns() {
    let mut mixer = mixer();
    mixer.play(voice(tone(300.0, SAMPLE_RATE), Some(Vec3::X)));
    let before = loudness(&render(&mut mixer, 0.3));
    mixer.listener.rotation = Quat::from_rotation_y(std::f32::consts::PI);
    let after = loudness(&render(&mut mixer, 0.3));
    assert!(before.y > 3.0 * before.x && after.x > 3.0 * after.y, "{before} {after}");
}

#[test]
fn a_sound_from_343_metres_arrives_a_second_late() {
    let frames = mixed([voice(shot(), Some(Vec3::NEG_Z * 343.0))], 1.1);
    assert!(
        frames.iter().position(|frame| *frame != StereoSample::ZERO).unwrap().abs_diff(RATE) <= 1
    );
}

#[test]
fn distance_a_wall_and_water_each_take_more_from_a_high_sound_than_a_low_one() {
    let brightness = |distance: f32, is_occluded: bool, is_submerged: bool| {
        let [low, high] = [150.0, 8000.0].map(|hertz| {
            let mut mixer = mixer();
            let position = Vec3::NEG_Z * distance;
            let place = Some(SoundEmitter { position, reference_distance: 40.0, is_occluded });
            mixer.listener.is_submerged = is_submerged;
            mixer.play(VoiceDesc { emitter: place, ..voice(tone(hertz, SAMPLE_RATE), None) });
            loudness(&render(&mut mixer, 2.0)).x
        });
        high / low
    };
    assert!(brightness(2.0, false, false) > 0.9);
    for dull in [
        brightness(300.0, false, false),
        brightness(2.0, true, false),
        brightness(2.0, false, true),
    ] {
        assert!(dull < 0.4, "{dull}");
    }
}

#[test]
fn twenty_shots_at_once_do_not_clip_and_one_is_left_as_it_is() {
    let peak = |count: usize| {
        let frames = mixed((0..count).map(|_| voice(shot(), Some(Vec3::X))), 3.0);
        frames.iter().map(|frame| frame.abs().max_element()).fold(0.0, f32::max)
    };
    assert!((0.9..0.951).contains(&peak(20)), "{}", peak(20));
    // Clipping would flatten the tops, and leave many samples at the peak.
    let frames = mixed((0..20).map(|_| voice(shot(), None)), 1.0);
    assert!(frames.iter().filter(|frame| frame.x.abs() > 0.94).count() < RATE / 200);
    assert!((0.7..0.94).contains(&peak(1)), "{}", peak(1));
}

#[test]
fn past_48_voices_a_loud_sound_takes_a_faint_ones_place() {
    let mut mixer = mixer();
    for _ in 0..200 {
        mixer.play(voice(shot(), Some(Vec3::X * 900.0)));
    }
    mixer.play(voice(shot(), None));
    assert_eq!(mixer.voice_count(), 48);
    assert!(loudness(&render(&mut mixer, 0.2)).x > 0.05);
}

#[test]
fn a_reload_falls_silent_when_the_hands_do_something_else() {
    let mut mixer = mixer();
    let choke_group = Some(PlayerId(1));
    mixer.play(VoiceDesc { choke_group, ..voice(tone(300.0, SAMPLE_RATE), None) });
    render(&mut mixer, 0.1);
    mixer.play(VoiceDesc {
        choke_group,
        ..voice(AudioClip::new(vec![1.0; 9], SAMPLE_RATE, 0.1), None)
    });
    assert!(loudness(&render(&mut mixer, 0.3)[500..]).x < 1e-6);
}

#[test]
fn each_volume_silences_its_own_sounds_alone_and_the_master_all() {
    let heard = |key: &str| {
        let mut settings = crate::settings::Settings::default();
        settings.set(key, "0").unwrap();
        [Some(AudioBus::Effects), None, Some(AudioBus::Interface)].map(|bus| {
            let mut mixer = mixer();
            mixer.volumes = settings.audio;
            match bus {
                Some(bus) => mixer.play(VoiceDesc { bus, ..voice(tone(300.0, SAMPLE_RATE), None) }),
                None => mixer.ambience_levels[0] = 1.0,
            }
            loudness(&render(&mut mixer, 0.5)).x > 0.0
        })
    };
    let keys = ["audio.effects", "audio.ambience", "audio.interface", "audio.volume"];
    assert_eq!(
        keys.map(heard),
        [[false, true, true], [true, false, true], [true, true, false], [false; 3]]
    );
}

#[test]
fn ambience_follows_place_and_hour() {
    let content = Content::shared();
    let space = CollisionSpace::new(
        content.generate_layout("island", 0, &Default::default()).unwrap(),
        &content,
    );
    let layout = &space.layout;
    let levels = |hour: u32, listener: Vec3| {
        ambience::levels(&space, TimeOfDay::at(hour, 0), &Weather::default(), listener, 0.0)
    };
    let standing = |x: f32, z: f32| layout.terrain.on_ground([x, z].into()) + Vec3::Y * 1.75;
    let inland = standing(60.0, 120.0);
    let pier = Vec3::new(215.0, 3.7, 437.0);
    let [day, night, shore] = [levels(12, inland), levels(0, inland), levels(12, pier)];
    let [wind, surf, birds, crickets] =
        [AmbienceLayer::Wind, AmbienceLayer::Surf, AmbienceLayer::Birds, AmbienceLayer::Crickets]
            .map(|layer| layer as usize);
    assert!(day[birds] > 0.2 && day[crickets] == 0.0 && day[surf] == 0.0, "{day:?}");
    assert!(night[birds] == 0.0 && night[crickets] > 0.2, "{night:?}");
    assert!(
        shore[surf] > 0.7 && levels(12, inland + Vec3::Y * 40.0)[wind] > 1.5 * day[wind],
        "{shore:?}"
    );
    assert_eq!(levels(12, pier.with_y(-1.0)), [0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]);

    let mut storm = Weather::default();
    storm.set_kind(WeatherKind::Storm);
    let indoors = layout.props["cottage_vigil"][0].position + Vec3::Y * 1.75;
    let [open, roofed] =
        [inland, indoors].map(|at| ambience::levels(&space, TimeOfDay::NOON, &storm, at, 0.0));
    let [rain, on_roof] = [AmbienceLayer::Rain as usize, AmbienceLayer::RainOnRoof as usize];
    assert_eq!([open[rain], open[on_roof], open[birds]], [1.0, 0.0, 0.0]);
    assert!(open[wind] > 2.0 * day[wind]);
    assert!(roofed[on_roof] == 1.0 && roofed[rain] < 0.2, "{roofed:?}");
}

#[test]
fn each_strike_thunders_once_when_its_sound_has_come() {
    let mut weather = Weather::default();
    weather.set_kind(WeatherKind::Storm);
    let (mut last_heard, mut strikes, mut thunders) = (None, 0, 0);
    for _ in 0..80 * 60 {
        weather.step();
        strikes += u32::from(weather.lightning().is_some_and(|strike| strike.age == 0));
        if super::cues::for_thunder(&weather, &mut last_heard).is_some() {
            let strike = weather.lightning().unwrap();
            assert!((strike.age as f32 / 60.0 - strike.distance / 343.0).abs() < 0.02);
            thunders += 1;
        }
    }
    assert!(strikes > 3 && thunders == strikes, "{strikes} {thunders}");
}

#[test]
fn every_sound_that_the_code_names_exists() {
    let code = [include_str!("../cues.rs"), include_str!("../steps.rs")].concat();
    let named = code.split('"').skip(1).step_by(2);
    let beds =
        <AmbienceLayer as strum::VariantArray>::VARIANTS.iter().map(|bed| -> &str { bed.into() });
    for id in named.chain(beds) {
        assert!(Content::shared().sounds.contains_key(id), "{id}");
    }
}

#[test]
fn a_clip_keeps_its_pitch_whatever_its_rate() {
    for rate in [8_000, 22_050, 48_000, 96_000] {
        let frames = mixed([voice(tone(440.0, rate), None)], 1.5);
        let falls = frames.windows(2).filter(|pair| pair[0].x > 0.0 && pair[1].x <= 0.0).count();
        assert_eq!(falls, 440, "at {rate} Hz");
    }
}

#[test]
#[ignore = "needs NIGHTGLASS_SAMPLES"]
fn public_samples_play_for_as_long_as_their_frames_and_rate_say() {
    let folder = std::path::PathBuf::from(std::env::var("NIGHTGLASS_SAMPLES").unwrap());
    let expected: serde_json::Map<String, serde_json::Value> =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let sounds: Vec<_> = expected.iter().filter(|(_, it)| it.get("rate").is_some()).collect();
    assert_eq!(sounds.len(), 8);
    for (path, facts) in sounds {
        let [frames, rate] = ["frames", "rate"].map(|key| facts[key].as_f64().unwrap());
        let mut mixer = mixer();
        let mut played = 0.0;
        mixer.play(voice(
            DecodedAudio::decode(std::fs::read(folder.join(path)).unwrap()).unwrap().into_clip(0.5),
            None,
        ));
        while mixer.voice_count() > 0 {
            mixer.fill(&mut [StereoSample::ZERO; 16]);
            played += 16.0 / RATE as f64;
        }
        // A decoder may pad an Ogg file.
        let padding = if path.ends_with("ogg") { 2048.0 } else { 32.0 };
        assert!((played * rate - frames).abs() < padding, "{path}: {played} s");
    }
}
