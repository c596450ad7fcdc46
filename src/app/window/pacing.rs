//! When the next frame starts, and whether there is a window to show it in.
//!
//! Wayland never says that a window is hidden, but withholds its redraws. It also sends none faster
//! than the monitor refreshes. So there a redraw that is overdue means hidden, and with vsync off
//! redraws only show that the window is in view, while the game starts its own frames.

use std::time::{Duration, Instant};

use super::game_window::GameWindow;
use super::system::WindowSystem;

/// A hidden game takes a turn this often, so that its ticks, and with them its sounds, stay on time.
const HIDDEN_FRAME: Duration = Duration::from_millis(8);
const WORKING_FRAME: Duration = Duration::from_millis(250);
/// Several refreshes of the slowest monitor.
const MAX_REDRAW_WAIT: Duration = Duration::from_millis(100);
/// Frames a second. Below this the game itself would slow down.
const MIN_FRAME_CAP: f32 = 5.0;

pub struct FramePacer {
    pub last_frame: Instant,
    /// When a redraw was asked for, if it has not come yet.
    pub redraw_asked: Option<Instant>,
    pub is_occluded: bool,
    /// The refresh interval of the monitor that the window is on.
    pub refresh: Duration,
}

impl FramePacer {
    pub fn new() -> Self {
        Self {
            last_frame: Instant::now(),
            redraw_asked: None,
            is_occluded: false,
            refresh: Duration::ZERO,
        }
    }
}

impl GameWindow {
    pub(super) fn is_hidden(&self) -> bool {
        self.pacer.is_occluded
            || self.pacer.redraw_asked.is_some_and(|it| it.elapsed() >= MAX_REDRAW_WAIT)
            || self.game.frontend.size.contains(&0)
            || self.window.is_minimized() == Some(true)
    }

    /// Whether it starts frames without waiting for a redraw.
    pub(super) fn paces_itself(&self) -> bool {
        self.is_hidden()
            || (self.system == WindowSystem::Wayland && !self.game.session.settings.display.vsync)
    }

    /// The least time from one frame to the next.
    pub(super) fn pause(&self) -> Duration {
        let display = &self.game.session.settings.display;
        let in_menu = self.game.frontend.ui.menu.is_open();
        let caps = [
            if in_menu { display.menu_frame_cap } else { display.frame_cap },
            if self.pointer.has_focus() { 0.0 } else { display.unfocused_frame_cap },
        ];
        match caps.into_iter().filter(|cap| *cap > 0.0).reduce(f32::min) {
            _ if self.is_working() => WORKING_FRAME,
            _ if self.game.frontend.is_hidden => HIDDEN_FRAME,
            Some(fps) => Duration::from_secs_f32(1.0 / fps.max(MIN_FRAME_CAP)),
            None => Duration::ZERO,
        }
    }

    /// When the loop must wake, if no event wakes it first.
    pub fn deadline(&self) -> Instant {
        match self.pacer.redraw_asked {
            Some(asked) if !self.paces_itself() => asked + MAX_REDRAW_WAIT,
            _ => self.pacer.last_frame + self.pause(),
        }
    }

    /// Asks for a redraw once a frame is due, and returns whether to start that frame without it.
    pub(super) fn ask_for_frame(&mut self) -> bool {
        if self.pacer.last_frame.elapsed() < self.pause() {
            return false;
        }
        self.pacer.redraw_asked.get_or_insert_with(Instant::now);
        self.window.request_redraw();
        self.paces_itself()
    }
}
