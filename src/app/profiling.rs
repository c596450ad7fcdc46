//! Times frames. Off screen each waits for the GPU, so that frames do not overlap.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use image::RgbImage;
use indicatif::{ProgressBar, ProgressStyle};

use super::game::{Flow, Game};
use super::window::Viewer;
use super::{Launch, Script, note, picture, runner};
use crate::base::{TICKS_PER_SECOND, text};
use crate::content;
use crate::content::import::Imported;
use crate::profile::{Adapter, FrameSample, Host, ModelTally, Run, Span, Summary, milliseconds};
use crate::render::{BUILT_IN_SHADERS, Canvas, Gpu, Renderer, Size};
use crate::scene::Showcase;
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
}

/// A subject that has been read.
enum Source {
    Script(String),
    Scene(Imported),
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

pub fn scenarios() -> Vec<String> {
    content::BUILT_IN.stems(SCENARIO_DIR, "txt")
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
            Self::Scene(path) => {
                (name(path), Source::Scene(Imported::read(path).with_context(|| name(path))?))
            }
        })
    }
}

pub fn profile(launch: &Launch, plan: &Plan) -> Result<Summary> {
    let subjects =
        plan.subjects.iter().map(|subject| subject.read(launch)).collect::<Result<Vec<_>>>()?;
    let (mut adapter, mut runs) = (None, Vec::new());
    let mut viewer = plan.in_window.then(|| Viewer::open(launch.size)).transpose()?;
    // Repeats are outermost, so that a slow spell of the machine falls on every run alike.
    for (name, source) in (0..plan.repeats).flat_map(|_| &subjects) {
        for &tier in &plan.tiers {
            let launch = Launch { tier, ..launch.clone() };
            let (run, used) = match source {
                Source::Script(script) => {
                    let mut game = played(&launch, name, script)?;
                    match &mut viewer {
                        Some(viewer) => time(&mut viewer.show(game)?, name, &launch, plan)?,
                        None => time(&mut game, name, &launch, plan)?,
                    }
                }
                Source::Scene(file) => {
                    time(&mut Turntable::new(&launch, file)?, name, &launch, plan)?
                }
            };
            runs.push(run);
            adapter = Some(used);
        }
    }
    let adapter = adapter.context("there was nothing to profile")?;
    let summary = Summary { adapter, host: Host::this(), runs };
    plan.out.as_deref().map_or(Ok(()), |folder| summary.export(folder))?;
    Ok(summary)
}

fn time(
    timed: &mut impl Timed,
    name: &str,
    launch: &Launch,
    plan: &Plan,
) -> Result<(Run, Adapter)> {
    let tier = timed.renderer()?.graphics().tier;
    note(format_args!("timing {} frames of {name} on {tier}", plan.frames));
    (0..WARM_UP_FRAMES).try_for_each(|_| timed.frame(0.0).map(drop))?;
    let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
    let picture = plan.out.as_ref().map(|_| format!("{stem}-{tier}.png"));
    if let Some((folder, file)) = plan.out.as_ref().zip(picture.as_ref()) {
        picture::save(&timed.picture()?, &folder.join(file))?;
        // In a window, the frames still in flight have waited for that.
        (0..WARM_UP_FRAMES)
            .filter(|_| plan.in_window)
            .try_for_each(|_| timed.frame(0.0).map(drop))?;
    }

    // It shows only on a terminal.
    let bar = ProgressBar::new(plan.frames as u64)
        .with_style(ProgressStyle::with_template("{bar:40} {pos}/{len} {eta}")?);
    let (mut samples, mut tally) = (Vec::new(), ModelTally::default());
    for frame in bar.wrap_iter(0..plan.frames) {
        samples.push(timed.frame(frame as f32 / plan.frames as f32)?);
        timed.renderer()?.count_models(&mut tally);
    }
    let (size, view) = (timed.size(), (timed.fov(), launch.seed));
    let renderer = timed.renderer()?;
    let run = Run {
        picture,
        models: tally.means(plan.frames),
        ..run_of(name, size, renderer, view, samples)
    };
    Ok((run, renderer.gpu.describe()))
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
        note(text);
        Ok(())
    })?;
    Ok(game)
}

impl Game {
    /// Runs one tick. A flight is stretched over the run, so that it shows the same places at any length.
    pub(super) fn step(&mut self, progress: f32) -> Result<()> {
        let flight = self.session.flight.take();
        let _: Flow = self.frame(1.0 / FPS, |_| Ok(Flow::Continue))?;
        self.session.flight = flight.map(|flight| flight.at(progress));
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

/// A glTF file alone, with a camera that makes one full turn.
struct Turntable {
    showcase: Showcase,
    renderer: Renderer,
    canvas: Canvas,
}

impl Turntable {
    fn new(launch: &Launch, file: &Imported) -> Result<Self> {
        let (graphics, shaders) = (
            launch.settings(runner::DEFAULT_TIER)?.graphics,
            launch.folder("shaders", BUILT_IN_SHADERS),
        );
        let mut renderer =
            Renderer::new(Gpu::headless(launch.adapter.as_deref())?, None, graphics, shaders)?;
        let (showcase, scenery) = Showcase::new(file);
        renderer.load(&scenery)?;
        Ok(Self { showcase, canvas: Canvas::new(&renderer, renderer.fit(launch.size)), renderer })
    }
}

impl Timed for Turntable {
    fn frame(&mut self, progress: f32) -> Result<FrameSample> {
        let started = Instant::now();
        let sample = self
            .canvas
            .draw(&mut self.renderer, &mut self.showcase.frame(self.canvas.size(), progress))?;
        Ok(FrameSample { frame_ms: milliseconds(started.elapsed()), ..sample })
    }

    fn picture(&mut self) -> Result<RgbImage> {
        self.canvas.read(&self.renderer)
    }

    fn renderer(&mut self) -> Result<&Renderer> {
        Ok(&self.renderer)
    }

    fn fov(&self) -> f32 {
        (2.0 * self.showcase.frame(self.canvas.size(), 0.0).view.half_tangent.atan())
            .to_degrees()
            .round()
    }

    fn size(&self) -> Size {
        self.canvas.size()
    }
}
