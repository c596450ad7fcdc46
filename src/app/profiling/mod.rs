//! Times frames. Off screen each waits for the GPU, so that frames do not overlap.

#[cfg(feature = "client")]
pub mod costs;
#[cfg(feature = "client")]
pub mod progress;
mod recorder;
#[cfg(feature = "client")]
pub mod tuning;
mod turntable;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use image::RgbImage;
use recorder::ProfileRecorder;
use turntable::ModelTurntable;

use super::frontend::FrameLoopTiming;
use super::game::{Game, LoopControl};
use super::window::ProfilingWindow;
use super::{ConsoleScript, LaunchOptions, runner};
use crate::base::{AssetFolder, TICKS_PER_SECOND, text};
use crate::content::import::GltfScene;
use crate::profile::{CpuSpan, FrameSample, ProfileRun, ProfileSummary, SystemInfo, milliseconds};
use crate::render::{Renderer, Size};
use crate::settings::QualityTier;

const SCENARIO_DIR: &str = "scripts/scenarios";
/// These pay for compiling shaders and first touching memory, and are left out.
pub(super) const WARM_UP_FRAMES: usize = 5;
/// Each frame is one tick, however long it really takes, so every run shows the same pictures.
const FPS: f64 = TICKS_PER_SECOND as f64;

/// What sets the scene up.
#[derive(Clone, Debug)]
pub enum ProfileSubject {
    Scenario(String),
    Script(PathBuf),
    Scene(PathBuf),
}

pub struct ProfileOptions {
    pub subjects: Vec<ProfileSubject>,
    /// `None` leaves the tier to the settings.
    pub tiers: Vec<Option<QualityTier>>,
    pub frames: usize,
    pub repeats: usize,
    /// The folder for the exports and a picture of each run.
    pub out: Option<PathBuf>,
    pub in_window: bool,
    /// The runs of one repeat take turns, a frame each.
    pub interleaves: bool,
}

/// A subject that has been read.
enum LoadedProfileSubject {
    Script(String),
    Scene(Box<GltfScene>),
}

/// What is being timed.
pub(super) trait ProfileTarget {
    /// Draws the frame that is `progress` of the way through the run.
    fn time_frame(&mut self, progress: f32) -> Result<FrameSample>;
    /// What was last drawn.
    fn read_image(&mut self) -> Result<RgbImage>;
    fn renderer(&mut self) -> Result<&Renderer>;
    /// Vertical, in degrees, before any zoom.
    fn fov(&self) -> f32;
    fn size(&self) -> Size;
}

/// What can also be timed in a window.
pub(super) trait WindowedProfileTarget: ProfileTarget {
    /// Shows a frame, and returns the earlier ones that have since been timed in full.
    fn present(&mut self, size: Size, progress: f32, interval_ms: f32) -> Result<Vec<FrameSample>>;
    /// Draws off screen, for `picture`.
    fn draw_still(&mut self) -> Result<()>;
}

pub fn scenario_names() -> Vec<String> {
    AssetFolder::built_in_assets().file_stems(SCENARIO_DIR, "txt")
}

fn scenario_script(launch: &LaunchOptions, name: &str) -> Result<String> {
    launch.assets().read_text(&format!("{SCENARIO_DIR}/{name}.txt"))
}

/// A game that is ready for the first frame of a scenario.
pub(super) fn start_scenario(launch: &LaunchOptions, name: &str) -> Result<Game> {
    start_with_script(launch, name, &scenario_script(launch, name)?)
}

impl ProfileSubject {
    fn load(&self, launch: &LaunchOptions) -> Result<(String, LoadedProfileSubject)> {
        let name = |path: &Path| path.display().to_string();
        Ok(match self {
            Self::Scenario(name) => {
                (name.clone(), LoadedProfileSubject::Script(scenario_script(launch, name)?))
            }
            Self::Script(path) if path.as_os_str() == "-" => (
                name(path),
                LoadedProfileSubject::Script(std::io::read_to_string(std::io::stdin())?),
            ),
            Self::Script(path) => (name(path), LoadedProfileSubject::Script(text::read(path)?)),
            Self::Scene(path) => (
                name(path),
                LoadedProfileSubject::Scene(
                    GltfScene::read(path).with_context(|| name(path))?.into(),
                ),
            ),
        })
    }
}

impl LoadedProfileSubject {
    fn create_target<'a>(
        &self,
        launch: &LaunchOptions,
        name: &str,
        viewer: Option<&'a mut ProfilingWindow>,
    ) -> Result<Box<dyn ProfileTarget + 'a>> {
        Ok(match (self, viewer) {
            (Self::Scene(file), None) => Box::new(ModelTurntable::new(launch, file, None)?),
            (Self::Scene(file), Some(viewer)) => {
                let window = viewer.pump()?;
                Box::new(viewer.show(ModelTurntable::new(launch, file, Some(window))?))
            }
            (Self::Script(script), None) => Box::new(start_with_script(launch, name, script)?),
            (Self::Script(script), Some(viewer)) => {
                let mut game = start_with_script(launch, name, script)?;
                let window = viewer.pump()?;
                let settings = &game.session.settings;
                let output = &settings.display.output;
                let graphics = settings.graphics;
                game.frontend.open_window(&window, output, |_| Ok(graphics))?;
                Box::new(viewer.show(game))
            }
        })
    }
}

