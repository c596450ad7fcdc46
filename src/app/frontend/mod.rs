//! The frontend presents a session: it owns the scenes, the UI, the audio and the renderer. The GPU
//! is opened only when a frame is first needed.

mod commands;
mod dynamic_resolution;
mod fallbacks;
pub mod image_file;
mod inspection;
mod menus;
mod off_screen;
mod on_screen;
mod recording;
pub mod run_summary;
mod split_screen;
mod split_view;
mod view_recorder;

use std::collections::BTreeSet;
use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Result, bail};
use dynamic_resolution::DynamicResolution;
use fallbacks::LastRequestedSettings;
use recording::RecordingWriters;
use smallvec::SmallVec;
use split_view::SplitView;
use view_recorder::ViewRecorder;

use super::launch::saved_tiers::SavedTiers;
use super::session::{GameSession, NoticeQueue};
use super::{LaunchOptions, LoadingStep};
use crate::audio::{AudioSystem, SoundscapeListener};
use crate::base::AssetFolder;
use crate::base::trace::{self, SpanKind};
use crate::console::MAX_LOCAL_PLAYERS;
use crate::content::Content;
use crate::content::map::AdditionId;
use crate::input::InputAction;
use crate::profile::{CpuFrameStage, CpuStageTimes, EffectPoolStats, FrameSample, FrameStart};
use crate::render::{
    DebugView, Frame, GpuQueryLevel, OffscreenTarget, Renderer, Size, UiDrawData, ViewportFrame,
    WindowSurface, open_first_working,
};
use crate::scene::{FrameBuilder, FrameContext, ModelCatalog};
use crate::sim::{Arena, GameEvent};
use crate::ui::{self, GameUi, HudViewport, ProfilerDebugImage, ThumbnailPainter};

/// A local player's scene, which is made afresh with their HUD when a new round begins.
struct PlayerScene {
    world_generation: u32,
    builder: FrameBuilder,
}

/// The map whose meshes the renderer has loaded.
struct MapRenderAssets {
    arena: Arena,
    seed: u64,
    left_out: BTreeSet<AdditionId>,
    catalog: ModelCatalog,
}

pub struct Frontend {
    pub ui: GameUi,
    pub egui: egui::Context,
    pub audio: Option<AudioSystem>,
    pub notices: NoticeQueue,
    pub size: Size,
    /// The window cannot be seen, and takes no frames.
    pub is_hidden: bool,
    /// What the last frame's UI asks of the system: the clipboard, the pointer and the IME.
    pub platform_output: egui::PlatformOutput,
    pub shaders: AssetFolder,
    pub tiers: SavedTiers,
    /// The GPU queries to make while the profiler's overlay is hidden.
    pub query_level: GpuQueryLevel,
    /// A seat's flag is set if that player has fired since their gamepad last rumbled.
    pub has_fired: [bool; MAX_LOCAL_PLAYERS],
    /// The local player who opened the menu.
    pub menu_seat: usize,
    /// Tuning changes the settings every few frames, and leaves the first of those untimed.
    pub skips_warmup: bool,
    /// Nobody times a screenshot's frame, so the renderer skips its warm-up.
    is_taking_screenshot: bool,
    launch: LaunchOptions,
    scenes: Vec<PlayerScene>,
    frame: Frame,
    renderer: Option<Renderer>,
    loaded_map: Option<MapRenderAssets>,
    /// Content that hot reloading has read, whose models are drawn in place of the session's.
    reloaded_content: Option<Arc<Content>>,
    offscreen_target: Option<OffscreenTarget>,
    surface: Option<WindowSurface>,
    /// The last frame that the GPU finished in the window. Its length is known only from the next.
    pending_sample: Option<FrameSample>,
    dynamic_resolution: DynamicResolution,
    fallbacks: LastRequestedSettings,
    /// The frames recorded so far, while a capture is running.
    capture: Option<VecDeque<FrameSample>>,
    writers: RecordingWriters,
    pub view_recorder: ViewRecorder,
}

