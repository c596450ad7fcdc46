//! Capturing the mouse while playing, and giving it back.

use glam::Vec2;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{CursorGrabMode, Window};

use crate::input::EchoFilter;

pub struct Pointer {
    /// Assumed until the system says otherwise, since with no window manager it never says.
    has_focus: bool,
    is_captured: bool,
    is_on_x11: bool,
    echoes: EchoFilter,
}

impl Pointer {
    pub fn new(event_loop: &ActiveEventLoop) -> Self {
        let display = event_loop.display_handle().map(|handle| handle.as_raw());
        let is_on_x11 = matches!(display, Ok(RawDisplayHandle::Xlib(_) | RawDisplayHandle::Xcb(_)));
        Self { has_focus: true, is_captured: false, is_on_x11, echoes: EchoFilter::Off }
    }

    pub fn has_focus(&self) -> bool {
        self.has_focus
    }

    pub fn set_focus(&mut self, window: &Window, has_focus: bool) {
        self.has_focus = has_focus;
        self.release(window);
    }

    /// Once a frame, so that a grab which the system refused is tried again.
    pub fn update(&mut self, window: &Window, is_playing: bool) {
        if !(is_playing && self.has_focus) {
            return self.release(window);
        }
        // X11 refuses the first, and macOS the second.
        let modes = [CursorGrabMode::Locked, CursorGrabMode::Confined];
        if !self.is_captured && modes.into_iter().any(|mode| window.set_cursor_grab(mode).is_ok()) {
            self.is_captured = true;
            self.echoes = if self.is_on_x11 { EchoFilter::Listening } else { EchoFilter::Off };
            window.set_cursor_visible(false);
        }
    }

    fn release(&mut self, window: &Window) {
        if std::mem::take(&mut self.is_captured) {
            window.set_cursor_grab(CursorGrabMode::None).ok();
            window.set_cursor_visible(true);
        }
    }

    /// The part of a raw motion that turns the view.
    pub fn motion(&mut self, counts: Vec2) -> Vec2 {
        if self.is_captured { self.echoes.pass(counts) } else { Vec2::ZERO }
    }
}
