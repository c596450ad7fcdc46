use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use image::RgbImage;
use winit::window::Window;

use super::{Presented, Timed};
use crate::app::{Launch, runner};
use crate::base::Folder;
use crate::content::import::Imported;
use crate::profile::{FrameSample, milliseconds};
use crate::render::{Canvas, Renderer, Size, Surface, first_working};
use crate::scene::Showcase;

/// A glTF file alone, with a camera that makes one full turn.
pub struct Turntable {
    showcase: Showcase,
    surface: Option<Surface>,
    renderer: Renderer,
    canvas: Canvas,
}

impl Turntable {
    pub fn new(launch: &Launch, file: &Imported, window: Option<Arc<Window>>) -> Result<Self> {
        let settings = launch.settings(runner::DEFAULT_TIER)?;
        let adapter = launch.adapter.as_deref();
        let shaders = launch.folder("shaders", Folder::built_in_shaders());
        let (mut surface, mut renderer) = first_working(adapter, |gpu| {
            let surface = window.clone().map(|window| Surface::open(window, &gpu)).transpose()?;
            let renderer =
                Renderer::new(gpu, surface.as_ref(), settings.graphics, shaders.clone())?;
            Ok((surface, renderer))
        })?;
        if let Some(surface) = &mut surface {
            surface.pace(settings.display.vsync, settings.display.frames_in_flight.round() as u32);
        }
        let (showcase, scenery) = Showcase::new(file);
        renderer.load(&scenery)?;
        let canvas = Canvas::new(&renderer, renderer.fit(launch.size));
        Ok(Self { showcase, surface, renderer, canvas })
    }
}

impl Presented for Turntable {
    fn present(&mut self, size: Size, progress: f32, interval_ms: f32) -> Result<Vec<FrameSample>> {
        let size = self.renderer.fit(size);
        if size != self.canvas.size() {
            self.canvas = Canvas::new(&self.renderer, size);
        }
        let mut frame = self.showcase.frame(size, progress);
        frame.interval_ms = interval_ms;
        self.surface
            .as_mut()
            .context("there is no window")?
            .show(&mut self.renderer, &mut frame)?;
        Ok(std::iter::from_fn(|| self.renderer.take_sample()).collect())
    }

    fn draw_still(&mut self) -> Result<()> {
        self.frame(0.0).map(drop)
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
