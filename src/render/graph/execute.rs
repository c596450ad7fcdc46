//! The third stage: a plan's passes are opened, recorded and timed.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Instant;

use super::FrameGraphPlan;
use super::declare::PassSmallVec;
use super::plan::{PlannedAttachment, PlannedPass, PlannedTextureLocation};
use super::pool::TexturePool;
use crate::profile::{
    FrameSample, GeometryCategory, GpuMemoryUsage, PassSample, TriangleCounts, milliseconds,
};
use crate::render::Size;
use crate::render::gpu_timer::FrameQueries;

/// A texture that a pass reads.
pub struct InputTexture<'a> {
    pub view: &'a wgpu::TextureView,
    pub format: wgpu::TextureFormat,
}

/// An open pass, which counts what is drawn in it.
pub struct PassRecorder {
    pub pass: wgpu::RenderPass<'static>,
    /// The profiler counts the next draws' triangles under this category.
    pub kind: GeometryCategory,
    size: Size,
    draws: u32,
    triangles: TriangleCounts,
}

impl PassRecorder {
    pub fn count_draw(&mut self, indices: usize, instances: usize) {
        self.draws += 1;
        self.triangles.add(self.kind, (indices / 3 * instances) as u32);
    }

    pub fn draw(&mut self, vertices: u32, instances: Range<u32>) {
        self.count_draw(vertices as usize, instances.len());
        self.pass.draw(0..vertices, instances);
    }

    pub fn draw_indexed(&mut self, indices: Range<u32>, instances: Range<u32>) {
        self.count_draw(indices.len(), instances.len());
        self.pass.draw_indexed(indices, 0, instances);
    }

    /// Covers the target with one triangle.
    pub fn draw_fullscreen(&mut self, pipeline: &wgpu::RenderPipeline) {
        self.kind = GeometryCategory::Screen;
        self.pass.set_pipeline(pipeline);
        self.draw(3, 0..1);
    }

    /// Draws some of the shader's rings around the lens. The side count must match
    /// `lib/rings.wgsl`.
    pub fn draw_rings(&mut self, pipeline: &wgpu::RenderPipeline, rings: Range<u32>) {
        const RING_VERTICES: u32 = 6 * 48;
        self.kind = GeometryCategory::Screen;
        self.pass.set_pipeline(pipeline);
        self.draw(RING_VERTICES, rings);
    }

    /// Limits the next draws to a centred square, whose side is this fraction of the target's
    /// height.
    pub fn set_centered_scissor(&mut self, fraction: f32) {
        let [width, height] = self.size;
        let [x, y] =
            self.size.map(|side| side.saturating_sub((fraction * height as f32).ceil() as u32) / 2);
        self.pass.set_scissor_rect(x, y, width - 2 * x, height - 2 * y);
    }

    /// Maps the next draws' depths into this range.
    pub fn set_depth_range(&mut self, depths: Range<f32>) {
        let [width, height] = self.size.map(|side| side as f32);
        self.pass.set_viewport(0.0, 0.0, width, height, depths.start, depths.end);
    }

    fn finish<Job>(self, planned: &PlannedPass<Job>, started: Instant, frame: &mut FrameSample) {
        drop(self.pass);
        for (kind, count) in self.triangles.iter() {
            frame.triangles.add(kind, count);
        }
        frame.passes.push(PassSample {
            name: planned.name,
            size: planned.size,
            cpu_ms: milliseconds(started.elapsed()),
            draws: self.draws,
            triangles: self.triangles.iter().map(|(_, count)| count).sum(),
            ..PassSample::default()
        });
    }
}

/// The GPU objects that one frame is recorded with.
pub struct GraphExecutionContext<'a> {
    pub device: &'a wgpu::Device,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub screen: &'a wgpu::TextureView,
    pub queries: Option<&'a FrameQueries>,
    /// The plan's passes are appended to this, after those of any earlier viewport.
    pub sample: &'a mut FrameSample,
    /// A GPU's clear is free and spares it a read, but a software adapter's writes every pixel.
    pub clears_are_free: bool,
}

