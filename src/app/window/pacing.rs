//! Frame pacing: when the next frame starts, and whether there is a window to show it in.
//!
//! Wayland never says that a window is hidden, but withholds its redraws. It also sends none faster
//! than the monitor refreshes. So there a redraw that is overdue means hidden, and with vsync off
//! redraws only show that the window is in view, while the game starts its own frames.

use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::window::Window;

use crate::app::Frontend;
use crate::app::platform::window::WindowSystem;
use crate::settings::DisplaySettings;

/// A hidden game runs a frame this often, so that its ticks, and with them its sounds, stay on time.
const HIDDEN_INTERVAL: Duration = Duration::from_millis(8);
/// During a benchmark the window is drawn this seldom, which leaves the GPU to the benchmark.
const BENCHMARK_INTERVAL: Duration = Duration::from_millis(250);
/// This is several refreshes of the slowest monitor.
const MAX_REDRAW_WAIT: Duration = Duration::from_millis(100);
/// Below this many frames a second, the simulation itself would slow down.
const MIN_FRAME_CAP: f32 = 5.0;

/// What the pacer needs to know of the game at this moment.
#[derive(Clone, Copy)]
pub struct PacingConditions {
    /// The least time from one frame to the next.
    pub min_interval: Duration,
    pub vsync: bool,
    has_zero_size: bool,
}

impl PacingConditions {
    pub fn new(
        display: &DisplaySettings,
        frontend: &Frontend,
        has_focus: bool,
        is_benchmarking: bool,
    ) -> Self {
        let min_interval = if is_benchmarking {
            BENCHMARK_INTERVAL
        } else if frontend.is_hidden {
            HIDDEN_INTERVAL
        } else {
            capped_interval(display, frontend.shows_menu(), has_focus)
        };
        Self { min_interval, vsync: display.vsync, has_zero_size: frontend.size.contains(&0) }
    }
}

/// Applies the lowest frame cap that holds. A cap of 0 is no cap.
fn capped_interval(display: &DisplaySettings, is_in_menu: bool, has_focus: bool) -> Duration {
    let caps = [
        if is_in_menu { display.menu_frame_cap } else { display.frame_cap },
        if has_focus { 0.0 } else { display.unfocused_frame_cap },
    ];
    match caps.into_iter().filter(|cap| *cap > 0.0).reduce(f32::min) {
        Some(fps) => Duration::from_secs_f32(1.0 / fps.max(MIN_FRAME_CAP)),
        None => Duration::ZERO,
    }
}

pub struct FramePacer {
    window: Arc<Window>,
    system: WindowSystem,
    last_frame: Instant,
    /// When a redraw was requested, if it has not come yet.
    redraw_requested: Option<Instant>,
    pub is_occluded: bool,
}

impl FramePacer {
    pub fn new(window: Arc<Window>, system: WindowSystem) -> Self {
        Self {
            window,
            system,
            last_frame: Instant::now(),
            redraw_requested: None,
            is_occluded: false,
        }
    }

    pub fn is_hidden(&self, conditions: PacingConditions) -> bool {
        self.is_occluded
            || self.redraw_requested.is_some_and(|since| since.elapsed() >= MAX_REDRAW_WAIT)
            || conditions.has_zero_size
            || self.window.is_minimized() == Some(true)
    }

    /// Returns whether frames start without waiting for a redraw event.
    fn is_self_paced(&self, conditions: PacingConditions) -> bool {
        self.is_hidden(conditions) || (self.system == WindowSystem::Wayland && !conditions.vsync)
    }

    /// Returns when the event loop must wake, if no event wakes it first.
    pub fn deadline(&self, conditions: PacingConditions) -> Instant {
        match self.redraw_requested {
            Some(since) if !self.is_self_paced(conditions) => since + MAX_REDRAW_WAIT,
            _ => self.last_frame + conditions.min_interval,
        }
    }

    /// Requests a redraw once a frame is due, and returns whether to start that frame at once.
    pub fn on_idle(&mut self, conditions: PacingConditions) -> bool {
        if self.last_frame.elapsed() < conditions.min_interval {
            return false;
        }
        self.redraw_requested.get_or_insert_with(Instant::now);
        self.window.request_redraw();
        self.is_self_paced(conditions)
    }

    /// Returns whether this redraw event starts a frame.
    pub fn on_redraw(&mut self, conditions: PacingConditions) -> bool {
        self.redraw_requested = None;
        !self.is_self_paced(conditions)
    }

    /// Returns the time since the last frame began.
    pub fn begin_frame(&mut self, now: Instant) -> Duration {
        now - std::mem::replace(&mut self.last_frame, now)
    }
}
