//! The game in a window: winit's loop, and what it drives.

mod events;
mod playing;
mod pointer;
mod shortcuts;
mod watcher;

use anyhow::{Error, Result, anyhow};
use playing::Playing;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::game::Flow;
use super::{Launch, Script};

struct Host {
    launch: Launch,
    script: Option<Script>,
    /// From when the system lets a window be made.
    playing: Option<Playing>,
    failure: Option<Error>,
}

pub fn play(launch: Launch, script: Option<Script>) -> Result<()> {
    let event_loop = EventLoop::new().map_err(|_| {
        anyhow!("cannot open a window: there is no display. `nightglass run SCRIPT` and `nightglass profile` need none")
    })?;
    let mut host = Host { launch, script, playing: None, failure: None };
    event_loop.run_app(&mut host)?;
    host.failure.map_or(Ok(()), Err)
}

impl Host {
    fn settle(&mut self, event_loop: &ActiveEventLoop, outcome: Result<Flow>) {
        match outcome {
            Ok(Flow::Continue) => return,
            Ok(Flow::Stop) => {}
            Err(error) => self.failure = Some(error),
        }
        // The swap chain must go while the display's connection is still open.
        self.playing = None;
        event_loop.exit();
    }
}

impl ApplicationHandler for Host {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.playing.is_none() {
            let opened = Playing::open(event_loop, self.launch.clone(), self.script.take());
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
