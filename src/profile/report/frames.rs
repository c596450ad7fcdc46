//! A run's frames, packed for the report's scripts.

use std::collections::VecDeque;

use serde::Serialize;

use crate::profile::FrameSample;

/// A browser copes with this many frames of a run, which is all that the flight recorder holds.
const MAX_FRAMES: usize = 30_000;
const CPU_TRACK: &str = "cpu";
const GPU_TRACK: &str = "gpu";

/// Times are whole microseconds, which keeps the JSON short.
#[derive(Default, Serialize)]
pub struct ReportFrames {
    frame: Vec<i64>,
    cpu: Vec<i64>,
    gpu: Vec<Option<i64>>,
    /// The names of the tracks and of the slices.
    names: Vec<String>,
    /// Each frame has four numbers for a slice: its track, its name, its start and its length.
    slices: Vec<Vec<i64>>,
    setups: Vec<String>,
    /// Each frame's script is one of the setups and some more lines.
    views: Vec<Option<(usize, String)>>,
}

fn microseconds(ms: f32) -> i64 {
    (f64::from(ms) * 1000.0).round() as i64
}

impl ReportFrames {
    pub fn of(samples: &VecDeque<FrameSample>) -> Self {
        let mut frames = Self::default();
        for sample in samples.iter().take(MAX_FRAMES) {
            frames.begin_frame(sample.frame_ms, sample.cpu_ms(), sample.gpu_ms);
            let mut now = 0.0;
            for (stage, ms) in sample.stages.iter().filter(|(_, ms)| *ms > 0.0) {
                frames.add_slice(CPU_TRACK, stage.into(), now, ms);
                now += ms;
            }
            for (pass, ms) in sample.passes.iter().filter_map(|pass| Some((pass, pass.gpu_ms?))) {
                frames.add_slice(GPU_TRACK, pass.name, sample.cpu_ms() + pass.gpu_start_ms, ms);
            }
            // A span ends after those inside it, so going backward draws them over it.
            for span in sample.spans.iter().rev() {
                frames.add_slice(span.thread, span.kind.into(), span.start_ms, span.ms);
            }
            let view = sample.view.as_ref().map(|view| {
                if frames.setups.last().is_none_or(|last| *last != *view.setup) {
                    frames.setups.push(view.setup.to_string());
                }
                (frames.setups.len() - 1, view.pose_lines())
            });
            frames.views.push(view);
        }
        frames
    }

    /// Adds a frame of which only the totals and the passes' lengths are known.
    pub fn add_saved_frame<'a>(
        &mut self,
        [frame_ms, cpu_ms]: [f32; 2],
        gpu_ms: Option<f32>,
        passes: impl Iterator<Item = (&'a str, f32)>,
    ) {
        if self.frame.len() == MAX_FRAMES {
            return;
        }
        self.begin_frame(frame_ms, cpu_ms, gpu_ms);
        self.add_slice(CPU_TRACK, "work", 0.0, cpu_ms);
        let mut now = cpu_ms;
        for (name, ms) in passes {
            self.add_slice(GPU_TRACK, name, now, ms);
            now += ms;
        }
    }

    fn begin_frame(&mut self, frame_ms: f32, cpu_ms: f32, gpu_ms: Option<f32>) {
        self.frame.push(microseconds(frame_ms));
        self.cpu.push(microseconds(cpu_ms));
        self.gpu.push(gpu_ms.map(microseconds));
        self.slices.push(Vec::new());
    }

    fn add_slice(&mut self, track: &str, name: &str, start_ms: f32, ms: f32) {
        let slice = [
            self.name_index(track),
            self.name_index(name),
            microseconds(start_ms),
            microseconds(ms),
        ];
        if let Some(slices) = self.slices.last_mut() {
            slices.extend(slice);
        }
    }

    fn name_index(&mut self, name: &str) -> i64 {
        let index = self.names.iter().position(|other| other == name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        });
        index as i64
    }
}
