//! GPU timestamps and shader counts for the frame and each pass, read back without ever waiting.
//!
//! A frame's queries are resolved only once it has finished, along with a later frame. Metal does
//! not order a resolve after the passes of its own command buffer, and gives no times or wrong ones.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use wgpu::{BufferUsages, Features, PipelineStatisticsTypes, QueryType};

use super::Gpu;
use crate::profile::{CpuFrameStage, FrameSample, ShaderInvocations};

const MAX_PASSES: u32 = 127;
/// A start and an end for the frame come before those of each pass.
const FRAME_QUERIES: u32 = 2;
const QUERIES: u32 = FRAME_QUERIES + 2 * MAX_PASSES;
/// The pipeline statistics start at this offset, after the timestamps. Each pass has two words.
const COUNTS_OFFSET: u64 =
    ((QUERIES * wgpu::QUERY_SIZE) as u64).next_multiple_of(wgpu::QUERY_RESOLVE_BUFFER_ALIGNMENT);
/// With more frames than this in flight, a frame goes without GPU times.
const MAX_TIMED_FRAMES: usize = 8;
const NANOSECONDS_PER_MILLISECOND: f64 = 1e6;

/// Which GPU queries each frame records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GpuQueryLevel {
    Off,
    #[default]
    Times,
    TimesAndCounts,
}

/// The queries of one frame.
pub struct FrameQueries {
    timestamps: wgpu::QuerySet,
    statistics: Option<wgpu::QuerySet>,
    resolved: wgpu::Buffer,
    readback: wgpu::Buffer,
    /// Whether the encoder can take a timestamp between passes.
    spans_frame: bool,
    /// Each pass starts where the last one ended, and takes no timestamp for that. A software adapter
    /// runs passes strictly in turn, and visits every tile for each timestamp.
    is_chained: bool,
    wants_counts: bool,
}

impl FrameQueries {
    fn new(device: &wgpu::Device, is_software: bool) -> Self {
        let buffer = |label: &str, usage: BufferUsages| {
            let label = Some(label);
            let size = COUNTS_OFFSET + u64::from(2 * MAX_PASSES * wgpu::QUERY_SIZE);
            let mapped_at_creation = false;
            device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation })
        };
        let set = |label: &str, ty: QueryType, count: u32| {
            device.create_query_set(&wgpu::QuerySetDescriptor { label: Some(label), ty, count })
        };
        let shaders = PipelineStatisticsTypes::VERTEX_SHADER_INVOCATIONS
            | PipelineStatisticsTypes::FRAGMENT_SHADER_INVOCATIONS;
        let can_count = device.features().contains(Features::PIPELINE_STATISTICS_QUERY);
        let spans_frame = device.features().contains(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);
        Self {
            timestamps: set("timestamps", QueryType::Timestamp, QUERIES),
            statistics: can_count
                .then(|| set("shader counts", QueryType::PipelineStatistics(shaders), MAX_PASSES)),
            resolved: buffer(
                "resolved queries",
                BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
            ),
            readback: buffer("query readback", BufferUsages::COPY_DST | BufferUsages::MAP_READ),
            spans_frame,
            is_chained: spans_frame && is_software,
            wants_counts: false,
        }
    }

    pub fn begin_frame(&self, encoder: &mut wgpu::CommandEncoder) {
        if self.spans_frame {
            encoder.write_timestamp(&self.timestamps, 0);
        }
    }

    /// Returns the queries that hold the start and the end of the pass with `index`.
    fn pass_queries(&self, index: u32) -> [u32; 2] {
        let queries_per_pass = if self.is_chained { 1 } else { 2 };
        let start = FRAME_QUERIES + queries_per_pass * index;
        [start, start + 1]
    }

    pub fn timestamp_writes(&self, index: u32) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let [start, end] = self.pass_queries(index);
        (index < MAX_PASSES).then_some(wgpu::RenderPassTimestampWrites {
            query_set: &self.timestamps,
            beginning_of_pass_write_index: (index == 0 || !self.is_chained).then_some(start),
            end_of_pass_write_index: Some(end),
        })
    }

    /// Returns the timestamp queries that a frame with this many passes writes.
    fn written_queries(&self, passes: u32) -> Range<u32> {
        let start = if self.spans_frame { 0 } else { FRAME_QUERIES };
        if passes == 0 {
            return start..FRAME_QUERIES;
        }
        let [_, last] = self.pass_queries(passes - 1);
        start..last + 1
    }

    /// Returns the query set that counts the shader invocations of the pass with `index`, if any
    /// does.
    pub fn statistics_queries(&self, index: u32) -> Option<&wgpu::QuerySet> {
        self.statistics.as_ref().filter(|_| self.wants_counts && index < MAX_PASSES)
    }

    pub fn end_frame(&self, encoder: &mut wgpu::CommandEncoder) {
        if self.spans_frame {
            encoder.write_timestamp(&self.timestamps, 1);
        }
    }

    fn resolve(&self, encoder: &mut wgpu::CommandEncoder, passes: usize) {
        // Resolving a query that was never written can wait for ever.
        let passes = MAX_PASSES.min(passes as u32);
        encoder.resolve_query_set(
            &self.timestamps,
            self.written_queries(passes),
            &self.resolved,
            0,
        );
        if let Some(counts) = self.statistics_queries(0) {
            encoder.resolve_query_set(counts, 0..passes, &self.resolved, COUNTS_OFFSET);
        }
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readback, 0, None);
    }

    fn read_into(&self, sample: &mut FrameSample, nanoseconds_per_tick: f32) {
        if let Ok(bytes) = self.readback.get_mapped_range(..) {
            let (words, _) = bytes.as_chunks::<8>();
            let words: Vec<u64> = words.iter().copied().map(u64::from_ne_bytes).collect();
            let (timestamps, counts) = words.split_at(COUNTS_OFFSET as usize / size_of::<u64>());
            let passes = MAX_PASSES.min(sample.passes.len() as u32);
            let first = self.written_queries(passes).start;
            let timestamps = &timestamps[..self.written_queries(passes).len()];
            for ((pass, index), counts) in
                sample.passes.iter_mut().zip(0..passes).zip(counts.chunks(2))
            {
                let ends =
                    &self.pass_queries(index).map(|query| timestamps[(query - first) as usize]);
                pass.gpu_start_ms =
                    elapsed_ms(&[timestamps[0], ends[0]], nanoseconds_per_tick).unwrap_or_default();
                pass.gpu_ms = elapsed_ms(ends, nanoseconds_per_tick);
                pass.invocations = self
                    .statistics_queries(0)
                    .map(|_| ShaderInvocations { vertex: counts[0], fragment: counts[1] });
            }
            sample.gpu_ms = elapsed_ms(
                if self.spans_frame { &timestamps[..2] } else { timestamps },
                nanoseconds_per_tick,
            );
        }
        self.readback.unmap();
    }
}

