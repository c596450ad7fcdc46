//! Profiling a glTF file on its own.

use std::sync::Arc;

use anyhow::{Context, Result};
use image::RgbImage;
use winit::window::Window;

use super::target::{ProfileFrameSource, WindowedFrameSource};
use crate::app::{LaunchOptions, runner};
use crate::base::AssetFolder;
use crate::content::import::GltfScene;
use crate::profile::{CpuFrameStage, FrameSample, FrameStart};
use crate::render::{
    GpuQueryLevel, OffscreenTarget, Renderer, Size, WindowSurface, open_first_working,
};
use crate::scene::ModelViewerScene;

/// Draws a glTF file alone, from a camera that makes one full turn.
pub struct ModelTurntable {
    scene: ModelViewerScene,
    surface: Option<WindowSurface>,
    renderer: Renderer,
    offscreen: OffscreenTarget,
    /// A still is drawn this far through the turn.
    progress: f32,
}

impl ModelTurntable {
    pub fn new(
        launch: &LaunchOptions,
        file: &GltfScene,
        window: Option<Arc<Window>>,
    ) -> Result<Self> {
        let settings = launch.load_settings(runner::DEFAULT_TIER)?;
        let adapter = launch.adapter.as_deref();
        let shaders = launch.source_folder("shaders", AssetFolder::built_in_shaders());
        let (mut surface, mut renderer) = open_first_working(adapter, |gpu| {
            let surface =
                window.clone().map(|window| WindowSurface::open(window, &gpu)).transpose()?;
            let renderer = Renderer::new(
                gpu,
                surface.as_ref().map(WindowSurface::format),
                settings.graphics,
                settings.strategy,
                shaders.clone(),
            )?;
            Ok((surface, renderer))
        })?;
        if let Some(surface) = &mut surface {
            surface.set_present_mode(
                settings.display.vsync,
                settings.display.frames_in_flight.round() as u32,
            );
        }
        let (scene, scenery) = ModelViewerScene::new(file);
        renderer.load_scene(&scenery)?;
        let offscreen = OffscreenTarget::new(&renderer, renderer.clamp_size(launch.size));
        Ok(Self { scene, surface, renderer, offscreen, progress: 0.0 })
    }
}

impl WindowedFrameSource for ModelTurntable {
    fn present(&mut self, size: Size, progress: f32, interval_ms: f32) -> Result<Vec<FrameSample>> {
        let size = self.renderer.clamp_size(size);
        if size != self.offscreen.size() {
            self.offscreen = OffscreenTarget::new(&self.renderer, size);
        }
        let mut frame = self.scene.frame(size, progress);
        frame.interval_ms = interval_ms;
        self.surface
            .as_mut()
            .context("there is no window")?
            .present(&mut self.renderer, &mut frame)?;
        Ok(std::iter::from_fn(|| self.renderer.take_sample()).collect())
    }
}

impl ProfileFrameSource for ModelTurntable {
    fn time_frame(&mut self, progress: f32) -> Result<FrameSample> {
        let start = FrameStart::now();
        let mut frame = self.scene.frame(self.offscreen.size(), progress);
        frame.start = Some(start);
        let building_ms = start.elapsed_ms();
        frame.stages.add(CpuFrameStage::Scene, building_ms);
        let sample = self.offscreen.draw(&mut self.renderer, &mut frame)?;
        Ok(FrameSample { frame_ms: building_ms + sample.frame_ms, ..sample })
    }

    fn advance(&mut self, progress: f32) -> Result<()> {
        self.progress = progress;
        Ok(())
    }

    fn draw_still(&mut self, level: GpuQueryLevel) -> Result<FrameSample> {
        let usual = std::mem::replace(&mut self.renderer.query_level, level);
        let sample = self.time_frame(self.progress);
        self.renderer.query_level = usual;
        sample
    }

    fn read_image(&mut self) -> Result<RgbImage> {
        self.offscreen.read_pixels(&self.renderer)
    }

    fn renderer(&mut self) -> Result<&mut Renderer> {
        Ok(&mut self.renderer)
    }

    fn fov(&self) -> f32 {
        let frame = self.scene.viewport(self.offscreen.size(), 0.0);
        (2.0 * frame.view.tan_half_fov.atan()).to_degrees().round()
    }

    fn size(&self) -> Size {
        self.offscreen.size()
    }
}