pub fn profile(launch: &LaunchOptions, plan: &ProfileOptions) -> Result<ProfileSummary> {
    let subjects =
        plan.subjects.iter().map(|subject| subject.load(launch)).collect::<Result<Vec<_>>>()?;
    let mut adapter = None;
    let mut runs = Vec::new();
    let mut viewer = plan.in_window.then(|| ProfilingWindow::open(launch.size)).transpose()?;
    // Repeats are outermost, so that a slow spell of the machine falls on every run alike.
    let each = subjects.iter().flat_map(|it| plan.tiers.iter().map(move |tier| (it, *tier)));
    let each: Vec<_> = each.collect();
    let together = if plan.interleaves { each.len() } else { 1 };
    for group in (0..plan.repeats).flat_map(|_| each.chunks(together)) {
        let mut takes = Vec::new();
        let mut viewer = viewer.as_mut();
        for &((name, source), tier) in group {
            let launch = LaunchOptions { tier, ..launch.clone() };
            takes.push(ProfileRecorder::begin(
                source.create_target(&launch, name, viewer.take())?,
                name,
                plan,
            )?);
        }
        recorder::record_interleaved(&mut takes, plan.frames)?;
        for take in takes {
            let (run, used) = take.finish(launch.seed)?;
            runs.push(run);
            adapter = Some(used);
        }
    }
    let adapter = adapter.context("there was nothing to profile")?;
    let summary = ProfileSummary { adapter, host: SystemInfo::current(), runs };
    plan.out.as_deref().map_or(Ok(()), |folder| summary.export(folder))?;
    Ok(summary)
}

/// With the settings that change what a frame costs.
pub(super) fn summarize_run(
    name: &str,
    size: Size,
    renderer: &Renderer,
    (fov, seed): (f32, u64),
    samples: Vec<FrameSample>,
) -> ProfileRun {
    let graphics = renderer.graphics();
    let settings = graphics.values().map(|(key, value)| (key, value.to_string()));
    let settings = settings.chain([("camera.fov", fov.to_string()), ("seed", seed.to_string())]);
    let settings = settings.map(|(key, value)| (key.to_owned(), value)).collect();
    ProfileRun {
        settings,
        ..ProfileRun::from_samples(
            name,
            &graphics.tier.to_string(),
            size,
            renderer.memory(),
            samples,
        )
    }
}

fn start_with_script(launch: &LaunchOptions, name: &str, script: &str) -> Result<Game> {
    let mut game = runner::start(launch)?;
    // Standard output is for the results alone.
    runner::run_to_end(&mut game, ConsoleScript::from_text(name, script), FPS, |text| {
        tracing::info!("{text}");
        Ok(())
    })?;
    Ok(game)
}

impl Game {
    /// Runs one tick. A flight is stretched over the run, so that it shows the same places at any length.
    pub(super) fn step_profile(&mut self, progress: f32) -> Result<()> {
        let flight = self.session.players[0].camera.flythrough.take();
        let _: LoopControl = self.frame(1.0 / FPS, |_| Ok(LoopControl::Continue))?;
        self.session.players[0].camera.flythrough =
            flight.map(|flight| flight.with_progress(progress));
        Ok(())
    }
}

impl ProfileTarget for Game {
    fn time_frame(&mut self, progress: f32) -> Result<FrameSample> {
        let started = Instant::now();
        self.step_profile(progress)?;
        let game_ms = milliseconds(started.elapsed());
        let mut sample = self.frontend.draw_off_screen(&self.session, self.blend())?;
        sample.spans.add(CpuSpan::Game, game_ms);
        Ok(FrameSample { frame_ms: milliseconds(started.elapsed()), ..sample })
    }

    fn read_image(&mut self) -> Result<RgbImage> {
        self.frontend.last_picture()
    }

    fn renderer(&mut self) -> Result<&Renderer> {
        Ok(self.frontend.renderer(&self.session)?)
    }

    fn fov(&self) -> f32 {
        self.session.settings.camera.fov
    }

    fn size(&self) -> Size {
        self.frontend.size
    }
}

impl WindowedProfileTarget for Game {
    fn present(&mut self, size: Size, progress: f32, interval_ms: f32) -> Result<Vec<FrameSample>> {
        let started = Instant::now();
        self.frontend.size = size;
        self.step_profile(progress)?;
        let timing = FrameLoopTiming {
            interval_ms,
            game_ms: milliseconds(started.elapsed()),
            paced_ms: 0.0,
        };
        self.frontend.present(&self.session, self.blend(), None, timing)
    }

    fn draw_still(&mut self) -> Result<()> {
        self.frontend.draw_off_screen(&self.session, 1.0).map(drop)
    }
}
