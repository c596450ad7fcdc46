//! Puts the window where the settings say, and takes a change back unless the player confirms it.

use std::time::{Duration, Instant};

use anyhow::Result;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::monitor::{MonitorHandle, VideoModeHandle};
use winit::window::{Fullscreen, Window};

use super::Playing;
use crate::render::Size;
use crate::settings::{Display, Output, Settings, WindowMode};
use crate::ui::menu::Dialog;

const PROBATION: Duration = Duration::from_secs(15);
/// Offered for a window, besides the monitor's own.
const COMMON_SIZES: [Size; 7] =
    [[640, 360], [960, 540], [1280, 720], [1600, 900], [1920, 1080], [2560, 1440], [3840, 2160]];

/// A change that has not been confirmed.
pub struct Probation {
    before: Output,
    /// `before` does not say how large a window was that the player had dragged to size.
    size: Size,
    since: Instant,
}

impl Playing {
    /// For a change that the player has just made to `key`.
    pub(super) fn try_output(&mut self, key: &str) {
        if self.output != self.game.session.settings.display.output {
            let (before, size) = (self.output.clone(), self.game.stage.size);
            self.probation.get_or_insert(Probation { before, size, since: Instant::now() });
        } else if self.probation.is_none() {
            self.save(key);
        }
    }

    pub(super) fn keep_output(&mut self) {
        let Some(Probation { before: output, .. }) = self.probation.take() else { return };
        let before =
            Settings { display: Display { output, ..Display::default() }, ..Settings::default() };
        for key in Output::KEYS {
            if before.get(key).ok() != self.game.session.settings.get(key).ok() {
                self.save(key);
            }
        }
    }

    pub(super) fn revert_output(&mut self) {
        if let Some(Probation { before, size, .. }) = self.probation.take() {
            self.restored_size = Some(size);
            self.game.session.settings.display.output = before;
        }
    }

    /// Once a frame.
    pub(super) fn follow_output(&mut self) -> Result<()> {
        let wanted = &self.game.session.settings.display.output;
        if *wanted != self.output {
            let before = std::mem::replace(&mut self.output, wanted.clone());
            if before.adapter != self.output.adapter {
                self.reopen_adapter()?;
            } else {
                self.place_window();
            }
            self.probation.iter_mut().for_each(|probation| probation.since = Instant::now());
        }
        let Some(probation) = &self.probation else { return Ok(()) };
        let seconds_left = PROBATION.saturating_sub(probation.since.elapsed()).as_secs_f32();
        if seconds_left > 0.0 {
            self.game.stage.ui.menu.show_dialog(Dialog::KeepOutput { seconds_left });
        } else {
            self.game.stage.ui.menu.close_dialog();
            self.revert_output();
        }
        Ok(())
    }

    fn reopen_adapter(&mut self) -> Result<()> {
        let (stage, graphics) = (&mut self.game.stage, self.game.session.settings.graphics);
        stage.open_window(&self.window, &self.output, |_| Ok(graphics))?;
        stage.ui.machine.costs = Default::default();
        self.egui = super::playing::egui_state(stage, &self.window);
        self.place_window();
        Ok(())
    }

    pub(super) fn place_window(&mut self) {
        self.placed = Instant::now();
        let (window, stage) = (&self.window, &mut self.game.stage);
        let Output { mode, monitor: number, resolution, .. } = self.output;
        let monitors: Vec<MonitorHandle> = window.available_monitors().collect();
        let chosen =
            (number.round() as usize).checked_sub(1).map(|index| monitors.get(index).cloned());
        if chosen == Some(None) {
            stage.notify(stage.ui.language.fill("notice.no_monitor", &[("number", &number)]));
        }
        let (chosen, restored) = (chosen.flatten(), self.restored_size.take());
        let monitor = chosen.clone().or_else(|| window.current_monitor());
        let video_mode = monitor.as_ref().and_then(|monitor| video_mode(monitor, resolution.0));
        match (mode, video_mode) {
            (WindowMode::Windowed, _) => as_window(window, resolution.0.or(restored), chosen),
            (WindowMode::Fullscreen, Some(video_mode)) => {
                window.set_fullscreen(Some(Fullscreen::Exclusive(video_mode)))
            }
            (WindowMode::Fullscreen | WindowMode::Borderless, _) => {
                if mode == WindowMode::Fullscreen {
                    stage.notify(stage.ui.language.say("notice.no_resolution").to_owned());
                }
                window.set_fullscreen(Some(Fullscreen::Borderless(monitor.clone())));
            }
        }
        // Some systems resize at once, and send no event.
        stage.size = window.inner_size().into();
        stage.ui.machine.monitors =
            monitors.iter().map(|it| it.name().unwrap_or_default()).collect();
        stage.ui.machine.resolutions = resolutions(monitor.as_ref(), mode);
    }
}

/// The fastest of that size, or with none of the largest.
fn video_mode(monitor: &MonitorHandle, size: Option<Size>) -> Option<VideoModeHandle> {
    let fitting =
        monitor.video_modes().filter(|it| size.is_none_or(|size| it.size() == size.into()));
    fitting.max_by_key(|it| {
        (it.size().width * it.size().height, it.refresh_rate_millihertz(), it.bit_depth())
    })
}

fn as_window(window: &Window, size: Option<Size>, monitor: Option<MonitorHandle>) {
    window.set_fullscreen(None);
    if let Some(size) = size {
        let _: Option<PhysicalSize<u32>> =
            window.request_inner_size(PhysicalSize::<u32>::from(size));
    }
    if let Some(monitor) = monitor.filter(|it| window.current_monitor().as_ref() != Some(it)) {
        let (corner, room, size) = (monitor.position(), monitor.size(), window.outer_size());
        let margin = |room: u32, side: u32| (room.saturating_sub(side) / 2).cast_signed();
        let (x, y) = (margin(room.width, size.width), margin(room.height, size.height));
        window.set_outer_position(PhysicalPosition::new(corner.x + x, corner.y + y));
    }
}

/// The largest first.
fn resolutions(monitor: Option<&MonitorHandle>, mode: WindowMode) -> Vec<Size> {
    let modes = monitor.into_iter().flat_map(MonitorHandle::video_modes).map(|it| it.size().into());
    let fits = |size: &Size| {
        monitor.is_none_or(|it| size[0] <= it.size().width && size[1] <= it.size().height)
    };
    let common =
        COMMON_SIZES.into_iter().filter(|size| mode != WindowMode::Fullscreen && fits(size));
    let mut sizes: Vec<Size> = modes.chain(common).collect();
    sizes.sort_by(|a, b| b.cmp(a));
    sizes.dedup();
    sizes
}
