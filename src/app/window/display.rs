//! Keeps the window's mode, monitor, size and adapter in step with the settings, and takes a change
//! back unless the player confirms it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::monitor::{MonitorHandle, VideoModeHandle};
use winit::window::{Fullscreen, Window};

use crate::app::platform::window::WindowSystem;
use crate::app::{Frontend, platform};
use crate::render::Size;
use crate::settings::{DisplaySettings, Settings, VideoOutputSettings, WindowMode};
use crate::ui::menu::MenuDialog;

const CONFIRMATION_TIME: Duration = Duration::from_secs(15);
/// For this long after the window moves, a pointer that seems to move may only have been left behind.
const SETTLING_TIME: Duration = Duration::from_millis(400);
/// The refresh rate of a monitor that does not give its own.
const DEFAULT_REFRESH_MILLIHERTZ: u32 = 60_000;
/// The menu offers these sizes for a window, besides the monitor's own.
const COMMON_SIZES: [Size; 7] =
    [[640, 360], [960, 540], [1280, 720], [1600, 900], [1920, 1080], [2560, 1440], [3840, 2160]];

struct UnconfirmedDisplayChange {
    before: VideoOutputSettings,
    /// `before` does not say how large a window was that the player had dragged to size.
    size: Size,
    since: Instant,
}

pub struct DisplayController {
    window: Arc<Window>,
    system: WindowSystem,
    /// The settings that the window was last given.
    applied: VideoOutputSettings,
    unconfirmed: Option<UnconfirmedDisplayChange>,
    /// The size to go back to when the window is next placed.
    restored_size: Option<Size>,
    /// The size to ask for as soon as the window has left full screen.
    wanted_size: Option<Size>,
    /// The window has left exclusive full screen only until it has the focus again.
    is_fullscreen_suspended: bool,
    /// The moment at which the window last moved or changed its size.
    last_moved: Instant,
    refresh_interval: Duration,
}

impl DisplayController {
    /// Places `window` as `output` says.
    pub fn new(
        window: Arc<Window>,
        system: WindowSystem,
        output: VideoOutputSettings,
        frontend: &mut Frontend,
    ) -> Self {
        let mut display = Self {
            window,
            system,
            applied: output,
            unconfirmed: None,
            restored_size: None,
            wanted_size: None,
            is_fullscreen_suspended: false,
            last_moved: Instant::now(),
            refresh_interval: Duration::ZERO,
        };
        display.place_window(frontend);
        display
    }

    /// Returns the refresh interval of the monitor that the window is on.
    pub fn refresh_interval(&self) -> Duration {
        self.refresh_interval
    }

    pub fn has_just_moved(&self) -> bool {
        self.last_moved.elapsed() < SETTLING_TIME
    }

    /// Notes that the player has set `output` by hand, and returns whether that needs confirming.
    pub fn begin_change(&mut self, output: &VideoOutputSettings, size: Size) -> bool {
        if self.applied != *output && self.unconfirmed.is_none() {
            let before = self.applied.clone();
            self.unconfirmed =
                Some(UnconfirmedDisplayChange { before, size, since: Instant::now() });
        }
        self.unconfirmed.is_some()
    }

