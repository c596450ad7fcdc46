//! Puts the window where the settings say, and takes a change back unless the player confirms it.

use std::time::{Duration, Instant};

use anyhow::Result;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::monitor::{MonitorHandle, VideoModeHandle};
use winit::window::{Fullscreen, Window};

use super::GameWindow;
use super::system::WindowSystem;
use crate::app::platform;
use crate::render::Size;
use crate::settings::{DisplaySettings, Settings, VideoOutputSettings, WindowMode};
use crate::ui::menu::MenuDialog;

const CONFIRMATION_TIME: Duration = Duration::from_secs(15);
/// The refresh rate of a monitor that does not give its own.
const DEFAULT_REFRESH_MILLIHERTZ: u32 = 60_000;
/// Offered for a window, besides the monitor's own.
const COMMON_SIZES: [Size; 7] =
    [[640, 360], [960, 540], [1280, 720], [1600, 900], [1920, 1080], [2560, 1440], [3840, 2160]];

/// A change that has not been confirmed.
pub struct UnconfirmedDisplayChange {
    before: VideoOutputSettings,
    /// `before` does not say how large a window was that the player had dragged to size.
    size: Size,
    since: Instant,
}

impl GameWindow {
    /// For a change that the player has just made to `key`.
    pub(super) fn try_output(&mut self, key: &str) {
        if self.output != self.game.session.settings.display.output {
            let before = self.output.clone();
            let size = self.game.frontend.size;
            self.probation.get_or_insert(UnconfirmedDisplayChange {
                before,
                size,
                since: Instant::now(),
            });
        } else if self.probation.is_none() {
            self.save(key);
        }
    }

    pub(super) fn keep_output(&mut self) {
        let Some(UnconfirmedDisplayChange { before: output, .. }) = self.probation.take() else {
            return;
        };
        let before = Settings {
            display: DisplaySettings { output, ..DisplaySettings::default() },
            ..Settings::default()
        };
        for key in VideoOutputSettings::KEYS {
            if before.get(key).ok() != self.game.session.settings.get(key).ok() {
                self.save(key);
            }
        }
    }

    pub(super) fn revert_output(&mut self) {
        if let Some(UnconfirmedDisplayChange { before, size, .. }) = self.probation.take() {
            self.restored_size = Some(size);
            self.game.session.settings.display.output = before;
        }
    }

    /// Once a frame.
    pub(super) fn follow_output(&mut self) -> Result<()> {
        // Wayland ignores a size until the compositor has taken the window out of full screen.
        if let Some(size) = self.wanted_size.take_if(|_| self.window.fullscreen().is_none())
            && let Some(granted) = self.window.request_inner_size(PhysicalSize::<u32>::from(size))
        {
            self.resize(granted.into());
        }
        let wanted = &self.game.session.settings.display.output;
        if *wanted != self.output {
            let before = std::mem::replace(&mut self.output, wanted.clone());
            if before.adapter != self.output.adapter {
                self.reopen_adapter()?;
            } else {
                self.place_window();
            }
            for probation in self.probation.iter_mut() {
                probation.since = Instant::now();
            }
        }
        let Some(probation) = &self.probation else { return Ok(()) };
        let seconds_left =
            CONFIRMATION_TIME.saturating_sub(probation.since.elapsed()).as_secs_f32();
        if seconds_left > 0.0 {
            self.game.frontend.ui.menu.show_dialog(MenuDialog::KeepOutput { seconds_left });
        } else {
            self.game.frontend.ui.menu.close_dialog();
            self.revert_output();
        }
        Ok(())
    }

    fn reopen_adapter(&mut self) -> Result<()> {
        let stage = &mut self.game.frontend;
        let graphics = self.game.session.settings.graphics;
        stage.open_window(&self.window, &self.output, |_| Ok(graphics))?;
        stage.ui.machine.costs = Default::default();
        self.egui = super::game_window::egui_state(stage, &self.window);
        self.place_window();
        Ok(())
    }

    /// A resolution is in pixels, but a window that meets another scale factor keeps its size in points.
    pub(super) fn keep_pixel_size(&mut self) {
        if self.output.mode == WindowMode::Windowed {
            self.wanted_size = self.output.resolution.0;
        }
    }

    /// On Windows, exclusive full screen would stay on top of whatever Alt+Tab has picked.
    pub(super) fn follow_focus(&mut self, has_focus: bool) {
        let is_exclusive = matches!(self.window.fullscreen(), Some(Fullscreen::Exclusive(_)));
        if !has_focus && is_exclusive && self.system == WindowSystem::Windows {
            self.has_yielded = true;
            self.window.set_fullscreen(None);
            self.window.set_minimized(true);
        } else if has_focus && std::mem::take(&mut self.has_yielded) {
            self.window.set_minimized(false);
            self.place_window();
        }
    }

