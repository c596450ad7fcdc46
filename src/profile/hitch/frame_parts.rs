//! Splits a frame's time into parts that do not overlap.

use crate::base::trace::{FRAME_THREAD, SpanKind};
use crate::profile::{CpuFrameStage, FrameSample, ThreadSpan};

pub fn gpu_ms(frame: &FrameSample) -> f32 {
    frame.gpu_ms.unwrap_or_default()
}

pub fn waiting_ms(frame: &FrameSample) -> f32 {
    frame.stages.iter().filter(|(stage, _)| stage.is_waiting()).map(|(_, ms)| ms).sum()
}

/// Returns the frame thread's time in spans of `kind`, without the spans inside them.
pub fn own_time(frame: &FrameSample, kind: SpanKind) -> f32 {
    // Spans come in the order in which they ended, so a span's parent is the next that began earlier.
    let spans = || frame.spans.iter().filter(|span| span.thread == FRAME_THREAD);
    let mut total = 0.0;
    for (index, span) in spans().enumerate() {
        let is_parent = |other: &&ThreadSpan| other.start_ms <= span.start_ms;
        if span.kind == kind {
            total += span.ms;
        }
        if spans().skip(index + 1).find(is_parent).is_some_and(|parent| parent.kind == kind) {
            total -= span.ms;
        }
    }
    total
}

pub fn stage_time_outside_spans(frame: &FrameSample, stage: CpuFrameStage) -> f32 {
    let earlier = frame.stages.iter().take_while(|(other, _)| *other != stage);
    let start_ms: f32 = earlier.map(|(_, ms)| ms).sum();
    time_outside_spans(frame, start_ms, start_ms + frame.stages.get(stage))
}

/// Returns the time after the frame's last stage in which no span ran.
pub fn time_unaccounted(frame: &FrameSample) -> f32 {
    time_outside_spans(frame, frame.cpu_ms() + waiting_ms(frame), frame.frame_ms)
}

fn time_outside_spans(frame: &FrameSample, start_ms: f32, end_ms: f32) -> f32 {
    // Going backward, each outermost span ends before the one that was seen last begins.
    let mut limit_ms = end_ms;
    let mut covered_ms = 0.0;
    for span in frame.spans.iter().rev().filter(|span| span.thread == FRAME_THREAD) {
        let from_ms = span.start_ms.max(start_ms);
        covered_ms += (span.end_ms().min(limit_ms) - from_ms).max(0.0);
        limit_ms = limit_ms.min(from_ms);
    }
    end_ms - start_ms - covered_ms
}
