//! The game's sound, recorded from a PulseAudio server of the test's own.

use std::fs;
use std::process::{Command, Stdio};

use super::desktop::{VirtualDisplay, WindowedGame, start};
use crate::harness::{nightglass, wait_until};

const RATE: usize = 48_000;

/// The sample on which each shot's crack starts.
fn onsets(samples: &[f32]) -> Vec<usize> {
    let slopes: Vec<f32> = samples.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
    let threshold = 0.35 * slopes.iter().copied().fold(0.05, f32::max);
    let mut found: Vec<usize> = Vec::new();
    for (at, _) in slopes.iter().enumerate().filter(|(_, slope)| **slope > threshold) {
        if found.last().is_none_or(|last| at - last > RATE / 25) {
            found.push(at);
        }
    }
    found
}

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn through_a_sound_server_the_carbines_shots_are_100_ms_apart_within_2() {
    let home = tempfile::tempdir().unwrap();
    let [socket, alsa, recording] =
        ["socket", "alsa.conf", "shots.raw"].map(|name| home.path().join(name));
    fs::write(&alsa, "pcm.default { type pulse }").unwrap();
    let with_pulse = |mut command: Command| {
        command.env("HOME", home.path()).env("XDG_RUNTIME_DIR", home.path());
        command.env("PULSE_SERVER", &socket).env("ALSA_CONFIG_PATH", &alsa);
        command
    };
    let listening =
        format!("module-native-protocol-unix auth-anonymous=1 socket={}", socket.display());
    let _server = start(
        with_pulse(Command::new("pulseaudio"))
            .args(["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"])
            .args(["-L", "module-null-sink rate=48000", "-L", &listening])
            .stderr(Stdio::null()),
    );
    wait_until("the sound server is up", || socket.exists().then_some(()));
    let _recorder = start(
        with_pulse(Command::new("parec"))
            .args(["-d", "null.monitor", "--format=float32le", "--channels=1", "--rate=48000"])
            .arg("--latency-msec=20")
            .stdout(fs::File::create(&recording).unwrap()),
    );
    let flags = ["play", "--tier", "low", "--size", "96x54", "--set", "audio.ambience=0"];
    let mut desktop =
        WindowedGame::launch(VirtualDisplay::open(), &flags, |dir| with_pulse(nightglass(dir)));
    desktop.ask("give carbine\nequip carbine\nlook 0 10\nwait 3\nstate");
    assert!(!desktop.errors().contains("silence"), "{}", desktop.errors());

    // A busy machine starves the game or the server now and then, so any one burst will do.
    let is_even = |_| {
        let from = fs::read(&recording).unwrap().len() / 4;
        desktop.ask("press fire\nwait 1.95\nrelease fire\nwait 1\nstate");
        let bytes = fs::read(&recording).unwrap();
        let samples: Vec<f32> =
            bytes.as_chunks().0[from..].iter().map(|bytes| f32::from_le_bytes(*bytes)).collect();
        desktop.ask("give rifle_rounds 20\ntap reload\nwait 3\nstate");
        let gaps: Vec<f32> = onsets(&samples)
            .windows(2)
            .map(|pair| (pair[1] - pair[0]) as f32 * 1000.0 / RATE as f32)
            .collect();
        println!("gaps in ms: {gaps:.1?}");
        gaps.len() == 19 && gaps.iter().all(|gap| (gap - 100.0).abs() <= 2.0)
    };
    assert!((0..40).any(is_even));
}