pub(super) fn frame_context(session: &GameSession, seat: usize, blend: f32) -> FrameContext<'_> {
    let player = &session.players[seat];
    let settings = &session.settings;
    FrameContext {
        client: &player.client,
        camera: player.camera_view(blend, settings),
        settings,
        blend,
        seconds: player.seconds(blend),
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
            notices: NoticeQueue::default(),
            size: launch.size,
            is_hidden: false,
            platform_output: Default::default(),
            shaders: launch.source_folder("shaders", AssetFolder::built_in_shaders()),
            tiers: launch.saved_tiers(),
            query_level: GpuQueryLevel::default(),
            has_fired: Default::default(),
            menu_seat: 0,
            skips_warmup: false,
            is_taking_screenshot: false,
            launch: launch.clone(),
            scenes: Vec::new(),
            frame: Frame::default(),
            renderer: None,
            loaded_map: None,
            reloaded_content: None,
            offscreen_target: None,
            surface: None,
            pending_sample: None,
            dynamic_resolution: DynamicResolution::default(),
            fallbacks: LastRequestedSettings::default(),
            capture: None,
            writers: RecordingWriters::default(),
            view_recorder: ViewRecorder::default(),
        }
    }

    /// Returns the renderer, and opens one off screen if there is none yet.
    pub fn renderer(&mut self, session: &GameSession) -> Result<&mut Renderer> {
        match self.renderer {
            Some(ref mut renderer) => Ok(renderer),
            None => {
                let settings = &session.settings;
                let renderer = self.open_adapter(&settings.display.output, |frontend, name| {
                    open_first_working(name, |gpu| frontend.start_off_screen(gpu, settings))
                })?;
                Ok(self.renderer.insert(renderer))
            }
        }
    }

    /// Draws `content`'s models from now on. The rules and the colliders stay as they were loaded.
    pub fn reload_models(&mut self, content: Arc<Content>) {
        self.reloaded_content = Some(content);
        self.loaded_map = None;
    }

    /// Forgets what belonged to the last session.
    pub fn reset(&mut self) {
        self.scenes.clear();
        self.ui.chat_draft = None;
        self.menu_seat = 0;
    }

    /// Gives each player a scene and a HUD, and new ones in a new round.
    fn sync_players(&mut self, session: &GameSession) {
        self.scenes.truncate(session.players.len());
        for (seat, player) in session.players.iter().enumerate() {
            let world_generation = player.client.world_generation;
            if self.scenes.get(seat).is_none_or(|scene| scene.world_generation != world_generation)
            {
                self.scenes.truncate(seat);
                self.scenes
                    .push(PlayerScene { world_generation, builder: FrameBuilder::default() });
                self.ui.reset_hud(seat);
            }
        }
    }

    /// Hands a tick's events to the scenes, the HUDs and the audio.
    pub fn on_tick(&mut self, session: &GameSession) {
        self.sync_players(session);
        let mut listeners = SmallVec::<[SoundscapeListener; MAX_LOCAL_PLAYERS]>::new();
        for (seat, player) in session.players.iter().enumerate() {
            let events = &player.events;
            // The events are dated to the tick's start, so that the very next frame shows them.
            let context =
                FrameContext { seconds: player.seconds(0.0), ..frame_context(session, seat, 1.0) };
            for event in events {
                self.scenes[seat].builder.on_event(event, &context);
                if let GameEvent::Fired { by, .. } = event
                    && *by == player.client.id()
                {
                    self.has_fired[seat] = true;
                }
            }
            self.ui.on_events(seat, events, &context);
            listeners.push(SoundscapeListener {
                events,
                client: &player.client,
                view: context.camera,
            });
        }
        if let Some(audio) = &mut self.audio {
            audio.tick(&listeners);
        }
    }

    /// Moves animation and effects on by `seconds`, to the point `blend` between the last two ticks.
    pub fn advance(&mut self, seconds: f32, blend: f32, session: &GameSession) {
        self.sync_players(session);
        for (seat, scene) in self.scenes.iter_mut().enumerate() {
            scene.builder.update(seconds, &frame_context(session, seat, blend));
        }
        self.update_menu_state(session);
    }

    /// Sends the sounds of all of a frame's ticks to the audio device together.
    pub fn end_ticks(&mut self, session: &GameSession) {
        if let Some(audio) = &mut self.audio {
            audio.end_frame(session.settings.audio);
        }
    }

    fn pool_stats(&self, session: &GameSession) -> Vec<EffectPoolStats> {
        self.scenes
            .first()
            .map(|scene| scene.builder.pool_stats(session.seconds(1.0)))
            .unwrap_or_default()
    }

    /// Returns the setting's scale, or less for HUDs that each have a quarter of the screen.
    pub fn ui_scale(&self, session: &GameSession) -> f32 {
        const QUARTER_SCREEN_SCALE: f32 = 0.8;
        let is_cramped = session.players.len() > 2 && !self.shows_menu();
        session.settings.display.ui_scale * if is_cramped { QUARTER_SCREEN_SCALE } else { 1.0 }
    }

    /// Makes egui's input for a frame that has no events from a window.
    fn synthetic_input(&self, ui_scale: f32, seconds: Option<f64>) -> egui::RawInput {
        let scale = ui::scale(self.size, ui_scale);
        let points = egui::Vec2::from(self.size.map(|side| side as f32)) / scale;
        let mut input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points)),
            ..Default::default()
        };
        if self.surface.is_none() {
            input.time = seconds;
        }
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(scale / self.egui.zoom_factor());
        input
    }

    /// Opens the GPU, and brings the renderer up to date with the settings and the map.
    fn prepare_renderer(&mut self, session: &GameSession) -> Result<()> {
        let client = session.client();
        if !session.may_use_debug_views() {
            self.ui.profiler.view = ProfilerDebugImage::World(DebugView::Normal);
        }
        let debug_view = match self.ui.profiler.view {
            ProfilerDebugImage::World(debug_view) => debug_view,
            ProfilerDebugImage::Pass(_) => DebugView::Normal,
        };
        let query_level = if self.ui.shows_profiling() {
            GpuQueryLevel::TimesAndCounts
        } else {
            self.query_level
        };
        let warmup_enabled = !self.is_taking_screenshot && !self.skips_warmup;
        let renderer = self.renderer(session)?;
        renderer.warmup_enabled = warmup_enabled;
        renderer.configure(session.settings.graphics, session.settings.strategy, debug_view);
        renderer.query_level = query_level;
        self.apply_settings(&session.settings);
        let is_loaded = |map: &MapRenderAssets| {
            map.arena == client.arena
                && map.seed == client.seed
                && map.left_out == client.space.layout.left_out
        };
        if !self.loaded_map.as_ref().is_some_and(is_loaded) {
            self.load_map(session)?;
        }
        Ok(())
    }

    fn load_map(&mut self, session: &GameSession) -> Result<()> {
        let _span = trace::span(SpanKind::Loading);
        let client = session.client();
        let content = self.reloaded_content.clone().unwrap_or_else(|| client.content.clone());
        self.show_progress(LoadingStep::BuildingScenery);
        let (catalog, scenery) = ModelCatalog::new(content, &client.space.layout);
        self.show_progress(LoadingStep::Uploading);
        self.renderer(session)?.load_scene(&scenery)?;
        for scene in &mut self.scenes {
            scene.builder.clear_mesh_caches();
        }
        self.loaded_map = Some(MapRenderAssets {
            arena: client.arena.clone(),
            seed: client.seed,
            left_out: client.space.layout.left_out.clone(),
            catalog,
        });
        Ok(())
    }

    /// Builds a frame of the game loop, which began at `start` and has run its ticks since.
    fn build_timed_frame(
        &mut self,
        session: &GameSession,
        blend: f32,
        input: egui::RawInput,
        start: FrameStart,
    ) -> Result<()> {
        let game_ms = start.elapsed_ms();
        self.prepare_renderer(session)?;
        let view = self.view_recorder.view(session, blend, self.size);
        let preparing_ms = start.elapsed_ms() - game_ms;
        self.build_frame(session, blend, input)?;
        self.frame.stages.add(CpuFrameStage::Game, game_ms);
        self.frame.stages.add(CpuFrameStage::Scene, preparing_ms);
        (self.frame.start, self.frame.view) = (Some(start), Some(view));
        Ok(())
    }

    /// Builds the frame for `blend`. The renderer must have been prepared.
    fn build_frame(
        &mut self,
        session: &GameSession,
        blend: f32,
        input: egui::RawInput,
    ) -> Result<()> {
        self.sync_players(session);
        let (Some(renderer), Some(map)) = (&mut self.renderer, &self.loaded_map) else {
            bail!("nothing to draw with");
        };
        let frame = &mut self.frame;
        let size = renderer.clamp_size(self.size);
        let mut stages = CpuStageTimes::default();
        let comparison = self.ui.menu.comparison();
        let is_alone = self.ui.menu.is_title() || comparison.is_some();
        let players = if is_alone { 1 } else { session.players.len() };
        if comparison.is_none() || frame.viewports.is_empty() {
            frame.viewports.resize_with(players, ViewportFrame::default);
        }
        frame.size = size;
        let mut hud_viewports = SmallVec::<[HudViewport; MAX_LOCAL_PLAYERS]>::new();
        for (seat, (origin, size)) in split_screen::viewports(size, players).enumerate() {
            let context = frame_context(session, seat, blend);
            let view_frame = &mut frame.viewports[seat];
            stages.time(CpuFrameStage::Scene, || {
                self.scenes[seat].builder.build_frame(&context, &map.catalog, size, view_frame)
            });
            view_frame.origin = origin;
            view_frame.comparison = None;
            view_frame.resolution_cut = 1.0 - self.dynamic_resolution.scale();
            apply_profiler_view(&self.ui.profiler.view, view_frame);
            let origin = egui::pos2(origin[0] as f32, origin[1] as f32);
            let size = egui::vec2(size[0] as f32, size[1] as f32);
            let controls = &session.players[seat].controls;
            hud_viewports.push(HudViewport {
                context,
                area: egui::Rect::from_min_size(origin, size),
                wants_scoreboard: controls.is_down(InputAction::Scores),
                wants_range_card: controls.is_down(InputAction::RangeCard),
            });
        }
        if let Some(comparison) = comparison {
            let real_seconds = input.time.unwrap_or_default();
            let split_view = SplitView { comparison, session, blend, real_seconds };
            split_view.build(&mut self.scenes[0].builder, &map.catalog, frame)?;
        }
        let thumbnails = ThumbnailPainter::new(&map.catalog, std::mem::take(&mut frame.thumbnails));
        (frame.overlay, self.platform_output) = stages.time(CpuFrameStage::Interface, || {
            run_egui(&self.egui, input, |context| {
                self.ui.draw(context, &hud_viewports, &thumbnails)
            })
        });
        frame.thumbnails = thumbnails.finish();
        frame.stages = stages;
        Ok(())
    }
}

/// Makes `view_frame` show the pass or the debug view that the profiler is set to.
fn apply_profiler_view(shown: &ProfilerDebugImage, view_frame: &mut ViewportFrame) {
    view_frame.inspected_pass = match shown {
        // Each player's passes have the same names, apart from their suffix.
        ProfilerDebugImage::Pass(name) => name.split("/player").next().map(String::from),
        ProfilerDebugImage::World(_) => None,
    };
    if let ProfilerDebugImage::World(DebugView::Overdraw) = shown {
        view_frame.remove_filters();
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
