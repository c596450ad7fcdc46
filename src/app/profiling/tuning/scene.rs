//! One scene that tuning measures in: held at a moment for trials, or played.

use std::time::Instant;

use anyhow::Result;
use glam::{Quat, Vec3};

use super::TuningWorkload;
use super::judge::PictureJudge;
use crate::app::LaunchOptions;
use crate::app::game::Game;
use crate::app::profiling::progress::TaskProgress;
use crate::app::profiling::scenarios::{restart, start_with_script};
use crate::app::profiling::scripted_game::ScriptedGame;
use crate::app::profiling::target::{ProfileFrameSource, WARM_UP_FRAMES};
use crate::base::TICK_SECONDS;
use crate::profile::{Percentiles, milliseconds};
use crate::render::{Frame, ScopeEffect, ScopeRendering};
use crate::settings::{AntialiasingMode, GraphicsSettings, QualityTier};

/// A flight is held this far along its route, and plays on from there at its own speed.
const HELD_PROGRESS: f32 = 0.3;
/// A trial draws this many frames. The first few make the render targets and shadows, and are not timed.
const TRIAL_FRAMES: u8 = 12;
const UNTIMED_FRAMES: u8 = 3;
/// A trial's camera comes to the held view at this many metres a second and degrees a second, so that
/// temporal anti-aliasing is judged in motion. Behind a scope it moves slower, by the magnification.
const APPROACH_SPEED: f32 = 2.0;
const APPROACH_TURN: f32 = 10.0;
/// Bodies stir at this many metres a second, so that a trial pays for their shadows as play does.
const BODY_SPEED: f32 = 0.05;
/// Above this many pixels the reference does without MSAA, whose targets would take gigabytes.
const MAX_MULTISAMPLED_PIXELS: u32 = 2560 * 1440;

pub struct TuningScene<'a> {
    launch: &'a LaunchOptions,
    workload: &'a TuningWorkload,
    progress: &'a TaskProgress,
    /// The game is started when it is first needed.
    scripted: Option<ScriptedGame>,
    /// The game has moved on from the held moment.
    has_played: bool,
    /// The lens's radius in pixels, if a scope is raised.
    lens_radius: Option<f32>,
    judge: Option<PictureJudge>,
    /// Each finished trial has its milliseconds and its error.
    trials: Vec<(GraphicsSettings, (f32, f32))>,
}

impl<'a> TuningScene<'a> {
    pub fn new(
        launch: &'a LaunchOptions,
        workload: &'a TuningWorkload,
        progress: &'a TaskProgress,
    ) -> Self {
        let (scripted, lens_radius, judge, trials) = Default::default();
        Self { launch, workload, progress, scripted, has_played: false, lens_radius, judge, trials }
    }

    pub fn name(&self) -> &str {
        &self.workload.0
    }

    /// Returns the game, which is at the held moment unless it has played and may not restart.
    fn game(&mut self, graphics: GraphicsSettings, may_restart: bool) -> Result<&mut ScriptedGame> {
        self.progress.ensure_not_cancelled()?;
        let (name, script) = self.workload;
        let scripted = match self.scripted.take() {
            Some(scripted) if !(self.has_played && may_restart) => scripted,
            old => {
                let mut scripted = match old {
                    Some(old) => restart(old.game, self.launch, name, script)?,
                    None => start_with_script(self.launch, name, script)?,
                };
                // A flight takes its place in the first step, and the camera follows in the second.
                scripted.step(HELD_PROGRESS)?;
                scripted.step(HELD_PROGRESS)?;
                self.has_played = false;
                scripted
            }
        };
        let scripted = self.scripted.insert(scripted);
        scripted.game.session.settings.graphics = graphics;
        Ok(scripted)
    }

    /// Returns the milliseconds and the error, or `None` if a frame takes over `limit_ms`.
    pub fn trial(
        &mut self,
        graphics: GraphicsSettings,
        limit_ms: f32,
    ) -> Result<Option<(f32, f32)>> {
        let is_alike = |tried: GraphicsSettings| {
            let (scope_mode, scope_quality) = (graphics.scope_mode, graphics.scope_quality);
            let unscoped = GraphicsSettings { scope_mode, scope_quality, ..tried };
            graphics == if self.lens_radius.is_some() { tried } else { unscoped }
        };
        if let Some((_, known)) = self.trials.iter().find(|(tried, _)| is_alike(*tried)) {
            return Ok(Some(*known));
        }
        let ms = self.time(graphics, limit_ms)?;
        if ms > limit_ms {
            return Ok(None);
        }
        let picture = self.game(graphics, true)?.read_image()?;
        let judge = match self.judge.take() {
            Some(judge) => judge,
            None => self.draw_reference()?,
        };
        let error = self.judge.insert(judge).error(&picture);
        self.trials.push((graphics, (ms, error)));
        Ok(Some((ms, error)))
    }

