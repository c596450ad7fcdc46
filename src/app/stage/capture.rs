//! Where timed frames go: to the overlay, and into a capture while one is being recorded.

use anyhow::{Context, Result, ensure};

use super::Stage;
use crate::app::profiling::run_of;
use crate::app::session::Session;
use crate::console::Panel;
use crate::profile::{FrameSample, Host, Pacing, Run, Summary};
use crate::ui::Surroundings;

/// A capture that was forgotten ends here: after a minute at 240 frames a second.
const LONGEST_CAPTURE: usize = 14_400;
const PICTURE: &str = "capture.png";

impl Stage {
    pub fn observe(&mut self, sample: FrameSample, session: &Session, pacing: Pacing) {
        if let Some(frames) = &mut self.capture {
            frames.push(sample.clone());
            self.ui.profiler.captured = Some(frames.len());
            if frames.len() == LONGEST_CAPTURE
                && let Err(error) = self.finish_capture(session)
            {
                self.notify(format!("{error:#}"));
            }
        }
        self.ui.profiler.record(sample);
        if let Some(renderer) = self.renderer.as_ref().filter(|_| self.ui.shows(Panel::Profiler)) {
            let memory = renderer.memory();
            let ticks = session.meter.last_second;
            let pools = self.pools(session);
            self.ui.profiler.update(Surroundings { memory, ticks, pools, pacing });
        }
    }

    pub(super) fn start_capture(&mut self) {
        self.ui.profiler.captured = Some(self.capture.get_or_insert_default().len());
    }

    /// Writes what `profile --out` would, with a picture of the last moment.
    pub(super) fn finish_capture(&mut self, session: &Session) -> Result<()> {
        let frames =
            self.capture.take().context("no capture is running; `capture on` starts one")?;
        self.ui.profiler.captured = None;
        ensure!(!frames.is_empty(), "no frame was drawn during the capture");
        let folder = self.launch.new_file("captures");
        let size = self.size;
        let seed = self.launch.seed;
        self.screenshot(&folder.join(PICTURE), session)?;
        let renderer = self.renderer(session)?;
        let run = run_of("capture", size, renderer, (session.settings.camera.fov, seed), frames);
        let runs = vec![Run { picture: Some(PICTURE.to_owned()), ..run }];
        Summary { adapter: renderer.gpu.describe(), host: Host::this(), runs }.export(&folder)?;
        let report = folder.join("report.html");
        self.notify(self.ui.language.fill("hud.saved", &[("path", &report.display())]));
        Ok(())
    }
}
