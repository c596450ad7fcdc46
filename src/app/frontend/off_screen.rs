//! Draws into a texture, for screenshots and timing.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use image::RgbImage;

use super::{Frontend, image_file};
use crate::app::session::GameSession;
use crate::console::ToggleablePanel;
use crate::profile::{FramePacingLimits, FrameSample, milliseconds};
use crate::render::{Gpu, OffscreenTarget, Renderer};
use crate::settings::Settings;

/// This many frames are drawn before an off-screen picture of the profiler, so that it has figures.
const PROFILED_FRAMES: usize = 12;

impl Frontend {
    pub(super) fn start_off_screen(&mut self, gpu: Gpu, settings: &Settings) -> Result<Renderer> {
        self.ui.profiler.adapter = gpu.label();
        let mut renderer =
            Renderer::new(gpu, None, settings.graphics, settings.strategy, self.shaders.clone())?;
        if !self.is_taking_screenshot {
            renderer.warm_up(self.size)?;
        }
        Ok(renderer)
    }

    pub fn screenshot(&mut self, path: &Path, session: &GameSession) -> Result<()> {
        if self.ui.shows(ToggleablePanel::Profiler) && self.surface.is_none() {
            // The first frame pays for compiling shaders, and is left out.
            self.draw_off_screen(session, 1.0)?;
            for _ in 0..PROFILED_FRAMES {
                let sample = self.draw_off_screen(session, 1.0)?;
                self.record_sample(sample, session, FramePacingLimits::default());
            }
        }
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
        let target = self.offscreen_target.take();
        let input = self.synthetic_input(self.ui_scale(session), Some(session.seconds(1.0)));
        let is_still = self.is_taking_screenshot;
        let (renderer, frame) = self.build_frame(session, blend, input)?;
        let target = target
            .filter(|target| target.size() == frame.size)
            .unwrap_or_else(|| OffscreenTarget::new(renderer, frame.size));
        let building_ms = milliseconds(started.elapsed());
        let sample = if is_still {
            target.draw_still(renderer, frame)
        } else {
            target.draw(renderer, frame)
        }?;
        self.offscreen_target = Some(target);
        Ok(FrameSample { frame_ms: building_ms + sample.frame_ms, ..sample })
    }
}
