//! `trace.json`, in Chrome's trace format: a process for each run, with a CPU and a GPU track.
//!
//! Readers drop slices that overlap without nesting, so each is fitted into what its parent has left.

use std::ops::Range;

use serde_json::{Value, json};

use crate::profile::{FrameSample, Summary};

const CPU: u32 = 1;
const GPU: u32 = 2;

/// In whole microseconds, so that rounding cannot push a slice out of its parent.
type Span = Range<u64>;

struct Process<'a> {
    id: usize,
    events: &'a mut Vec<Value>,
}

pub fn of(summary: &Summary) -> Value {
    let mut events = Vec::new();
    for (id, run) in (1..).zip(&summary.runs) {
        let name = |kind: &str, track: u32, name: &str| json!({ "ph": "M", "name": kind, "pid": id, "tid": track, "args": { "name": name } });
        events.extend([
            name("process_name", CPU, &run.title()),
            name("thread_name", CPU, "CPU"),
            name("thread_name", GPU, "GPU"),
        ]);
        let mut process = Process { id, events: &mut events };
        let mut cpu = 0..u64::MAX;
        let mut gpu = 0..u64::MAX;
        for frame in &run.samples {
            let submitted = process.cpu_frame(frame, &mut cpu);
            process.gpu_frame(frame, submitted, &mut gpu);
        }
    }
    json!({ "displayTimeUnit": "ms", "traceEvents": events })
}

fn microseconds(ms: f32) -> u64 {
    (f64::from(ms) * 1000.0).round() as u64
}

impl Process<'_> {
    /// Adds a slice as near `start` as `room` allows, and takes it out of `room`.
    fn slice(&mut self, track: u32, name: &str, start: u64, ms: f32, room: &mut Span) -> Span {
        let start = start.clamp(room.start, room.end);
        let end = start.saturating_add(microseconds(ms)).min(room.end);
        room.start = end;
        self.events.push(json!({ "ph": "X", "name": name, "pid": self.id, "tid": track, "ts": start, "dur": end - start }));
        start..end
    }

    /// Returns when its work went to the GPU.
    fn cpu_frame(&mut self, frame: &FrameSample, track: &mut Span) -> u64 {
        let mut whole = self.slice(CPU, "frame", 0, frame.frame_ms, track);
        let mut submitted = whole.start;
        for (span, ms) in frame.spans.each().filter(|(_, ms)| *ms > 0.0) {
            let end = self.slice(CPU, span.into(), 0, ms, &mut whole).end;
            submitted = if span.is_waiting() { submitted } else { end };
        }
        submitted
    }

    /// The GPU has a clock of its own, so its frame is placed where the CPU submitted it.
    fn gpu_frame(&mut self, frame: &FrameSample, submitted: u64, track: &mut Span) {
        let Some(ms) = frame.gpu_ms else { return };
        let mut whole = self.slice(GPU, "gpu", submitted, ms, track);
        let start = whole.start;
        for (pass, ms) in frame.passes.iter().filter_map(|pass| Some((pass, pass.gpu_ms?))) {
            self.slice(GPU, pass.name, start + microseconds(pass.gpu_start_ms), ms, &mut whole);
            if let Some(slice) = self.events.last_mut() {
                slice["args"] = json!(pass);
            }
        }
    }
}
