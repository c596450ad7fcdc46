//! All that shows a session: scene, interface, sound and renderer. The GPU is opened only when a
//! picture is first needed.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use image::RgbImage;

use super::governor::Governor;
use super::session::Session;
use super::{Launch, Loading, note, picture};
use crate::audio::Speaker;
use crate::base::Folder;
use crate::console::{Panel, ScreenCommand};
use crate::content::Content;
use crate::profile::{FrameSample, PassSample, milliseconds};
use crate::render::{BUILT_IN_SHADERS, Canvas, Frame, Gpu, Overlay, Renderer, Size, Surface};
use crate::scene::{Catalog, Moment, Scene};
use crate::settings::Window;
use crate::sim::Event;
use crate::ui::{self, Ui};

/// The frames that an off-screen picture of the profiler is preceded by, so that it has figures.
const PROFILED_FRAMES: usize = 12;

pub struct Stage {
    pub ui: Ui,
    pub egui: egui::Context,
    pub speaker: Option<Speaker>,
    pub size: Size,
    pub shaders: Folder,
    adapter: Option<String>,
    scene: Scene,
    frame: Frame,
    renderer: Option<Renderer>,
    /// With the round whose map the renderer has loaded.
    catalog: Option<(u32, Catalog)>,
    /// Newer models than the session's, in development.
    reloaded: Option<Arc<Content>>,
    canvas: Option<Canvas>,
    /// The window's, if there is one.
    surface: Option<Surface>,
    governor: Governor,
}

fn moment(session: &Session, blend: f32) -> Moment<'_> {
    let (client, graphics) = (&session.client, &session.settings.graphics);
    Moment {
        client,
        perspective: session.perspective(blend),
        graphics,
        blend,
        seconds: session.seconds(blend),
    }
}

impl Stage {
    pub fn new(launch: &Launch) -> Self {
        let egui = egui::Context::default();
        egui.set_theme(egui::Theme::Dark);
        egui.options_mut(|options| options.zoom_with_keyboard = false);
        Self {
            ui: Ui::default(),
            egui,
            speaker: None,
            size: launch.size,
            shaders: launch.folder("shaders", BUILT_IN_SHADERS),
            adapter: launch.adapter.clone(),
            scene: Scene::default(),
            frame: Frame::default(),
            renderer: None,
            catalog: None,
            reloaded: None,
            canvas: None,
            surface: None,
            governor: Governor::default(),
        }
    }

    /// Draws with a renderer that was opened for a window.
    pub fn adopt(&mut self, renderer: Renderer, surface: Surface) {
        self.ui.profiler.adapter = renderer.gpu.describe().name;
        (self.renderer, self.surface) = (Some(renderer), Some(surface));
    }

    /// In the window, or else on a terminal.
    pub fn show_progress(&mut self, step: Loading) {
        let ((text, share), input) = (step.describe(), self.synthetic_input(None));
        let Some((renderer, surface)) = self.renderer.as_mut().zip(self.surface.as_mut()) else {
            if std::io::stderr().is_terminal() {
                note(format_args!("{:3.0}% {text}", share * 100.0));
            }
            return;
        };
        let overlay = overlay(&self.egui, input, |context| ui::draw_loading(context, text, share));
        let mut frame =
            Frame { size: renderer.fit(self.size), is_blank: true, overlay, ..Frame::default() };
        // A device that has failed will say so again at the next real frame.
        surface.show(renderer, &mut frame).ok();
    }

    /// Shows the frame that `compose` built, and gives the profiler the frames that have finished.
    pub fn present(&mut self, display: &Window) -> Result<()> {
        let (renderer, surface) =
            self.renderer.as_mut().zip(self.surface.as_mut()).context("there is no window")?;
        surface.pace(display.vsync, display.frames_in_flight.round() as u32);
        surface.show(renderer, &mut self.frame)?;
        while let Some(sample) = renderer.take_sample() {
            // The whole frame's time would include waiting for vsync or a cap.
            self.governor
                .observe(sample.gpu_ms.unwrap_or(sample.frame_ms), display.dynamic_resolution_fps);
            self.ui.profiler.record(sample);
        }
        Ok(())
    }

    pub fn renderer(&mut self, session: &Session) -> Result<&mut Renderer> {
        let renderer = match self.renderer.take() {
            Some(renderer) => renderer,
            None => {
                let gpu = Gpu::headless(self.adapter.as_deref())?;
                self.ui.profiler.adapter = gpu.describe().name;
                Renderer::new(gpu, None, session.settings.graphics, self.shaders.clone())?
            }
        };
        Ok(self.renderer.insert(renderer))
    }

    /// Draws `content`'s models from now on. The rules and the colliders stay as they were loaded.
    pub fn reload_models(&mut self, content: Arc<Content>) {
        (self.reloaded, self.catalog) = (Some(content), None);
    }

