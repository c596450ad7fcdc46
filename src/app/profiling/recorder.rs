//! Records the frames of one profiling run.

use std::path::Path;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::options::ProfileOptions;
use super::target::ProfileFrameSource;
use crate::app::frontend::image_file;
use crate::app::frontend::run_summary::summarize_run;
use crate::profile::{FrameSample, GpuAdapterInfo, ModelDrawCounter, ProfileRun};

pub struct ProfileRunRecorder<'a> {
    target: Box<dyn ProfileFrameSource + 'a>,
    name: &'a str,
    image_file: Option<String>,
    samples: Vec<FrameSample>,
    model_counts: ModelDrawCounter,
}

impl<'a> ProfileRunRecorder<'a> {
    /// Warms the target up, and saves an image of its first frame if there is a folder for the exports.
    pub fn begin(
        mut target: Box<dyn ProfileFrameSource + 'a>,
        name: &'a str,
        options: &ProfileOptions,
    ) -> Result<Self> {
        let tier = target.renderer()?.options().graphics.tier;
        tracing::info!("timing {} frames of {name} on {tier}", options.frames);
        target.warm_up()?;
        let mut saved_image = None;
        if let Some(folder) = &options.out {
            let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
            let file = format!("{stem}-{tier}.png");
            image_file::save(&target.read_image()?, &folder.join(&file))?;
            saved_image = Some(file);
            // In a window, the frames that were still in flight have been delayed by the readback.
            if options.in_window {
                target.warm_up()?;
            }
        }
        Ok(Self {
            target,
            name,
            image_file: saved_image,
            samples: Vec::new(),
            model_counts: ModelDrawCounter::default(),
        })
    }

    pub fn finish(mut self, seed: u64) -> Result<(ProfileRun, GpuAdapterInfo)> {
        let size = self.target.size();
        let fov = self.target.fov();
        let renderer = self.target.renderer()?;
        let models = self.model_counts.means(self.samples.len());
        let run = summarize_run(self.name, size, renderer, fov, seed, self.samples);
        Ok((ProfileRun { picture: self.image_file, models, ..run }, renderer.gpu.describe()))
    }
}

/// Records `frames` frames for each recorder. They take turns, a frame each.
pub fn record_interleaved(recorders: &mut [ProfileRunRecorder], frames: usize) -> Result<()> {
    // The progress bar shows only on a terminal.
    let bar = ProgressBar::new(frames as u64)
        .with_style(ProgressStyle::with_template("{bar:40} {pos}/{len} {eta}")?);
    for frame in bar.wrap_iter(0..frames) {
        for recorder in recorders.iter_mut() {
            recorder.samples.push(recorder.target.time_frame(frame as f32 / frames as f32)?);
            recorder.target.renderer()?.count_models(&mut recorder.model_counts);
        }
    }
    Ok(())
}
