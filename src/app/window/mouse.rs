//! Captures the mouse while playing, gives it back, and counts the wheel's notches.

use glam::Vec2;
use winit::dpi::PhysicalPosition;
use winit::event::MouseScrollDelta;
use winit::window::{CursorGrabMode, Window};

use crate::app::platform;
use crate::app::platform::window::WindowSystem;
use crate::input::MouseEchoFilter;
use crate::settings::InputKey;

/// A touchpad scrolls this many pixels for one notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 40.0;

pub struct MouseCapture {
    /// The focus is assumed until the system says otherwise, since with no window manager it never says.
    has_focus: bool,
    is_captured: bool,
    system: WindowSystem,
    echoes: MouseEchoFilter,
}

impl MouseCapture {
    pub fn new(system: WindowSystem) -> Self {
        Self { has_focus: true, is_captured: false, system, echoes: MouseEchoFilter::Off }
    }

    pub fn is_captured(&self) -> bool {
        self.is_captured
    }

    pub fn has_focus(&self) -> bool {
        self.has_focus
    }

    pub fn set_focus(&mut self, window: &Window, has_focus: bool) {
        self.has_focus = has_focus;
        self.release(window);
    }

    /// This runs on every frame, so that a grab which the system refused is tried again.
    pub fn update(&mut self, window: &Window, is_playing: bool) {
        if !(is_playing && self.has_focus) {
            return self.release(window);
        }
        if !self.is_captured && self.grab(window) {
            self.is_captured = true;
            let has_echoes = self.system == WindowSystem::X11;
            self.echoes =
                if has_echoes { MouseEchoFilter::Listening } else { MouseEchoFilter::Off };
            window.set_cursor_visible(false);
        }
    }

    /// A lock pins the pointer wherever it is, even over another program, which a shot would then click.
    fn grab(&self, window: &Window) -> bool {
        let mode = match self.system {
            // X11 has no lock, and Windows keeps a confined pointer that is hidden at the window's centre.
            WindowSystem::X11 | WindowSystem::Windows => CursorGrabMode::Confined,
            // Wayland's lock takes hold only once the pointer is over the window.
            WindowSystem::Wayland => CursorGrabMode::Locked,
            WindowSystem::MacOs => {
                let size = window.inner_size();
                window
                    .set_cursor_position(PhysicalPosition::new(size.width / 2, size.height / 2))
                    .ok();
                CursorGrabMode::Locked
            }
        };
        window.set_cursor_grab(mode).is_ok()
    }

    fn release(&mut self, window: &Window) {
        if std::mem::take(&mut self.is_captured) {
            window.set_cursor_grab(CursorGrabMode::None).ok();
            window.set_cursor_visible(true);
            platform::free_pointer();
        }
    }

    /// Returns the part of a raw motion that turns the view.
    pub fn look_motion(&mut self, counts: Vec2) -> Vec2 {
        if self.is_captured { self.echoes.filter(counts) } else { Vec2::ZERO }
    }
}

/// Turns a wheel's or a touchpad's scrolling into presses of two keys.
#[derive(Default)]
pub struct MouseWheel {
    /// The part of a notch that has been scrolled, and not yet acted on.
    notches: f32,
}

impl MouseWheel {
    pub fn scroll(&mut self, delta: MouseScrollDelta) -> Option<InputKey> {
        self.notches += match delta {
            MouseScrollDelta::LineDelta(_, lines) => lines,
            MouseScrollDelta::PixelDelta(pixels) => (pixels.y / PIXELS_PER_NOTCH) as f32,
        };
        let key = if self.notches >= 1.0 {
            InputKey::WheelUp
        } else if self.notches <= -1.0 {
            InputKey::WheelDown
        } else {
            return None;
        };
        self.notches = 0.0;
        Some(key)
    }
}
