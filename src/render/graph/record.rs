//! Turns one pass's commands into wgpu's.

use smallvec::SmallVec;

use super::bind_groups::{BindGroupCache, BoundResource, BoundResources};
use super::command::{Command, DeclaredPass, Resource};
use super::execute::UNIFORMS;
use super::flush::RasterFlusher;
use super::link::LinkedPipeline;
use super::pipeline_cache::{Pipeline, TargetFormats};
use super::plan::TargetOperations;
use super::pool::ResourcePool;
use super::{BufferDesc, ExecutionContext, OwnTextures, PassScope, PipelineCache, TextureHandle};
use crate::profile::{GeometryCategory, PassSample, TriangleCounts};
use crate::render::gpu_timer::FrameRecord;
use crate::render::shader::{MAX_COLOR_TARGETS, PipelineDesc};

pub(super) struct PassRecorder<'a> {
    pub context: &'a ExecutionContext<'a>,
    pub pool: &'a ResourcePool,
    pub bind_groups: &'a mut BindGroupCache,
    pub pipelines: &'a mut PipelineCache,
    pub flusher: &'a mut RasterFlusher,
    /// Each `SetPipeline` command takes the next of these.
    pub links: std::slice::Iter<'a, LinkedPipeline>,
}

/// A pipeline with its bind group, and the offsets of its uniforms.
type BoundPipeline<'a> = (&'a Pipeline, &'a wgpu::BindGroup, SmallVec<[u32; 8]>);

