use std::collections::HashMap;
use std::ops::Range;
use std::time::Instant;

use super::Plan;
use super::declare::Few;
use super::plan::{Place, Step, Target};
use super::pool::Pool;
use crate::profile::{FrameSample, Kind, Memory, PassSample, Triangles, milliseconds};
use crate::render::Size;
use crate::render::timer::Stamps;

/// A texture that a pass reads.
pub struct Input<'a> {
    pub view: &'a wgpu::TextureView,
    pub format: wgpu::TextureFormat,
}

/// An open pass, which counts what is drawn in it.
pub struct Recorder {
    pub pass: wgpu::RenderPass<'static>,
    /// What the next draws are counted as.
    pub kind: Kind,
    size: Size,
    draws: u32,
    triangles: Triangles,
}

impl Recorder {
    pub fn count(&mut self, indices: usize, instances: usize) {
        self.draws += 1;
        self.triangles.add(self.kind, (indices / 3 * instances) as u32);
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
        self.kind = Kind::Screen;
        self.pass.set_pipeline(pipeline);
        self.draw(3, 0..1);
    }

    /// Covers some of the shader's rings about the lens. `lib/rings.wgsl` has the same number.
    pub fn fill_rings(&mut self, pipeline: &wgpu::RenderPipeline, rings: Range<u32>) {
        const RING_VERTICES: u32 = 6 * 48;
        self.kind = Kind::Screen;
        self.pass.set_pipeline(pipeline);
        self.draw(RING_VERTICES, rings);
    }

    /// The next draws stay within a centred square, whose side is this share of the target's height.
    pub fn keep_within(&mut self, share: f32) {
        let [width, height] = self.size;
        let [x, y] =
            self.size.map(|side| side.saturating_sub((share * height as f32).ceil() as u32) / 2);
        self.pass.set_scissor_rect(x, y, width - 2 * x, height - 2 * y);
    }

    /// The next draws' depths are squeezed into these.
    pub fn set_depths(&mut self, depths: Range<f32>) {
        let [width, height] = self.size.map(|side| side as f32);
        self.pass.set_viewport(0.0, 0.0, width, height, depths.start, depths.end);
    }

    fn close<Job>(self, step: &Step<Job>, started: Instant, frame: &mut FrameSample) {
        drop(self.pass);
        for (kind, count) in self.triangles.each() {
            frame.triangles.add(kind, count);
        }
        frame.passes.push(PassSample {
            name: step.name,
            size: step.size,
            cpu_ms: milliseconds(started.elapsed()),
            draws: self.draws,
            triangles: self.triangles.each().map(|(_, count)| count).sum(),
            ..PassSample::default()
        });
    }
}

/// Where one frame is recorded.
pub struct Recording<'a> {
    pub device: &'a wgpu::Device,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub screen: &'a wgpu::TextureView,
    pub stamps: Option<&'a Stamps>,
    /// It gains the plan's passes, after those of any pane before.
    pub sample: &'a mut FrameSample,
    /// A GPU's clear is free and spares it a read, but a software adapter's writes every pixel.
    pub clears_are_free: bool,
}

#[derive(Default)]
pub struct Executor {
    pool: Pool,
    /// By the pool's indices of the textures that they bind.
    input_groups: HashMap<Few<usize>, wgpu::BindGroup>,
    /// The last frame's textures, each with its index in the pool.
    tenants: Vec<(&'static str, usize)>,
}

impl Executor {
    /// Opens each step's pass with its reads in bind group 1, and lets `record` fill it.
    pub fn run<Job>(
        &mut self,
        plan: &Plan<Job>,
        into: Recording,
        bind: impl Fn(&str, &[Input]) -> wgpu::BindGroup,
        mut record: impl FnMut(usize, &mut Recorder),
    ) {
        let assigned = self.pool.assign(into.device, plan);
        self.tenants.clear();
        self.tenants.extend(plan.tenants.iter().map(|&(name, slot)| (name, assigned[slot])));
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

        into.sample.passes.reserve(plan.steps.len());
        for (place, step) in plan.steps.iter().enumerate() {
            let started = Instant::now();
            let index = into.sample.passes.len() as u32;
            let reads = step.reads.iter().copied().filter_map(pooled).collect();
            let inputs = self.input_groups.entry(reads);
            let inputs = inputs.or_insert_with_key(|reads| {
                let labels: Vec<&str> =
                    reads.iter().map(|index| &*textures[*index].label).collect();
                let label = format!("inputs: [{}]", labels.join(", "));
                bind(&label, &reads.iter().map(input).collect::<Vec<_>>())
            });
            let mut pass = open(
                into.encoder,
                step,
                view,
                into.clears_are_free,
                into.stamps.and_then(|stamps| stamps.for_pass(index)),
            );
            pass.set_bind_group(1, &*inputs, &[]);
            let counter = into.stamps.and_then(|stamps| stamps.counter(index));
            counter.inspect(|queries| pass.begin_pipeline_statistics_query(queries, index));
            let mut recorder = Recorder {
                pass,
                kind: Kind::Screen,
                size: step.size,
                draws: 0,
                triangles: Triangles::default(),
            };
            record(place, &mut recorder);
            counter.inspect(|_| recorder.pass.end_pipeline_statistics_query());
            recorder.close(step, started, into.sample);
        }
    }

    pub fn memory(&self) -> Memory {
        self.pool.memory(&self.tenants)
    }
}

fn open<'a, Job>(
    encoder: &mut wgpu::CommandEncoder,
    step: &Step<Job>,
    view: impl Fn(Target) -> &'a wgpu::TextureView,
    clears_are_free: bool,
    timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
) -> wgpu::RenderPass<'static> {
    let color = step.color.map(|target| wgpu::RenderPassColorAttachment {
        view: view(target),
        depth_slice: None,
        resolve_target: step.resolve.map(&view),
        ops: operations(
            Target { loads: target.loads || step.covers && !clears_are_free, ..target },
            wgpu::Color::TRANSPARENT,
        ),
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
