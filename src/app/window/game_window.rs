//! An open window with a game in it, and one frame of that.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;
use winit::keyboard::ModifiersState;
use winit::window::Window;

use super::benchmark::BenchmarkThread;
use super::display::UnconfirmedDisplayChange;
use super::hot_reload::HotReloader;
use super::mouse_capture::MouseCapture;
use super::pacing::FramePacer;
use super::system::WindowSystem;
use crate::app::frontend::FrameLoopTiming;
use crate::app::game::{Game, LoopControl};
use crate::app::multiplayer::{ConnectAttempt, MultiplayerOptions};
use crate::app::script::{self, ScriptStatus};
use crate::app::{ConsoleScript, Frontend, LaunchOptions, print};
use crate::console::MAX_LOCAL_PLAYERS;
use crate::input::{Gamepads, MenuInputRepeater};
use crate::profile::{FramePacingLimits, milliseconds};
use crate::render::Size;
use crate::settings::VideoOutputSettings;
use crate::ui;
use crate::ui::menu::WorldCheckResult;

pub struct GameWindow {
    pub(super) game: Game,
    pub(super) window: Arc<Window>,
    pub(super) system: WindowSystem,
    pub(super) launch: LaunchOptions,
    pub(super) egui: egui_winit::State,
    pub(super) pointer: MouseCapture,
    pub(super) modifiers: ModifiersState,
    /// The end of the text being typed, which the IME may yet replace.
    pub(super) composition: String,
    /// Of the wheel, not yet acted on.
    pub(super) notches: f32,
    /// When the window last moved or changed its size.
    pub(super) placed: Instant,
    pub(super) gamepads: Gamepads,
    /// For the menu, and for each player's inventory.
    pub(super) repeater: MenuInputRepeater,
    pub(super) repeaters: [MenuInputRepeater; MAX_LOCAL_PLAYERS],
    /// What the window has been told.
    pub(super) output: VideoOutputSettings,
    pub(super) probation: Option<UnconfirmedDisplayChange>,
    /// The size to go back to when the window is next placed.
    pub(super) restored_size: Option<Size>,
    /// The size to ask for as soon as the window has left full screen.
    pub(super) wanted_size: Option<Size>,
    /// It has left exclusive full screen only until it has the focus again.
    pub(super) has_yielded: bool,
    pub(super) bench: Option<BenchmarkThread>,
    pub(super) is_quitting: bool,
    /// From `--script`. A failing line ends the game.
    pub(super) script: Option<ConsoleScript>,
    /// For each player, the lines that their shortcuts stand for. The console's are the first player's. A failing line is only reported.
    pub(super) consoles: [(Sender<Result<String>>, ConsoleScript); MAX_LOCAL_PLAYERS],
    /// The server that the menu is calling, and what the player has told it so far.
    pub(super) call: Option<ConnectAttempt>,
    pub(super) asking: MultiplayerOptions,
    /// It reads the backups that the menu is to show.
    pub(super) inspection: Option<JoinHandle<Vec<WorldCheckResult>>>,
    /// They were told that leaving would lose what could not be saved.
    pub(super) was_warned_of_loss: bool,
    pub(super) watcher: Option<HotReloader>,
    pub(super) pacer: FramePacer,
}

pub(super) fn egui_state(stage: &Frontend, window: &Window) -> egui_winit::State {
    egui_winit::State::new(stage.egui.clone(), egui::ViewportId::ROOT, window, None, None, None)
}

impl GameWindow {
    /// Each time that the loop has run out of events.
    pub fn keep_going(&mut self) -> Result<LoopControl> {
        if self.is_quitting {
            Ok(LoopControl::Stop)
        } else if self.ask_for_frame() {
            self.frame()
        } else {
            Ok(LoopControl::Continue)
        }
    }

    pub fn redraw(&mut self) -> Result<LoopControl> {
        self.pacer.redraw_asked = None;
        if self.paces_itself() { Ok(LoopControl::Continue) } else { self.frame() }
    }

