//! `trace.json`, in Chrome's trace format: a process for each run, with a track for the frame's
//! stages, one for the GPU, and one for each thread's spans.
//!
//! Readers drop slices that overlap without nesting, so each is fitted into what its parent has left.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::{Value, json};

use crate::base::trace::SpanKind;
use crate::profile::{FrameSample, ProfileSummary};

const CPU_TRACK: u32 = 1;
const GPU_TRACK: u32 = 2;

/// Times are whole microseconds, so that rounding cannot push a slice out of its parent.
type MicrosecondRange = Range<u64>;

struct TraceProcess<'a> {
    id: usize,
    events: &'a mut Vec<Value>,
}

pub fn json(summary: &ProfileSummary) -> Value {
    let mut events = Vec::new();
    for (id, run) in (1..).zip(&summary.runs) {
        let name = |kind: &str, track: u32, name: &str| json!({ "ph": "M", "name": kind, "pid": id, "tid": track, "args": { "name": name } });
        events.extend([
            name("process_name", CPU_TRACK, &run.title()),
            name("thread_name", CPU_TRACK, "CPU"),
            name("thread_name", GPU_TRACK, "GPU"),
        ]);
        let mut process = TraceProcess { id, events: &mut events };
        let mut cpu = 0..u64::MAX;
        let mut gpu = 0..u64::MAX;
        let mut threads: BTreeMap<&str, Vec<(MicrosecondRange, SpanKind)>> = BTreeMap::new();
        for frame in &run.samples {
            for span in &frame.spans {
                let at = |ms: f32| cpu.start.saturating_add_signed((ms * 1000.0).round() as i64);
                let spans = threads.entry(span.thread).or_default();
                spans.push((at(span.start_ms)..at(span.end_ms()), span.kind));
            }
            let submitted = process.add_cpu_frame(frame, &mut cpu);
            process.add_gpu_frame(frame, submitted, &mut gpu);
        }
        for (track, (thread, spans)) in (GPU_TRACK + 1..).zip(threads) {
            process.events.push(name("thread_name", track, thread));
            process.add_spans(track, spans);
        }
    }
    json!({ "displayTimeUnit": "ms", "traceEvents": events })
}

fn microseconds(ms: f32) -> u64 {
    (f64::from(ms) * 1000.0).round() as u64
}

impl TraceProcess<'_> {
    /// Adds a slice as near `start` as `room` allows, and takes it out of `room`.
    fn add_slice(
        &mut self,
        track: u32,
        name: &str,
        start: u64,
        ms: f32,
        room: &mut MicrosecondRange,
    ) -> MicrosecondRange {
        let start = start.clamp(room.start, room.end);
        let end = start.saturating_add(microseconds(ms)).min(room.end);
        room.start = end;
        self.events.push(json!({ "ph": "X", "name": name, "pid": self.id, "tid": track, "ts": start, "dur": end - start }));
        start..end
    }

    fn add_spans(&mut self, track: u32, mut spans: Vec<(MicrosecondRange, SpanKind)>) {
        spans.sort_by_key(|(time, _)| (time.start, Reverse(time.end)));
        let mut open_ends: Vec<u64> = Vec::new();
        for (Range { start, end }, kind) in spans {
            open_ends.retain(|open_end| *open_end > start);
            let room = &mut (start..open_ends.last().copied().unwrap_or(u64::MAX));
            let ms = (end - start) as f32 / 1000.0;
            open_ends.push(self.add_slice(track, kind.into(), start, ms, room).end);
        }
    }

    /// Returns the time at which the frame's work was submitted to the GPU.
    fn add_cpu_frame(&mut self, frame: &FrameSample, track: &mut MicrosecondRange) -> u64 {
        let mut whole = self.add_slice(CPU_TRACK, "frame", 0, frame.frame_ms, track);
        let mut submitted = whole.start;
        for (stage, ms) in frame.stages.iter().filter(|(_, ms)| *ms > 0.0) {
            let end = self.add_slice(CPU_TRACK, stage.into(), 0, ms, &mut whole).end;
            if !stage.is_waiting() {
                submitted = end;
            }
        }
        submitted
    }

    /// The GPU has a clock of its own, so its frame is placed where the CPU submitted it.
    fn add_gpu_frame(&mut self, frame: &FrameSample, submitted: u64, track: &mut MicrosecondRange) {
        let Some(ms) = frame.gpu_ms else { return };
        let mut whole = self.add_slice(GPU_TRACK, "gpu", submitted, ms, track);
        let start = whole.start;
        for pass in &frame.passes {
            let Some(ms) = pass.gpu_ms else { continue };
            self.add_slice(
                GPU_TRACK,
                pass.name,
                start + microseconds(pass.gpu_start_ms),
                ms,
                &mut whole,
            );
            if let Some(slice) = self.events.last_mut() {
                slice["args"] = json!(pass);
            }
        }
    }
}
