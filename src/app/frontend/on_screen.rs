//! Drawing into a window.

use std::io::IsTerminal;
use std::sync::Arc;

use anyhow::{Context, Result};
use winit::window::Window;

use super::dynamic_resolution::FrameDurations;
use super::{Frontend, egui_context, run_egui};
use crate::app::LoadingStep;
use crate::app::session::GameSession;
use crate::profile::{CpuSpan, FrameSample};
use crate::render::{Frame, Gpu, Renderer, WindowSurface, open_first_working};
use crate::settings::{GraphicsSettings, Settings, VideoOutputSettings};
use crate::ui::GameUi;

/// What only the host knows of a frame, in milliseconds.
#[derive(Clone, Copy)]
pub struct FrameLoopTiming {
    /// Since the frame before began.
    pub interval_ms: f32,
    pub game_ms: f32,
    /// The least that a frame can take, given vsync and the cap.
    pub paced_ms: f32,
}

impl Frontend {
    /// Lets go of any adapter that it had. `graphics` may depend on the new one. `egui` is replaced
    /// too, because its fonts were on the old one.
    pub fn open_window(
        &mut self,
        window: &Arc<Window>,
        output: &VideoOutputSettings,
        mut graphics: impl FnMut(&Gpu) -> Result<GraphicsSettings>,
    ) -> Result<()> {
        self.open_adapter(output, |stage, name| {
            open_first_working(name, |gpu| {
                let graphics = graphics(&gpu)?;
                let label = gpu.label();
                stage.attach(window, gpu, graphics)?;
                tracing::info!("drawing with {label} on the {} tier", graphics.tier);
                Ok(())
            })
        })
    }

    /// It goes as far as a first frame, which is where many drivers fail.
    fn attach(&mut self, window: &Arc<Window>, gpu: Gpu, graphics: GraphicsSettings) -> Result<()> {
        // A window takes one swap chain at a time.
        self.surface = None;
        self.renderer = None;
        self.canvas = None;
        self.catalog = None;
        let mut surface = WindowSurface::open(window.clone(), &gpu)?;
        let notified = window.clone();
        surface.before_present = Some(Box::new(move || notified.pre_present_notify()));
        self.ui.profiler.adapter = gpu.label();
        self.ui.machine.adapters.clone_from(&gpu.adapter_labels);
        self.renderer =
            Some(Renderer::new(gpu, Some(surface.format()), graphics, self.shaders.clone())?);
        self.surface = Some(surface);
        self.egui = egui_context();
        self.size = window.inner_size().into();
        self.show_progress(LoadingStep::GeneratingWorld);
        self.renderer.iter_mut().try_for_each(|renderer| renderer.warm_up(self.size))
    }

    /// In the window, or else on a terminal.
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

    /// Leaves the GPU to whatever is being measured.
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
        let mut frame = Frame {
            size: renderer.clamp_size(self.size),
            is_blank: true,
            overlay,
            ..Frame::default()
        };
        // A device that has failed will say so again at the next real frame.
        surface.present(renderer, &mut frame).ok();
        while renderer.take_sample().is_some() {}
        self.pending_sample = None;
    }

    /// Draws and shows a frame, and returns the earlier ones that have since been timed in full.
    pub fn present(
        &mut self,
        session: &GameSession,
        blend: f32,
        input: Option<egui::RawInput>,
        timing: FrameLoopTiming,
    ) -> Result<Vec<FrameSample>> {
        self.prepare_renderer(session)?;
        let display = &session.settings.display;
        let input = input.unwrap_or_else(|| self.synthetic_input(self.ui_scale(session), None));
        let (_, frame) = self.build_frame(session, blend, input)?;
        frame.interval_ms = timing.interval_ms;
        frame.spans.add(CpuSpan::Game, timing.game_ms);
        let (renderer, surface) =
            self.renderer.as_mut().zip(self.surface.as_mut()).context("there is no window")?;
        surface.set_present_mode(display.vsync, display.frames_in_flight.round() as u32);
        surface.present(renderer, &mut self.frame)?;

        let mut closed = Vec::new();
        while let Some(next) = renderer.take_sample() {
            let frame_ms = next.frame_ms;
            closed
                .extend(self.pending_sample.replace(next).map(|it| FrameSample { frame_ms, ..it }));
        }
        for sample in &closed {
            let times = FrameDurations { frame_ms: sample.frame_ms, gpu_ms: sample.gpu_ms };
            self.dynamic_resolution.observe(times, display.dynamic_resolution_fps, timing.paced_ms);
        }
        Ok(closed)
    }
}
