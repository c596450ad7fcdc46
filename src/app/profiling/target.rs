//! What a profiling run needs of the thing that it draws.

use anyhow::Result;
use image::RgbImage;

use crate::base::TICKS_PER_SECOND;
use crate::profile::FrameSample;
use crate::render::{GpuQueryLevel, Renderer, Size};

/// The first frames pay for compiling shaders and first touching memory, so they are not timed.
pub const WARM_UP_FRAMES: usize = 5;
/// Each frame is one tick, however long it really takes, so every run draws the same images.
pub const FPS: f64 = TICKS_PER_SECOND as f64;

/// Something whose frames can be timed. `progress` runs from 0 to 1 over a run.
pub trait ProfileFrameSource {
    /// Moves on by a frame, and draws and times it.
    fn time_frame(&mut self, progress: f32) -> Result<FrameSample>;
    /// Moves on by a frame, without drawing it.
    fn advance(&mut self, progress: f32) -> Result<()>;
    /// Draws the present frame off screen.
    fn draw_still(&mut self, level: GpuQueryLevel) -> Result<FrameSample>;
    /// Reads back the last frame that was drawn off screen.
    fn read_image(&mut self) -> Result<RgbImage>;
    fn renderer(&mut self) -> Result<&mut Renderer>;
    /// The vertical field of view in degrees, before any zoom.
    fn fov(&self) -> f32;
    fn size(&self) -> Size;

    /// Says that the warm-up is over.
    fn start_timing(&mut self) {}

    fn warm_up(&mut self, frames: usize) -> Result<()> {
        for _ in 0..frames {
            self.time_frame(0.0)?;
        }
        Ok(())
    }
}

/// A target that can also be timed in a window.
pub trait WindowedFrameSource: ProfileFrameSource {
    /// Presents a frame, and returns the earlier frames whose GPU times have arrived since.
    fn present(&mut self, size: Size, progress: f32, interval_ms: f32) -> Result<Vec<FrameSample>>;
}
