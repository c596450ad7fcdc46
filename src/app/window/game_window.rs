//! An open window with a game in it: the parts that it is made of, and one frame.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::ModifiersState;
use winit::window::Window;

use super::benchmark::BenchmarkRunner;
use super::console_queues::ConsoleQueues;
use super::display::DisplayController;
use super::gamepads::GamepadRouter;
use super::hot_reload::HotReloader;
use super::mouse::{MouseCapture, MouseWheel};
use super::pacing::{FramePacer, PacingConditions};
use super::server_joiner::ServerJoiner;
use super::session_launcher::SessionLauncher;
use super::settings_writer::SettingsWriter;
use super::startup::{self, WindowStartOptions};
use super::text_input::TextInput;
use super::world_browser::WorldBrowser;

use crate::app::game::{Game, LoopControl};
use crate::app::platform::window::WindowSystem;
use crate::app::script::QueuedConsoleCommand;
use crate::app::{Frontend, LaunchOptions};
use crate::audio::AudioSystem;
use crate::base::TimeOfDay;
use crate::console::ConsoleCommand;
use crate::net::AdminRequest;
use crate::profile::{FramePacingLimits, FrameStart, milliseconds};
use crate::ui;
use crate::ui::menu::MenuPage;

/// Behind the main menu, the camera flies round the island in this many seconds, into the sunset.
const BACKDROP_SECONDS: f32 = 150.0;
const BACKDROP_TIME: TimeOfDay = TimeOfDay::at(17, 10);

/// Owns the window's parts, and passes events, requests and frames between them.
pub struct GameWindow {
    pub(super) game: Game,
    pub(super) window: Arc<Window>,
    pub(super) display: DisplayController,
    pub(super) pacer: FramePacer,

    /// egui's link to the window, which also gives access to the clipboard.
    pub(super) egui: egui_winit::State,
    pub(super) modifiers: ModifiersState,
    pub(super) text_input: TextInput,
    pub(super) mouse: MouseCapture,
    pub(super) wheel: MouseWheel,
    pub(super) gamepads: GamepadRouter,

    pub(super) commands: ConsoleQueues,
    pub(super) settings_writer: SettingsWriter,
    pub(super) launcher: SessionLauncher,
    pub(super) joiner: ServerJoiner,
    pub(super) world_browser: WorldBrowser,
    pub(super) benchmark: BenchmarkRunner,
    hot_reloader: Option<HotReloader>,
    pub(super) is_quitting: bool,
}

impl GameWindow {
    pub fn open(
        event_loop: &ActiveEventLoop,
        launch: LaunchOptions,
        start: WindowStartOptions,
    ) -> Result<Self> {
        let (content, mod_problems) = startup::load_content(&launch, &start)?;
        let (window, mut frontend, settings) = startup::open_frontend(event_loop, &launch)?;
        frontend.audio = Some(AudioSystem::start(content.clone()));
        let gamepads = GamepadRouter::open();
        if start.at_title {
            startup::open_title(&mut frontend.ui, &launch, &start, mod_problems);
        }
        let output = settings.display.output.clone();
        let session = startup::open_session(&launch, &start, content, settings, &mut frontend)?;
        let system = WindowSystem::of(event_loop);
        let mut opened = Self {
            display: DisplayController::new(window.clone(), system, output, &mut frontend),
            pacer: FramePacer::new(window.clone(), system),
            egui: egui_state(&frontend, &window),
            modifiers: ModifiersState::empty(),
            text_input: TextInput::default(),
            mouse: MouseCapture::new(system),
            wheel: MouseWheel::default(),
            gamepads,
            commands: ConsoleQueues::new(start.script),
            settings_writer: SettingsWriter::new(launch.settings_file()),
            joiner: ServerJoiner::default(),
            world_browser: WorldBrowser::new(&launch),
            benchmark: BenchmarkRunner::default(),
            hot_reloader: launch.source.as_deref().and_then(HotReloader::start),
            launcher: SessionLauncher::new(launch),
            is_quitting: false,
            game: Game::new(session, frontend),
            window,
        };
        if start.hosts {
            let game = &mut opened.game;
            opened.launcher.host(game)?;
            if opened.commands.script.is_none() {
                game.frontend.open_menu(0, MenuPage::Multiplayer, &game.session);
            }
        }
        Ok(opened)
    }

    /// The event loop calls this each time that it has run out of events.
    pub fn on_idle(&mut self) -> Result<LoopControl> {
        if self.is_quitting {
            Ok(LoopControl::Stop)
        } else if self.pacer.on_idle(self.pacing()) {
            self.frame()
        } else {
            Ok(LoopControl::Continue)
        }
    }

    pub fn on_redraw(&mut self) -> Result<LoopControl> {
        if self.pacer.on_redraw(self.pacing()) { self.frame() } else { Ok(LoopControl::Continue) }
    }

    /// Returns when the event loop must wake, if no event wakes it first.
    pub fn deadline(&self) -> Instant {
        self.pacer.deadline(self.pacing())
    }

    fn pacing(&self) -> PacingConditions {
        PacingConditions::new(
            &self.game.session.settings.display,
            &self.game.frontend,
            self.mouse.has_focus(),
            self.benchmark.is_running(),
        )
    }

