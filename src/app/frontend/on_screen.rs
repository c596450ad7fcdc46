//! Draws into a window.

use std::io::IsTerminal;
use std::sync::Arc;

use anyhow::{Context, Result};
use winit::window::Window;

use super::dynamic_resolution::FrameDurations;
use super::{Frontend, egui_context, run_egui};
use crate::app::LoadingStep;
use crate::app::session::GameSession;
use crate::console::ToggleablePanel;
use crate::profile::{FrameSample, FrameStart};
use crate::render::{Frame, Gpu, Renderer, WindowSurface, open_first_working};
use crate::settings::{GraphicsSettings, Settings, StrategySetting, VideoOutputSettings};
use crate::ui::GameUi;

impl Frontend {
    /// Opens an adapter for `window`, in place of any other. `graphics` may depend on the adapter.
    /// `egui` is replaced too, because its font textures were on the old device.
    pub fn open_window(
        &mut self,
        window: &Arc<Window>,
        output: &VideoOutputSettings,
        mut graphics: impl FnMut(&Gpu) -> Result<(GraphicsSettings, StrategySetting)>,
    ) -> Result<()> {
        self.open_adapter(output, |frontend, name| {
            open_first_working(name, |gpu| {
                let (graphics, strategy) = graphics(&gpu)?;
                let label = gpu.label();
                frontend.attach(window, gpu, graphics, strategy)?;
                tracing::info!("drawing with {label} on the {} tier", graphics.tier);
                Ok(())
            })
        })
    }

    /// This goes as far as drawing a first frame, which is where many drivers fail.
    fn attach(
        &mut self,
        window: &Arc<Window>,
        gpu: Gpu,
        graphics: GraphicsSettings,
        strategy: StrategySetting,
    ) -> Result<()> {
        // A window takes one swap chain at a time.
        self.surface = None;
        self.renderer = None;
        self.offscreen_target = None;
        self.loaded_map = None;
        let mut surface = WindowSurface::open(window.clone(), &gpu)?;
        let notified = window.clone();
        surface.before_present = Some(Box::new(move || notified.pre_present_notify()));
        self.ui.profiler.adapter = gpu.label();
        self.ui.machine.adapters.clone_from(&gpu.adapter_labels);
        self.renderer = Some(Renderer::new(
            gpu,
            Some(surface.format()),
            graphics,
            strategy,
            self.shaders.clone(),
        )?);
        self.surface = Some(surface);
        self.egui = egui_context();
        self.size = window.inner_size().into();
        self.show_progress(LoadingStep::GeneratingWorld);
        if let Some(renderer) = &mut self.renderer {
            renderer.warm_up(self.size)?;
        }
        Ok(())
    }

    /// Shows a loading screen in the window, or else a line on a terminal.
    pub fn show_progress(&mut self, step: LoadingStep) {
        let (key, share) = step.describe();
        if self.surface.is_some() {
            if !self.renderer.as_ref().is_some_and(Renderer::is_warming) {
                self.show_blank(1.0, |ui, context| ui.draw_loading(context, key, share));
            }
        } else if std::io::stderr().is_terminal() && !self.launch.is_quiet {
            tracing::info!("{:3.0}% {}", share * 100.0, self.ui.language.text(key));
        }
    }

    /// Draws the menu with no scene behind it, which leaves the GPU to a benchmark.
    pub fn show_menu_alone(&mut self, settings: &Settings) {
        self.show_blank(settings.display.ui_scale, |ui, context| ui.draw_menu(context, settings));
    }

    fn show_blank(&mut self, ui_scale: f32, mut draw: impl FnMut(&mut GameUi, &egui::Context)) {
        // On Wayland, presenting to a hidden window waits until it is shown.
        if self.is_hidden {
            return;
        }
        let input = self.synthetic_input(ui_scale, None);
        let Some((renderer, surface)) = self.renderer.as_mut().zip(self.surface.as_mut()) else {
            return;
        };
        let (overlay, _) = run_egui(&self.egui, input, |context| draw(&mut self.ui, context));
        let mut frame = Frame { size: renderer.clamp_size(self.size), overlay, ..Frame::default() };
        // A device that has failed will say so again at the next real frame.
        surface.present(renderer, &mut frame).ok();
        while renderer.take_sample().is_some() {}
        self.pending_sample = None;
    }

    /// Draws and shows a frame. Its cost comes later, from `take_sample`. `interval_ms` is the time
    /// from the previous frame's start to this one's.
    pub fn present(
        &mut self,
        session: &GameSession,
        blend: f32,
        input: Option<egui::RawInput>,
        start: FrameStart,
        interval_ms: f32,
    ) -> Result<()> {
        let display = &session.settings.display;
        let input = input.unwrap_or_else(|| self.synthetic_input(self.ui_scale(session), None));
        self.build_timed_frame(session, blend, input, start)?;
        self.frame.interval_ms = interval_ms;
        let (renderer, surface) =
            self.renderer.as_mut().zip(self.surface.as_mut()).context("there is no window")?;
        surface.set_present_mode(display.vsync, display.frames_in_flight.round() as u32);
        surface.present(renderer, &mut self.frame)?;
        // A frame that the swap chain skipped must not leave its start to a screenshot.
        self.frame.start = None;
        if self.ui.shows(ToggleablePanel::Inspector) {
            self.update_pointed_model(session)?;
        }
        Ok(())
    }

    /// Returns the oldest presented frame that has been timed in full, and steers dynamic resolution
    /// by it. `paced_ms` is the least that a frame can take, given vsync and the cap.
    pub fn take_sample(&mut self, session: &GameSession, paced_ms: f32) -> Option<FrameSample> {
        let renderer = self.renderer.as_mut()?;
        if self.pending_sample.is_none() {
            self.pending_sample = Some(renderer.take_sample()?);
        }
        let mut next = renderer.take_sample()?;
        let mut sample = self.pending_sample.take()?;
        sample.end_at(&mut next);
        self.pending_sample = Some(next);
        let times = FrameDurations { frame_ms: sample.frame_ms, gpu_ms: sample.gpu_ms };
        let target_fps = session.settings.display.dynamic_resolution_fps;
        self.dynamic_resolution.observe(times, target_fps, paced_ms);
        Some(sample)
    }
}
