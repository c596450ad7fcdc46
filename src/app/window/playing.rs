//! An open window with a game in it, and one frame of that.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;
use winit::keyboard::ModifiersState;
use winit::window::Window;

use super::bench::Bench;
use super::output::Probation;
use super::pacing::Pacer;
use super::pointer::Pointer;
use super::system::WindowSystem;
use super::watcher::Watcher;
use crate::app::game::{Flow, Game};
use crate::app::network::{Company, Dialling};
use crate::app::script::{self, Pause};
use crate::app::stage::Timing;
use crate::app::{Launch, Script, Stage, print};
use crate::console::MOST_SEATS;
use crate::input::{Gamepads, Repeater};
use crate::profile::{Pacing, milliseconds};
use crate::render::Size;
use crate::settings::Output;
use crate::ui;
use crate::ui::menu::Finding;

pub struct Playing {
    pub(super) game: Game,
    pub(super) window: Arc<Window>,
    pub(super) system: WindowSystem,
    pub(super) launch: Launch,
    pub(super) egui: egui_winit::State,
    pub(super) pointer: Pointer,
    pub(super) modifiers: ModifiersState,
    /// The end of the text being typed, which the IME may yet replace.
    pub(super) composition: String,
    /// Of the wheel, not yet acted on.
    pub(super) notches: f32,
    /// When the window last moved or changed its size.
    pub(super) placed: Instant,
    pub(super) gamepads: Gamepads,
    /// For the menu, and for each player's inventory.
    pub(super) repeater: Repeater,
    pub(super) repeaters: [Repeater; MOST_SEATS],
    /// What the window has been told.
    pub(super) output: Output,
    pub(super) probation: Option<Probation>,
    /// The size to go back to when the window is next placed.
    pub(super) restored_size: Option<Size>,
    /// The size to ask for as soon as the window has left full screen.
    pub(super) wanted_size: Option<Size>,
    /// It has left exclusive full screen only until it has the focus again.
    pub(super) has_yielded: bool,
    pub(super) bench: Option<Bench>,
    pub(super) is_quitting: bool,
    /// From `--script`. A failing line ends the game.
    pub(super) script: Option<Script>,
    /// For each player, the lines that their shortcuts stand for. The console's are the first player's. A failing line is only reported.
    pub(super) consoles: [(Sender<Result<String>>, Script); MOST_SEATS],
    /// The server that the menu is calling, and what the player has told it so far.
    pub(super) call: Option<Dialling>,
    pub(super) asking: Company,
    /// It reads the backups that the menu is to show.
    pub(super) inspection: Option<JoinHandle<Vec<Finding>>>,
    /// They were told that leaving would lose what could not be saved.
    pub(super) was_warned_of_loss: bool,
    pub(super) watcher: Option<Watcher>,
    pub(super) pacer: Pacer,
}

pub(super) fn egui_state(stage: &Stage, window: &Window) -> egui_winit::State {
    egui_winit::State::new(stage.egui.clone(), egui::ViewportId::ROOT, window, None, None, None)
}

impl Playing {
    /// Each time that the loop has run out of events.
    pub fn keep_going(&mut self) -> Result<Flow> {
        if self.is_quitting {
            Ok(Flow::Stop)
        } else if self.ask_for_frame() {
            self.frame()
        } else {
            Ok(Flow::Continue)
        }
    }

    pub fn redraw(&mut self) -> Result<Flow> {
        self.pacer.redraw_asked = None;
        if self.paces_itself() { Ok(Flow::Continue) } else { self.frame() }
    }

