use std::collections::HashMap;
use std::ops::Range;
use std::time::Instant;

use super::Plan;
use super::plan::{Place, Step, Target};
use super::pool::Pool;
use crate::profile::{PassSample, milliseconds};
use crate::render::timer::Stamps;

/// A texture that a pass reads.
pub struct Input<'a> {
    pub view: &'a wgpu::TextureView,
    pub format: wgpu::TextureFormat,
}

/// An open pass, which counts what is drawn in it.
pub struct Recorder {
    pub pass: wgpu::RenderPass<'static>,
    pub draws: u32,
    pub triangles: u32,
}

impl Recorder {
    pub fn count(&mut self, indices: usize, instances: usize) {
        self.draws += 1;
        self.triangles += (indices / 3 * instances) as u32;
    }

    pub fn draw(&mut self, vertices: u32, instances: Range<u32>) {
        self.count(vertices as usize, instances.len());
        self.pass.draw(0..vertices, instances);
    }

    pub fn draw_indexed(&mut self, indices: Range<u32>, instances: Range<u32>) {
        self.count(indices.len(), instances.len());
        self.pass.draw_indexed(indices, 0, instances);
    }

    /// Covers the target with one triangle.
    pub fn fill(&mut self, pipeline: &wgpu::RenderPipeline) {
        self.pass.set_pipeline(pipeline);
        self.draw(3, 0..1);
    }
}

/// Where one frame is recorded.
pub struct Recording<'a> {
    pub device: &'a wgpu::Device,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub screen: &'a wgpu::TextureView,
    pub stamps: Option<&'a Stamps>,
}

#[derive(Default)]
pub struct Executor {
    pool: Pool,
    /// By the pool's indices of the textures that they bind.
    input_groups: HashMap<Vec<usize>, wgpu::BindGroup>,
}

impl Executor {
    /// Opens each step's pass with its reads in bind group 1, and lets `record` fill it.
    pub fn run<Job>(
        &mut self,
        plan: &Plan<Job>,
        into: Recording,
        bind: impl Fn(&[Input]) -> wgpu::BindGroup,
        mut record: impl FnMut(usize, &mut Recorder),
    ) -> Vec<PassSample> {
        let assigned = self.pool.assign(into.device, &plan.slots);
        let textures = &self.pool.0;
        let pooled = |place: Place| match place {
            Place::Slot(slot) => Some(assigned[slot]),
            Place::Screen => None,
        };
        let view = |it: Target| {
            pooled(it.place).map_or(into.screen, |index| &textures[index].layers[it.layer as usize])
        };
        let input = |&index: &usize| Input {
            view: &textures[index].whole,
            format: textures[index].desc.format,
        };

        let mut samples = Vec::with_capacity(plan.steps.len());
        for (index, step) in plan.steps.iter().enumerate() {
            let started = Instant::now();
            let reads = step.reads.iter().copied().filter_map(pooled).collect();
            let inputs = self.input_groups.entry(reads);
            let inputs = inputs
                .or_insert_with_key(|reads| bind(&reads.iter().map(input).collect::<Vec<_>>()));
            let mut pass = open(
                into.encoder,
                step,
                view,
                into.stamps.and_then(|stamps| stamps.for_pass(index)),
            );
            pass.set_bind_group(1, &*inputs, &[]);
            let mut recorder = Recorder { pass, draws: 0, triangles: 0 };
            record(index, &mut recorder);
            let Recorder { draws, triangles, pass } = recorder;
            drop(pass);
            let cpu_ms = milliseconds(started.elapsed());
            samples.push(PassSample {
                name: step.name,
                size: step.size,
                gpu_start_ms: 0.0,
                gpu_ms: None,
                cpu_ms,
                draws,
                triangles,
            });
        }
        samples
    }

    pub fn bytes(&self) -> u64 {
        self.pool.bytes()
    }
}

fn open<'a, Job>(
    encoder: &mut wgpu::CommandEncoder,
    step: &Step<Job>,
    view: impl Fn(Target) -> &'a wgpu::TextureView,
    timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
) -> wgpu::RenderPass<'static> {
    let color = step.color.map(|target| wgpu::RenderPassColorAttachment {
        view: view(target),
        depth_slice: None,
        resolve_target: step.resolve.map(&view),
        ops: operations(target, wgpu::Color::BLACK),
    });
    let depth = step.depth.map(|target| wgpu::RenderPassDepthStencilAttachment {
        view: view(target),
        depth_ops: Some(operations(target, 0.0)),
        stencil_ops: None,
    });
    let descriptor = wgpu::RenderPassDescriptor {
        label: Some(step.name),
        color_attachments: if color.is_some() { std::slice::from_ref(&color) } else { &[] },
        depth_stencil_attachment: depth,
        timestamp_writes,
        ..Default::default()
    };
    encoder.begin_render_pass(&descriptor).forget_lifetime()
}

fn operations<V>(target: Target, clear: V) -> wgpu::Operations<V> {
    wgpu::Operations {
        load: if target.loads { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(clear) },
        store: if target.stores { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard },
    }
}
