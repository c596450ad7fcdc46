//! All that is measured of one frame, from when it is recorded until the GPU has answered.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use strum::{EnumCount, VariantArray};

use super::queries::FrameQueries;
use crate::profile::{FrameSample, GeometryCategory, PassSample, WARMUP_PASS};

/// For each view, the GPU counts its draws, and then its triangles in each category.
pub const VIEW_STATISTICS: usize = 1 + GeometryCategory::COUNT;

/// Records are reused, with their queries and their buffers.
pub struct FrameRecord {
    pub sample: FrameSample,
    pub(super) queries: Option<FrameQueries>,
    pub(super) is_timed: bool,
    /// The queries have been written, and not yet resolved.
    pub(super) needs_resolving: bool,
    /// The number of answers that the GPU still owes: that it has finished, or has mapped a buffer.
    pub(super) pending: Arc<AtomicU32>,
    /// The graph's readback is copied into the start of this buffer.
    readback: Option<wgpu::Buffer>,
    readback_bytes: u64,
    /// Each pass with indirect draws, and the element of the readback at which they are counted.
    indirect_passes: Vec<(usize, u32)>,
    /// This many of the first passes are warm-up.
    warmup_passes: usize,
}

impl FrameRecord {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        Self {
            sample: FrameSample::default(),
            queries: FrameQueries::new(device),
            is_timed: false,
            needs_resolving: false,
            pending: Arc::default(),
            readback: None,
            readback_bytes: 0,
            indirect_passes: Vec::with_capacity(64),
            warmup_passes: 0,
        }
    }

    pub(super) fn active_queries(&self) -> Option<&FrameQueries> {
        self.queries.as_ref().filter(|_| self.is_timed)
    }

    /// Returns a callback that the GPU now owes an answer to.
    pub(super) fn expect_answer(&self) -> impl FnOnce() + Send + use<> {
        let pending = self.pending.clone();
        pending.fetch_add(1, Ordering::AcqRel);
        move || {
            pending.fetch_sub(1, Ordering::AcqRel);
        }
    }

    pub(super) fn is_answered(&self) -> bool {
        self.pending.load(Ordering::Acquire) == 0
    }

    pub(super) fn is_readable(&self) -> bool {
        !self.needs_resolving && self.is_answered()
    }

    pub fn begin(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        readback_bytes: u64,
    ) {
        self.indirect_passes.clear();
        self.warmup_passes = 0;
        self.readback_bytes = readback_bytes;
        if readback_bytes > self.readback.as_ref().map_or(0, wgpu::Buffer::size) {
            self.readback = Some(device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("readback"),
                size: readback_bytes,
                usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
                mapped_at_creation: false,
            }));
        }
        if let Some(queries) = self.active_queries() {
            queries.begin_frame(encoder);
        }
    }

    /// Returns the query set and the queries for the start, if it needs one, and the end of a pass.
    pub fn pass_timestamps(&self, index: u32) -> Option<(&wgpu::QuerySet, Option<u32>, u32)> {
        self.active_queries()?.pass_timestamps(index)
    }

    /// Returns the query set that counts the shader invocations of a pass, if any does.
    pub fn statistics_queries(&self, index: u32) -> Option<&wgpu::QuerySet> {
        self.active_queries()?.statistics_queries(index)
    }

    pub fn add_pass(&mut self, pass: PassSample, statistics: Option<u32>, is_warmup: bool) {
        self.indirect_passes.extend(statistics.map(|first| (self.sample.passes.len(), first)));
        self.warmup_passes += usize::from(is_warmup);
        self.sample.passes.push(pass);
    }

    pub fn end(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        source: Option<(&wgpu::Buffer, u64)>,
    ) {
        if let Some((source, bytes)) = source
            && let Some(readback) = &self.readback
        {
            encoder.copy_buffer_to_buffer(source, 0, readback, 0, bytes);
            let answer = self.expect_answer();
            encoder.map_buffer_on_submit(readback, wgpu::MapMode::Read, ..bytes, |_| answer());
        }
        if let Some(queries) = self.active_queries() {
            queries.end_frame(encoder);
            self.needs_resolving = true;
        }
    }

    /// Completes the sample, and copies the graph's readback into `words`.
    pub(super) fn read(&mut self, nanoseconds_per_tick: f32, words: &mut Vec<u32>) -> FrameSample {
        let mut sample = std::mem::take(&mut self.sample);
        if let Some(queries) = self.active_queries() {
            queries.read_into(&mut sample, nanoseconds_per_tick);
        }
        words.clear();
        if let Some(readback) = self.readback.as_ref().filter(|_| self.readback_bytes > 0)
            && let Ok(bytes) = readback.get_mapped_range(..self.readback_bytes)
        {
            words.extend(bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes));
            drop(bytes);
            readback.unmap();
        }
        for &(index, first) in &self.indirect_passes {
            let Some([draws, triangles @ ..]) = words.get(first as usize..) else { continue };
            sample.passes[index].draws += draws;
            for (category, count) in GeometryCategory::VARIANTS.iter().zip(triangles) {
                sample.passes[index].triangles += count;
                sample.triangles.add(*category, *count);
            }
        }
        if let Some(total) = sample.passes.drain(..self.warmup_passes).reduce(add_up) {
            sample.passes.insert(0, PassSample { name: WARMUP_PASS, size: [1, 1], ..total });
        }
        sample
    }
}

fn add_up(total: PassSample, next: PassSample) -> PassSample {
    PassSample {
        gpu_ms: total.gpu_ms.into_iter().chain(next.gpu_ms).reduce(|a, b| a + b),
        cpu_ms: total.cpu_ms + next.cpu_ms,
        draws: total.draws + next.draws,
        triangles: total.triangles + next.triangles,
        invocations: None,
        ..total
    }
}
