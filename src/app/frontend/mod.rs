//! All that shows a session: scene, interface, sound and renderer. The GPU is opened only when a
//! picture is first needed.

mod capture;
mod commands;
mod dynamic_resolution;
mod fallbacks;
#[cfg(feature = "client")]
pub mod image_file;
mod off_screen;
mod on_screen;
mod split_screen;

use std::sync::Arc;

use anyhow::{Context, Result};
use dynamic_resolution::DynamicResolution;
use fallbacks::SettingFallbacks;
pub use on_screen::FrameLoopTiming;
use smallvec::SmallVec;

use super::session::GameSession;
use super::{LaunchOptions, LoadingStep};
use crate::audio::{AudioListener, AudioSystem};
use crate::base::AssetFolder;
use crate::console::{MAX_LOCAL_PLAYERS, OverlayPanel};
use crate::content::Content;
use crate::input::InputAction;
use crate::profile::{CpuSpan, CpuSpanTimes, EffectPoolStats, FrameSample};
use crate::render::{
    DebugView, Frame, GpuQueryLevel, OffscreenTarget, Renderer, Size, UiDrawData, WindowSurface,
    open_first_working,
};
use crate::scene::{FrameContext, ModelCatalog, SceneBuilder};
use crate::sim::{Arena, GameEvent, Permission};
use crate::ui::{self, GameUi, HudViewport, ProfilerView};

pub struct Frontend {
    pub ui: GameUi,
    pub egui: egui::Context,
    pub audio: Option<AudioSystem>,
    pub size: Size,
    /// The window cannot be seen, and takes no frames.
    pub is_hidden: bool,
    /// What the last frame's interface asks of the system: the clipboard, the pointer and the IME.
    pub platform_output: egui::PlatformOutput,
    pub shaders: AssetFolder,
    /// What the GPU is asked while the profiler's overlay is hidden.
    pub query_level: GpuQueryLevel,
    /// Which players have fired since the host last took this.
    pub has_fired: [bool; MAX_LOCAL_PLAYERS],
    /// Whose the menu is.
    pub menu_seat: usize,
    /// Nobody times the frame, so it need not be rehearsed for.
    is_taking_screenshot: bool,
    launch: LaunchOptions,
    /// For each player, with the round that it and their HUD remember.
    scenes: Vec<(u32, SceneBuilder)>,
    frame: Frame,
    renderer: Option<Renderer>,
    /// With the mode and the seed whose map the renderer has loaded.
    catalog: Option<((Arena, u64), ModelCatalog)>,
    /// Newer models than the session's, in development.
    reloaded_content: Option<Arc<Content>>,
    canvas: Option<OffscreenTarget>,
    /// The window's, if there is one.
    surface: Option<WindowSurface>,
    /// The last frame that the GPU finished in the window. Its length is known only from the next.
    pending_sample: Option<FrameSample>,
    dynamic_resolution: DynamicResolution,
    fallbacks: SettingFallbacks,
    capture: Option<Vec<FrameSample>>,
}

