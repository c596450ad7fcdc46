//! Plays the program through its standard input, looking at `state` to decide what to press next.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Stdio};

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde_json::Value;
use tempfile::TempDir;

use crate::harness::{nightglass, number, vector};

pub struct ScriptedPlayer {
    game: Child,
    printed: Lines<BufReader<ChildStdout>>,
    /// The folder for screenshots, if `NIGHTGLASS_PICTURES` names one.
    screenshot_dir: Option<PathBuf>,
    _dir: TempDir,
}

impl Drop for ScriptedPlayer {
    fn drop(&mut self) {
        self.game.kill().ok();
        self.game.wait().ok();
    }
}

/// The bearing of a direction on the ground, in degrees clockwise from north.
pub fn bearing(direction: Vec2) -> f32 {
    direction.x.atan2(-direction.y).to_degrees().rem_euclid(360.0)
}

impl ScriptedPlayer {
    pub fn start(flags: &[&str]) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let mut command = nightglass(dir.path());
        command.args(["run", "-", "--size", "960x540", "--tier", "high"]).args(flags);
        let mut game = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let printed = BufReader::new(game.stdout.take().unwrap()).lines();
        let screenshot_dir = std::env::var_os("NIGHTGLASS_PICTURES").map(PathBuf::from);
        Self { game, printed, screenshot_dir, _dir: dir }
    }

    /// Sends console lines, which are separated by semicolons.
    pub fn act(&mut self, lines: &str) {
        writeln!(self.game.stdin.as_mut().unwrap(), "{}", lines.replace(';', "\n")).unwrap();
    }

    /// Sends console lines, the last of which prints JSON, and returns that.
    pub fn ask(&mut self, lines: &str) -> Value {
        self.act(lines);
        let line = self.printed.next().unwrap_or_else(|| panic!("it stopped by `{lines}`"));
        serde_json::from_str(&line.unwrap()).unwrap()
    }

    pub fn state(&mut self) -> Value {
        self.ask("state")
    }

    /// Takes a screenshot, if there is a folder for them.
    pub fn snap(&mut self, name: &str) {
        if let Some(screenshot_dir) = self.screenshot_dir.clone() {
            self.ask(&format!(
                "screenshot {};state",
                screenshot_dir.join(format!("{name}.jpg")).display()
            ));
        }
    }

    pub fn feet(&mut self) -> Vec3 {
        vector(&self.state()["player"]["position"])
    }

    pub fn face(&mut self, point: Vec3) {
        let player = &self.state()["player"];
        let direction =
            point - vector(&player["position"]) - Vec3::Y * number(&player["eye_height"]);
        let pitch = direction.angle_between(Vec3::Y).to_degrees();
        self.act(&format!("look {} {pitch}", bearing(direction.xz())));
    }

    /// Holds the first action while `amount` is above `slack`, and the second while it is as far below zero.
    pub fn lean(&mut self, [more, less]: [&str; 2], amount: f32, slack: f32) {
        for (action, is_down) in [(more, amount > slack), (less, amount < -slack)] {
            self.act(&format!("{} {action}", if is_down { "press" } else { "release" }));
        }
    }

    pub fn count(&mut self, item: &str) -> u64 {
        let state = self.state();
        let stacks =
            state["inventory"].as_array().unwrap().iter().filter(|stack| stack["item"] == item);
        stacks.map(|stack| stack["count"].as_u64().unwrap()).sum()
    }
}
