//! Times frames. Off screen each waits for the GPU, so that frames do not overlap.

mod take;
mod turntable;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use image::RgbImage;
use take::Take;
use turntable::Turntable;

use super::game::{Flow, Game};
use super::stage::Timing;
use super::window::Viewer;
use super::{Launch, Script, runner};
use crate::base::{Folder, TICKS_PER_SECOND, text};
use crate::content::import::Imported;
use crate::profile::{FrameSample, Host, Run, Span, Summary, milliseconds};
use crate::render::{Renderer, Size};
use crate::settings::Tier;

const SCENARIO_DIR: &str = "scripts/scenarios";
/// These pay for compiling shaders and first touching memory, and are left out.
pub(super) const WARM_UP_FRAMES: usize = 5;
/// Each frame is one tick, however long it really takes, so every run shows the same pictures.
const FPS: f64 = TICKS_PER_SECOND as f64;

/// What sets the scene up.
#[derive(Clone, Debug)]
pub enum Subject {
    Scenario(String),
    Script(PathBuf),
    Scene(PathBuf),
}

pub struct Plan {
    pub subjects: Vec<Subject>,
    /// `None` leaves the tier to the settings.
    pub tiers: Vec<Option<Tier>>,
    pub frames: usize,
    pub repeats: usize,
    /// The folder for the exports and a picture of each run.
    pub out: Option<PathBuf>,
    pub in_window: bool,
    /// The runs of one repeat take turns, a frame each.
    pub interleaves: bool,
}

/// A subject that has been read.
enum Source {
    Script(String),
    Scene(Box<Imported>),
}

/// What is being timed.
pub(super) trait Timed {
    /// Draws the frame that is `progress` of the way through the run.
    fn frame(&mut self, progress: f32) -> Result<FrameSample>;
    /// What was last drawn.
    fn picture(&mut self) -> Result<RgbImage>;
    fn renderer(&mut self) -> Result<&Renderer>;
    /// Vertical, in degrees, before any zoom.
    fn fov(&self) -> f32;
    fn size(&self) -> Size;
}

/// What can also be timed in a window.
pub(super) trait Presented: Timed {
    /// Shows a frame, and returns the earlier ones that have since been timed in full.
    fn present(&mut self, size: Size, progress: f32, interval_ms: f32) -> Result<Vec<FrameSample>>;
    /// Draws off screen, for `picture`.
    fn draw_still(&mut self) -> Result<()>;
}

pub fn scenarios() -> Vec<String> {
    Folder::built_in_assets().stems(SCENARIO_DIR, "txt")
}

fn scenario_script(launch: &Launch, name: &str) -> Result<String> {
    launch.assets().read(&format!("{SCENARIO_DIR}/{name}.txt"))
}

/// A game that is ready for the first frame of a scenario.
pub(super) fn scenario(launch: &Launch, name: &str) -> Result<Game> {
    played(launch, name, &scenario_script(launch, name)?)
}

impl Subject {
    fn read(&self, launch: &Launch) -> Result<(String, Source)> {
        let name = |path: &Path| path.display().to_string();
        Ok(match self {
            Self::Scenario(name) => (name.clone(), Source::Script(scenario_script(launch, name)?)),
            Self::Script(path) if path.as_os_str() == "-" => {
                (name(path), Source::Script(std::io::read_to_string(std::io::stdin())?))
            }
            Self::Script(path) => (name(path), Source::Script(text::read(path)?)),
            Self::Scene(path) => (
                name(path),
                Source::Scene(Imported::read(path).with_context(|| name(path))?.into()),
            ),
        })
    }
}

impl Source {
    fn timed<'a>(
        &self,
        launch: &Launch,
        name: &str,
        viewer: Option<&'a mut Viewer>,
    ) -> Result<Box<dyn Timed + 'a>> {
        Ok(match (self, viewer) {
            (Self::Scene(file), None) => Box::new(Turntable::new(launch, file, None)?),
            (Self::Scene(file), Some(viewer)) => {
                let window = viewer.pump()?;
                Box::new(viewer.show(Turntable::new(launch, file, Some(window))?))
            }
            (Self::Script(script), None) => Box::new(played(launch, name, script)?),
            (Self::Script(script), Some(viewer)) => {
                let mut game = played(launch, name, script)?;
                let window = viewer.pump()?;
                let settings = &game.session.settings;
                let output = &settings.display.output;
                let graphics = settings.graphics;
                game.stage.open_window(&window, output, |_| Ok(graphics))?;
                Box::new(viewer.show(game))
            }
        })
    }
}