pub(super) fn frame_context(session: &GameSession, seat: usize, blend: f32) -> FrameContext<'_> {
    let seat = &session.players[seat];
    let settings = &session.settings;
    FrameContext {
        client: &seat.client,
        camera: seat.perspective(blend, settings),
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

impl Frontend {
    pub fn new(launch: &LaunchOptions) -> Self {
        Self {
            ui: GameUi::default(),
            egui: egui_context(),
            audio: None,
            size: launch.size,
            is_hidden: false,
            platform_output: Default::default(),
            shaders: launch.source_folder("shaders", AssetFolder::built_in_shaders()),
            query_level: GpuQueryLevel::default(),
            has_fired: Default::default(),
            menu_seat: 0,
            is_taking_screenshot: false,
            launch: launch.clone(),
            scenes: Vec::new(),
            frame: Frame::default(),
            renderer: None,
            catalog: None,
            reloaded_content: None,
            canvas: None,
            surface: None,
            pending_sample: None,
            dynamic_resolution: DynamicResolution::default(),
            fallbacks: SettingFallbacks::default(),
            capture: None,
        }
    }

    pub fn renderer(&mut self, session: &GameSession) -> Result<&mut Renderer> {
        let renderer = match self.renderer.take() {
            Some(renderer) => renderer,
            None => {
                let settings = &session.settings;
                self.open_adapter(&settings.display.output, |stage, name| {
                    open_first_working(name, |gpu| stage.start_off_screen(gpu, settings.graphics))
                })?
            }
        };
        Ok(self.renderer.insert(renderer))
    }

    /// Draws `content`'s models from now on. The rules and the colliders stay as they were loaded.
    pub fn reload_models(&mut self, content: Arc<Content>) {
        self.reloaded_content = Some(content);
        self.catalog = None;
    }

    /// For a new session.
    pub fn reset(&mut self) {
        (self.scenes, self.ui.chat_draft, self.menu_seat) = Default::default();
    }

    /// Gives each player a scene and a HUD, and new ones in a new round.
    fn sync_players(&mut self, session: &GameSession) {
        self.scenes.truncate(session.players.len());
        for (number, seat) in session.players.iter().enumerate() {
            if self.scenes.get(number).is_none_or(|(round, _)| *round != seat.client.round) {
                self.scenes.truncate(number);
                self.scenes.push((seat.client.round, SceneBuilder::default()));
                self.ui.reset_hud(number);
            }
        }
    }

    /// Once a tick. Its events began at its start, so the very next frame shows them.
    pub fn on_tick(&mut self, session: &GameSession) {
        self.sync_players(session);
        let mut listeners = SmallVec::<[AudioListener; MAX_LOCAL_PLAYERS]>::new();
        for (number, (seat, (_, scene))) in session.players.iter().zip(&mut self.scenes).enumerate()
        {
            let events = &seat.events;
            let moment =
                FrameContext { seconds: seat.seconds(0.0), ..frame_context(session, number, 1.0) };
            for event in events.iter() {
                scene.on_event(event, &moment);
            }
            self.ui.on_events(number, events, &moment);
            let is_own_shot = |event: &GameEvent| matches!(event, GameEvent::Fired { by, .. } if *by == seat.client.id());
            self.has_fired[number] |= events.iter().any(is_own_shot);
            listeners.push(AudioListener { events, client: &seat.client, view: moment.camera });
        }
        if let Some(speaker) = &mut self.audio {
            speaker.tick(&listeners);
        }
    }

    pub fn advance(&mut self, seconds: f32, blend: f32, session: &GameSession) {
        self.sync_players(session);
        for (number, (_, scene)) in self.scenes.iter_mut().enumerate() {
            scene.update(seconds, &frame_context(session, number, blend));
        }
        self.update_menu_state(session);
    }

    /// After a frame's ticks, whose sounds then go to the device together.
    pub fn end_ticks(&mut self, session: &GameSession) {
        if let Some(speaker) = &mut self.audio {
            speaker.end_frame(session.settings.audio);
        }
    }

    fn pool_loads(&self, session: &GameSession) -> Vec<EffectPoolStats> {
        self.scenes
            .first()
            .map(|(_, scene)| scene.pool_stats(session.seconds(1.0)))
            .unwrap_or_default()
    }

    /// The setting, or less for HUDs that each have a quarter of the screen.
    pub fn ui_scale(&self, session: &GameSession) -> f32 {
        const IN_QUARTERS: f32 = 0.8;
        let is_cramped = session.players.len() > 2 && !self.shows_menu();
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
    fn prepare_renderer(&mut self, session: &GameSession) -> Result<()> {
        let client = session.client();
        let mut graphics = session.settings.graphics;
        graphics.render_scale *= self.dynamic_resolution.scale();
        // They show what the dark hides.
        if !client.permissions().has(Permission::SpectatorStats) && !session.is_private() {
            self.ui.profiler.view = ProfilerView::World(DebugView::Normal);
        }
        let diagnosis = match self.ui.profiler.view {
            ProfilerView::World(diagnosis) => diagnosis,
            ProfilerView::Pass(_) => DebugView::Normal,
        };
        let scrutiny = if self.ui.shows(OverlayPanel::Profiler) {
            GpuQueryLevel::TimesAndCounts
        } else {
            self.query_level
        };
        let rehearses = !self.is_taking_screenshot;
        let renderer = self.renderer(session)?;
        renderer.warmup_enabled = rehearses;
        renderer.configure(graphics, diagnosis)?;
        renderer.query_level = scrutiny;
        self.apply_settings(&session.settings);
        if self
            .catalog
            .as_ref()
            .is_none_or(|(map, _)| (&map.0, map.1) != (&client.arena, client.seed))
        {
            let content = self.reloaded_content.clone().unwrap_or_else(|| client.content.clone());
            self.show_progress(LoadingStep::BuildingScenery);
            let (catalog, scenery) = ModelCatalog::new(content, &client.space.layout);
            self.show_progress(LoadingStep::Uploading);
            self.renderer(session)?.load_scene(&scenery)?;
            for (_, scene) in self.scenes.iter_mut() {
                scene.clear_mesh_caches();
            }
            self.catalog = Some(((client.arena.clone(), client.seed), catalog));
        }
        Ok(())
    }

    /// Builds the frame for `blend`, ready for the renderer that comes with it.
    fn build_frame(
        &mut self,
        session: &GameSession,
        blend: f32,
        input: egui::RawInput,
    ) -> Result<(&mut Renderer, &mut Frame)> {
        self.sync_players(session);
        let (renderer, (_, catalog)) =
            self.renderer.as_mut().zip(self.catalog.as_ref()).context("nothing to draw with")?;
        let frame = &mut self.frame;
        let size = renderer.clamp_size(self.size);
        let mut spans = CpuSpanTimes::default();
        let players = if self.ui.menu.is_title() { 1 } else { session.players.len() };
        frame.viewports.resize_with(if players > 1 { players } else { 0 }, Frame::default);
        frame.size = size;
        frame.is_blank = true;
        frame.scope = None;
        frame.inspected_pass = None;
        let mut places = SmallVec::<[HudViewport; MAX_LOCAL_PLAYERS]>::new();
        for (seat, (corner, size)) in split_screen::viewports(size, players).enumerate() {
            let moment = frame_context(session, seat, blend);
            let picture = if players > 1 { &mut frame.viewports[seat] } else { &mut *frame };
            spans.time(CpuSpan::Scene, || {
                self.scenes[seat].1.build_frame(&moment, catalog, size, picture)
            });
            picture.origin = corner;
            apply_profiler_view(&self.ui.profiler.view, picture);
            let [corner, size] =
                [corner, size].map(|pair| egui::Vec2::from(pair.map(|it| it as f32)));
            let wants_scores = session.players[seat].controls.is_down(InputAction::Scores);
            places.push(HudViewport {
                context: moment,
                area: egui::Rect::from_min_size(corner.to_pos2(), size),
                wants_scoreboard: wants_scores,
            });
        }
        (frame.overlay, self.platform_output) = spans.time(CpuSpan::Interface, || {
            run_egui(&self.egui, input, |context| self.ui.draw(context, &places))
        });
        frame.spans = spans;
        Ok((renderer, frame))
    }
}

/// Makes `picture` show what the profiler is set to.
fn apply_profiler_view(shown: &ProfilerView, picture: &mut Frame) {
    picture.inspected_pass = match shown {
        // Each player's passes have the same names, but for their ending.
        ProfilerView::Pass(name) => name.split("/player").next().map(String::from),
        ProfilerView::World(_) => None,
    };
    if let ProfilerView::World(DebugView::Overdraw) = shown {
        picture.count_overdraw();
    }
}

fn run_egui(
    egui: &egui::Context,
    input: egui::RawInput,
    draw: impl FnMut(&egui::Context),
) -> (UiDrawData, egui::PlatformOutput) {
    let output = egui.run_pass(input, draw);
    let overlay = UiDrawData {
        primitives: egui.tessellate(output.shapes, output.pixels_per_point),
        textures: output.textures_delta,
        pixels_per_point: output.pixels_per_point,
    };
    (overlay, output.platform_output)
}