    /// After the window has moved or changed its size.
    pub(super) fn note_placement(&mut self) {
        self.placed = Instant::now();
        let rate = self.window.current_monitor().and_then(|it| it.refresh_rate_millihertz());
        let millihertz = rate.filter(|it| *it > 0).unwrap_or(DEFAULT_REFRESH_MILLIHERTZ);
        self.pacer.refresh = Duration::from_secs(1000) / millihertz;
    }

    pub(super) fn place_window(&mut self) {
        self.note_placement();
        let window = &self.window;
        let stage = &mut self.game.frontend;
        let VideoOutputSettings { mode, monitor: number, resolution, .. } = self.output;
        let monitors: Vec<MonitorHandle> = window.available_monitors().collect();
        let chosen =
            (number.round() as usize).checked_sub(1).map(|index| monitors.get(index).cloned());
        if chosen == Some(None) {
            stage.notify(stage.ui.language.format("notice.no_monitor", &[("number", &number)]));
        }
        let chosen = chosen.flatten();
        let restored = self.restored_size.take();
        let monitor = chosen.clone().or_else(|| window.current_monitor());
        // Wayland lets no program change a monitor's mode.
        let is_exclusive = mode == WindowMode::Fullscreen && self.system != WindowSystem::Wayland;
        let video_modes =
            monitor.as_ref().filter(|_| is_exclusive).map(video_modes).unwrap_or_default();
        self.wanted_size = None;
        match (mode, best_video_mode(&video_modes, resolution.0)) {
            (WindowMode::Windowed, _) => {
                self.wanted_size = resolution.0.or(restored);
                as_window(window, self.wanted_size, chosen);
            }
            (WindowMode::Fullscreen, Some(video_mode)) => {
                window.set_fullscreen(Some(Fullscreen::Exclusive(video_mode)))
            }
            (WindowMode::Fullscreen | WindowMode::Borderless, _) => {
                let own_size = monitor.as_ref().map(|it| Size::from(it.size()));
                if mode == WindowMode::Fullscreen
                    && resolution.0.is_some_and(|it| Some(it) != own_size)
                {
                    stage.notify(stage.ui.language.text("notice.no_resolution").to_owned());
                }
                window.set_fullscreen(Some(Fullscreen::Borderless(monitor.clone())));
            }
        }
        // Some systems resize at once, and send no event.
        stage.size = window.inner_size().into();
        stage.ui.machine.monitors =
            monitors.iter().map(|it| it.name().unwrap_or_default()).collect();
        stage.ui.machine.resolutions = resolutions(monitor.as_ref(), &video_modes);
    }
}

fn video_modes(monitor: &MonitorHandle) -> Vec<VideoModeHandle> {
    let can_list = platform::can_list_video_modes(&monitor.name().unwrap_or_default());
    if can_list { monitor.video_modes().collect() } else { Vec::new() }
}

/// The fastest of that size, or with none of the largest, that the driver will take.
fn best_video_mode(modes: &[VideoModeHandle], size: Option<Size>) -> Option<VideoModeHandle> {
    let mut fitting: Vec<&VideoModeHandle> =
        modes.iter().filter(|it| size.is_none_or(|size| it.size() == size.into())).collect();
    fitting.sort_by_key(|it| {
        (it.size().width * it.size().height, it.refresh_rate_millihertz(), it.bit_depth())
    });
    let is_accepted = |mode: &&VideoModeHandle| {
        let monitor = mode.monitor().name().unwrap_or_default();
        platform::accepts_video_mode(
            &monitor,
            mode.size().into(),
            mode.refresh_rate_millihertz() / 1000,
        )
    };
    fitting.into_iter().rfind(is_accepted).cloned()
}

/// It is centred if it has to change monitors, at the `size` that it is about to have.
fn as_window(window: &Window, size: Option<Size>, monitor: Option<MonitorHandle>) {
    window.set_fullscreen(None);
    if let Some(monitor) = monitor.filter(|it| window.current_monitor().as_ref() != Some(it)) {
        let corner = monitor.position();
        let room = monitor.size();
        let size = size.map_or(window.outer_size(), PhysicalSize::from);
        let margin = |room: u32, side: u32| (room.saturating_sub(side) / 2).cast_signed();
        let x = margin(room.width, size.width);
        let y = margin(room.height, size.height);
        window.set_outer_position(PhysicalPosition::new(corner.x + x, corner.y + y));
    }
}

/// The resolutions that the menu offers, the largest first. Without `video_modes`, they are the
/// monitor's own size and the common sizes that fit it.
fn resolutions(monitor: Option<&MonitorHandle>, video_modes: &[VideoModeHandle]) -> Vec<Size> {
    let mut sizes: Vec<Size> = video_modes.iter().map(|it| it.size().into()).collect();
    if sizes.is_empty() {
        let own: Option<Size> = monitor.map(|it| it.size().into());
        let fits = |size: &Size| own.is_none_or(|own| size[0] <= own[0] && size[1] <= own[1]);
        sizes.extend(COMMON_SIZES.into_iter().filter(fits).chain(own));
    }
    sizes.sort_by(|a, b| b.cmp(a));
    sizes.dedup();
    sizes
}
