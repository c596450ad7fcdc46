//! The timestamp and shader-count queries of one frame.

use std::ops::Range;

use wgpu::{BufferUsages, Features, PipelineStatisticsTypes, QueryType};

use crate::profile::{FrameSample, ShaderInvocations};

/// This is enough for the warm-up passes and a screen that four players share.
const MAX_PASSES: u32 = 511;
/// A start and an end for the frame come before those of each pass.
const FRAME_QUERIES: u32 = 2;
const QUERIES: u32 = FRAME_QUERIES + 2 * MAX_PASSES;
/// wgpu scans a whole query set for each pass, so a frame with up to this many takes a small one.
const USUAL_PASSES: u32 = 39;
/// The pipeline statistics start at this offset, after the timestamps. Each pass has two words.
const COUNTS_OFFSET: u64 =
    ((QUERIES * wgpu::QUERY_SIZE) as u64).next_multiple_of(wgpu::QUERY_RESOLVE_BUFFER_ALIGNMENT);
const NANOSECONDS_PER_MILLISECOND: f64 = 1e6;

pub(super) struct FrameQueries {
    few_timestamps: wgpu::QuerySet,
    many_timestamps: wgpu::QuerySet,
    statistics: Option<wgpu::QuerySet>,
    resolved: wgpu::Buffer,
    pub readback: wgpu::Buffer,
    /// Whether the encoder can take a timestamp between passes.
    spans_frame: bool,
    /// Each pass starts where the last one ended, and takes no timestamp for that.
    is_chained: bool,
    wants_counts: bool,
    /// The number of the frame's passes that take queries.
    passes: u32,
}

impl FrameQueries {
    /// Returns `None` if the device has no timestamps.
    pub fn new(device: &wgpu::Device) -> Option<Self> {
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
        let has = |feature: Features| device.features().contains(feature);
        has(Features::TIMESTAMP_QUERY).then(|| Self {
            few_timestamps: set(
                "timestamps",
                QueryType::Timestamp,
                FRAME_QUERIES + 2 * USUAL_PASSES,
            ),
            many_timestamps: set("timestamps of a long frame", QueryType::Timestamp, QUERIES),
            statistics: has(Features::PIPELINE_STATISTICS_QUERY)
                .then(|| set("shader counts", QueryType::PipelineStatistics(shaders), MAX_PASSES)),
            resolved: buffer(
                "resolved queries",
                BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
            ),
            readback: buffer("query readback", BufferUsages::COPY_DST | BufferUsages::MAP_READ),
            spans_frame: has(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS),
            is_chained: false,
            wants_counts: false,
            passes: 0,
        })
    }

    /// A software adapter runs passes strictly in turn, and visits every tile for each timestamp, so
    /// it `prefers_chaining`.
    pub fn configure(&mut self, passes: usize, wants_counts: bool, prefers_chaining: bool) {
        self.passes = MAX_PASSES.min(passes as u32);
        self.wants_counts = wants_counts;
        self.is_chained = prefers_chaining && self.spans_frame;
    }

    fn timestamps(&self) -> &wgpu::QuerySet {
        if self.passes <= USUAL_PASSES { &self.few_timestamps } else { &self.many_timestamps }
    }

    pub fn begin_frame(&self, encoder: &mut wgpu::CommandEncoder) {
        if self.spans_frame {
            encoder.write_timestamp(self.timestamps(), 0);
        }
    }

    pub fn end_frame(&self, encoder: &mut wgpu::CommandEncoder) {
        if self.spans_frame {
            encoder.write_timestamp(self.timestamps(), 1);
        }
    }

    /// Returns the queries that hold the start and the end of the pass with `index`.
    fn pass_queries(&self, index: u32) -> [u32; 2] {
        let queries_per_pass = if self.is_chained { 1 } else { 2 };
        let start = FRAME_QUERIES + queries_per_pass * index;
        [start, start + 1]
    }

    pub fn pass_timestamps(&self, index: u32) -> Option<(&wgpu::QuerySet, Option<u32>, u32)> {
        let [start, end] = self.pass_queries(index);
        let start = (index == 0 || !self.is_chained).then_some(start);
        (index < self.passes).then_some((self.timestamps(), start, end))
    }

    pub fn statistics_queries(&self, index: u32) -> Option<&wgpu::QuerySet> {
        self.statistics.as_ref().filter(|_| self.wants_counts && index < self.passes)
    }

    /// Returns the timestamp queries that the frame writes.
    fn written_queries(&self) -> Range<u32> {
        let start = if self.spans_frame { 0 } else { FRAME_QUERIES };
        if self.passes == 0 {
            return start..FRAME_QUERIES;
        }
        let [_, last] = self.pass_queries(self.passes - 1);
        start..last + 1
    }

    pub fn resolve(&self, encoder: &mut wgpu::CommandEncoder) {
        // Resolving a query that was never written can wait for ever.
        let written = self.written_queries();
        let mut bytes = u64::from(written.len() as u32 * wgpu::QUERY_SIZE);
        encoder.resolve_query_set(self.timestamps(), written, &self.resolved, 0);
        if let Some(counts) = self.statistics_queries(0) {
            encoder.resolve_query_set(counts, 0..self.passes, &self.resolved, COUNTS_OFFSET);
            bytes = self.resolved.size();
        }
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readback, 0, bytes);
    }

    pub fn read_into(&self, sample: &mut FrameSample, nanoseconds_per_tick: f32) {
        let Ok(bytes) = self.readback.get_mapped_range(..) else { return };
        let (words, _) = bytes.as_chunks::<8>();
        let word = |index: u32| u64::from_ne_bytes(words[index as usize]);
        let written = self.written_queries();
        let elapsed = |[start, end]: [u32; 2]| {
            elapsed_ms(word(start - written.start), word(end - written.start), nanoseconds_per_tick)
        };
        for (pass, index) in sample.passes.iter_mut().zip(0..self.passes) {
            let [start, end] = self.pass_queries(index);
            let counts = COUNTS_OFFSET as u32 / wgpu::QUERY_SIZE + 2 * index;
            pass.gpu_start_ms = elapsed([written.start, start]).unwrap_or_default();
            pass.gpu_ms = elapsed([start, end]);
            pass.invocations = self
                .statistics_queries(index)
                .map(|_| ShaderInvocations { vertex: word(counts), fragment: word(counts + 1) });
        }
        if !written.is_empty() {
            let end = if self.spans_frame { 1 } else { written.end - 1 };
            sample.gpu_ms = elapsed([written.start, end]);
        }
        drop(bytes);
        self.readback.unmap();
    }
}

/// Returns the time between two timestamps, unless either is invalid. Some drivers offer timestamps
/// but write zeros, and Metal writes `u64::MAX` for one that it could not take.
fn elapsed_ms(start: u64, end: u64, nanoseconds_per_tick: f32) -> Option<f32> {
    (start != 0 && end > start && end != u64::MAX).then(|| {
        ((end - start) as f64 * f64::from(nanoseconds_per_tick) / NANOSECONDS_PER_MILLISECOND)
            as f32
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stamps_of_zero_are_unmeasured_and_not_free() {
        assert_eq!(elapsed_ms(1_000_000, 2_000_000, 2.0), Some(2.0));
        let invalid = [(0, 0), (9, u64::MAX), (0, 9), (9, 9), (9, 3)];
        assert_eq!(invalid.map(|(start, end)| elapsed_ms(start, end, 1.0)), [None; 5]);
    }
}