    /// Returns the keys of the settings that the confirmed change has altered.
    pub fn confirm_change(&mut self, settings: &Settings) -> Vec<&'static str> {
        let Some(change) = self.unconfirmed.take() else { return Vec::new() };
        let before = Settings {
            display: DisplaySettings { output: change.before, ..DisplaySettings::default() },
            ..Settings::default()
        };
        let keys = VideoOutputSettings::KEYS.iter().copied();
        keys.filter(|key| before.get(key).ok() != settings.get(key).ok()).collect()
    }

    pub fn revert_change(&mut self, output: &mut VideoOutputSettings) {
        if let Some(change) = self.unconfirmed.take() {
            self.restored_size = Some(change.size);
            *output = change.before;
        }
    }

    /// Applies any change of the settings, and counts down for one that is not confirmed.
    pub fn update(&mut self, settings: &mut Settings, frontend: &mut Frontend) -> Result<()> {
        // Wayland ignores a size until the compositor has taken the window out of full screen.
        if let Some(size) = self.wanted_size.take_if(|_| self.window.fullscreen().is_none())
            && let Some(granted) = self.window.request_inner_size(PhysicalSize::<u32>::from(size))
        {
            self.on_resized(granted.into(), frontend);
        }
        if settings.display.output != self.applied {
            let before = std::mem::replace(&mut self.applied, settings.display.output.clone());
            if before.adapter != self.applied.adapter {
                frontend.open_window(&self.window, &self.applied, |_| {
                    Ok((settings.graphics, settings.strategy))
                })?;
                frontend.ui.machine.costs = Default::default();
            }
            self.place_window(frontend);
            if let Some(change) = &mut self.unconfirmed {
                change.since = Instant::now();
            }
        }
        let Some(change) = &self.unconfirmed else { return Ok(()) };
        let seconds_left = CONFIRMATION_TIME.saturating_sub(change.since.elapsed()).as_secs_f32();
        if seconds_left > 0.0 {
            frontend.ui.menu.show_dialog(MenuDialog::KeepOutput { seconds_left });
        } else {
            frontend.ui.menu.close_dialog();
            self.revert_change(&mut settings.display.output);
        }
        Ok(())
    }

    pub fn on_resized(&mut self, size: Size, frontend: &mut Frontend) {
        self.on_moved();
        if frontend.size != size {
            frontend.size = size;
            // The options' costs were measured at the old size.
            frontend.ui.machine.costs = Default::default();
        }
    }

    pub fn on_moved(&mut self) {
        self.last_moved = Instant::now();
        let monitor = self.window.current_monitor();
        let rate = monitor.and_then(|monitor| monitor.refresh_rate_millihertz());
        let millihertz = rate.filter(|rate| *rate > 0).unwrap_or(DEFAULT_REFRESH_MILLIHERTZ);
        self.refresh_interval = Duration::from_secs(1000) / millihertz;
    }

    /// A resolution is in pixels, but at another scale factor a window would keep its size in points.
    pub fn on_scale_factor_changed(&mut self) {
        if self.applied.mode == WindowMode::Windowed {
            self.wanted_size = self.applied.resolution.0;
        }
    }

    /// On Windows, exclusive full screen would stay on top of whatever Alt+Tab has picked.
    pub fn on_focus_changed(&mut self, has_focus: bool, frontend: &mut Frontend) {
        let is_exclusive = matches!(self.window.fullscreen(), Some(Fullscreen::Exclusive(_)));
        if !has_focus && is_exclusive && self.system == WindowSystem::Windows {
            self.is_fullscreen_suspended = true;
            self.window.set_fullscreen(None);
            self.window.set_minimized(true);
        } else if has_focus && self.is_fullscreen_suspended {
            self.is_fullscreen_suspended = false;
            self.window.set_minimized(false);
            self.place_window(frontend);
        }
    }

    fn place_window(&mut self, frontend: &mut Frontend) {
        self.on_moved();
        let window = &self.window;
        let language = &frontend.ui.language;
        let VideoOutputSettings { mode, monitor: number, resolution, .. } = self.applied;
        let monitors: Vec<MonitorHandle> = window.available_monitors().collect();
        // Monitors are numbered from 1, and 0 leaves the window where it is.
        let index = (number.round() as usize).checked_sub(1);
        let chosen = index.and_then(|index| monitors.get(index).cloned());
        if index.is_some() && chosen.is_none() {
            frontend.notices.info(language.format("notice.no_monitor", &[("number", &number)]));
        }
        let restored_size = self.restored_size.take();
        let monitor = chosen.clone().or_else(|| window.current_monitor());
        // Wayland lets no program change a monitor's mode.
        let is_exclusive = mode == WindowMode::Fullscreen && self.system != WindowSystem::Wayland;
        let video_modes = match &monitor {
            Some(monitor) if is_exclusive => video_modes(monitor),
            _ => Vec::new(),
        };
        self.wanted_size = None;
        match (mode, best_video_mode(&video_modes, resolution.0)) {
            (WindowMode::Windowed, _) => {
                self.wanted_size = resolution.0.or(restored_size);
                make_windowed(window, self.wanted_size, chosen);
            }
            (WindowMode::Fullscreen, Some(video_mode)) => {
                window.set_fullscreen(Some(Fullscreen::Exclusive(video_mode)))
            }
            (WindowMode::Fullscreen | WindowMode::Borderless, _) => {
                let native_size = monitor.as_ref().map(|monitor| Size::from(monitor.size()));
                let wants_other_size = resolution.0.is_some() && resolution.0 != native_size;
                if mode == WindowMode::Fullscreen && wants_other_size {
                    frontend.notices.info(language.text("notice.no_resolution"));
                }
                window.set_fullscreen(Some(Fullscreen::Borderless(monitor.clone())));
            }
        }
        // Some systems resize at once, and send no event.
        frontend.size = window.inner_size().into();
        let machine = &mut frontend.ui.machine;
        machine.monitors =
            monitors.iter().map(|monitor| monitor.name().unwrap_or_default()).collect();
        machine.resolutions = resolutions(monitor.as_ref(), &video_modes);
    }
}

