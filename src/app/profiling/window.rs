//! A window for `profile --window` and `doctor`. The caller owns the loop, and pumps the events.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use image::RgbImage;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::window::{Window, WindowId};

use super::target::{ProfileFrameSource, WindowedFrameSource};
use crate::app::platform::window::{InitialWindowSize, create_window, event_loop};
use crate::profile::{FrameSample, milliseconds};
use crate::render::{GpuQueryLevel, Renderer, Size};

/// A window that takes no frame for this long is hidden, and there is nothing to time.
const FRAME_TIMEOUT: Duration = Duration::from_secs(60);

pub struct ProfilingOsWindow {
    events: ProfilingWindowHandler,
    event_loop: EventLoop<()>,
}

struct ProfilingWindowHandler {
    size: Size,
    window: Option<Result<Arc<Window>>>,
    is_closed: bool,
}

impl ApplicationHandler for ProfilingWindowHandler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.window
            .get_or_insert_with(|| create_window(event_loop, InitialWindowSize::Pixels(self.size)));
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.is_closed |= event == WindowEvent::CloseRequested;
    }
}

impl ProfilingOsWindow {
    pub fn open(size: Size) -> Result<Self> {
        Ok(Self {
            events: ProfilingWindowHandler { size, window: None, is_closed: false },
            event_loop: event_loop()?,
        })
    }

    /// Handles the pending events, and returns the window.
    pub fn pump(&mut self) -> Result<Arc<Window>> {
        self.event_loop.pump_app_events(Some(Duration::ZERO), &mut self.events);
        ensure!(!self.events.is_closed, "the window was closed");
        let window = self.events.window.take().context("cannot open a window")??;
        self.events.window = Some(Ok(window.clone()));
        Ok(window)
    }

    /// Times `subject` in this window, which it must already be drawing to.
    pub fn show<T: WindowedFrameSource>(&mut self, subject: T) -> WindowedProfilingRun<'_, T> {
        WindowedProfilingRun {
            window: self,
            subject,
            last_frame: Instant::now(),
            samples: VecDeque::new(),
        }
    }
}

/// A profiling target whose frames go to a window, and so overlap as they do in play.
pub struct WindowedProfilingRun<'a, T> {
    window: &'a mut ProfilingOsWindow,
    subject: T,
    last_frame: Instant,
    samples: VecDeque<FrameSample>,
}

impl<T: WindowedFrameSource> ProfileFrameSource for WindowedProfilingRun<'_, T> {
    /// The sample that this returns is a few frames old.
    fn time_frame(&mut self, progress: f32) -> Result<FrameSample> {
        let asked = Instant::now();
        loop {
            if let Some(sample) = self.samples.pop_front() {
                return Ok(sample);
            }
            ensure!(asked.elapsed() < FRAME_TIMEOUT, "the window takes no frames; keep it in view");
            let started = Instant::now();
            let interval_ms =
                milliseconds(started - std::mem::replace(&mut self.last_frame, started));
            let size = self.window.pump()?.inner_size().into();
            self.samples.extend(self.subject.present(size, progress, interval_ms)?);
        }
    }

    fn advance(&mut self, progress: f32) -> Result<()> {
        self.subject.advance(progress)
    }

    fn start_timing(&mut self) {
        self.subject.start_timing();
    }

    fn draw_still(&mut self, level: GpuQueryLevel) -> Result<FrameSample> {
        self.subject.draw_still(level)
    }

    fn read_image(&mut self) -> Result<RgbImage> {
        self.subject.read_image()
    }

    fn renderer(&mut self) -> Result<&mut Renderer> {
        self.subject.renderer()
    }

    fn fov(&self) -> f32 {
        self.subject.fov()
    }

    fn size(&self) -> Size {
        self.subject.size()
    }
}
