//! The game in a window: winit's loop, and what it drives.

mod bench;
mod company;
mod events;
mod free_camera;
mod inventory;
mod menus;
mod output;
mod pads;
mod playing;
mod pointer;
mod shortcuts;
mod typing;
mod viewer;
mod watcher;

use std::sync::Arc;

use anyhow::{Context, Error, Result, anyhow};
use playing::Playing;
pub(super) use viewer::Viewer;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::game::Flow;
use super::{Launch, Script, signals};

#[derive(Default)]
pub struct Start {
    /// At the main menu, with the game only as its backdrop.
    pub at_title: bool,
    /// Others may join from the start.
    pub hosts: bool,
    pub script: Option<Script>,
}

struct Host {
    launch: Launch,
    start: Start,
    /// From when the system lets a window be made.
    playing: Option<Playing>,
    failure: Option<Error>,
}

pub fn play(launch: Launch, start: Start) -> Result<()> {
    signals::watch()?;
    let mut host = Host { launch, start, playing: None, failure: None };
    event_loop()?.run_app(&mut host)?;
    host.failure.map_or(Ok(()), Err)
}

fn event_loop() -> Result<EventLoop<()>> {
    EventLoop::new().map_err(|_| {
        anyhow!("cannot open a window: there is no display. `nightglass run SCRIPT` and `nightglass profile` need none")
    })
}

fn create_window(event_loop: &ActiveEventLoop, size: [u32; 2]) -> Result<Arc<Window>> {
    let attributes = Window::default_attributes()
        .with_title("Nightglass")
        .with_inner_size(PhysicalSize::<u32>::from(size));
    event_loop.create_window(attributes).map(Arc::new).context("cannot open a window")
}

impl Host {
    fn settle(&mut self, event_loop: &ActiveEventLoop, outcome: Result<Flow>) {
        match outcome {
            Ok(Flow::Continue) => return,
            Ok(Flow::Stop) => {}
            Err(error) => self.failure = Some(error),
        }
        // The swap chain must go while the display's connection is still open.
        let closed = self.playing.take().map(|mut playing| playing.game.session.close());
        self.failure = self.failure.take().or(closed.and_then(Result::err));
        event_loop.exit();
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
            WindowEvent::RedrawRequested => playing.frame(),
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
        event_loop.set_control_flow(ControlFlow::WaitUntil(playing.deadline()));
        let outcome = playing.keep_going();
        self.settle(event_loop, outcome);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.playing = None;
    }
}