impl<'a> PassRecorder<'a> {
    /// `order` is the pass's index among those that run.
    pub fn record(
        &mut self,
        order: usize,
        pass: &DeclaredPass,
        encoder: &mut wgpu::CommandEncoder,
        record: &mut FrameRecord,
    ) -> PassSample {
        let mut sample = PassSample { name: pass.scoped_name(), ..PassSample::default() };
        let index = order as u32;
        let statistics = record.statistics_queries(index);
        let timestamps = record.pass_timestamps(index);
        let Some(target) = pass.targets().next() else {
            let mut compute = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: Some(sample.name),
                timestamp_writes: timestamps.map(|(query_set, start, end)| {
                    wgpu::ComputePassTimestampWrites {
                        query_set,
                        beginning_of_pass_write_index: start,
                        end_of_pass_write_index: Some(end),
                    }
                }),
            });
            if let Some(queries) = statistics {
                compute.begin_pipeline_statistics_query(queries, index);
            }
            self.record_dispatches(pass, &mut compute);
            if statistics.is_some() {
                compute.end_pipeline_statistics_query();
            }
            return sample;
        };

        let timestamps =
            timestamps.map(|(query_set, start, end)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: start,
                end_of_pass_write_index: Some(end),
            });
        let mut render = self.begin_render_pass(order, pass, sample.name, encoder, timestamps);
        if let Some(queries) = statistics {
            render.begin_pipeline_statistics_query(queries, index);
        }
        let desc = self.context.graph.desc(target);
        sample.size = desc.extent;
        if desc.extent != desc.size {
            render.set_viewport(0.0, 0.0, desc.extent[0] as f32, desc.extent[1] as f32, 0.0, 1.0);
            render.set_scissor_rect(0, 0, desc.extent[0], desc.extent[1]);
        }
        let mut triangles = TriangleCounts::default();
        sample.draws = self.record_draws(pass, &mut render, &mut triangles);
        if statistics.is_some() {
            render.end_pipeline_statistics_query();
        }
        drop(render);
        for (category, count) in triangles.iter() {
            sample.triangles += count;
            record.sample.triangles.add(category, count);
        }
        sample
    }

    fn begin_render_pass<'e>(
        &self,
        order: usize,
        pass: &DeclaredPass,
        label: &str,
        encoder: &'e mut wgpu::CommandEncoder,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
    ) -> wgpu::RenderPass<'e> {
        let ExecutionContext { gpu, graph, plan, screen, .. } = *self.context;
        let view = |target: TextureHandle| match self.pool.texture_index(plan, target) {
            Some(index) => self.pool.image_view(index, target.layer, target.mip),
            None => screen,
        };
        let colors: SmallVec<[_; MAX_COLOR_TARGETS]> = (pass.colors.iter().zip(pass.resolves))
            .map(|(&target, resolve)| {
                let mut planned = plan.operations(graph, order, target);
                // A target that is about to be covered needs no clear, unless that spares a read.
                planned.loads |= !pass.leaves_gaps && !gpu.is_tile_based;
                Some(wgpu::RenderPassColorAttachment {
                    view: view(target),
                    depth_slice: None,
                    resolve_target: resolve.map(view),
                    ops: operations(planned, wgpu::Color::TRANSPARENT),
                })
            })
            .collect();
        let depth = pass.depth.map(|target| wgpu::RenderPassDepthStencilAttachment {
            view: view(target),
            depth_ops: Some(operations(plan.operations(graph, order, target), 0.0)),
            stencil_ops: None,
        });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &colors,
            depth_stencil_attachment: depth,
            timestamp_writes,
            ..Default::default()
        })
    }

    /// Returns the number of draws. The GPU counts the indirect ones itself.
    fn record_draws(
        &mut self,
        pass: &DeclaredPass,
        render: &mut wgpu::RenderPass,
        triangles: &mut TriangleCounts,
    ) -> u32 {
        let targets = self.target_formats(pass);
        let is_warmup = matches!(pass.scope, PassScope::Warmup(_));
        if is_warmup {
            render.set_scissor_rect(0, 0, 1, 1);
        }
        self.flusher.begin_pass();
        let mut draws = 0;
        let mut count = |vertices: usize, instances: usize, category: GeometryCategory| {
            draws += 1;
            triangles.add(category, (vertices / 3 * instances) as u32);
        };
        for command in &self.context.graph.commands[pass.commands.clone()] {
            match command.clone() {
                Command::SetPipeline { desc, .. } => {
                    if let Some((Pipeline::Render(pipeline), group, offsets)) =
                        self.bind_next(&desc, targets)
                    {
                        render.set_pipeline(pipeline);
                        render.set_bind_group(0, group, &offsets);
                    }
                }
                Command::SetOwnTextures(OwnTextures::Material(id)) => {
                    render.set_bind_group(1, self.context.materials.bind_group(id), &[]);
                }
                Command::SetOwnTextures(OwnTextures::Ui(id)) => {
                    render.set_bind_group(1, self.context.ui_textures.bind_group(id), &[]);
                }
                Command::SetVertexBuffer { slot, buffer } => {
                    render.set_vertex_buffer(slot, self.buffer(buffer).slice(..));
                }
                Command::SetIndexBuffer(buffer) => {
                    render
                        .set_index_buffer(self.buffer(buffer).slice(..), wgpu::IndexFormat::Uint32);
                }
                Command::SetViewport { origin, size, depths } => {
                    let [x, y, width, height] =
                        [origin[0], origin[1], size[0], size[1]].map(|pixels| pixels as f32);
                    render.set_viewport(x, y, width, height, depths.start, depths.end);
                }
                Command::SetScissor { .. } if is_warmup => {}
                Command::SetScissor { origin, size } => {
                    render.set_scissor_rect(origin[0], origin[1], size[0], size[1]);
                }
                Command::Draw { vertices, instances, category } => {
                    count(vertices as usize, instances.len(), category);
                    render.draw(0..vertices, instances);
                }
                Command::DrawIndexed { indices, instances, category } => {
                    count(indices.len(), instances.len(), category);
                    let drawn = (indices.len() / 3 * instances.len()) as u32;
                    render.draw_indexed(indices, 0, instances);
                    // Depth alone takes too little time to fill.
                    self.flusher.after_draw(render, if pass.colors.is_empty() { 0 } else { drawn });
                }
                Command::DrawIndirect(indirect) => render.multi_draw_indexed_indirect_count(
                    self.buffer(indirect.arguments),
                    u64::from(indirect.range.start) * indirect.arguments.stride,
                    self.buffer(indirect.counts),
                    u64::from(indirect.count_index) * indirect.counts.stride,
                    indirect.range.len() as u32,
                ),
                // Planning has refused the kernel that it would run.
                Command::Dispatch(_) => {}
            }
        }
        draws
    }

    fn record_dispatches(&mut self, pass: &DeclaredPass, compute: &mut wgpu::ComputePass) {
        for command in &self.context.graph.commands[pass.commands.clone()] {
            if let Command::SetPipeline { desc, .. } = command
                && let Some((Pipeline::Compute(pipeline), group, offsets)) =
                    self.bind_next(desc, TargetFormats::default())
            {
                compute.set_pipeline(pipeline);
                compute.set_bind_group(0, group, &offsets);
            } else if let Command::Dispatch([x, y, z]) = *command {
                compute.dispatch_workgroups(x, y, z);
            }
        }
    }

    fn target_formats(&self, pass: &DeclaredPass) -> TargetFormats {
        let desc = |target: TextureHandle| self.context.graph.desc(target);
        TargetFormats {
            colors: std::array::from_fn(|index| {
                pass.colors.get(index).map(|target| desc(*target).format)
            }),
            depth: pass.depth.map(|target| desc(target).format),
            samples: pass.targets().next().map_or(1, |target| desc(target).samples),
        }
    }

    fn buffer(&self, desc: &BufferDesc) -> &'a wgpu::Buffer {
        self.pool.buffer(self.pool.buffer_index(desc))
    }

    fn bind_next(
        &mut self,
        desc: &PipelineDesc,
        targets: TargetFormats,
    ) -> Option<BoundPipeline<'_>> {
        let ExecutionContext { gpu, graph, plan, shaders, .. } = *self.context;
        let link = self.links.next()?;
        let buffer = |desc: &BufferDesc| BoundResource::Buffer(self.pool.buffer_index(desc) as u16);
        let mut resources = BoundResources::new();
        let mut offsets = SmallVec::new();
        for &index in &plan.links.bindings[link.bindings.clone()] {
            resources.push(match graph.bindings[index].resource {
                Resource::Uniform(uniform) => {
                    offsets.push(uniform.offset);
                    buffer(&UNIFORMS)
                }
                Resource::Buffer { buffer: desc, .. } => buffer(desc),
                Resource::Texture(handle) => BoundResource::Texture {
                    index: self.pool.texture_index(plan, handle)? as u16,
                    layer: handle.layer as u8,
                    mip: handle.mip as u8,
                },
            });
        }
        let shader = &shaders[link.shader];
        let (pipeline, layout) =
            self.pipelines.get(&gpu.device, desc, targets, link.shader, shader);
        let group =
            self.bind_groups.get(&gpu.device, (link.shader, resources), shader, layout, self.pool);
        Some((pipeline, group, offsets))
    }
}

fn operations<V>(planned: TargetOperations, clear: V) -> wgpu::Operations<V> {
    wgpu::Operations {
        load: if planned.loads { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(clear) },
        store: if planned.stores { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard },
    }
}