    /// Once a tick. Its events began at its start, so the very next frame shows them.
    pub fn witness(&mut self, events: &[Event], session: &Session) {
        let moment = Moment { seconds: session.seconds(0.0), ..moment(session, 1.0) };
        events.iter().for_each(|event| self.scene.witness(event, &moment));
        self.ui.witness(events, &moment);
        if let Some(fault) = self.speaker.as_ref().and_then(Speaker::fault) {
            note(format_args!("the sound device failed ({fault}); playing on in silence"));
            self.speaker = None;
        }
        if let Some(speaker) = &mut self.speaker {
            speaker.witness(
                events,
                &session.client,
                &moment.perspective.viewpoint,
                session.settings.audio.volume,
            );
        }
    }

    pub fn advance(&mut self, seconds: f32, blend: f32, session: &Session) {
        self.scene.advance(seconds, &moment(session, blend));
    }

    /// Returns what the command prints.
    pub fn execute(
        &mut self,
        command: &ScreenCommand,
        session: &Session,
    ) -> Result<Option<String>> {
        #[derive(serde::Serialize)]
        struct Passes {
            passes: Vec<PassSample>,
            pipelines_made: u32,
        }
        match command {
            ScreenCommand::Show(panel, on) => self.ui.show(*panel, *on),
            ScreenCommand::Screenshot(path) => self.screenshot(Path::new(path), session)?,
            ScreenCommand::Passes => {
                let passes = self.draw_off_screen(session, 1.0)?.passes;
                let pipelines_made = self.renderer(session)?.pipelines_made;
                return Ok(Some(serde_json::to_string(&Passes { passes, pipelines_made })?));
            }
        }
        Ok(None)
    }

    pub fn screenshot(&mut self, path: &Path, session: &Session) -> Result<()> {
        if self.ui.shows(Panel::Profiler) && self.surface.is_none() {
            // The first frame pays for compiling shaders, and is left out.
            self.draw_off_screen(session, 1.0)?;
            for _ in 0..PROFILED_FRAMES {
                let sample = self.draw_off_screen(session, 1.0)?;
                self.ui.profiler.record(sample);
            }
        }
        self.draw_off_screen(session, 1.0)?;
        picture::save(&self.last_picture()?, path)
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
        let (started, canvas) = (Instant::now(), self.canvas.take());
        let (renderer, frame) =
            self.compose(session, blend, self.synthetic_input(Some(session.seconds(1.0))))?;
        let canvas = canvas
            .filter(|canvas| canvas.size() == frame.size)
            .unwrap_or_else(|| Canvas::new(renderer, frame.size));
        let sample = canvas.draw(renderer, frame)?;
        self.canvas = Some(canvas);
        Ok(FrameSample { frame_ms: milliseconds(started.elapsed()), ..sample })
    }

    fn synthetic_input(&self, seconds: Option<f64>) -> egui::RawInput {
        let scale = ui::scale(self.size);
        let points = egui::Vec2::from(self.size.map(|side| side as f32)) / scale;
        let mut input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points)),
            ..Default::default()
        };
        input.time = seconds.filter(|_| self.surface.is_none());
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(scale / self.egui.zoom_factor());
        input
    }

    /// Opens the GPU, and brings the renderer up to date with the settings and the map.
    fn make_ready(&mut self, session: &Session) -> Result<()> {
        let (client, mut graphics) = (&session.client, session.settings.graphics);
        graphics.render_scale *= self.governor.scale();
        self.renderer(session)?.configure(graphics)?;
        if self.catalog.as_ref().is_none_or(|(round, _)| *round != client.round) {
            let content = self.reloaded.clone().unwrap_or_else(|| client.content.clone());
            self.show_progress(Loading::Scenery);
            let (catalog, scenery) = Catalog::new(content, &client.space.layout);
            self.show_progress(Loading::Upload);
            self.renderer(session)?.load(&scenery)?;
            self.catalog = Some((client.round, catalog));
        }
        Ok(())
    }

    /// Builds the frame for `blend`, ready for the renderer that comes with it.
    pub fn compose(
        &mut self,
        session: &Session,
        blend: f32,
        input: egui::RawInput,
    ) -> Result<(&mut Renderer, &mut Frame)> {
        self.make_ready(session)?;
        let (started, moment) = (Instant::now(), moment(session, blend));
        let (renderer, (_, catalog)) =
            self.renderer.as_mut().zip(self.catalog.as_ref()).context("nothing to draw with")?;
        self.scene.build(&moment, catalog, renderer.fit(self.size), &mut self.frame);

        self.frame.overlay = overlay(&self.egui, input, |context| self.ui.draw(context, &moment));
        self.frame.built_in_ms = milliseconds(started.elapsed());
        Ok((renderer, &mut self.frame))
    }
}

fn overlay(
    egui: &egui::Context,
    input: egui::RawInput,
    draw: impl FnMut(&egui::Context),
) -> Overlay {
    let output = egui.run_pass(input, draw);
    Overlay {
        primitives: egui.tessellate(output.shapes, output.pixels_per_point),
        textures: output.textures_delta,
        pixels_per_point: output.pixels_per_point,
    }
}