    /// Draws the approach to the held moment, and returns its median frame.
    pub fn time(&mut self, graphics: GraphicsSettings, limit_ms: f32) -> Result<f32> {
        let progress = self.progress;
        let Game { session, frontend, .. } = &mut self.game(graphics, true)?.game;
        frontend.skips_warmup = true;
        frontend.renderer(session)?.cut();
        let mut times: Vec<f32> = Vec::new();
        let mut lens_radius = None;
        for index in 0..TRIAL_FRAMES {
            progress.ensure_not_cancelled()?;
            let started = Instant::now();
            frontend.draw_overlapped(session, |frame| {
                lens_radius = frame.viewports[0].scope.map(|_| frame.viewports[0].lens_radius);
                rewind(frame, f32::from(TRIAL_FRAMES - 1 - index) * TICK_SECONDS);
            })?;
            times.extend((index >= UNTIMED_FRAMES).then(|| milliseconds(started.elapsed())));
            if times.len() >= usize::from(UNTIMED_FRAMES) && times.iter().all(|ms| *ms > limit_ms) {
                break;
            }
        }
        // What is still on the GPU would slow the next scene's frames.
        frontend.renderer(session)?.finish()?;
        self.lens_radius = lens_radius;
        Ok(Percentiles::of(times).map_or(f32::INFINITY, |times| times.p50))
    }

    /// The reference is `ultra` at twice the width and height, with four samples to each of those pixels.
    fn draw_reference(&mut self) -> Result<PictureJudge> {
        let [width, height] = self.launch.size;
        let is_small = width * height <= MAX_MULTISAMPLED_PIXELS;
        let antialiasing = if is_small { AntialiasingMode::Msaa } else { AntialiasingMode::None };
        let graphics =
            GraphicsSettings { render_scale: 2.0, antialiasing, ..QualityTier::Ultra.graphics() };
        let Game { session, frontend, .. } = &mut self.game(graphics, true)?.game;
        let reference = frontend.take_picture(session)?;
        Ok(PictureJudge::new(&reference, self.lens_radius))
    }

    /// Returns the 95th percentile of real play. Once that must be over `limit_ms`, it stops, and
    /// the median of the slow frames stands in for it.
    pub fn play(
        &mut self,
        graphics: GraphicsSettings,
        frames: usize,
        limit_ms: f32,
        may_restart: bool,
    ) -> Result<f32> {
        let progress = self.progress;
        let scripted = self.game(graphics, may_restart)?;
        scripted.game.frontend.skips_warmup = false;
        let mut times: Vec<f32> = Vec::new();
        let mut is_cut_short = false;
        for index in 0..WARM_UP_FRAMES + frames {
            progress.ensure_not_cancelled()?;
            if index == WARM_UP_FRAMES {
                scripted.start_timing();
            }
            let started = Instant::now();
            scripted.tick()?;
            scripted.game.frontend.draw_overlapped(&scripted.game.session, |_| ())?;
            times.extend((index >= WARM_UP_FRAMES).then(|| milliseconds(started.elapsed())));
            if times.iter().filter(|ms| **ms > limit_ms).count() > frames / 20 {
                times.retain(|ms| *ms > limit_ms);
                is_cut_short = true;
                break;
            }
        }
        scripted.renderer()?.finish()?;
        self.has_played = true;
        Ok(Percentiles::of(times)
            .map_or(f32::INFINITY, |it| if is_cut_short { it.p50 } else { it.p95 }))
    }
}

/// Makes `frame` show the view from `seconds` before the camera reached it.
fn rewind(frame: &mut Frame, seconds: f32) {
    for viewport in &mut frame.viewports {
        let lens = match &mut viewport.scope {
            Some(ScopeEffect { rendering: ScopeRendering::Dual(lens), .. }) => Some(lens),
            Some(_) | None => None,
        };
        let magnification = lens.as_deref().unwrap_or(&viewport.view).magnification;
        let seconds_moved = seconds / magnification.max(1.0);
        let step = viewport.view.rotation * Vec3::X * APPROACH_SPEED * seconds_moved;
        let turn = Quat::from_rotation_y((APPROACH_TURN * seconds_moved).to_radians());
        for view in lens.into_iter().chain([&mut viewport.view]) {
            view.position -= step;
            view.rotation = turn * view.rotation;
        }
        // The viewmodel lies along the world's axes, so it must turn with the eye.
        for part in &mut viewport.viewmodel.parts {
            (part.position, part.rotation) = (turn * part.position, turn * part.rotation);
        }
        if let Some(lens) = &mut viewport.viewmodel.lens {
            (lens.center, lens.rotation) = (turn * lens.center, turn * lens.rotation);
        }
        viewport.entities.move_bodies(Vec3::NEG_X * BODY_SPEED * seconds);
        viewport.seconds -= seconds;
    }
}
