//! The game in a window: winit's event loop, and the `GameWindow` that it drives.
//!
//! `GameWindow` only routes. `events.rs` sends it input, `menu_requests.rs` sends it the menu's
//! requests, and each other file is a part that owns its own state.

mod benchmark;
mod console_queues;
mod display;
mod events;
mod game_window;
mod gamepads;
mod hot_reload;
mod item_cycling;
mod menu_requests;
mod mouse;
mod pacing;
mod pose_clipboard;
mod server_joiner;
mod session_launcher;
mod settings_writer;
mod shortcuts;
mod startup;
mod text_input;
mod tier_sharing;
mod world_browser;

use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow};
use game_window::GameWindow;
pub use startup::WindowStartOptions;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use super::LaunchOptions;
use super::diagnostics::crash;
use super::game::LoopControl;
use super::platform::signals;
use crate::render::GpuFailure;

/// A device that fails again this soon is not tried a third time.
const MIN_GPU_FAILURE_INTERVAL: Duration = Duration::from_secs(30);

struct WindowApp {
    launch: LaunchOptions,
    start: WindowStartOptions,
    /// This is `None` until the system lets a window be made.
    window: Option<GameWindow>,
    failure: Option<Error>,
    last_gpu_failure: Option<Instant>,
}

pub fn play(launch: LaunchOptions, start: WindowStartOptions) -> Result<()> {
    signals::install_handlers()?;
    let mut app = WindowApp { launch, start, window: None, failure: None, last_gpu_failure: None };
    super::platform::window::event_loop()?.run_app(&mut app)?;
    app.failure.map_or(Ok(()), Err)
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
        if let Some(mut window) = self.window.take()
            && let Err(error) = window.game.session.close()
        {
            self.failure.get_or_insert(error);
        }
        event_loop.exit();
    }

    /// Saves the world, and opens a new window on a new device, at the main menu with the reason.
    fn recover_from_gpu_failure(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        let Some(mut window) = self.window.take() else {
            return self.handle_outcome(event_loop, Err(anyhow!("{error:#}")));
        };
        let language = &window.game.frontend.ui.language;
        let log = crash::write_log(self.launch.data_dir.as_deref(), format_args!("{error:#}"));
        let save_outcome = match window.game.session.close() {
            Ok(()) => language.text("notice.saved_first").to_owned(),
            Err(save_error) => format!("{save_error:#}."),
        };
        let log = log.unwrap_or_default();
        let notice = language.format(
            "notice.gpu_failed",
            &[("reason", &format!("{error:#}")), ("fate", &save_outcome), ("log", &log.display())],
        );
        let script = window.commands.script.take();
        drop(window);
        let previous_failure = self.last_gpu_failure.replace(Instant::now());
        if previous_failure.is_some_and(|time| time.elapsed() < MIN_GPU_FAILURE_INTERVAL) {
            return self.handle_outcome(event_loop, Err(anyhow!(notice)));
        }
        tracing::warn!("{notice}");
        self.launch = session_launcher::backdrop(&self.launch);
        self.start =
            WindowStartOptions { at_title: true, hosts: false, script, notice: Some(notice) };
        self.resumed(event_loop);
    }
}

impl ApplicationHandler for WindowApp {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            let start = std::mem::take(&mut self.start);
            match GameWindow::open(event_loop, self.launch.clone(), start) {
                Ok(window) => self.window = Some(window),
                Err(error) => self.handle_outcome(event_loop, Err(error)),
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = &mut self.window else { return };
        let outcome = match event {
            WindowEvent::CloseRequested => Ok(LoopControl::Stop),
            WindowEvent::RedrawRequested => window.on_redraw(),
            other => return window.on_window_event(&other),
        };
        self.handle_outcome(event_loop, outcome);
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(window), DeviceEvent::MouseMotion { delta }) = (&mut self.window, event) {
            window.on_mouse_motion(glam::Vec2::new(delta.0 as f32, delta.1 as f32));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(window) = &mut self.window else { return };
        let outcome = window.on_idle();
        event_loop.set_control_flow(ControlFlow::WaitUntil(window.deadline()));
        self.handle_outcome(event_loop, outcome);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.window = None;
    }
}
