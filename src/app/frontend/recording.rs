//! Passes frame samples to the flight recorder and to any capture, and writes what either holds.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use anyhow::{Context, Result, anyhow, ensure};
use image::RgbImage;

use super::run_summary::summarize_run;
use super::{Frontend, image_file};
use crate::app::session::GameSession;
use crate::base::disk;
use crate::base::trace::{self, SpanKind};
use crate::console::{FrameChoice, ToggleablePanel};
use crate::profile::{
    FramePacingLimits, FrameSample, HitchCause, ProfileRun, ProfileSummary, REPORT_FILE,
    RecorderState, SystemInfo, report_texels,
};
use crate::render::{FrameInspection, SnapshotRequest};
use crate::ui::ProfilerResourceStats;

/// A forgotten capture ends after this many frames, which is a minute at 240 frames a second.
const MAX_CAPTURE_FRAMES: usize = 14_400;
const SCREENSHOT_FILE: &str = "capture.png";

/// Frames that are ready to be written, with all else that their exports need.
struct Recording {
    folder: PathBuf,
    picture: RgbImage,
    summary: ProfileSummary,
}

impl Recording {
    /// Returns the report's path.
    fn write(mut self) -> Result<PathBuf> {
        let _span = trace::span(SpanKind::Export);
        image_file::save(&self.picture, &self.folder.join(SCREENSHOT_FILE))?;
        self.summary.export(&self.folder)?;
        Ok(self.folder.join(REPORT_FILE))
    }
}

/// The threads that are writing recordings. Dropping this waits for them, so quitting loses none.
#[derive(Default)]
pub struct RecordingWriters(Vec<JoinHandle<Result<PathBuf>>>);

impl Drop for RecordingWriters {
    fn drop(&mut self) {
        for writer in self.0.drain(..) {
            if let Ok(Err(error)) = writer.join() {
                tracing::error!("{error:#}");
            }
        }
    }
}

impl Frontend {
    pub fn record_sample(
        &mut self,
        sample: FrameSample,
        session: &GameSession,
        pacing: FramePacingLimits,
    ) {
        if let Some(frames) = &mut self.capture {
            frames.push_back(sample.clone());
            self.ui.profiler.captured_frames = Some(frames.len());
            if frames.len() == MAX_CAPTURE_FRAMES
                && let Err(error) = self.finish_capture(session)
            {
                self.notices.failure(&error);
            }
        }
        if self.ui.menu.comparison().is_some() {
            self.ui.machine.comparison_costs.record(&sample);
        }
        let was_armed = self.ui.profiler.recorder.state() == RecorderState::Armed;
        self.ui.profiler.record(sample, |dropped| {
            if let Some(renderer) = &mut self.renderer {
                renderer.recycle_sample(dropped);
            }
        });
        if was_armed && self.ui.profiler.is_frozen() {
            self.ui.show(ToggleablePanel::Profiler, true);
        }
        if self.ui.shows_profiling()
            && let Some(renderer) = &self.renderer
        {
            let memory = renderer.memory();
            let ticks = session.tick_meter.last_second;
            let pools = self.pool_stats(session);
            self.ui.profiler.set_resources(ProfilerResourceStats { memory, ticks, pools, pacing });
            self.ui.profiler.recorder.find_hitches();
        }
        self.report_finished_writers();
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
        let report = self.prepare_recording(frames, session)?.write()?;
        self.report_saved(&report);
        Ok(())
    }

    /// Writes what the flight recorder holds. In a window the game goes on meanwhile.
    pub(super) fn keep_recording(&mut self, session: &GameSession) -> Result<()> {
        let frames = self.ui.profiler.recorder.frames().clone();
        ensure!(!frames.is_empty(), "no frame has been drawn yet");
        let recording = self.prepare_recording(frames, session)?;
        if self.surface.is_some() {
            self.writers.0.push(trace::spawn("export", || recording.write())?);
        } else {
            self.report_saved(&recording.write()?);
        }
        Ok(())
    }

    fn report_finished_writers(&mut self) {
        let Some(index) = self.writers.0.iter().position(JoinHandle::is_finished) else { return };
        let outcome = self.writers.0.swap_remove(index).join();
        match outcome.unwrap_or_else(|_| Err(anyhow!("the recording was not written"))) {
            Ok(report) => self.report_saved(&report),
            Err(error) => self.notices.failure(&error),
        }
    }

    fn report_saved(&self, path: &Path) {
        self.notices.info(self.ui.language.format("hud.saved", &[("path", &path.display())]));
    }

    fn prepare_recording(
        &mut self,
        frames: VecDeque<FrameSample>,
        session: &GameSession,
    ) -> Result<Recording> {
        let _span = trace::span(SpanKind::Readback);
        // The inspector would hide the whole scene.
        let is_inspecting = self.ui.shows(ToggleablePanel::Inspector);
        self.ui.show(ToggleablePanel::Inspector, false);
        let picture = self.take_picture(session);
        self.ui.show(ToggleablePanel::Inspector, is_inspecting);
        let picture = picture?;
        let (size, fov, seed) = (self.size, session.settings.camera.fov, session.client().seed);
        let run = summarize_run("capture", size, self.renderer(session)?, fov, seed, frames);
        let request = if session.may_use_debug_views() {
            SnapshotRequest::All { max_texels: report_texels(1) }
        } else {
            SnapshotRequest::Nothing
        };
        let FrameInspection { layout: graph, snapshots } = self.inspect(request, session)?;
        let run = ProfileRun { picture: Some(SCREENSHOT_FILE.to_owned()), graph, snapshots, ..run };
        let adapter = self.renderer(session)?.gpu.describe();
        let summary = ProfileSummary { adapter, host: SystemInfo::current(), runs: vec![run] };
        Ok(Recording { folder: self.launch.timestamped_path("captures"), picture, summary })
    }

    pub(super) fn pick_frame(&mut self, choice: FrameChoice) -> Result<()> {
        let recorder = &mut self.ui.profiler.recorder;
        let newest =
            recorder.frames().len().checked_sub(1).context("no frame has been drawn yet")?;
        match choice {
            FrameChoice::Ago(frames) => {
                let too_old = || format!("the recorder holds only {} frames", newest + 1);
                recorder.pick(newest.checked_sub(frames).with_context(too_old)?);
            }
            FrameChoice::WorstHitch => {
                recorder.find_hitches();
                let hitches = recorder.hitches().filter(|(_, it)| it.cause != HitchCause::Loading);
                let worst = hitches.max_by(|a, b| a.1.excess_ms().total_cmp(&b.1.excess_ms()));
                recorder.pick(worst.context("the recorder holds no hitch")?.0);
            }
        }
        Ok(())
    }

    /// Writes the script for the picked frame's view, or else for the present one.
    pub(super) fn save_view(&mut self, path: Option<&str>, session: &GameSession) -> Result<()> {
        let recorder = &self.ui.profiler.recorder;
        let picked = recorder.picked().and_then(|index| recorder.frames()[index].view.clone());
        let view = picked.unwrap_or_else(|| self.view_recorder.view(session, 1.0, self.size));
        let default_path = || self.launch.timestamped_path("captures").with_extension("txt");
        let path = path.map_or_else(default_path, PathBuf::from);
        disk::write(&path, view.script())?;
        self.report_saved(&path);
        Ok(())
    }
}
