//! A private X server with a window manager, and the game running in a real window on it.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Instant;

use serde_json::Value;
use tempfile::TempDir;

use crate::harness::{HANG_TIMEOUT, kill, nightglass, wait_until};

/// A child process that is killed when this is dropped.
pub struct ChildProcess(Child);

impl Drop for ChildProcess {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub fn start(command: &mut Command) -> ChildProcess {
    let missing =
        format!("{:?} is missing; `scripts/test --all` installs it", command.get_program());
    ChildProcess(command.spawn().expect(&missing))
}

/// An X server and its window manager.
pub struct VirtualDisplay {
    _manager: ChildProcess,
    _server: ChildProcess,
    pub display: String,
    /// The criteria by which `find` finds the X window that the game is in.
    game_window: &'static str,
}

impl VirtualDisplay {
    pub fn open() -> Self {
        let screen =
            ["-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset"];
        let mut server =
            start(Command::new("Xvfb").args(screen).stdout(Stdio::piped()).stderr(Stdio::null()));
        let display = format!(
            ":{}",
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap()
        );
        let manager = start(
            Command::new("openbox")
                .env("DISPLAY", &display)
                .stdout(Stdio::null())
                .stderr(Stdio::null()),
        );
        wait_until("the window manager is up", || xdotool(&display, "get_num_desktops"));
        Self { _manager: manager, _server: server, display, game_window: "--name ^Nightglass$" }
    }

    /// Looks for another program's window instead, for a game that draws inside one.
    pub fn nested(self, game_window: &'static str) -> Self {
        Self { game_window, ..self }
    }

    /// The visible window that fits xdotool's `criteria`, if there is one.
    pub fn find(&self, criteria: &str) -> Option<String> {
        xdotool(&self.display, &format!("search --onlyvisible {criteria}"))
    }
}

/// The game in a real window. Fields drop in order, so the game ends before its display.
pub struct WindowedGame {
    game: ChildProcess,
    rival: Option<ChildProcess>,
    pub screen: VirtualDisplay,
    printed: Receiver<String>,
    pub window: String,
    /// The game's data folder and working folder, with its standard error in `errors.txt`.
    pub dir: TempDir,
}

fn xdotool(display: &str, arguments: &str) -> Option<String> {
    let output =
        Command::new("xdotool").env("DISPLAY", display).args(arguments.split(' ')).output();
    let output = output.expect("xdotool is missing; `scripts/test --all` installs it");
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Points `command` at the display, and silences it. A Wayland socket or a sound configuration that
/// it has already is kept.
fn on_display(display: &str, mut command: Command) -> Command {
    let is_set = |name: &str| command.get_envs().any(|(key, value)| key == name && value.is_some());
    let is_on_wayland = is_set("WAYLAND_DISPLAY");
    let has_sound = is_set("ALSA_CONFIG_PATH");
    if is_on_wayland {
        command.env_remove("DISPLAY");
    } else {
        command.env("DISPLAY", display).env_remove("WAYLAND_DISPLAY");
    }
    if !has_sound {
        // An empty ALSA configuration has no devices, so the tests are silent on any machine.
        command.env("ALSA_CONFIG_PATH", "/dev/null");
    }
    command
}

impl WindowedGame {
    pub fn open(flags: &[&str]) -> Self {
        Self::start(&[&["play"], flags].concat(), None)
    }

    pub fn start(arguments: &[&str], settings: Option<&str>) -> Self {
        Self::launch(VirtualDisplay::open(), arguments, |dir| {
            if let Some(text) = settings {
                std::fs::write(dir.join("settings.toml"), text).unwrap();
            }
            nightglass(dir)
        })
    }

    /// `program` makes the command, given the game's folder.
    pub fn launch(
        screen: VirtualDisplay,
        arguments: &[&str],
        program: impl FnOnce(&Path) -> Command,
    ) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let mut command = on_display(&screen.display, program(dir.path()));
        command.args(arguments).args(["--data-dir", ".", "--script", "-"]);
        if !arguments.contains(&"--size") {
            command.args(["--size", "320x200"]);
        }
        let errors = std::fs::File::create(dir.path().join("errors.txt")).unwrap();
        let mut game = start(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors));
        let (sender, printed) = channel();
        let lines = BufReader::new(game.0.stdout.take().unwrap()).lines();
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(line))
        });

        let window = wait_until("the window is up", || screen.find(screen.game_window));
        let mut desktop = Self { game, rival: None, screen, printed, window, dir };
        desktop.activate();
        desktop
    }

    /// Sends real input through the X server.
    pub fn input(&self, arguments: &str) -> String {
        xdotool(&self.screen.display, arguments)
            .unwrap_or_else(|| panic!("xdotool {arguments} failed"))
    }

    /// Gives the window the focus, and lets the game capture the pointer.
    pub fn activate(&mut self) {
        // The rival window would keep the pointer for as long as a busy machine keeps it waiting.
        self.rival = None;
        self.input(&format!("windowactivate --sync {}", self.window));
        self.ask("wait 0.5\nstate");
    }

    /// Opens another window, which takes the focus.
    pub fn open_rival(&mut self) {
        let mut command = on_display(&self.screen.display, nightglass(self.dir.path()));
        self.rival = Some(start(
            command.args(["play", "--safe-mode", "--size", "16x16"]).stderr(Stdio::null()),
        ));
    }

    /// Runs `nightglass profile` on this display.
    pub fn profile(&self, flags: &str) -> Value {
        let output = on_display(&self.screen.display, nightglass(self.dir.path()))
            .arg("profile")
            .args(flags.split(' '))
            .output()
            .unwrap();
        serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
    }

    /// Runs console lines, the last of which prints JSON.
    pub fn ask(&mut self, lines: &str) -> Value {
        writeln!(self.game.0.stdin.as_mut().unwrap(), "{lines}").unwrap();
        let line = self
            .printed
            .recv_timeout(HANG_TIMEOUT)
            .unwrap_or_else(|_| panic!("no answer:\n{}", self.errors()));
        serde_json::from_str(&line).unwrap()
    }

    /// Polls `state`, and returns the first for which `holds` is true.
    pub fn state_when(&mut self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let started = Instant::now();
        loop {
            let state = self.ask("state");
            if holds(&state) {
                return state;
            }
            assert!(started.elapsed() < HANG_TIMEOUT, "gave up waiting until {what}: {state}");
        }
    }

    pub fn errors(&self) -> String {
        std::fs::read_to_string(self.dir.path().join("errors.txt")).unwrap()
    }

    pub fn process_id(&self) -> u32 {
        self.game.0.id()
    }

    pub fn terminate(&self) {
        kill(self.process_id(), "-TERM");
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        wait_until("the game ends", || self.game.0.try_wait().unwrap()).code()
    }
}
