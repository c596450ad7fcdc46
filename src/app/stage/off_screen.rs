//! Drawing into a texture, for pictures and timing.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use image::RgbImage;

use super::Stage;
use crate::app::picture;
use crate::app::session::Session;
use crate::console::Panel;
use crate::profile::{FrameSample, Pacing, milliseconds};
use crate::render::{Canvas, Gpu, Renderer};
use crate::settings::Graphics;

/// The frames that an off-screen picture of the profiler is preceded by, so that it has figures.
const PROFILED_FRAMES: usize = 12;

impl Stage {
    pub(super) fn start_off_screen(&mut self, gpu: Gpu, graphics: Graphics) -> Result<Renderer> {
        self.ui.profiler.adapter = gpu.label();
        let mut renderer = Renderer::new(gpu, None, graphics, self.shaders.clone())?;
        if !self.is_taking_picture {
            renderer.warm_up(self.size)?;
        }
        Ok(renderer)
    }

    pub fn screenshot(&mut self, path: &Path, session: &Session) -> Result<()> {
        if self.ui.shows(Panel::Profiler) && self.surface.is_none() {
            // The first frame pays for compiling shaders, and is left out.
            self.draw_off_screen(session, 1.0)?;
            for _ in 0..PROFILED_FRAMES {
                let sample = self.draw_off_screen(session, 1.0)?;
                self.observe(sample, session, Pacing::default());
            }
        }
        picture::save(&self.take_picture(session)?, path)
    }

    pub fn take_picture(&mut self, session: &Session) -> Result<RgbImage> {
        self.is_taking_picture = true;
        let drawn = self.draw_off_screen(session, 1.0);
        self.is_taking_picture = false;
        drawn?;
        self.last_picture()
    }

    /// What was last drawn off screen.
    pub fn last_picture(&self) -> Result<RgbImage> {
        let (canvas, renderer) =
            self.canvas.as_ref().zip(self.renderer.as_ref()).context("nothing was drawn")?;
        canvas.read(renderer)
    }

    /// Draws a frame, waits for the GPU, and returns what the frame cost.
    pub fn draw_off_screen(&mut self, session: &Session, blend: f32) -> Result<FrameSample> {
        self.make_ready(session)?;
        let started = Instant::now();
        let canvas = self.canvas.take();
        let input = self.synthetic_input(self.ui_scale(session), Some(session.seconds(1.0)));
        let (renderer, frame) = self.compose(session, blend, input)?;
        let canvas = canvas
            .filter(|canvas| canvas.size() == frame.size)
            .unwrap_or_else(|| Canvas::new(renderer, frame.size));
        let sample = canvas.draw(renderer, frame)?;
        self.canvas = Some(canvas);
        Ok(FrameSample { frame_ms: milliseconds(started.elapsed()), ..sample })
    }
}
