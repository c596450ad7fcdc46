//! An open window with a game in it, and one frame of that.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use winit::dpi::PhysicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::pointer::Pointer;
use super::watcher::Watcher;
use crate::app::game::{Flow, Game};
use crate::app::script::{Output, Pause};
use crate::app::session::Session;
use crate::app::{Launch, Script, Stage, note, print};
use crate::audio::Speaker;
use crate::console::Panel;
use crate::input::{Controls, Gamepads};
use crate::profile::milliseconds;
use crate::render::{Renderer, Surface};
use crate::settings::SettingsFile;
use crate::ui::{self, Device};

/// A window that is not being drawn still runs the game this often.
const HIDDEN_FRAME: Duration = Duration::from_millis(50);
/// Frames a second. Below this the game itself would slow down.
const LOWEST_CAP: f32 = 5.0;

pub struct Playing {
    pub(super) game: Game,
    pub(super) window: Arc<Window>,
    pub(super) launch: Launch,
    pub(super) egui: egui_winit::State,
    pub(super) pointer: Pointer,
    pub(super) gamepads: Gamepads,
    pub(super) is_occluded: bool,
    /// From `--script`. A failing line ends the game.
    script: Option<Script>,
    /// The console's lines, and those that shortcuts stand for. A failing line is only reported.
    console: Script,
    pub(super) console_lines: Sender<Result<String>>,
    watcher: Option<Watcher>,
    last_frame: Instant,
}

impl Playing {
    pub fn open(
        event_loop: &ActiveEventLoop,
        launch: Launch,
        script: Option<Script>,
    ) -> Result<Self> {
        let content = launch.content()?;
        let attributes = Window::default_attributes()
            .with_title("Nightglass")
            .with_inner_size(PhysicalSize::<u32>::from(launch.size));
        let window =
            Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let (surface, gpu) = Surface::open(window.clone(), launch.adapter.as_deref())?;
        let settings = launch.settings(gpu.starting_tier())?;
        note(format_args!(
            "drawing with {} on the {} tier",
            gpu.describe().name,
            settings.graphics.tier
        ));

        let mut stage = Stage::new(&launch);
        stage.adopt(
            Renderer::new(gpu, Some(&surface), settings.graphics, stage.shaders.clone())?,
            surface,
        );
        stage.size = window.inner_size().into();
        stage.ui.show(Panel::Guide, true);
        stage.speaker = Speaker::open(&content)
            .inspect_err(|error| note(format_args!("{error}; playing on in silence")))
            .ok();
        let (gamepads, report) = Gamepads::open();
        note(report);

        let egui = egui_winit::State::new(
            stage.egui.clone(),
            egui::ViewportId::ROOT,
            &window,
            None,
            None,
            None,
        );
        let session = Session::solo(content, launch.mode, launch.seed, settings, |step| {
            stage.show_progress(step)
        })?;
        let (console_lines, console) = Script::fed(None);
        Ok(Self {
            game: Game::new(session, stage),
            pointer: Pointer::new(event_loop),
            watcher: launch.source.as_deref().and_then(Watcher::start),
            window,
            launch,
            egui,
            gamepads,
            is_occluded: false,
            script,
            console,
            console_lines,
            last_frame: Instant::now(),
        })
    }

    fn is_hidden(&self) -> bool {
        self.is_occluded
            || self.game.stage.size.contains(&0)
            || self.window.is_minimized() == Some(true)
    }

    /// The least time from one frame to the next.
    fn pause(&self) -> Duration {
        let display = self.game.session.settings.display;
        let unfocused = if self.pointer.has_focus() { 0.0 } else { display.unfocused_frame_cap };
        let cap =
            [display.frame_cap, unfocused].into_iter().filter(|cap| *cap > 0.0).reduce(f32::min);
        let capped =
            cap.map_or(Duration::ZERO, |fps| Duration::from_secs_f32(1.0 / fps.max(LOWEST_CAP)));
        if self.is_hidden() { HIDDEN_FRAME } else { capped }
    }

    pub fn deadline(&self) -> Instant {
        self.last_frame + if self.pause().is_zero() { HIDDEN_FRAME } else { self.pause() }
    }

