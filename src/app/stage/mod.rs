//! All that shows a session: scene, interface, sound and renderer. The GPU is opened only when a
//! picture is first needed.

mod capture;
mod commands;
mod fallbacks;
mod governor;
mod off_screen;
mod on_screen;
mod split;

use std::sync::Arc;

use anyhow::{Context, Result};
use fallbacks::Fallbacks;
use governor::Governor;
pub use on_screen::Timing;
use smallvec::SmallVec;

use super::session::Session;
use super::{Launch, Loading};
use crate::audio::{Listener, Speaker};
use crate::base::Folder;
use crate::console::{MOST_SEATS, Panel};
use crate::content::Content;
use crate::input::Action;
use crate::profile::{FrameSample, PoolLoad, Span, Spans};
use crate::render::{
    Canvas, Diagnosis, Frame, Overlay, Renderer, Scrutiny, Size, Surface, first_working,
};
use crate::scene::{Catalog, Moment, Scene};
use crate::sim::{Arena, Event, Permission};
use crate::ui::{self, Place, Shown, Ui};

pub struct Stage {
    pub ui: Ui,
    pub egui: egui::Context,
    pub speaker: Option<Speaker>,
    pub size: Size,
    /// The window cannot be seen, and takes no frames.
    pub is_hidden: bool,
    /// What the last frame's interface asks of the system: the clipboard, the pointer and the IME.
    pub platform_output: egui::PlatformOutput,
    pub shaders: Folder,
    /// What the GPU is asked while the profiler's overlay is hidden.
    pub scrutiny: Scrutiny,
    /// Which players have fired since the host last took this.
    pub have_recoiled: [bool; MOST_SEATS],
    /// Whose the menu is.
    pub menu_seat: usize,
    /// Nobody times the frame, so it need not be rehearsed for.
    is_taking_picture: bool,
    launch: Launch,
    /// For each player, with the round that it and their HUD remember.
    scenes: Vec<(u32, Scene)>,
    frame: Frame,
    renderer: Option<Renderer>,
    /// With the mode and the seed whose map the renderer has loaded.
    catalog: Option<((Arena, u64), Catalog)>,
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

pub(super) fn moment(session: &Session, seat: usize, blend: f32) -> Moment<'_> {
    let seat = &session.seats[seat];
    let settings = &session.settings;
    Moment {
        client: &seat.client,
        perspective: seat.perspective(blend, settings),
        settings,
        blend,
        seconds: seat.seconds(blend),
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
            is_hidden: false,
            platform_output: Default::default(),
            shaders: launch.folder("shaders", Folder::built_in_shaders()),
            scrutiny: Scrutiny::default(),
            have_recoiled: Default::default(),
            menu_seat: 0,
            is_taking_picture: false,
            launch: launch.clone(),
            scenes: Vec::new(),
            frame: Frame::default(),
            renderer: None,
            catalog: None,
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
                let settings = &session.settings;
                self.open_adapter(&settings.display.output, |stage, name| {
                    first_working(name, |gpu| stage.start_off_screen(gpu, settings.graphics))
                })?
            }
        };
        Ok(self.renderer.insert(renderer))
    }

    /// Draws `content`'s models from now on. The rules and the colliders stay as they were loaded.
    pub fn reload_models(&mut self, content: Arc<Content>) {
        self.reloaded = Some(content);
        self.catalog = None;
    }

    /// For a new session.
    pub fn forget(&mut self) {
        (self.scenes, self.ui.draft, self.menu_seat) = Default::default();
    }

    /// Gives each player a scene and a HUD, and new ones in a new round.
    fn follow_seats(&mut self, session: &Session) {
        self.scenes.truncate(session.seats.len());
        for (number, seat) in session.seats.iter().enumerate() {
            if self.scenes.get(number).is_none_or(|(round, _)| *round != seat.client.round) {
                self.scenes.truncate(number);
                self.scenes.push((seat.client.round, Scene::default()));
                self.ui.forget(number);
            }
        }
    }

    /// Once a tick. Its events began at its start, so the very next frame shows them.
    pub fn witness(&mut self, session: &Session) {
        self.follow_seats(session);
        let mut listeners = SmallVec::<[Listener; MOST_SEATS]>::new();
        for (number, (seat, (_, scene))) in session.seats.iter().zip(&mut self.scenes).enumerate() {
            let events = &seat.events;
            let moment = Moment { seconds: seat.seconds(0.0), ..moment(session, number, 1.0) };
            for event in events.iter() {
                scene.witness(event, &moment);
            }
            self.ui.witness(number, events, &moment);
            let is_own_shot =
                |event: &Event| matches!(event, Event::Fired { by, .. } if *by == seat.client.id());
            self.have_recoiled[number] |= events.iter().any(is_own_shot);
            listeners.push(Listener { events, client: &seat.client, view: moment.perspective });
        }
        if let Some(speaker) = &mut self.speaker {
            speaker.witness(&listeners);
        }
    }

    pub fn advance(&mut self, seconds: f32, blend: f32, session: &Session) {
        self.follow_seats(session);
        for (number, (_, scene)) in self.scenes.iter_mut().enumerate() {
            scene.advance(seconds, &moment(session, number, blend));
        }
        self.brief_menu(session);
    }

    /// After a frame's ticks, whose sounds then go to the device together.
    pub fn end_ticks(&mut self, session: &Session) {
        if let Some(speaker) = &mut self.speaker {
            speaker.end_frame(session.settings.audio);
        }
    }

    fn pools(&self, session: &Session) -> Vec<PoolLoad> {
        self.scenes.first().map(|(_, scene)| scene.pools(session.seconds(1.0))).unwrap_or_default()
    }

    /// The setting, or less for HUDs that each have a quarter of the screen.
    pub fn ui_scale(&self, session: &Session) -> f32 {
        const IN_QUARTERS: f32 = 0.8;
        let is_cramped = session.seats.len() > 2 && !self.shows_menu();
        session.settings.display.ui_scale * if is_cramped { IN_QUARTERS } else { 1.0 }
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
        let client = session.client();
        let mut graphics = session.settings.graphics;
        graphics.render_scale *= self.governor.scale();
        // They show what the dark hides.
        if !client.permissions().has(Permission::SpectatorStats) && !session.is_private() {
            self.ui.profiler.shown = Shown::World(Diagnosis::Normal);
        }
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
        if self
            .catalog
            .as_ref()
            .is_none_or(|(map, _)| (&map.0, map.1) != (&client.arena, client.seed))
        {
            let content = self.reloaded.clone().unwrap_or_else(|| client.content.clone());
            self.show_progress(Loading::Scenery);
            let (catalog, scenery) = Catalog::new(content, &client.space.layout);
            self.show_progress(Loading::Upload);
            self.renderer(session)?.load(&scenery)?;
            for (_, scene) in self.scenes.iter_mut() {
                scene.forget_meshes();
            }
            self.catalog = Some(((client.arena.clone(), client.seed), catalog));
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
        self.follow_seats(session);
        let (renderer, (_, catalog)) =
            self.renderer.as_mut().zip(self.catalog.as_ref()).context("nothing to draw with")?;
        let frame = &mut self.frame;
        let size = renderer.fit(self.size);
        let mut spans = Spans::default();
        let players = if self.ui.menu.is_title() { 1 } else { session.seats.len() };
        frame.panes.resize_with(if players > 1 { players } else { 0 }, Frame::default);
        frame.size = size;
        frame.is_blank = true;
        frame.scope = None;
        frame.inspected = None;
        let mut places = SmallVec::<[Place; MOST_SEATS]>::new();
        for (seat, (corner, size)) in split::areas(size, players).enumerate() {
            let moment = moment(session, seat, blend);
            let picture = if players > 1 { &mut frame.panes[seat] } else { &mut *frame };
            spans.time(Span::Scene, || self.scenes[seat].1.build(&moment, catalog, size, picture));
            picture.corner = corner;
            show(&self.ui.profiler.shown, picture);
            let [corner, size] =
                [corner, size].map(|pair| egui::Vec2::from(pair.map(|it| it as f32)));
            let wants_scores = session.seats[seat].controls.is_down(Action::Scores);
            places.push(Place {
                moment,
                area: egui::Rect::from_min_size(corner.to_pos2(), size),
                wants_scores,
            });
        }
        (frame.overlay, self.platform_output) = spans.time(Span::Interface, || {
            overlay(&self.egui, input, |context| self.ui.draw(context, &places))
        });
        frame.spans = spans;
        Ok((renderer, frame))
    }
}

/// Makes `picture` show what the profiler is set to.
fn show(shown: &Shown, picture: &mut Frame) {
    picture.inspected = match shown {
        // Each player's passes have the same names, but for their ending.
        Shown::Pass(name) => name.split("/player").next().map(String::from),
        Shown::World(_) => None,
    };
    if let Shown::World(Diagnosis::Overdraw) = shown {
        picture.count_overdraw();
    }
}

fn overlay(
    egui: &egui::Context,
    input: egui::RawInput,
    draw: impl FnMut(&egui::Context),
) -> (Overlay, egui::PlatformOutput) {
    let output = egui.run_pass(input, draw);
    let overlay = Overlay {
        primitives: egui.tessellate(output.shapes, output.pixels_per_point),
        textures: output.textures_delta,
        pixels_per_point: output.pixels_per_point,
    };
    (overlay, output.platform_output)
}
