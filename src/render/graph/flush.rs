//! Keeps a software adapter's cores busy.
//!
//! lavapipe shades all of a pass's vertices on one thread, and only then lets its other threads fill pixels. A
//! timestamp makes it hand over what it has so far, so the two overlap. Nobody reads these timestamps.

use crate::render::Gpu;

/// Pixels are handed over after about this many triangles, at most this often in a frame.
const TRIANGLES_PER_FLUSH: u32 = 9000;
const MAX_FLUSHES: u32 = 32;

pub(super) struct RasterFlusher {
    /// A GPU has none.
    queries: Option<wgpu::QuerySet>,
    flushes: u32,
    triangles: u32,
}

impl RasterFlusher {
    pub fn new(gpu: &Gpu) -> Self {
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some("raster flushes"),
            ty: wgpu::QueryType::Timestamp,
            count: MAX_FLUSHES,
        };
        let can_flush =
            gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY_INSIDE_PASSES);
        let queries =
            (gpu.is_software && can_flush).then(|| gpu.device.create_query_set(&descriptor));
        Self { queries, flushes: 0, triangles: 0 }
    }

    pub fn begin_frame(&mut self) {
        self.flushes = 0;
    }

    pub fn begin_pass(&mut self) {
        self.triangles = 0;
    }

    pub fn after_draw(&mut self, render: &mut wgpu::RenderPass, triangles: u32) {
        self.triangles += triangles;
        if let Some(queries) = &self.queries
            && self.triangles >= TRIANGLES_PER_FLUSH
            && self.flushes < MAX_FLUSHES
        {
            render.write_timestamp(queries, self.flushes);
            self.flushes += 1;
            self.triangles = 0;
        }
    }
}
