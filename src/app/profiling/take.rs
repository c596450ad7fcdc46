//! One run, while it is being timed.

use std::path::Path;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::{Plan, Timed, WARM_UP_FRAMES, run_of};
use crate::app::picture;
use crate::profile::{Adapter, FrameSample, ModelTally, Run};

pub struct Take<'a> {
    timed: Box<dyn Timed + 'a>,
    name: &'a str,
    picture: Option<String>,
    samples: Vec<FrameSample>,
    tally: ModelTally,
}

impl<'a> Take<'a> {
    /// Warms up, and saves the picture.
    pub fn begin(mut timed: Box<dyn Timed + 'a>, name: &'a str, plan: &Plan) -> Result<Self> {
        let tier = timed.renderer()?.graphics().tier;
        tracing::info!("timing {} frames of {name} on {tier}", plan.frames);
        let warm_up = |timed: &mut dyn Timed| {
            (0..WARM_UP_FRAMES).try_for_each(|_| timed.frame(0.0).map(drop))
        };
        warm_up(&mut *timed)?;
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        let picture = plan.out.as_ref().map(|_| format!("{stem}-{tier}.png"));
        if let Some((folder, file)) = plan.out.as_ref().zip(picture.as_ref()) {
            picture::save(&timed.picture()?, &folder.join(file))?;
            // In a window, the frames still in flight have waited for that.
            if plan.in_window {
                warm_up(&mut *timed)?;
            }
        }
        Ok(Self { timed, name, picture, samples: Vec::new(), tally: ModelTally::default() })
    }

    pub fn finish(mut self, seed: u64) -> Result<(Run, Adapter)> {
        let size = self.timed.size();
        let view = (self.timed.fov(), seed);
        let renderer = self.timed.renderer()?;
        let models = self.tally.means(self.samples.len());
        let run = run_of(self.name, size, renderer, view, self.samples);
        Ok((Run { picture: self.picture, models, ..run }, renderer.gpu.describe()))
    }
}

/// Each draws a frame in turn.
pub fn time(takes: &mut [Take], frames: usize) -> Result<()> {
    // It shows only on a terminal.
    let bar = ProgressBar::new(frames as u64)
        .with_style(ProgressStyle::with_template("{bar:40} {pos}/{len} {eta}")?);
    for frame in bar.wrap_iter(0..frames) {
        for take in takes.iter_mut() {
            take.samples.push(take.timed.frame(frame as f32 / frames as f32)?);
            take.timed.renderer()?.count_models(&mut take.tally);
        }
    }
    Ok(())
}
