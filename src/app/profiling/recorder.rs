//! One run, while it is being timed.

use std::path::Path;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::{ProfileOptions, ProfileTarget, WARM_UP_FRAMES, summarize_run};
use crate::app::frontend::image_file;
use crate::profile::{FrameSample, GpuAdapterInfo, ModelDrawCounter, ProfileRun};

pub struct ProfileRecorder<'a> {
    target: Box<dyn ProfileTarget + 'a>,
    name: &'a str,
    image_file: Option<String>,
    samples: Vec<FrameSample>,
    model_counts: ModelDrawCounter,
}

impl<'a> ProfileRecorder<'a> {
    /// Warms up, and saves the picture.
    pub fn begin(
        mut timed: Box<dyn ProfileTarget + 'a>,
        name: &'a str,
        plan: &ProfileOptions,
    ) -> Result<Self> {
        let tier = timed.renderer()?.graphics().tier;
        tracing::info!("timing {} frames of {name} on {tier}", plan.frames);
        let warm_up = |timed: &mut dyn ProfileTarget| {
            (0..WARM_UP_FRAMES).try_for_each(|_| timed.time_frame(0.0).map(drop))
        };
        warm_up(&mut *timed)?;
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        let picture = plan.out.as_ref().map(|_| format!("{stem}-{tier}.png"));
        if let Some((folder, file)) = plan.out.as_ref().zip(picture.as_ref()) {
            image_file::save(&timed.read_image()?, &folder.join(file))?;
            // In a window, the frames still in flight have waited for that.
            if plan.in_window {
                warm_up(&mut *timed)?;
            }
        }
        Ok(Self {
            target: timed,
            name,
            image_file: picture,
            samples: Vec::new(),
            model_counts: ModelDrawCounter::default(),
        })
    }

    pub fn finish(mut self, seed: u64) -> Result<(ProfileRun, GpuAdapterInfo)> {
        let size = self.target.size();
        let view = (self.target.fov(), seed);
        let renderer = self.target.renderer()?;
        let models = self.model_counts.means(self.samples.len());
        let run = summarize_run(self.name, size, renderer, view, self.samples);
        Ok((ProfileRun { picture: self.image_file, models, ..run }, renderer.gpu.describe()))
    }
}

/// Each draws a frame in turn.
pub fn record_interleaved(takes: &mut [ProfileRecorder], frames: usize) -> Result<()> {
    // It shows only on a terminal.
    let bar = ProgressBar::new(frames as u64)
        .with_style(ProgressStyle::with_template("{bar:40} {pos}/{len} {eta}")?);
    for frame in bar.wrap_iter(0..frames) {
        for take in takes.iter_mut() {
            take.samples.push(take.target.time_frame(frame as f32 / frames as f32)?);
            take.target.renderer()?.count_models(&mut take.model_counts);
        }
    }
    Ok(())
}
