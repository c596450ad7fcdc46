//! All that shows a session: scene, interface, sound and renderer. The GPU is opened only when a
//! picture is first needed.

mod capture;
mod commands;
mod fallbacks;
mod governor;
mod off_screen;
mod on_screen;

use std::sync::Arc;

use anyhow::{Context, Result};
use fallbacks::Fallbacks;
use governor::Governor;
pub use on_screen::Timing;

use super::session::Session;
use super::{Launch, Loading, note};
use crate::audio::Speaker;
use crate::base::Folder;
use crate::console::Panel;
use crate::content::Content;
use crate::profile::{FrameSample, Span, Spans};
use crate::render::{
    BUILT_IN_SHADERS, Canvas, Diagnosis, Frame, Gpu, Overlay, Renderer, Scrutiny, Size, Surface,
};
use crate::scene::{Catalog, Moment, Scene};
use crate::sim::Event;
use crate::ui::{self, Shown, Ui};

pub struct Stage {
    pub ui: Ui,
    pub egui: egui::Context,
    pub speaker: Option<Speaker>,
    pub size: Size,
    pub shaders: Folder,
    /// What the GPU is asked while the profiler's overlay is hidden.
    pub scrutiny: Scrutiny,
    /// The player has fired since the host last took this.
    pub has_recoiled: bool,
    /// Nobody times the frame, so it need not be rehearsed for.
    is_taking_picture: bool,
    launch: Launch,
    scene: Scene,
    frame: Frame,
    renderer: Option<Renderer>,
    /// With the round whose map the renderer has loaded.
    catalog: Option<(u32, Catalog)>,
    /// The round that the interface remembers.
    round: u32,
    /// Newer models than the session's, in development.
    reloaded: Option<Arc<Content>>,
    canvas: Option<Canvas>,
    /// The window's, if there is one.
    surface: Option<Surface>,
    /// The last frame that the GPU finished in the window. Its length is known only from the next.
    unclosed: Option<FrameSample>,
    governor: Governor,
    fallbacks: Fallbacks,
    capture: Option<Vec<FrameSample>>,
}

pub(super) fn moment(session: &Session, blend: f32) -> Moment<'_> {
    Moment {
        client: &session.client,
        perspective: session.perspective(blend),
        settings: &session.settings,
        blend,
        seconds: session.seconds(blend),
    }
}

fn egui_context() -> egui::Context {
    let egui = egui::Context::default();
    egui.set_theme(egui::Theme::Dark);
    egui.options_mut(|options| options.zoom_with_keyboard = false);
    egui
}

impl Stage {
    pub fn new(launch: &Launch) -> Self {
        Self {
            ui: Ui::default(),
            egui: egui_context(),
            speaker: None,
            size: launch.size,
            shaders: launch.folder("shaders", BUILT_IN_SHADERS),
            scrutiny: Scrutiny::default(),
            has_recoiled: false,
            is_taking_picture: false,
            launch: launch.clone(),
            scene: Scene::default(),
            frame: Frame::default(),
            renderer: None,
            catalog: None,
            round: 0,
            reloaded: None,
            canvas: None,
            surface: None,
            unclosed: None,
            governor: Governor::default(),
            fallbacks: Fallbacks::default(),
            capture: None,
        }
    }

    pub fn renderer(&mut self, session: &Session) -> Result<&mut Renderer> {
        let renderer = match self.renderer.take() {
            Some(renderer) => renderer,
            None => {
                let gpu = self.open_adapter(&session.settings.display.output, Gpu::headless)?;
                self.ui.profiler.adapter = gpu.describe().name;
                let mut renderer =
                    Renderer::new(gpu, None, session.settings.graphics, self.shaders.clone())?;
                if !self.is_taking_picture {
                    renderer.warm_up(self.size)?;
                }
                renderer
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
        if std::mem::replace(&mut self.round, session.client.round) != self.round {
            self.ui.forget();
        }
        events.iter().for_each(|event| self.scene.witness(event, &moment));
        self.ui.witness(events, &moment);
        let is_own_shot =
            |event: &Event| matches!(event, Event::Fired { by, .. } if *by == session.client.id());
        self.has_recoiled |= events.iter().any(is_own_shot);
        if let Some(speaker) = &self.speaker {
            speaker.witness(events, &session.client, &moment.perspective);
        }
    }

    pub fn advance(&mut self, seconds: f32, blend: f32, session: &Session) {
        self.scene.advance(seconds, &moment(session, blend));
        self.ui.tools = session.camera.tools();
        if let Some(speaker) = &self.speaker {
            speaker.set_volumes(session.settings.audio);
            speaker.news().for_each(note);
        }
    }

    pub fn shows_menu(&self) -> bool {
        self.ui.menu.is_open()
    }

    /// For drawing with no events from a window.
    fn synthetic_input(&self, ui_scale: f32, seconds: Option<f64>) -> egui::RawInput {
        let scale = ui::scale(self.size, ui_scale);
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
        let diagnosis = match self.ui.profiler.shown {
            Shown::World(diagnosis) => diagnosis,
            Shown::Pass(_) => Diagnosis::Normal,
        };
        let scrutiny =
            if self.ui.shows(Panel::Profiler) { Scrutiny::TimesAndCounts } else { self.scrutiny };
        let rehearses = !self.is_taking_picture;
        let renderer = self.renderer(session)?;
        renderer.rehearses = rehearses;
        renderer.configure(graphics, diagnosis)?;
        renderer.scrutiny = scrutiny;
        self.follow(&session.settings);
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
    fn compose(
        &mut self,
        session: &Session,
        blend: f32,
        input: egui::RawInput,
    ) -> Result<(&mut Renderer, &mut Frame)> {
        let (moment, mut spans) = (moment(session, blend), Spans::default());
        let (renderer, (_, catalog)) =
            self.renderer.as_mut().zip(self.catalog.as_ref()).context("nothing to draw with")?;
        let (frame, size) = (&mut self.frame, renderer.fit(self.size));
        spans.time(Span::Scene, || self.scene.build(&moment, catalog, size, frame));
        frame.overlay = spans.time(Span::Interface, || {
            overlay(&self.egui, input, |context| self.ui.draw(context, &moment))
        });
        frame.inspected = match &self.ui.profiler.shown {
            Shown::Pass(name) => Some(name.clone()),
            Shown::World(Diagnosis::Overdraw) => {
                frame.count_overdraw();
                None
            }
            Shown::World(_) => None,
        };
        frame.spans = spans;
        Ok((renderer, frame))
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
