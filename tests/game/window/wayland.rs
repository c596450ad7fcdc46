//! The game in a Wayland window. Weston runs on a private X server, and passes its input on.

use std::fs;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::desktop::{ChildProcess, VirtualDisplay, WindowedGame, start};
use super::speed;
use crate::harness::{nightglass, number, wait_until};

struct WestonCompositor {
    _process: ChildProcess,
    runtime_dir: TempDir,
}

impl WestonCompositor {
    fn open(screen: &VirtualDisplay, flags: &[&str]) -> Self {
        let runtime_dir = tempfile::tempdir().unwrap();
        // Weston keeps its GL renderer, as the pixman one can crash when a client's shared memory grows.
        let process = start(
            Command::new("weston")
                .args(["--backend=x11-backend.so", "--socket=test", "--no-config"])
                .args(["--idle-time=0", "--width=360", "--height=260"])
                .args(flags)
                .env("DISPLAY", &screen.display)
                .env("XDG_RUNTIME_DIR", runtime_dir.path())
                .stderr(Stdio::null()),
        );
        wait_until("Weston is up", || runtime_dir.path().join("test").exists().then_some(()));
        Self { _process: process, runtime_dir }
    }

    fn host(&self, mut command: Command) -> Command {
        command.env("WAYLAND_DISPLAY", "test").env("XDG_RUNTIME_DIR", self.runtime_dir.path());
        command.env("RUST_LOG", "nightglass::app::window=trace");
        command
    }

    fn play(&self, screen: VirtualDisplay, flags: &[&str]) -> WindowedGame {
        let screen = screen.nested("--class weston");
        let flags = [&["play", "--tier", "low"], flags].concat();
        WindowedGame::launch(screen, &flags, |dir| self.host(nightglass(dir)))
    }
}

fn is_hidden(desktop: &WindowedGame) -> bool {
    let said = desktop.errors();
    said.rfind("the window is hidden") > said.rfind("the window is in view")
}

fn wait_for_size(desktop: &mut WindowedGame, is_right: impl Fn([u32; 2]) -> bool) {
    wait_until("it has the right size", || {
        let size = desktop.ask("wait 0.3\npasses")["passes"][0]["size"].clone();
        is_right(serde_json::from_value(size).unwrap()).then_some(())
    });
}

/// The process's time on a CPU, in hundredths of a second.
fn cpu_time(desktop: &WindowedGame) -> u64 {
    let stat = fs::read_to_string(format!("/proc/{}/stat", desktop.process_id())).unwrap();
    stat.split(' ').skip(13).take(2).map(|field| field.parse::<u64>().unwrap()).sum()
}

#[test]
#[ignore = "needs Xvfb and Weston"]
fn a_wayland_window_plays_on_while_hidden_draws_again_when_shown_and_ends_on_a_signal() {
    for setting in ["display.vsync=on", "display.vsync=off", "display.frame_cap=30"] {
        let screen = VirtualDisplay::open();
        let weston = WestonCompositor::open(&screen, &[]);
        let mut desktop =
            weston.play(screen, &["--set", setting, "--world", "a.world", "--mode", "range"]);
        // Once it is maximised, the button that minimises it is in a known place.
        desktop.input("key super+shift+m");
        wait_for_size(&mut desktop, |[width, _]| width == 360);
        let minimise = |desktop: &mut WindowedGame| {
            // Weston follows only motion that starts within its window.
            for place in ["0 0", "269 49"] {
                desktop.input(&format!("mousemove --window {} {place} sleep 0.3", desktop.window));
            }
            desktop.input("click 1");
            wait_until("it is hidden", || {
                let seen = desktop.errors().len();
                desktop.ask("wait 1\nstate");
                (is_hidden(desktop) && desktop.errors().len() == seen).then_some(())
            });
        };
        let walk = |desktop: &mut WindowedGame| {
            desktop.input("keydown w");
            desktop.state_when("the player walks", |state| speed(state) > 1.0);
            desktop.input("keyup w");
            desktop.state_when("the player stops", |state| speed(state) == 0.0);
        };
        walk(&mut desktop);

        minimise(&mut desktop);
        let before = cpu_time(&desktop);
        let tick = number(&desktop.ask("state")["tick"]);
        assert!(number(&desktop.ask("wait 2\nstate")["tick"]) >= tick + 120.0);
        assert!(cpu_time(&desktop) - before < 100, "it spins with {setting}");

        desktop.input("key super+Tab");
        wait_until("it is shown", || (!is_hidden(&desktop)).then_some(()));
        walk(&mut desktop);

        minimise(&mut desktop);
        desktop.terminate();
        assert_eq!(desktop.exit_code(), Some(0), "{}", desktop.errors());
    }
}

#[test]
#[ignore = "needs Xvfb and Weston"]
fn a_wayland_window_has_its_size_in_pixels_at_any_scale_and_after_full_screen() {
    let screen = VirtualDisplay::open();
    let weston = WestonCompositor::open(&screen, &["--scale=2"]);
    let mut desktop = weston.play(screen, &["--size", "320x200"]);
    for (lines, size) in [
        ("", [320, 200]),
        ("set display.window_mode borderless", [720, 520]),
        ("set display.window_mode windowed\nset display.resolution 400x240", [400, 240]),
        ("set display.window_mode fullscreen\nset display.resolution auto", [720, 520]),
    ] {
        desktop.ask(&format!("{lines}\nstate"));
        wait_for_size(&mut desktop, |found| found == size);
    }
}
