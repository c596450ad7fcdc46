//! An open window with a game in it, and one frame of that.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use anyhow::Result;
use winit::keyboard::ModifiersState;
use winit::window::Window;

use super::bench::Bench;
use super::output::Probation;
use super::pointer::Pointer;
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

/// A window that is hidden, or shows only a progress bar, still takes a turn this often.
const IDLE_FRAME: Duration = Duration::from_millis(50);
const WORKING_FRAME: Duration = Duration::from_millis(250);
/// Frames a second. Below this the game itself would slow down.
const LOWEST_CAP: f32 = 5.0;

pub struct Playing {
    pub(super) game: Game,
    pub(super) window: Arc<Window>,
    pub(super) launch: Launch,
    pub(super) egui: egui_winit::State,
    pub(super) pointer: Pointer,
    pub(super) modifiers: ModifiersState,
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
    pub(super) bench: Option<Bench>,
    pub(super) is_occluded: bool,
    pub(super) is_quitting: bool,
    /// From `--script`. A failing line ends the game.
    pub(super) script: Option<Script>,
    /// For each player, the lines that their shortcuts stand for. The console's are the first player's. A failing line is only reported.
    pub(super) consoles: [(Sender<Result<String>>, Script); MOST_SEATS],
    /// The server that the menu is calling, and what the player has told it so far.
    pub(super) call: Option<Dialling>,
    pub(super) asking: Company,
    pub(super) watcher: Option<Watcher>,
    pub(super) last_frame: Instant,
}

pub(super) fn egui_state(stage: &Stage, window: &Window) -> egui_winit::State {
    egui_winit::State::new(stage.egui.clone(), egui::ViewportId::ROOT, window, None, None, None)
}

impl Playing {
    fn is_hidden(&self) -> bool {
        self.is_occluded
            || self.game.stage.size.contains(&0)
            || self.window.is_minimized() == Some(true)
    }

    /// The least time from one frame to the next.
    fn pause(&self) -> Duration {
        let (display, in_menu) =
            (&self.game.session.settings.display, self.game.stage.ui.menu.is_open());
        let caps = [
            if in_menu { display.menu_frame_cap } else { display.frame_cap },
            if self.pointer.has_focus() { 0.0 } else { display.unfocused_frame_cap },
        ];
        match caps.into_iter().filter(|cap| *cap > 0.0).reduce(f32::min) {
            _ if self.is_working() => WORKING_FRAME,
            _ if self.is_hidden() => IDLE_FRAME,
            Some(fps) => Duration::from_secs_f32(1.0 / fps.max(LOWEST_CAP)),
            None => Duration::ZERO,
        }
    }

    pub fn deadline(&self) -> Instant {
        self.last_frame + if self.pause().is_zero() { IDLE_FRAME } else { self.pause() }
    }

    /// Asks for the next frame once it is due. A hidden window may never be granted one, so it makes its own.
    pub fn keep_going(&mut self) -> Result<Flow> {
        if self.last_frame.elapsed() >= self.pause() {
            if self.is_hidden() {
                return self.frame();
            }
            self.window.request_redraw();
        }
        Ok(if self.is_quitting { Flow::Stop } else { Flow::Continue })
    }

    pub fn frame(&mut self) -> Result<Flow> {
        if let Some(seconds) = self.game.hitch.take() {
            std::thread::sleep(Duration::from_secs_f64(seconds));
        }
        let started = Instant::now();
        let elapsed = started - std::mem::replace(&mut self.last_frame, started);
        self.tend(elapsed.as_secs_f32())?;

        let menu = &self.game.stage.ui.menu;
        let is_paused = self.game.session.is_private()
            && (self.is_working() || (menu.is_open() && !menu.is_title()));
        let (script, consoles, mut changed) = (&mut self.script, &mut self.consoles, Vec::new());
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
        changed.iter().for_each(|key| self.keep(key));
        if flow == Flow::Continue && !self.is_hidden() {
            let (interval_ms, game_ms) = (milliseconds(elapsed), milliseconds(started.elapsed()));
            self.draw(Timing { interval_ms, game_ms })?;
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
        ui.console.take_entered().into_iter().for_each(|line| self.run_line(0, line));
        Ok(())
    }

    fn draw(&mut self, timing: Timing) -> Result<()> {
        let (blend, cap_ms, is_working) =
            (self.game.blend(), milliseconds(self.pause()), self.is_working());
        let Game { stage, session, .. } = &mut self.game;
        let display = &session.settings.display;
        let scale = ui::scale(stage.size, stage.ui_scale(session));
        stage.egui.set_zoom_factor(scale / self.window.scale_factor() as f32);
        let input = self.egui.take_egui_input(&self.window);
        self.window.pre_present_notify();
        if is_working {
            stage.show_menu_alone(&session.settings);
            return Ok(());
        }
        for sample in stage.present(session, blend, Some(input), timing)? {
            stage.observe(sample, session, Pacing { vsync: display.vsync, cap_ms });
        }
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
    printed.iter().for_each(|text| ui.console.print(text));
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
