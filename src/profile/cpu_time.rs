//! Where a frame's time goes on the CPU: the frame thread's stages, and every thread's spans.

use std::time::{Duration, Instant};

use strum::{EnumCount, IntoStaticStr, VariantArray};

use super::{FrameSample, milliseconds};
use crate::base::trace::{self, FinishedSpan, SpanKind};

/// A frame keeps at most this many spans, which bounds the flight recorder's memory.
const MAX_SPANS_PER_FRAME: usize = 96;
/// A span that ended this long before its frame began is left over from a time when none was drawn.
const MAX_SPAN_AGE: Duration = Duration::from_secs(1);

/// A stage of a frame on the CPU. The stages run in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum CpuFrameStage {
    /// Input and ticks.
    Game,
    Scene,
    Interface,
    Plan,
    Cull,
    Record,
    /// A software adapter may spend this stage, or the next, on drawing.
    Submit,
    Present,
    /// Waiting for the swap chain's next texture.
    Acquire,
    /// Off screen, waiting for the GPU to finish.
    Wait,
}

impl CpuFrameStage {
    pub fn is_waiting(self) -> bool {
        matches!(self, Self::Submit | Self::Present | Self::Acquire | Self::Wait)
    }
}

/// The milliseconds that a frame spent in each stage.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CpuStageTimes([f32; CpuFrameStage::COUNT]);

impl CpuStageTimes {
    pub fn add(&mut self, stage: CpuFrameStage, ms: f32) {
        self.0[stage as usize] += ms;
    }

    pub fn time<T>(&mut self, stage: CpuFrameStage, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let outcome = work();
        self.add(stage, milliseconds(started.elapsed()));
        outcome
    }

    pub fn get(self, stage: CpuFrameStage) -> f32 {
        self.0[stage as usize]
    }

    pub fn iter(self) -> impl Iterator<Item = (CpuFrameStage, f32)> {
        CpuFrameStage::VARIANTS.iter().copied().zip(self.0)
    }
}

/// Some work on one thread. It belongs to the frame in which it ended, or off screen to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThreadSpan {
    pub thread: &'static str,
    pub kind: SpanKind,
    /// A span's start counts from the frame's, and is negative for work that began earlier.
    pub start_ms: f32,
    pub ms: f32,
}

impl ThreadSpan {
    pub fn end_ms(&self) -> f32 {
        self.start_ms + self.ms
    }
}

/// The clocks as a frame began.
#[derive(Clone, Copy, Debug)]
pub struct FrameStart {
    pub at: Instant,
    thread_time: Option<Duration>,
}

impl FrameStart {
    pub fn now() -> Self {
        Self { at: Instant::now(), thread_time: thread_time() }
    }

    pub fn elapsed_ms(self) -> f32 {
        milliseconds(self.at.elapsed())
    }

    /// Fills in what all threads have done since. Call it once the frame is ready to be submitted.
    pub fn finish(self, sample: &mut FrameSample) {
        let running = thread_time().zip(self.thread_time).map(|(now, then)| now - then);
        sample.running_ms = running.map(milliseconds);
        trace::collect(|FinishedSpan { thread, kind, started, length }| {
            let is_stale = started + length + MAX_SPAN_AGE < self.at;
            if !is_stale && sample.spans.len() < MAX_SPANS_PER_FRAME {
                // At most one of the two differences is not zero.
                let start_ms = milliseconds(started - self.at) - milliseconds(self.at - started);
                sample.spans.push(ThreadSpan { thread, kind, start_ms, ms: milliseconds(length) });
            }
        });
    }
}

/// Windows counts a thread's time in steps of 16 ms, which says nothing about one frame.
fn thread_time() -> Option<Duration> {
    cfg!(unix).then(cpu_time::ThreadTime::try_now)?.ok().map(|time| time.as_duration())
}