    /// Asks for the next frame once it is due. A hidden window may never be granted one, so it makes its own.
    pub fn keep_going(&mut self) -> Result<Flow> {
        if self.last_frame.elapsed() >= self.pause() {
            if self.is_hidden() {
                return self.frame();
            }
            self.window.request_redraw();
        }
        Ok(Flow::Continue)
    }

    pub fn frame(&mut self) -> Result<Flow> {
        if let Some(seconds) = self.game.hitch.take() {
            std::thread::sleep(Duration::from_secs_f64(seconds));
        }
        let started = Instant::now();
        let elapsed = started - std::mem::replace(&mut self.last_frame, started);
        self.poll_devices();
        if let Some(watcher) = &mut self.watcher {
            watcher.reload(&self.launch, &mut self.game);
        }

        let (script, console, file) =
            (&mut self.script, &mut self.console, self.launch.settings_file());
        let flow =
            self.game.frame(elapsed.as_secs_f64(), |game| match run_script(script, game)? {
                Flow::Continue => Ok(run_console(console, file.as_ref(), game)),
                Flow::Stop => Ok(Flow::Stop),
            })?;
        if flow == Flow::Continue && !self.is_hidden() {
            self.draw(elapsed, started.elapsed())?;
        }
        Ok(flow)
    }

    fn poll_devices(&mut self) {
        // A pad reports to every program, so without the focus its events are read and dropped.
        let mut unheard = Controls::default();
        let has_focus = self.pointer.has_focus();
        let shortcuts = self.gamepads.poll(if has_focus {
            &mut self.game.session.controls
        } else {
            &mut unheard
        });
        shortcuts
            .into_iter()
            .filter(|_| has_focus)
            .for_each(|shortcut| self.run_shortcut(shortcut));

        let ui = &mut self.game.stage.ui;
        self.pointer.update(&self.window, !ui.console.is_open());
        ui.device = if self.gamepads.are_in_use() { Device::Gamepad } else { Device::Keyboard };
        ui.awaits_click =
            self.pointer.was_freed() && !ui.console.is_open() && ui.device == Device::Keyboard;
        for line in ui.console.take_entered() {
            self.run_line(line);
        }
    }

    fn draw(&mut self, interval: Duration, simulating: Duration) -> Result<()> {
        let blend = self.game.blend();
        let Game { stage, session, .. } = &mut self.game;
        stage.egui.set_zoom_factor(ui::scale(stage.size) / self.window.scale_factor() as f32);
        let (_, frame) = stage.compose(session, blend, self.egui.take_egui_input(&self.window))?;
        frame.interval_ms = milliseconds(interval);
        frame.built_in_ms += milliseconds(simulating);
        self.window.pre_present_notify();
        stage.present(&session.settings.display)
    }
}

fn run_script(script: &mut Option<Script>, game: &mut Game) -> Result<Flow> {
    let Some(running) = script else { return Ok(Flow::Continue) };
    let pause = running.run(game, |output| match output {
        Output::Text(text) => print(text),
        Output::Changed(_) => Ok(()),
    })?;
    script.take_if(|_| pause == Pause::Ended);
    Ok(if pause == Pause::Quit { Flow::Stop } else { Flow::Continue })
}

/// What the player changes by hand is kept for the next start.
fn run_console(console: &mut Script, file: Option<&SettingsFile>, game: &mut Game) -> Flow {
    let mut outputs = Vec::new();
    let pause = console.run(game, |output| {
        outputs.push(output);
        Ok(())
    });
    let (ui, session) = (&mut game.stage.ui, &game.session);
    for output in outputs {
        match output {
            Output::Text(text) => ui.console.print(&text),
            Output::Changed(key) => {
                if let Some(Err(error)) = file.map(|file| file.save(&session.settings, &key)) {
                    ui.announce(&format!("not saved: {error:#}"), session.seconds(0.0));
                }
            }
        }
    }
    match pause {
        Ok(Pause::Quit) => return Flow::Stop,
        Ok(Pause::Waiting | Pause::Ended) => {}
        Err(error) => ui.announce(&format!("{error:#}"), session.seconds(0.0)),
    }
    Flow::Continue
}