/// Returns the time from the first timestamp to the last, unless either is invalid. Some drivers
/// offer timestamps but write zeros, and Metal writes `u64::MAX` for one that it could not take.
fn elapsed_ms(timestamps: &[u64], nanoseconds_per_tick: f32) -> Option<f32> {
    let &start = timestamps.first()?;
    let &end = timestamps.last()?;
    (start != 0 && end > start && end != u64::MAX).then(|| {
        ((end - start) as f64 * f64::from(nanoseconds_per_tick) / NANOSECONDS_PER_MILLISECOND)
            as f32
    })
}

struct FrameInFlight {
    sample: FrameSample,
    queries: Option<FrameQueries>,
    /// This is set when the GPU has finished the frame.
    is_drawn: Arc<OnceLock<()>>,
    is_resolved: bool,
    /// This is set when mapping the readback buffer has finished, to whether it succeeded.
    is_mapped: Arc<OnceLock<bool>>,
}

pub struct GpuTimer {
    free: Vec<FrameQueries>,
    in_flight: VecDeque<FrameInFlight>,
}

impl GpuTimer {
    pub fn new(device: &wgpu::Device, is_software: bool) -> Self {
        let sets = if device.features().contains(Features::TIMESTAMP_QUERY) {
            MAX_TIMED_FRAMES
        } else {
            0
        };
        Self {
            free: (0..sets).map(|_| FrameQueries::new(device, is_software)).collect(),
            in_flight: VecDeque::new(),
        }
    }

    pub fn take_queries(&mut self, level: GpuQueryLevel) -> Option<FrameQueries> {
        if level == GpuQueryLevel::Off {
            return None;
        }
        let queries = self.free.pop()?;
        Some(FrameQueries { wants_counts: level == GpuQueryLevel::TimesAndCounts, ..queries })
    }

    /// Adds CPU time that was spent on the newest frame after it was submitted.
    pub fn add_to_newest(&mut self, span: CpuFrameStage, ms: f32) {
        if let Some(frame) = self.in_flight.back_mut() {
            frame.sample.spans.add(span, ms);
        }
    }

    /// Starts to track a frame. It must have been submitted.
    pub fn track(&mut self, gpu: &Gpu, sample: FrameSample, queries: Option<FrameQueries>) {
        let is_drawn = Arc::new(OnceLock::new());
        let flag = is_drawn.clone();
        gpu.queue.on_submitted_work_done(move || *flag.get_or_init(|| ()));
        let is_mapped = Arc::default();
        self.in_flight.push_back(FrameInFlight {
            sample,
            queries,
            is_drawn,
            is_resolved: false,
            is_mapped,
        });
    }

    /// Returns the commands that resolve the queries of finished frames, if there are any.
    pub fn resolve(&mut self, device: &wgpu::Device) -> Option<wgpu::CommandBuffer> {
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some("resolve queries") };
        let mut encoder = None;
        for frame in &mut self.in_flight {
            let Some(queries) = &frame.queries else { continue };
            if frame.is_resolved || frame.is_drawn.get().is_none() {
                continue;
            }
            frame.is_resolved = true;
            let encoder = encoder.get_or_insert_with(|| device.create_command_encoder(&descriptor));
            queries.resolve(encoder, frame.sample.passes.len());
            let flag = frame.is_mapped.clone();
            encoder.map_buffer_on_submit(
                &queries.readback,
                wgpu::MapMode::Read,
                ..,
                move |result| {
                    flag.get_or_init(|| result.is_ok());
                },
            );
        }
        encoder.map(wgpu::CommandEncoder::finish)
    }

    /// Returns the oldest frame's sample, once its queries can be read.
    pub fn pop_finished(&mut self, gpu: &Gpu) -> Option<FrameSample> {
        let is_done =
            |frame: &mut FrameInFlight| frame.queries.is_none() || frame.is_mapped.get().is_some();
        let FrameInFlight { mut sample, queries, is_mapped, .. } =
            self.in_flight.pop_front_if(is_done)?;
        if let Some(queries) = queries {
            if is_mapped.get() == Some(&true) {
                queries.read_into(&mut sample, gpu.queue.get_timestamp_period());
            }
            self.free.push(queries);
        }
        Some(sample)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stamps_of_zero_are_unmeasured_and_not_free() {
        assert_eq!(elapsed_ms(&[1_000_000, 2_000_000], 2.0), Some(2.0));
        assert_eq!(
            [&[0, 0][..], &[9, u64::MAX], &[0, 9], &[9, 9], &[9, 3], &[]]
                .map(|queries| elapsed_ms(queries, 1.0)),
            [None; 6]
        );
    }
}