#[derive(Default)]
pub struct GraphExecutor {
    pool: TexturePool,
    /// Cached bind groups, keyed by the pool indices of their textures.
    input_groups: HashMap<PassSmallVec<usize>, wgpu::BindGroup>,
    /// The last frame's textures, each with its index in the pool.
    assignments: Vec<(&'static str, usize)>,
}

impl GraphExecutor {
    /// Begins each pass with its reads in bind group 1, and lets `record` fill it.
    pub fn run<Job>(
        &mut self,
        plan: &FrameGraphPlan<Job>,
        context: GraphExecutionContext,
        bind: impl Fn(&str, &[InputTexture]) -> wgpu::BindGroup,
        mut record: impl FnMut(usize, &mut PassRecorder),
    ) {
        let assigned = self.pool.assign(context.device, plan);
        self.assignments.clear();
        self.assignments
            .extend(plan.assignments.iter().map(|&(name, slot)| (name, assigned[slot])));
        let textures = &self.pool.0;
        let pooled = |location: PlannedTextureLocation| match location {
            PlannedTextureLocation::Slot(slot) => Some(assigned[slot]),
            PlannedTextureLocation::Screen => None,
        };
        let view = |target: PlannedAttachment| {
            pooled(target.location)
                .map_or(context.screen, |index| &textures[index].layer_views[target.layer as usize])
        };
        let input = |&index: &usize| InputTexture {
            view: &textures[index].sampled_view,
            format: textures[index].desc.format,
        };

        context.sample.passes.reserve(plan.passes.len());
        for (plan_index, planned) in plan.passes.iter().enumerate() {
            let started = Instant::now();
            let index = context.sample.passes.len() as u32;
            let reads = planned.reads.iter().copied().filter_map(pooled).collect();
            let inputs = self.input_groups.entry(reads);
            let inputs = inputs.or_insert_with_key(|reads| {
                let labels: Vec<&str> =
                    reads.iter().map(|index| &*textures[*index].label).collect();
                let label = format!("inputs: [{}]", labels.join(", "));
                bind(&label, &reads.iter().map(input).collect::<Vec<_>>())
            });
            let mut pass = begin_pass(
                context.encoder,
                planned,
                view,
                context.clears_are_free,
                context.queries.and_then(|queries| queries.timestamp_writes(index)),
            );
            pass.set_bind_group(1, &*inputs, &[]);
            let statistics = context.queries.and_then(|queries| queries.statistics_queries(index));
            if let Some(queries) = statistics {
                pass.begin_pipeline_statistics_query(queries, index);
            }
            let mut recorder = PassRecorder {
                pass,
                kind: GeometryCategory::Screen,
                size: planned.size,
                draws: 0,
                triangles: TriangleCounts::default(),
            };
            record(plan_index, &mut recorder);
            if statistics.is_some() {
                recorder.pass.end_pipeline_statistics_query();
            }
            recorder.finish(planned, started, context.sample);
        }
    }

    pub fn memory(&self) -> GpuMemoryUsage {
        self.pool.memory(&self.assignments)
    }
}

fn begin_pass<'a, Job>(
    encoder: &mut wgpu::CommandEncoder,
    planned: &PlannedPass<Job>,
    view: impl Fn(PlannedAttachment) -> &'a wgpu::TextureView,
    clears_are_free: bool,
    timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
) -> wgpu::RenderPass<'static> {
    let color = planned.color.map(|target| wgpu::RenderPassColorAttachment {
        view: view(target),
        depth_slice: None,
        resolve_target: planned.resolve.map(&view),
        ops: operations(
            PlannedAttachment {
                loads: target.loads || (planned.covers_target && !clears_are_free),
                ..target
            },
            wgpu::Color::TRANSPARENT,
        ),
    });
    let depth = planned.depth.map(|target| wgpu::RenderPassDepthStencilAttachment {
        view: view(target),
        depth_ops: Some(operations(target, 0.0)),
        stencil_ops: None,
    });
    let descriptor = wgpu::RenderPassDescriptor {
        label: Some(planned.name),
        color_attachments: if color.is_some() { std::slice::from_ref(&color) } else { &[] },
        depth_stencil_attachment: depth,
        timestamp_writes,
        ..Default::default()
    };
    encoder.begin_render_pass(&descriptor).forget_lifetime()
}

fn operations<V>(target: PlannedAttachment, clear: V) -> wgpu::Operations<V> {
    wgpu::Operations {
        load: if target.loads { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(clear) },
        store: if target.stores { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard },
    }
}