    fn frame(&mut self) -> Result<Flow> {
        let is_hidden = self.is_hidden();
        if std::mem::replace(&mut self.game.stage.is_hidden, is_hidden) != is_hidden {
            tracing::trace!("the window is {}", if is_hidden { "hidden" } else { "in view" });
        }
        if let Some(seconds) = self.game.hitch.take() {
            std::thread::sleep(Duration::from_secs_f64(seconds));
        }
        let started = Instant::now();
        let elapsed = started - std::mem::replace(&mut self.pacer.last_frame, started);
        self.tend(elapsed.as_secs_f32())?;

        let menu = &self.game.stage.ui.menu;
        let is_paused = self.game.session.is_private()
            && (self.is_working() || (menu.is_open() && !menu.is_title()));
        let script = &mut self.script;
        let consoles = &mut self.consoles;
        let mut changed = Vec::new();
        // A paused game still takes a tick for each change that the menu asks of its server.
        let is_asking = consoles.iter().any(|(_, console)| console.awaits_an_answer())
            || self.game.session.seats.iter().any(|seat| seat.client.is_asking());
        let seconds = if is_paused && !is_asking { 0.0 } else { elapsed.as_secs_f64() };
        let played = self.game.frame(seconds, |game| {
            let stops = |(seat, (_, console)): (usize, &mut (_, Script))| {
                run_console(seat, console, game, &mut changed) == Flow::Stop
            };
            if consoles.iter_mut().enumerate().any(stops) {
                Ok(Flow::Stop)
            } else {
                run_script(script, game)
            }
        });
        let flow = played.or_else(|error| self.survive(error).map(|()| Flow::Continue))?;
        for key in changed.iter() {
            self.keep(key);
        }
        if flow == Flow::Continue && !is_hidden && !self.game.stage.size.contains(&0) {
            let has_vsync = self.game.session.settings.display.vsync;
            let refresh = if has_vsync { self.pacer.refresh } else { Duration::ZERO };
            self.draw(Timing {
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
        let ui = &mut self.game.stage.ui;
        self.pointer.update(
            &self.window,
            !ui.console.is_open() && !ui.menu.is_open() && !ui.visors[0].inventory.is_open(),
        );
        for line in ui.console.take_entered() {
            self.run_line(0, line);
        }
        Ok(())
    }

    fn draw(&mut self, timing: Timing) -> Result<()> {
        let blend = self.game.blend();
        let cap_ms = milliseconds(self.pause());
        let is_working = self.is_working();
        let Game { stage, session, .. } = &mut self.game;
        let display = &session.settings.display;
        let scale = ui::scale(stage.size, stage.ui_scale(session));
        stage.egui.set_zoom_factor(scale / self.window.scale_factor() as f32);
        let input = self.egui.take_egui_input(&self.window);
        if is_working {
            stage.show_menu_alone(&session.settings);
            return Ok(());
        }
        for sample in stage.present(session, blend, Some(input), timing)? {
            stage.observe(sample, session, Pacing { vsync: display.vsync, cap_ms });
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

fn run_script(script: &mut Option<Script>, game: &mut Game) -> Result<Flow> {
    let Some(running) = script else { return Ok(Flow::Continue) };
    let pause = running.run(game, |output| match output {
        script::Output::Text(text) => print(text),
        script::Output::Changed(_) => Ok(()),
    })?;
    script.take_if(|_| pause == Pause::Ended);
    Ok(if pause == Pause::Quit { Flow::Stop } else { Flow::Continue })
}

/// Adds the keys of the settings that were set to `changed`.
fn run_console(
    seat: usize,
    console: &mut Script,
    game: &mut Game,
    changed: &mut Vec<String>,
) -> Flow {
    let mut printed = Vec::new();
    let pause = console.run(game, |output| {
        match output {
            script::Output::Text(text) => printed.push(text),
            script::Output::Changed(key) => changed.push(key),
        }
        Ok(())
    });
    // `seat` in the console must not hand the first player's shortcuts to another.
    console.seat = seat;
    let ui = &mut game.stage.ui;
    for text in printed.iter() {
        ui.console.print(text);
    }
    match pause {
        Ok(Pause::Quit) => return Flow::Stop,
        Ok(Pause::Waiting | Pause::Ended) => {}
        Err(error) => {
            let seat = seat.min(game.session.seats.len() - 1);
            ui.announce(seat, &format!("{error:#}"), game.session.seats[seat].seconds(0.0));
        }
    }
    Flow::Continue
}
