//! Creates a window, and tells which window system it is on.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{Icon, Window};

use crate::render::Size;

const ICON: &[u8] = include_bytes!("../../../packaging/icon.png");
/// A first window leaves the rest of its monitor for a title bar and a task bar.
const MAX_MONITOR_SHARE: f64 = 0.85;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum WindowSystem {
    X11,
    Wayland,
    Windows,
    #[strum(to_string = "macOS")]
    MacOs,
}

impl WindowSystem {
    pub fn of(display: &impl HasDisplayHandle) -> Self {
        match display.display_handle().map(|handle| handle.as_raw()) {
            Ok(RawDisplayHandle::Wayland(_)) => Self::Wayland,
            Ok(RawDisplayHandle::Windows(_)) => Self::Windows,
            Ok(RawDisplayHandle::AppKit(_)) => Self::MacOs,
            _ => Self::X11,
        }
    }
}

pub fn event_loop() -> Result<EventLoop<()>> {
    EventLoop::new().map_err(|error| {
        tracing::debug!("{error}");
        anyhow!("cannot open a window: there is no display. `nightglass run SCRIPT` and `nightglass profile` need none")
    })
}

#[derive(Clone, Copy)]
pub enum InitialWindowSize {
    /// The player asked for exactly this size.
    Pixels(Size),
    /// The size grows with the monitor's scale factor, as far as the monitor has room.
    Points(Size),
}

pub fn create_window(event_loop: &ActiveEventLoop, size: InitialWindowSize) -> Result<Arc<Window>> {
    let size: winit::dpi::Size = match size {
        InitialWindowSize::Pixels(size) => PhysicalSize::<u32>::from(size).into(),
        InitialWindowSize::Points(size) => {
            let monitor = event_loop.primary_monitor().or(event_loop.available_monitors().next());
            let room = monitor.map(|monitor| monitor.size().to_logical(monitor.scale_factor()));
            fitted(size, room).into()
        }
    };
    let icon = image::load_from_memory(ICON)?.into_rgba8();
    let icon = Icon::from_rgba(icon.to_vec(), icon.width(), icon.height())?;
    let attributes = Window::default_attributes()
        .with_title("Nightglass")
        .with_window_icon(Some(icon))
        .with_inner_size(size);
    // A desktop finds `nightglass.desktop` by this name, which is Wayland's app id and X11's class.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
        attributes,
        "nightglass",
        "nightglass",
    );
    event_loop.create_window(attributes).map(Arc::new).context("cannot open a window")
}

/// Shrinks `size` in proportion until it fits on `monitor`.
fn fitted(size: Size, monitor: Option<LogicalSize<f64>>) -> LogicalSize<f64> {
    let [width, height] = size.map(f64::from);
    let max_scale =
        monitor.map(|room| (room.width / width).min(room.height / height) * MAX_MONITOR_SHARE);
    let scale = max_scale.filter(|scale| *scale > 0.0).unwrap_or(1.0).min(1.0);
    LogicalSize::new((width * scale).round(), (height * scale).round())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_window_keeps_its_shape_and_never_overhangs_its_monitor() {
        let on = |width: f64, height: f64| -> Size {
            fitted([1280, 720], Some(LogicalSize::new(width, height))).into()
        };
        assert_eq!(
            [on(1920.0, 1080.0), on(1280.0, 720.0), on(0.0, 0.0)],
            [[1280, 720], [1088, 612], [1280, 720]]
        );
    }
}
