//! GPU times and counts for the frame and each pass, read back without ever waiting.
//!
//! A frame's queries are resolved only once it has finished, along with a later frame. Metal does
//! not order a resolve after the passes of its own command buffer, and gives no times or wrong ones.

mod queries;
mod record;

use std::collections::VecDeque;

pub use record::{FrameRecord, VIEW_STATISTICS};

use super::{Gpu, Strategy};
use crate::profile::{CpuFrameStage, FrameSample};

/// This many records are made at the start, which is more than are ever in flight in a window.
const RESERVED_RECORDS: usize = 8;
/// One long frame pushes many short ones out of the flight recorder, whose memory later frames need.
const MAX_SPARE_SAMPLES: usize = 256;

/// Which GPU queries each frame records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GpuQueryLevel {
    Off,
    #[default]
    Times,
    TimesAndCounts,
}

pub struct GpuTimer {
    free: Vec<FrameRecord>,
    in_flight: VecDeque<FrameRecord>,
    /// Recycled samples wait here with their lists emptied, for later frames to fill.
    spare_samples: Vec<FrameSample>,
    /// The graph's readback, from the last frame that was popped.
    pub readback: Vec<u32>,
}

impl GpuTimer {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            free: (0..RESERVED_RECORDS).map(|_| FrameRecord::new(device)).collect(),
            in_flight: VecDeque::with_capacity(RESERVED_RECORDS),
            spare_samples: Vec::with_capacity(MAX_SPARE_SAMPLES),
            readback: Vec::new(),
        }
    }

    pub fn take_record(
        &mut self,
        gpu: &Gpu,
        level: GpuQueryLevel,
        strategy: Strategy,
        passes: usize,
    ) -> FrameRecord {
        let mut record = self.free.pop().unwrap_or_else(|| FrameRecord::new(&gpu.device));
        record.sample = self.spare_samples.pop().unwrap_or_default();
        record.sample.passes.reserve(passes);
        record.is_timed = level != GpuQueryLevel::Off;
        if let Some(queries) = &mut record.queries {
            queries.configure(
                passes,
                level == GpuQueryLevel::TimesAndCounts,
                strategy == Strategy::Software,
            );
        }
        record
    }

    /// Starts to track a frame. It must have been submitted.
    pub fn track(&mut self, gpu: &Gpu, record: FrameRecord) {
        gpu.queue.on_submitted_work_done(record.expect_answer());
        self.in_flight.push_back(record);
    }

    /// Adds CPU time that was spent on the newest frame after it was submitted.
    pub fn add_to_newest(&mut self, stage: CpuFrameStage, ms: f32) {
        if let Some(record) = self.in_flight.back_mut() {
            record.sample.stages.add(stage, ms);
        }
    }

    /// Returns the commands that resolve the queries of finished frames, if there are any.
    pub fn resolve(&mut self, device: &wgpu::Device) -> Option<wgpu::CommandBuffer> {
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some("resolve queries") };
        let mut encoder = None;
        for record in &mut self.in_flight {
            if record.needs_resolving
                && record.is_answered()
                && let Some(queries) = record.active_queries()
            {
                let encoder =
                    encoder.get_or_insert_with(|| device.create_command_encoder(&descriptor));
                queries.resolve(encoder);
                let answer = record.expect_answer();
                encoder
                    .map_buffer_on_submit(&queries.readback, wgpu::MapMode::Read, .., |_| answer());
                record.needs_resolving = false;
            }
        }
        encoder.map(wgpu::CommandEncoder::finish)
    }

    /// Returns the oldest frame's sample, once all of it can be read.
    pub fn pop_finished(&mut self, gpu: &Gpu) -> Option<FrameSample> {
        let record = self.in_flight.pop_front_if(|record| record.is_readable())?;
        Some(self.read(gpu, record))
    }

    pub fn pop_newest(&mut self, gpu: &Gpu) -> Option<FrameSample> {
        let record = self.in_flight.pop_back_if(|record| record.is_readable())?;
        Some(self.read(gpu, record))
    }

    fn read(&mut self, gpu: &Gpu, mut record: FrameRecord) -> FrameSample {
        let sample = record.read(gpu.queue.get_timestamp_period(), &mut self.readback);
        self.free.push(record);
        sample
    }

    pub fn recycle(&mut self, sample: FrameSample) {
        if self.spare_samples.len() < MAX_SPARE_SAMPLES {
            self.spare_samples.push(sample.emptied());
        }
    }
}
