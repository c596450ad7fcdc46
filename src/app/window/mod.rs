//! The game in a window: winit's loop, and what it drives.

mod benchmark;
mod display;
mod events;
mod free_camera;
mod game_window;
mod gamepads;
mod hot_reload;
mod inventory;
mod lobby;
mod menus;
mod mouse_capture;
mod pacing;
mod profiling_window;
mod shortcuts;
mod startup;
mod system;
mod text_input;
mod worlds;

use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow};
use game_window::GameWindow;
pub(super) use profiling_window::ProfilingWindow;
pub(super) use system::WindowSystem;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use super::diagnostics::crash;
use super::game::LoopControl;
use super::platform::signals;
use super::{ConsoleScript, LaunchOptions};
use crate::render::GpuFailure;

/// A device that fails again this soon is not tried a third time.
const MIN_GPU_FAILURE_INTERVAL: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct WindowStartOptions {
    /// At the main menu, with the game only as its backdrop.
    pub at_title: bool,
    /// Others may join from the start.
    pub hosts: bool,
    pub script: Option<ConsoleScript>,
    /// What the main menu is to tell of first.
    pub notice: Option<String>,
}

struct WindowApp {
    launch: LaunchOptions,
    start: WindowStartOptions,
    /// From when the system lets a window be made.
    window: Option<GameWindow>,
    failure: Option<Error>,
    last_gpu_failure: Option<Instant>,
}

pub fn play(launch: LaunchOptions, start: WindowStartOptions) -> Result<()> {
    signals::install_handlers()?;
    let mut host = WindowApp { launch, start, window: None, failure: None, last_gpu_failure: None };
    system::event_loop()?.run_app(&mut host)?;
    host.failure.map_or(Ok(()), Err)
}

impl WindowApp {
    fn handle_outcome(&mut self, event_loop: &ActiveEventLoop, outcome: Result<LoopControl>) {
        match outcome {
            Ok(LoopControl::Continue) => return,
            Ok(LoopControl::Stop) => {}
            Err(error) if error.is::<GpuFailure>() => {
                return self.recover_from_gpu_failure(event_loop, error);
            }
            Err(error) => self.failure = Some(error),
        }
        // The swap chain must go while the display's connection is still open.
        let closed = self.window.take().map(|mut playing| playing.game.session.close());
        self.failure = self.failure.take().or(closed.and_then(Result::err));
        event_loop.exit();
    }

    /// Saves the world, and opens a new window on a new device, at the main menu with the reason.
    fn recover_from_gpu_failure(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        let Some(mut playing) = self.window.take() else {
            return self.handle_outcome(event_loop, Err(anyhow!("{error:#}")));
        };
        let language = &playing.game.frontend.ui.language;
        let log = crash::write_log(self.launch.data_dir.as_deref(), format_args!("{error:#}"));
        let fate = match playing.game.session.close() {
            Ok(()) => language.text("notice.saved_first").to_owned(),
            Err(why) => format!("{why:#}."),
        };
        let log = log.unwrap_or_default();
        let news = language.format(
            "notice.gpu_failed",
            &[("reason", &format!("{error:#}")), ("fate", &fate), ("log", &log.display())],
        );
        let script = playing.script.take();
        drop(playing);
        if self
            .last_gpu_failure
            .replace(Instant::now())
            .is_some_and(|it| it.elapsed() < MIN_GPU_FAILURE_INTERVAL)
        {
            return self.handle_outcome(event_loop, Err(anyhow!(news)));
        }
        tracing::warn!("{news}");
        self.launch = lobby::backdrop(&self.launch);
        self.start =
            WindowStartOptions { at_title: true, hosts: false, script, notice: Some(news) };
        self.resumed(event_loop);
    }
}

impl ApplicationHandler for WindowApp {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            let opened =
                GameWindow::open(event_loop, self.launch.clone(), std::mem::take(&mut self.start));
            let outcome = opened.map(|playing| self.window = Some(playing));
            self.handle_outcome(event_loop, outcome.map(|()| LoopControl::Continue));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(playing) = &mut self.window else { return };
        let outcome = match event {
            WindowEvent::CloseRequested => Ok(LoopControl::Stop),
            WindowEvent::RedrawRequested => playing.redraw(),
            other => return playing.handle(&other),
        };
        self.handle_outcome(event_loop, outcome);
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(playing), DeviceEvent::MouseMotion { delta }) = (&mut self.window, event) {
            playing.move_mouse(glam::Vec2::new(delta.0 as f32, delta.1 as f32));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(playing) = &mut self.window else { return };
        let outcome = playing.keep_going();
        event_loop.set_control_flow(ControlFlow::WaitUntil(playing.deadline()));
        self.handle_outcome(event_loop, outcome);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.window = None;
    }
}