    fn frame(&mut self) -> Result<LoopControl> {
        let is_hidden = self.pacer.is_hidden(self.pacing());
        if self.game.frontend.is_hidden != is_hidden {
            self.game.frontend.is_hidden = is_hidden;
            tracing::trace!("the window is {}", if is_hidden { "hidden" } else { "in view" });
        }
        if let Some(seconds) = self.game.hitch_seconds.take() {
            std::thread::sleep(Duration::from_secs_f64(seconds));
        }
        let start = FrameStart::now();
        let interval = self.pacer.begin_frame(start.at);
        self.update_parts(interval.as_secs_f32())?;
        let control = self.run_game(interval)?;
        if control == LoopControl::Continue && !is_hidden && !self.game.frontend.size.contains(&0) {
            self.draw(interval, start)?;
        }
        Ok(control)
    }

    /// Updates all that runs on wall-clock time, and so goes on while the game is paused.
    fn update_parts(&mut self, seconds: f32) -> Result<()> {
        self.poll_gamepads(seconds);
        self.display.update(&mut self.game.session.settings, &mut self.game.frontend)?;
        // A change of adapter replaces egui's context.
        if *self.egui.egui_ctx() != self.game.frontend.egui {
            self.egui = egui_state(&self.game.frontend, &self.window);
        }
        if let Some(graphics) = self.benchmark.update(&mut self.game.frontend) {
            self.use_graphics(graphics);
        }
        self.joiner.update(&mut self.game)?;

        let Game { session, frontend, .. } = &mut self.game;
        self.world_browser.update(&mut frontend.ui);
        frontend.ui.menu.advance(seconds);
        for (player, hud) in session.players.iter_mut().zip(&frontend.ui.huds) {
            if frontend.shows_menu() || hud.inventory.is_open() {
                player.controls.release_devices();
            }
        }
        if let Some(error) = session.join_error.take() {
            frontend.notices.failure(&error);
        }
        let may_pause = session.is_private() && self.commands.script.is_none();
        frontend.show_notices(may_pause, session);
        if frontend.ui.menu.is_title()
            && session.is_private()
            && session.players[0].camera.flythrough.is_none()
            && session.players[0].start_flythrough(BACKDROP_SECONDS).is_ok()
        {
            self.commands
                .push(0, QueuedConsoleCommand::Admin(AdminRequest::SetTime(BACKDROP_TIME)));
        }
        if let Some(reloader) = &mut self.hot_reloader {
            reloader.update(&self.launcher.launch, session, frontend);
        }

        let ui = &mut frontend.ui;
        let needs_cursor = ui.console.is_open()
            || ui.menu.is_open()
            || ui.huds[0].inventory.is_open()
            || ui.inspector_has_mouse();
        self.mouse.update(&self.window, !needs_cursor);
        for line in ui.console.take_entered() {
            self.commands.push(0, QueuedConsoleCommand::Line(line));
        }
        for command in ui.profiler.inspector.take_commands() {
            self.commands.push(0, QueuedConsoleCommand::Command(ConsoleCommand::Frontend(command)));
        }
        Ok(())
    }

    /// Runs the ticks and the commands that are due after `interval`.
    fn run_game(&mut self, interval: Duration) -> Result<LoopControl> {
        let session = &self.game.session;
        let menu = &self.game.frontend.ui.menu;
        let is_paused = session.is_private()
            && (self.benchmark.is_running() || (menu.is_open() && !menu.is_title()));
        // A paused game still takes a tick for each change that the menu asks of its server.
        let awaits_server = self.commands.is_awaiting_answer()
            || session.players.iter().any(|player| player.client.has_pending_request());
        let seconds = if is_paused && !awaits_server { 0.0 } else { interval.as_secs_f64() };
        let control = match self.game.frame(seconds, |game| self.commands.run(game)) {
            Ok(control) => control,
            Err(error) => {
                self.launcher.recover_from_disconnect(error, &mut self.game)?;
                LoopControl::Continue
            }
        };
        for key in self.commands.take_changed_settings() {
            self.on_setting_changed(&key);
        }
        Ok(control)
    }

    /// `interval` is the time from the last frame's start to this one's.
    fn draw(&mut self, interval: Duration, start: FrameStart) -> Result<()> {
        let PacingConditions { min_interval, vsync, .. } = self.pacing();
        let refresh = if vsync { self.display.refresh_interval() } else { Duration::ZERO };
        let paced_ms = milliseconds(min_interval.max(refresh));

        let blend = self.game.blend();
        let Game { frontend, session, .. } = &mut self.game;
        let scale = ui::scale(frontend.size, frontend.ui_scale(session));
        frontend.egui.set_zoom_factor(scale / self.window.scale_factor() as f32);
        let input = self.egui.take_egui_input(&self.window);
        if self.benchmark.is_running() {
            frontend.show_menu_alone(&session.settings);
            return Ok(());
        }
        let limits = FramePacingLimits { vsync, cap_ms: milliseconds(min_interval) };
        frontend.present(session, blend, Some(input), start, milliseconds(interval))?;
        while let Some(sample) = frontend.take_sample(session, paced_ms) {
            frontend.record_sample(sample, session, limits);
        }
        let mut output = std::mem::take(&mut frontend.platform_output);
        if self.mouse.is_captured() {
            // egui would show the pointer again whenever it chose another shape for it.
            output.cursor_icon = egui::CursorIcon::None;
        }
        self.egui.handle_platform_output(&self.window, output);
        Ok(())
    }
}

fn egui_state(frontend: &Frontend, window: &Window) -> egui_winit::State {
    egui_winit::State::new(frontend.egui.clone(), egui::ViewportId::ROOT, window, None, None, None)
}