fn video_modes(monitor: &MonitorHandle) -> Vec<VideoModeHandle> {
    let can_list = platform::can_list_video_modes(&monitor.name().unwrap_or_default());
    if can_list { monitor.video_modes().collect() } else { Vec::new() }
}

/// Returns the fastest mode of `size` that the driver accepts. Without a size, the largest wins.
fn best_video_mode(modes: &[VideoModeHandle], size: Option<Size>) -> Option<VideoModeHandle> {
    let mut fitting: Vec<&VideoModeHandle> =
        modes.iter().filter(|mode| size.is_none_or(|size| mode.size() == size.into())).collect();
    fitting.sort_by_key(|mode| {
        (mode.size().width * mode.size().height, mode.refresh_rate_millihertz(), mode.bit_depth())
    });
    let is_accepted = |mode: &&VideoModeHandle| {
        let monitor = mode.monitor().name().unwrap_or_default();
        let hertz = mode.refresh_rate_millihertz() / 1000;
        platform::accepts_video_mode(&monitor, mode.size().into(), hertz)
    };
    fitting.into_iter().rfind(is_accepted).cloned()
}

/// A window that has to change monitors is centred there, at the `size` that it is about to have.
fn make_windowed(window: &Window, size: Option<Size>, monitor: Option<MonitorHandle>) {
    window.set_fullscreen(None);
    if let Some(monitor) = monitor
        && window.current_monitor().as_ref() != Some(&monitor)
    {
        let origin = monitor.position();
        let size = size.map_or(window.outer_size(), PhysicalSize::from);
        let margin = |outer: u32, inner: u32| (outer.saturating_sub(inner) / 2).cast_signed();
        let x = margin(monitor.size().width, size.width);
        let y = margin(monitor.size().height, size.height);
        window.set_outer_position(PhysicalPosition::new(origin.x + x, origin.y + y));
    }
}

/// Returns the resolutions that the menu offers, the largest first. Without `video_modes`, they are
/// the monitor's own size and the common sizes that fit it.
fn resolutions(monitor: Option<&MonitorHandle>, video_modes: &[VideoModeHandle]) -> Vec<Size> {
    let mut sizes: Vec<Size> = video_modes.iter().map(|mode| mode.size().into()).collect();
    if sizes.is_empty() {
        let native: Option<Size> = monitor.map(|monitor| monitor.size().into());
        let fits = |size: &Size| native.is_none_or(|max| size[0] <= max[0] && size[1] <= max[1]);
        sizes.extend(COMMON_SIZES.into_iter().filter(fits));
        sizes.extend(native);
    }
    sizes.sort_by(|a, b| b.cmp(a));
    sizes.dedup();
    sizes
}
