//! The game in a window: winit's loop, and what it drives.

mod bench;
mod company;
mod events;
mod free_camera;
mod inventory;
mod menus;
mod opening;
mod output;
mod pacing;
mod pads;
mod playing;
mod pointer;
mod shortcuts;
mod system;
mod typing;
mod viewer;
mod watcher;
mod worlds;

use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow};
use playing::Playing;
pub(super) use system::WindowSystem;
pub(super) use viewer::Viewer;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use super::game::Flow;
use super::{Launch, Script, crash, signals};
use crate::render::GpuFailure;

/// A device that fails again this soon is not tried a third time.
const GPU_PROBATION: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Start {
    /// At the main menu, with the game only as its backdrop.
    pub at_title: bool,
    /// Others may join from the start.
    pub hosts: bool,
    pub script: Option<Script>,
    /// What the main menu is to tell of first.
    pub news: Option<String>,
}

struct Host {
    launch: Launch,
    start: Start,
    /// From when the system lets a window be made.
    playing: Option<Playing>,
    failure: Option<Error>,
    last_gpu_failure: Option<Instant>,
}

pub fn play(launch: Launch, start: Start) -> Result<()> {
    signals::watch()?;
    let mut host = Host { launch, start, playing: None, failure: None, last_gpu_failure: None };
    system::event_loop()?.run_app(&mut host)?;
    host.failure.map_or(Ok(()), Err)
}

impl Host {
    fn settle(&mut self, event_loop: &ActiveEventLoop, outcome: Result<Flow>) {
        match outcome {
            Ok(Flow::Continue) => return,
            Ok(Flow::Stop) => {}
            Err(error) if error.is::<GpuFailure>() => {
                return self.outlive_the_gpu(event_loop, error);
            }
            Err(error) => self.failure = Some(error),
        }
        // The swap chain must go while the display's connection is still open.
        let closed = self.playing.take().map(|mut playing| playing.game.session.close());
        self.failure = self.failure.take().or(closed.and_then(Result::err));
        event_loop.exit();
    }

    /// Saves the world, and opens a new window on a new device, at the main menu with the reason.
    fn outlive_the_gpu(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        let Some(mut playing) = self.playing.take() else {
            return self.settle(event_loop, Err(anyhow!("{error:#}")));
        };
        let language = &playing.game.stage.ui.language;
        let log = crash::write_log(self.launch.data_dir.as_deref(), format_args!("{error:#}"));
        let fate = match playing.game.session.close() {
            Ok(()) => language.say("notice.saved_first").to_owned(),
            Err(why) => format!("{why:#}."),
        };
        let log = log.unwrap_or_default();
        let news = language.fill(
            "notice.gpu_failed",
            &[("reason", &format!("{error:#}")), ("fate", &fate), ("log", &log.display())],
        );
        let script = playing.script.take();
        drop(playing);
        if self
            .last_gpu_failure
            .replace(Instant::now())
            .is_some_and(|it| it.elapsed() < GPU_PROBATION)
        {
            return self.settle(event_loop, Err(anyhow!(news)));
        }
        tracing::warn!("{news}");
        self.launch = company::backdrop(&self.launch);
        self.start = Start { at_title: true, hosts: false, script, news: Some(news) };
        self.resumed(event_loop);
    }
}

impl ApplicationHandler for Host {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.playing.is_none() {
            let opened =
                Playing::open(event_loop, self.launch.clone(), std::mem::take(&mut self.start));
            let outcome = opened.map(|playing| self.playing = Some(playing));
            self.settle(event_loop, outcome.map(|()| Flow::Continue));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(playing) = &mut self.playing else { return };
        let outcome = match event {
            WindowEvent::CloseRequested => Ok(Flow::Stop),
            WindowEvent::RedrawRequested => playing.redraw(),
            other => return playing.handle(&other),
        };
        self.settle(event_loop, outcome);
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(playing), DeviceEvent::MouseMotion { delta }) = (&mut self.playing, event) {
            playing.move_mouse(glam::Vec2::new(delta.0 as f32, delta.1 as f32));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(playing) = &mut self.playing else { return };
        let outcome = playing.keep_going();
        event_loop.set_control_flow(ControlFlow::WaitUntil(playing.deadline()));
        self.settle(event_loop, outcome);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.playing = None;
    }
}
