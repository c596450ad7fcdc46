use std::time::Instant;

use anyhow::Result;
use image::RgbImage;

use super::Timed;
use crate::app::{Launch, runner};
use crate::content::import::Imported;
use crate::profile::{FrameSample, milliseconds};
use crate::render::{BUILT_IN_SHADERS, Canvas, Gpu, Renderer, Size};
use crate::scene::Showcase;

/// A glTF file alone, with a camera that makes one full turn.
pub struct Turntable {
    showcase: Showcase,
    renderer: Renderer,
    canvas: Canvas,
}

impl Turntable {
    pub fn new(launch: &Launch, file: &Imported) -> Result<Self> {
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