    fn frame(&mut self) -> Result<LoopControl> {
        let is_hidden = self.is_hidden();
        if std::mem::replace(&mut self.game.frontend.is_hidden, is_hidden) != is_hidden {
            tracing::trace!("the window is {}", if is_hidden { "hidden" } else { "in view" });
        }
        if let Some(seconds) = self.game.hitch_seconds.take() {
            std::thread::sleep(Duration::from_secs_f64(seconds));
        }
        let started = Instant::now();
        let elapsed = started - std::mem::replace(&mut self.pacer.last_frame, started);
        self.tend(elapsed.as_secs_f32())?;

        let menu = &self.game.frontend.ui.menu;
        let is_paused = self.game.session.is_private()
            && (self.is_working() || (menu.is_open() && !menu.is_title()));
        let script = &mut self.script;
        let consoles = &mut self.consoles;
        let mut changed = Vec::new();
        // A paused game still takes a tick for each change that the menu asks of its server.
        let is_asking = consoles.iter().any(|(_, console)| console.is_awaiting_answer())
            || self.game.session.players.iter().any(|seat| seat.client.has_pending_request());
        let seconds = if is_paused && !is_asking { 0.0 } else { elapsed.as_secs_f64() };
        let played = self.game.frame(seconds, |game| {
            let stops = |(seat, (_, console)): (usize, &mut (_, ConsoleScript))| {
                run_console(seat, console, game, &mut changed) == LoopControl::Stop
            };
            if consoles.iter_mut().enumerate().any(stops) {
                Ok(LoopControl::Stop)
            } else {
                run_script(script, game)
            }
        });
        let flow = played.or_else(|error| self.survive(error).map(|()| LoopControl::Continue))?;
        for key in changed.iter() {
            self.keep(key);
        }
        if flow == LoopControl::Continue && !is_hidden && !self.game.frontend.size.contains(&0) {
            let has_vsync = self.game.session.settings.display.vsync;
            let refresh = if has_vsync { self.pacer.refresh } else { Duration::ZERO };
            self.draw(FrameLoopTiming {
                interval_ms: milliseconds(elapsed),
                game_ms: milliseconds(started.elapsed()),
                paced_ms: milliseconds(self.pause().max(refresh)),
            })?;
        }
        Ok(flow)
    }

    /// All that goes by the wall's clock, and so goes on while the game is paused.
    fn tend(&mut self, seconds: f32) -> Result<()> {
        self.poll_gamepads(seconds);
        self.follow_output()?;
        self.tend_work();
        self.tend_call()?;
        self.tend_menu(seconds);
        if let Some(watcher) = &mut self.watcher {
            watcher.reload(&self.launch, &mut self.game);
        }
        let ui = &mut self.game.frontend.ui;
        self.pointer.update(
            &self.window,
            !ui.console.is_open() && !ui.menu.is_open() && !ui.huds[0].inventory.is_open(),
        );
        for line in ui.console.take_entered() {
            self.run_line(0, line);
        }
        Ok(())
    }

    fn draw(&mut self, timing: FrameLoopTiming) -> Result<()> {
        let blend = self.game.blend();
        let cap_ms = milliseconds(self.pause());
        let is_working = self.is_working();
        let Game { frontend: stage, session, .. } = &mut self.game;
        let display = &session.settings.display;
        let scale = ui::scale(stage.size, stage.ui_scale(session));
        stage.egui.set_zoom_factor(scale / self.window.scale_factor() as f32);
        let input = self.egui.take_egui_input(&self.window);
        if is_working {
            stage.show_menu_alone(&session.settings);
            return Ok(());
        }
        for sample in stage.present(session, blend, Some(input), timing)? {
            stage.record_sample(
                sample,
                session,
                FramePacingLimits { vsync: display.vsync, cap_ms },
            );
        }
        let mut output = std::mem::take(&mut stage.platform_output);
        if self.pointer.is_captured() {
            // egui would show the pointer again whenever it chose another shape for it.
            output.cursor_icon = egui::CursorIcon::None;
        }
        self.egui.handle_platform_output(&self.window, output);
        Ok(())
    }
}

fn run_script(script: &mut Option<ConsoleScript>, game: &mut Game) -> Result<LoopControl> {
    let Some(running) = script else { return Ok(LoopControl::Continue) };
    let pause = running.run(game, |output| match output {
        script::ScriptOutput::Text(text) => print(text),
        script::ScriptOutput::SettingChanged(_) => Ok(()),
    })?;
    script.take_if(|_| pause == ScriptStatus::Ended);
    Ok(if pause == ScriptStatus::Quit { LoopControl::Stop } else { LoopControl::Continue })
}

/// Adds the keys of the settings that were set to `changed`.
fn run_console(
    seat: usize,
    console: &mut ConsoleScript,
    game: &mut Game,
    changed: &mut Vec<String>,
) -> LoopControl {
    let mut printed = Vec::new();
    let pause = console.run(game, |output| {
        match output {
            script::ScriptOutput::Text(text) => printed.push(text),
            script::ScriptOutput::SettingChanged(key) => changed.push(key),
        }
        Ok(())
    });
    // `seat` in the console must not hand the first player's shortcuts to another.
    console.seat = seat;
    let ui = &mut game.frontend.ui;
    for text in printed.iter() {
        ui.console.print(text);
    }
    match pause {
        Ok(ScriptStatus::Quit) => return LoopControl::Stop,
        Ok(ScriptStatus::Waiting | ScriptStatus::Ended) => {}
        Err(error) => {
            let seat = seat.min(game.session.players.len() - 1);
            ui.announce(seat, &format!("{error:#}"), game.session.players[seat].seconds(0.0));
        }
    }
    LoopControl::Continue
}
