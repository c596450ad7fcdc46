//! What a profiling run draws: the traits, and their implementation for the game.

use std::time::Instant;

use anyhow::Result;
use image::RgbImage;

use crate::app::frontend::FrameLoopTiming;
use crate::app::game::{Game, LoopControl};
use crate::base::TICKS_PER_SECOND;
use crate::profile::{CpuFrameStage, FrameSample, milliseconds};
use crate::render::{Renderer, Size};

/// The first frames pay for compiling shaders and first touching memory, so they are not timed.
pub const WARM_UP_FRAMES: usize = 5;
/// Each frame is one tick, however long it really takes, so every run draws the same images.
pub const FPS: f64 = TICKS_PER_SECOND as f64;

/// Something whose frames can be timed.
pub trait ProfileFrameSource {
    /// Draws and times the frame that is `progress` of the way through the run, from 0 to 1.
    fn time_frame(&mut self, progress: f32) -> Result<FrameSample>;
    /// Reads back the last frame that was drawn.
    fn read_image(&mut self) -> Result<RgbImage>;
    fn renderer(&mut self) -> Result<&Renderer>;
    /// The vertical field of view in degrees, before any zoom.
    fn fov(&self) -> f32;
    fn size(&self) -> Size;

    fn warm_up(&mut self) -> Result<()> {
        for _ in 0..WARM_UP_FRAMES {
            self.time_frame(0.0)?;
        }
        Ok(())
    }
}

/// A target that can also be timed in a window.
pub trait WindowedFrameSource: ProfileFrameSource {
    /// Presents a frame, and returns the earlier frames whose GPU times have arrived since.
    fn present(&mut self, size: Size, progress: f32, interval_ms: f32) -> Result<Vec<FrameSample>>;
    /// Draws a frame off screen, for `read_image`.
    fn draw_still(&mut self) -> Result<()>;
}

impl Game {
    /// Runs one tick. A fly-through is stretched over the run, so that it shows the same places at any length.
    pub fn step_profile(&mut self, progress: f32) -> Result<()> {
        let flythrough = self.session.players[0].camera.flythrough.take();
        let _: LoopControl = self.frame(1.0 / FPS, |_| Ok(LoopControl::Continue))?;
        self.session.players[0].camera.flythrough =
            flythrough.map(|flythrough| flythrough.with_progress(progress));
        Ok(())
    }
}

impl ProfileFrameSource for Game {
    fn time_frame(&mut self, progress: f32) -> Result<FrameSample> {
        let started = Instant::now();
        self.step_profile(progress)?;
        let game_ms = milliseconds(started.elapsed());
        let mut sample = self.frontend.draw_off_screen(&self.session, self.blend())?;
        sample.spans.add(CpuFrameStage::Game, game_ms);
        Ok(FrameSample { frame_ms: game_ms + sample.frame_ms, ..sample })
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

impl WindowedFrameSource for Game {
    fn present(&mut self, size: Size, progress: f32, interval_ms: f32) -> Result<Vec<FrameSample>> {
        let started = Instant::now();
        self.frontend.size = size;
        self.step_profile(progress)?;
        let timing = FrameLoopTiming { interval_ms, game_ms: milliseconds(started.elapsed()) };
        self.frontend.present(&self.session, self.blend(), None, timing)?;
        Ok(std::iter::from_fn(|| self.frontend.take_sample(&self.session, 0.0)).collect())
    }

    fn draw_still(&mut self) -> Result<()> {
        self.frontend.draw_off_screen(&self.session, 1.0).map(drop)
    }
}
