//! Draws into a texture, for screenshots and timing.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use image::RgbImage;

use super::{Frontend, image_file};
use crate::app::session::GameSession;
use crate::base::trace::{self, SpanKind};
use crate::profile::{FramePacingLimits, FrameSample, FrameStart, milliseconds};
use crate::render::{Frame, Gpu, GpuQueryLevel, OffscreenTarget, Renderer};
use crate::settings::Settings;

/// This many frames are drawn before an off-screen picture of the profiler, so that it has figures.
const PROFILED_FRAMES: usize = 12;

impl Frontend {
    pub(super) fn start_off_screen(&mut self, gpu: Gpu, settings: &Settings) -> Result<Renderer> {
        self.ui.profiler.adapter = gpu.label();
        let mut renderer =
            Renderer::new(gpu, None, settings.graphics, settings.strategy, self.shaders.clone())?;
        if !self.is_taking_screenshot && !self.skips_warmup {
            renderer.warm_up(self.size)?;
        }
        Ok(renderer)
    }

    pub fn screenshot(&mut self, path: &Path, session: &GameSession) -> Result<()> {
        let needs_figures = self.ui.shows_profiling() || self.ui.menu.comparison().is_some();
        if needs_figures && self.surface.is_none() {
            // The first frame pays for compiling shaders, and is left out.
            self.draw_off_screen(session, 1.0)?;
            for _ in 0..PROFILED_FRAMES {
                let sample = self.draw_off_screen(session, 1.0)?;
                self.record_sample(sample, session, FramePacingLimits::default());
            }
        }
        let _span = trace::span(SpanKind::Readback);
        image_file::save(&self.take_picture(session)?, path)
    }

    /// Saves a screenshot under a new name, and tells the first player where.
    pub fn screenshot_to_data_dir(&mut self, session: &GameSession) {
        let path = self.launch.timestamped_path("screenshots").with_extension("png");
        let text = match self.screenshot(&path, session) {
            Ok(()) => self.ui.language.format("hud.saved", &[("path", &path.display())]),
            Err(error) => format!("{error:#}"),
        };
        self.announce(0, &text, session);
    }

    pub fn take_picture(&mut self, session: &GameSession) -> Result<RgbImage> {
        let _span = trace::span(SpanKind::Readback);
        self.is_taking_screenshot = true;
        let drawn = self.draw_off_screen(session, 1.0);
        self.is_taking_screenshot = false;
        drawn?;
        self.last_picture()
    }

    /// Reads back the frame that was last drawn off screen.
    pub fn last_picture(&self) -> Result<RgbImage> {
        let (target, renderer) = self
            .offscreen_target
            .as_ref()
            .zip(self.renderer.as_ref())
            .context("nothing was drawn")?;
        target.read_pixels(renderer)
    }

    /// Draws a frame, waits for the GPU, and returns what the frame cost.
    pub fn draw_off_screen(&mut self, session: &GameSession, blend: f32) -> Result<FrameSample> {
        self.prepare_renderer(session)?;
        let started = Instant::now();
        self.build_frame(session, blend, self.off_screen_input(session))?;
        let building_ms = milliseconds(started.elapsed());
        let is_still = self.is_taking_screenshot;
        let (target, renderer, frame) = self.off_screen_parts()?;
        let draw = if is_still { OffscreenTarget::draw_still } else { OffscreenTarget::draw };
        let sample = draw(target, renderer, frame)?;
        self.finish_background_work();
        Ok(FrameSample { frame_ms: building_ms + sample.frame_ms, ..sample })
    }

    pub fn draw_with_queries(
        &mut self,
        session: &GameSession,
        blend: f32,
        level: GpuQueryLevel,
    ) -> Result<FrameSample> {
        let usual = std::mem::replace(&mut self.query_level, level);
        let sample = self.draw_off_screen(session, blend);
        self.query_level = usual;
        sample
    }

    /// Does what `draw_off_screen` does, for a frame of the game loop that began at `start`.
    pub fn time_off_screen(
        &mut self,
        session: &GameSession,
        blend: f32,
        start: FrameStart,
    ) -> Result<FrameSample> {
        self.build_timed_frame(session, blend, self.off_screen_input(session), start)?;
        let earlier_ms = start.elapsed_ms();
        let (target, renderer, frame) = self.off_screen_parts()?;
        let sample = target.draw(renderer, frame)?;
        self.finish_background_work();
        Ok(FrameSample { frame_ms: earlier_ms + sample.frame_ms, ..sample })
    }

    /// Draws a frame that overlaps the next, as in a window. `adjust` may change it first.
    pub fn draw_overlapped(
        &mut self,
        session: &GameSession,
        adjust: impl FnOnce(&mut Frame),
    ) -> Result<()> {
        self.prepare_renderer(session)?;
        self.build_frame(session, 1.0, self.off_screen_input(session))?;
        let (target, renderer, frame) = self.off_screen_parts()?;
        adjust(frame);
        target.draw_overlapped(renderer, frame)
    }

    /// The virtual clock stops for other threads between frames, so that every run draws the same pictures.
    fn finish_background_work(&mut self) {
        for scene in &mut self.scenes {
            scene.builder.finish_background_work();
        }
    }

    fn off_screen_input(&self, session: &GameSession) -> egui::RawInput {
        self.synthetic_input(self.ui_scale(session), Some(session.seconds(1.0)))
    }

    /// Returns the frame that has been built, with a target of its size and the renderer.
    fn off_screen_parts(&mut self) -> Result<(&OffscreenTarget, &mut Renderer, &mut Frame)> {
        let renderer = self.renderer.as_mut().context("nothing to draw with")?;
        let size = self.frame.size;
        self.offscreen_target.take_if(|target| target.size() != size);
        let target =
            self.offscreen_target.get_or_insert_with(|| OffscreenTarget::new(renderer, size));
        Ok((target, renderer, &mut self.frame))
    }
}