pub fn profile(launch: &Launch, plan: &Plan) -> Result<Summary> {
    let subjects =
        plan.subjects.iter().map(|subject| subject.read(launch)).collect::<Result<Vec<_>>>()?;
    let mut adapter = None;
    let mut runs = Vec::new();
    let mut viewer = plan.in_window.then(|| Viewer::open(launch.size)).transpose()?;
    // Repeats are outermost, so that a slow spell of the machine falls on every run alike.
    let each = subjects.iter().flat_map(|it| plan.tiers.iter().map(move |tier| (it, *tier)));
    let each: Vec<_> = each.collect();
    let together = if plan.interleaves { each.len() } else { 1 };
    for group in (0..plan.repeats).flat_map(|_| each.chunks(together)) {
        let mut takes = Vec::new();
        let mut viewer = viewer.as_mut();
        for &((name, source), tier) in group {
            let launch = Launch { tier, ..launch.clone() };
            takes.push(Take::begin(source.timed(&launch, name, viewer.take())?, name, plan)?);
        }
        take::time(&mut takes, plan.frames)?;
        for take in takes {
            let (run, used) = take.finish(launch.seed)?;
            runs.push(run);
            adapter = Some(used);
        }
    }
    let adapter = adapter.context("there was nothing to profile")?;
    let summary = Summary { adapter, host: Host::this(), runs };
    plan.out.as_deref().map_or(Ok(()), |folder| summary.export(folder))?;
    Ok(summary)
}

/// With the settings that change what a frame costs.
pub(super) fn run_of(
    name: &str,
    size: Size,
    renderer: &Renderer,
    (fov, seed): (f32, u64),
    samples: Vec<FrameSample>,
) -> Run {
    let graphics = renderer.graphics();
    let settings = graphics.values().map(|(key, value)| (key, value.to_string()));
    let settings = settings.chain([("camera.fov", fov.to_string()), ("seed", seed.to_string())]);
    let settings = settings.map(|(key, value)| (key.to_owned(), value)).collect();
    Run { settings, ..Run::of(name, &graphics.tier.to_string(), size, renderer.memory(), samples) }
}

fn played(launch: &Launch, name: &str, script: &str) -> Result<Game> {
    let mut game = runner::start(launch)?;
    // Standard output is for the results alone.
    runner::play_through(&mut game, Script::of_text(name, script), FPS, |text| {
        tracing::info!("{text}");
        Ok(())
    })?;
    Ok(game)
}

impl Game {
    /// Runs one tick. A flight is stretched over the run, so that it shows the same places at any length.
    pub(super) fn step(&mut self, progress: f32) -> Result<()> {
        let flight = self.session.seats[0].camera.flight.take();
        let _: Flow = self.frame(1.0 / FPS, |_| Ok(Flow::Continue))?;
        self.session.seats[0].camera.flight = flight.map(|flight| flight.at(progress));
        Ok(())
    }
}

impl Timed for Game {
    fn frame(&mut self, progress: f32) -> Result<FrameSample> {
        let started = Instant::now();
        self.step(progress)?;
        let game_ms = milliseconds(started.elapsed());
        let mut sample = self.stage.draw_off_screen(&self.session, self.blend())?;
        sample.spans.add(Span::Game, game_ms);
        Ok(FrameSample { frame_ms: milliseconds(started.elapsed()), ..sample })
    }

    fn picture(&mut self) -> Result<RgbImage> {
        self.stage.last_picture()
    }

    fn renderer(&mut self) -> Result<&Renderer> {
        Ok(self.stage.renderer(&self.session)?)
    }

    fn fov(&self) -> f32 {
        self.session.settings.camera.fov
    }

    fn size(&self) -> Size {
        self.stage.size
    }
}

impl Presented for Game {
    fn present(&mut self, size: Size, progress: f32, interval_ms: f32) -> Result<Vec<FrameSample>> {
        let started = Instant::now();
        self.stage.size = size;
        self.step(progress)?;
        let timing =
            Timing { interval_ms, game_ms: milliseconds(started.elapsed()), paced_ms: 0.0 };
        self.stage.present(&self.session, self.blend(), None, timing)
    }

    fn draw_still(&mut self) -> Result<()> {
        self.stage.draw_off_screen(&self.session, 1.0).map(drop)
    }
}
