//! Running the real program, and reading the JSON and the images that it produces.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use glam::Vec3;
use image::RgbImage;
use serde_json::Value;
use tempfile::TempDir;

pub const TIERS: [&str; 4] = ["low", "medium", "high", "ultra"];

pub fn root() -> PathBuf {
    env!("CARGO_MANIFEST_DIR").into()
}

/// A command that runs the program in `dir`, with its built-in assets and shaders.
pub fn nightglass(dir: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nightglass"));
    command.current_dir(dir).env_remove("NIGHTGLASS_SOURCE");
    command
}

/// The lines that put the marksman rifle in hand with `sight` on it.
pub fn rifle_with(sight: &str) -> String {
    format!("give marksman_rifle\ngive {sight}\nequip marksman_rifle\nattach {sight}\n")
}

/// What a finished run left behind: its exit code, its two streams and its working folder.
pub struct ProgramOutput {
    pub code: Option<i32>,
    pub out: String,
    pub errors: String,
    pub dir: TempDir,
}

/// Runs the program in a new folder, with `input` on standard input.
pub fn launch(arguments: &[&str], input: &str, environment: &[(&str, &str)]) -> ProgramOutput {
    let dir = tempfile::tempdir().unwrap();
    let mut command = nightglass(dir.path());
    command.args(arguments).envs(environment.iter().copied());
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let input = input.to_owned();
    // A program that stops early closes the pipe, which is no failure of the test's.
    std::thread::spawn(move || stdin.write_all(input.as_bytes()).ok());
    let output = child.wait_with_output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    ProgramOutput {
        code: output.status.code(),
        out: text(output.stdout),
        errors: text(output.stderr),
        dir,
    }
}

/// Runs a script that must succeed. A wgpu validation error, or no adapter, makes the program fail.
pub fn run(flags: &[&str], script: &str) -> ProgramOutput {
    launch(&[&["run", "-"], flags].concat(), script, &[]).succeeded()
}

impl ProgramOutput {
    pub fn succeeded(self) -> Self {
        assert_eq!(self.code, Some(0), "{}", self.errors);
        self
    }

    /// Parses each line of standard output as JSON.
    pub fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn picture(&self, name: &str) -> RgbImage {
        open_picture(&self.dir.path().join(format!("{name}.png")))
    }
}

pub fn open_picture(path: &Path) -> RgbImage {
    image::open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())).into_rgb8()
}

pub fn number(value: &Value) -> f32 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number")) as f32
}

pub fn vector(value: &Value) -> Vec3 {
    serde_json::from_value(value.clone()).unwrap()
}

/// Collects the value at a JSON pointer in each line into one list.
pub fn each(lines: &[Value], pointer: &str) -> Value {
    lines.iter().map(|line| line.pointer(pointer).cloned().unwrap_or_default()).collect()
}

/// The names of the passes in a line that `passes` printed, or in a profile's run.
pub fn pass_names(line: &Value) -> Vec<&str> {
    line["passes"].as_array().unwrap().iter().map(|pass| pass["name"].as_str().unwrap()).collect()
}

/// The pass with `name` in a line that `passes` printed.
pub fn pass_named<'a>(line: &'a Value, name: &str) -> &'a Value {
    let found = line["passes"].as_array().unwrap().iter().find(|pass| pass["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} among {:?}", pass_names(line)))
}

/// The names of the passes that draw in every frame, which both strategies share.
pub fn drawing_passes(line: &Value) -> Vec<&str> {
    const CACHED: [&str; 4] = ["clouds/map", "clouds/detail", "indoor_light", "lamp_shadows"];
    let names = pass_names(line).into_iter();
    names.filter(|name| !name.starts_with("cull") && !CACHED.contains(name)).collect()
}

/// The mean colour, from 0 to 255, of a rectangle given as left, top, right and bottom.
pub fn mean_color(picture: &RgbImage, [left, top, right, bottom]: [u32; 4]) -> Vec3 {
    let pixels = (top..bottom)
        .flat_map(|y| (left..right).map(move |x| Vec3::from(picture[(x, y)].0.map(f32::from))));
    pixels.sum::<Vec3>() / ((right - left) * (bottom - top)) as f32
}

/// The fraction of the pixels that differ by more than `threshold` in some channel.
pub fn share_changed(a: &RgbImage, b: &RgbImage, threshold: u8) -> f32 {
    let differs = |(a, b): &(&image::Rgb<u8>, &image::Rgb<u8>)| {
        (0..3).any(|i| a[i].abs_diff(b[i]) > threshold)
    };
    a.pixels().zip(b.pixels()).filter(differs).count() as f32 / (a.width() * a.height()) as f32
}

/// Only a hang takes this long.
pub const HANG_TIMEOUT: Duration = Duration::from_secs(60);

/// Polls `attempt` until it gives a value. `what` completes the message for a timeout.
pub fn wait_until<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(started.elapsed() < HANG_TIMEOUT, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

/// Sends a signal, which is written as for the shell's `kill`, such as `-TERM`.
#[cfg(unix)]
pub fn kill(process_id: u32, signal: &str) {
    let process = nix::unistd::Pid::from_raw(process_id.cast_signed());
    let signal: nix::sys::signal::Signal = signal.replace('-', "SIG").parse().unwrap();
    nix::sys::signal::kill(process, signal).unwrap();
}
