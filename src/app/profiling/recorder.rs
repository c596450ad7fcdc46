//! Records the frames of one profiling run.

use std::collections::VecDeque;
use std::path::PathBuf;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::options::ProfileOptions;
use super::target::{ProfileFrameSource, WARM_UP_FRAMES};
use crate::app::frontend::image_file;
use crate::app::frontend::run_summary::summarize_run;
use crate::profile::{FrameSample, GpuAdapterInfo, ModelDrawCounter, ProfileRun};
use crate::render::{FrameInspection, GpuQueryLevel, SnapshotRequest};

pub struct ProfileRunRecorder<'a> {
    target: Box<dyn ProfileFrameSource + 'a>,
    /// Counting invocations slows a frame, so only this one before the run has them.
    counted_frame: FrameSample,
    samples: VecDeque<FrameSample>,
    model_counts: ModelDrawCounter,
}

impl<'a> ProfileRunRecorder<'a> {
    /// Warms the target up, and saves an image of its first frame if there is a `picture` to write.
    pub fn begin(
        mut target: Box<dyn ProfileFrameSource + 'a>,
        picture: Option<PathBuf>,
        options: &ProfileOptions,
    ) -> Result<Self> {
        target.warm_up(WARM_UP_FRAMES - 1)?;
        target.advance(0.0)?;
        let counted_frame = target.draw_still(GpuQueryLevel::TimesAndCounts)?;
        if let Some(path) = picture {
            image_file::save(&target.read_image()?, &path)?;
        }
        // In a window, the frames that were still in flight have been delayed by the readback.
        if options.in_window {
            target.warm_up(WARM_UP_FRAMES)?;
        }
        target.start_timing();
        let (samples, model_counts) = Default::default();
        Ok(Self { target, counted_frame, samples, model_counts })
    }

    /// `request` is for one more frame, which gives the run its graph.
    pub fn finish(
        mut self,
        name: &str,
        seed: u64,
        request: SnapshotRequest,
    ) -> Result<(ProfileRun, GpuAdapterInfo)> {
        let (size, fov) = (self.target.size(), self.target.fov());
        let models = self.model_counts.means(self.samples.len());
        let mut run = summarize_run(name, size, self.target.renderer()?, fov, seed, self.samples);
        for pass in &mut run.passes {
            let counted = self.counted_frame.pass(pass.mean.name);
            pass.mean.invocations = counted.and_then(|counted| counted.invocations);
        }
        self.target.advance(1.0)?;
        self.target.renderer()?.request_inspection(request);
        self.target.draw_still(GpuQueryLevel::Off)?;
        let renderer = self.target.renderer()?;
        let FrameInspection { layout: graph, snapshots } = renderer.take_inspection()?;
        Ok((ProfileRun { models, graph, snapshots, ..run }, renderer.gpu.describe()))
    }
}

/// Records `frames` frames for each recorder. They take turns, a frame each.
pub fn record_interleaved(recorders: &mut [ProfileRunRecorder], frames: usize) -> Result<()> {
    // The progress bar shows only on a terminal.
    let bar = ProgressBar::new(frames as u64)
        .with_style(ProgressStyle::with_template("{bar:40} {pos}/{len} {eta}")?);
    for frame in bar.wrap_iter(0..frames) {
        for recorder in recorders.iter_mut() {
            recorder.samples.push_back(recorder.target.time_frame(frame as f32 / frames as f32)?);
            recorder.target.renderer()?.count_models(&mut recorder.model_counts);
        }
    }
    Ok(())
}
