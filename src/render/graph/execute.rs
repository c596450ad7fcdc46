//! The third stage: a plan's resources are made and filled, and its passes are recorded and timed.

use std::time::Instant;

use anyhow::Result;
use wgpu::BufferUsages;

use super::bind_groups::BindGroupCache;
use super::declare::RESERVED_UNIFORM_BYTES;
use super::flush::RasterFlusher;
use super::pool::ResourcePool;
use super::record::PassRecorder;
use super::{BufferDesc, FrameGraph, FrameGraphPlan, PassScope, PipelineCache};
use crate::profile::{GpuMemoryUsage, milliseconds};
use crate::render::Gpu;
use crate::render::gpu_timer::FrameRecord;
use crate::render::materials::GpuMaterials;
use crate::render::shader::ShaderLibrary;
use crate::render::ui_textures::UiTextures;

pub(super) static UNIFORMS: BufferDesc =
    BufferDesc::new::<u8>("uniforms", BufferUsages::UNIFORM).with_capacity(RESERVED_UNIFORM_BYTES);

/// What one frame is recorded from, and with.
pub struct ExecutionContext<'a> {
    pub gpu: &'a Gpu,
    pub graph: &'a FrameGraph,
    pub plan: &'a FrameGraphPlan,
    pub shaders: &'a ShaderLibrary,
    pub screen: &'a wgpu::TextureView,
    pub materials: &'a GpuMaterials,
    pub ui_textures: &'a UiTextures,
}

pub struct GraphExecutor {
    pool: ResourcePool,
    bind_groups: BindGroupCache,
    pipelines: PipelineCache,
    flusher: RasterFlusher,
}

impl GraphExecutor {
    pub fn new(gpu: &Gpu, pipelines: PipelineCache) -> Self {
        let (bind_groups, flusher) = (BindGroupCache::new(&gpu.device), RasterFlusher::new(gpu));
        Self { pool: ResourcePool::default(), bind_groups, pipelines, flusher }
    }

    pub fn pipelines(&self) -> &PipelineCache {
        &self.pipelines
    }

    pub fn replace_pipelines(&mut self, pipelines: PipelineCache) {
        self.pipelines = pipelines;
        self.bind_groups.clear();
    }

    pub fn drop_textures(&mut self) {
        self.pool.drop_textures();
    }

    pub fn drop_buffers(&mut self) {
        self.pool.drop_buffers();
    }

    pub fn drop_buffer(&mut self, desc: &BufferDesc) {
        self.pool.drop_buffer(desc);
    }

    /// Waits for the GPU, and returns all of a buffer that has been filled.
    pub fn read_buffer<T: bytemuck::Pod>(&self, gpu: &Gpu, desc: &BufferDesc) -> Result<Vec<T>> {
        let source = self.pool.buffer(self.pool.buffer_index(desc));
        gpu.read_back(source.size(), |encoder, destination| {
            encoder.copy_buffer_to_buffer(source, 0, destination, 0, None);
        })
    }

    /// Fills a buffer outside any frame, and leaves room for `spare` more elements.
    pub fn load_buffer<T: bytemuck::Pod>(
        &mut self,
        gpu: &Gpu,
        desc: &'static BufferDesc,
        elements: &[T],
        spare: usize,
    ) {
        let size = (elements.len() + spare) as u64 * desc.stride;
        let index = self.pool.reserve_buffer(gpu, desc, size);
        gpu.queue.write_buffer(self.pool.buffer(index), 0, bytemuck::cast_slice(elements));
    }

    /// Returns how many textures, buffers and bind groups have been made. A steady frame adds none.
    pub fn resources_created(&self) -> u32 {
        self.pool.created + self.bind_groups.created
    }

    pub fn memory(
        &self,
        graph: &FrameGraph,
        plan: &FrameGraphPlan,
        is_scenery: impl Fn(&BufferDesc) -> bool,
    ) -> GpuMemoryUsage {
        self.pool.memory(graph, plan, is_scenery)
    }

    /// Records the frame, and adds each of its passes to `record`.
    pub fn run(
        &mut self,
        context: &ExecutionContext,
        record: &mut FrameRecord,
    ) -> wgpu::CommandBuffer {
        let ExecutionContext { gpu, graph, plan, .. } = *context;
        self.prepare_resources(context);
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some("frame") };
        let mut encoder = gpu.device.create_command_encoder(&descriptor);
        let readback = graph
            .readback
            .map(|(desc, bytes)| (self.pool.buffer(self.pool.buffer_index(desc)), bytes));
        record.begin(&gpu.device, &mut encoder, readback.map_or(0, |(_, bytes)| bytes));
        self.flusher.begin_frame();
        let mut recorder = PassRecorder {
            flusher: &mut self.flusher,
            context,
            pool: &self.pool,
            bind_groups: &mut self.bind_groups,
            pipelines: &mut self.pipelines,
            links: plan.links.pipelines.iter(),
        };
        for (order, pass) in plan.passes(graph).enumerate() {
            let started = Instant::now();
            let mut sample = recorder.record(order, pass, &mut encoder, record);
            sample.cpu_ms = pass.culling_ms + milliseconds(started.elapsed());
            record.add_pass(sample, pass.statistics, matches!(pass.scope, PassScope::Warmup(_)));
        }
        record.end(&mut encoder, readback);
        encoder.finish()
    }

    fn prepare_resources(&mut self, context: &ExecutionContext) {
        let ExecutionContext { gpu, graph, plan, .. } = *context;
        let pool = &mut self.pool;
        pool.assign_textures(gpu, graph, plan);
        for &(desc, bytes) in &graph.buffer_sizes {
            pool.reserve_buffer(gpu, desc, bytes);
        }
        for (desc, _) in plan.passes(graph).flat_map(|pass| graph.buffer_uses(pass)) {
            pool.reserve_buffer(gpu, desc, 0);
        }
        let uniforms = pool.reserve_buffer(gpu, &UNIFORMS, graph.uniform_bytes.len() as u64);
        gpu.queue.write_buffer(pool.buffer(uniforms), 0, &graph.uniform_bytes);
        for upload in &graph.uploads {
            let buffer = pool.buffer(pool.buffer_index(upload.buffer));
            gpu.queue.write_buffer(
                buffer,
                upload.offset,
                &graph.upload_bytes[upload.bytes.clone()],
            );
        }
        if std::mem::take(&mut pool.has_replaced) {
            self.bind_groups.clear();
        }
    }
}
