//! Passes frame samples to the profiler's overlay, and to a capture while one is being recorded.

use anyhow::{Context, Result, ensure};

use super::Frontend;
use super::run_summary::summarize_run;
use crate::app::session::GameSession;
use crate::console::ToggleablePanel;
use crate::profile::{FramePacingLimits, FrameSample, ProfileRun, ProfileSummary, SystemInfo};
use crate::ui::ProfilerResourceStats;

/// A forgotten capture ends after this many frames, which is a minute at 240 frames a second.
const MAX_CAPTURE_FRAMES: usize = 14_400;
const SCREENSHOT_FILE: &str = "capture.png";

impl Frontend {
    pub fn record_sample(
        &mut self,
        sample: FrameSample,
        session: &GameSession,
        pacing: FramePacingLimits,
    ) {
        if let Some(frames) = &mut self.capture {
            frames.push(sample.clone());
            self.ui.profiler.captured_frames = Some(frames.len());
            if frames.len() == MAX_CAPTURE_FRAMES
                && let Err(error) = self.finish_capture(session)
            {
                self.notices.failure(&error);
            }
        }
        if let Some(dropped) = self.ui.profiler.record(sample)
            && let Some(renderer) = &mut self.renderer
        {
            renderer.recycle_sample(dropped);
        }
        if self.ui.shows(ToggleablePanel::Profiler)
            && let Some(renderer) = &self.renderer
        {
            let memory = renderer.memory();
            let ticks = session.tick_meter.last_second;
            let pools = self.pool_stats(session);
            self.ui.profiler.set_resources(ProfilerResourceStats { memory, ticks, pools, pacing });
        }
    }

    pub(super) fn start_capture(&mut self) {
        self.ui.profiler.captured_frames = Some(self.capture.get_or_insert_default().len());
    }

    /// Writes what `profile --out` would, with a screenshot of the last frame.
    pub(super) fn finish_capture(&mut self, session: &GameSession) -> Result<()> {
        let frames =
            self.capture.take().context("no capture is running; `capture on` starts one")?;
        self.ui.profiler.captured_frames = None;
        ensure!(!frames.is_empty(), "no frame was drawn during the capture");
        let folder = self.launch.timestamped_path("captures");
        let size = self.size;
        let seed = self.launch.seed;
        self.screenshot(&folder.join(SCREENSHOT_FILE), session)?;
        let renderer = self.renderer(session)?;
        let run =
            summarize_run("capture", size, renderer, session.settings.camera.fov, seed, frames);
        let runs = vec![ProfileRun { picture: Some(SCREENSHOT_FILE.to_owned()), ..run }];
        ProfileSummary { adapter: renderer.gpu.describe(), host: SystemInfo::current(), runs }
            .export(&folder)?;
        let report = folder.join("report.html");
        self.notices.info(self.ui.language.format("hud.saved", &[("path", &report.display())]));
        Ok(())
    }
}
