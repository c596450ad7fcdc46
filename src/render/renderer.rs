use std::time::Instant;

use anyhow::Result;
use wgpu::TextureFormat;

use super::batches::{Batches, DrawList};
use super::bindings::{Bindings, ViewBinding};
use super::cascades::Cascades;
use super::graph::{Executor, Plan, Recording};
use super::lights::Lights;
use super::passes::{self, Job, OverlayPainter, Preparing, Resources, ViewSlot};
use super::pipelines::{Pipelines, Variant};
use super::store::Store;
use super::timer::{Scrutiny, Timer};
use super::workshop::Workshop;
use super::{Diagnosis, Frame, Gpu, Scenery, Size, Surface};
use crate::base::Folder;
use crate::profile::{FrameSample, Memory, Span, milliseconds};
use crate::settings::Graphics;

pub struct Renderer {
    pub gpu: Gpu,
    pub(super) screen_format: TextureFormat,
    /// What was asked for, as far as the adapter has it.
    graphics: Graphics,
    can_multisample: bool,
    /// The screen's size when the executor's textures were made.
    size: Size,
    shaders: Folder,
    bindings: Bindings,
    views: Vec<ViewBinding>,
    pipelines: Pipelines,
    /// Since the renderer was opened. It must stand still in play.
    pub pipelines_made: u32,
    cascades: Cascades,
    lights: Lights,
    store: Store,
    batches: Batches,
    overlay: OverlayPainter,
    executor: Executor,
    pub scrutiny: Scrutiny,
    timer: Timer,
}

impl Renderer {
    /// With no `surface` it draws only to a `Canvas`.
    pub fn new(
        gpu: Gpu,
        surface: Option<&Surface>,
        graphics: Graphics,
        shaders: Folder,
    ) -> Result<Self> {
        let (device, can_multisample) = (&gpu.device, gpu.can_multisample());
        let graphics = graphics.within(can_multisample);
        let screen = surface.map_or(TextureFormat::Rgba8Unorm, Surface::format);
        let bindings = Bindings::new(device);
        let mut workshop =
            Workshop::new(device, &bindings, &shaders, Variant::of(&graphics, Diagnosis::Normal));
        Ok(Self {
            pipelines: Pipelines::build(&mut workshop, screen)?,
            pipelines_made: workshop.made,
            cascades: Cascades::default(),
            lights: Lights::default(),
            views: (0..ViewSlot::COUNT).map(|_| bindings.view(device)).collect(),
            store: Store::new(&gpu, &bindings, &Scenery::default())?,
            batches: Batches::new(device),
            overlay: OverlayPainter::new(device, screen),
            executor: Executor::default(),
            scrutiny: Scrutiny::default(),
            timer: Timer::new(device),
            screen_format: screen,
            size: [0; 2],
            graphics,
            can_multisample,
            shaders,
            bindings,
            gpu,
        })
    }

    pub fn graphics(&self) -> &Graphics {
        &self.graphics
    }

    /// Replaces the scenery. Frames may then use only its meshes.
    pub fn load(&mut self, scenery: &Scenery) -> Result<()> {
        self.store = Store::new(&self.gpu, &self.bindings, scenery)?;
        self.gpu.check()
    }

    /// Takes effect with the next frame, and rebuilds only what the change needs.
    pub fn configure(&mut self, graphics: Graphics, diagnosis: Diagnosis) -> Result<()> {
        let graphics = graphics.within(self.can_multisample);
        let variant = Variant::of(&graphics, diagnosis);
        if variant != self.pipelines.variant {
            self.rebuild(self.shaders.clone(), variant)?;
        }
        if std::mem::replace(&mut self.graphics, graphics) != graphics {
            self.executor = Executor::default();
        }
        Ok(())
    }

    /// Switches to other shaders. After an error the old ones stay in use.
    pub fn reload_shaders(&mut self, shaders: Folder) -> Result<()> {
        self.rebuild(shaders, self.pipelines.variant)
    }

    fn rebuild(&mut self, shaders: Folder, variant: Variant) -> Result<()> {
        let mut workshop = Workshop::new(&self.gpu.device, &self.bindings, &shaders, variant);
        self.pipelines = Pipelines::build(&mut workshop, self.screen_format)?;
        self.pipelines_made += workshop.made;
        self.shaders = shaders;
        Ok(())
    }

    /// The largest picture that the device can draw, if `size` is beyond it.
    pub fn fit(&self, size: Size) -> Size {
        size.map(|side| side.clamp(1, self.gpu.device.limits().max_texture_dimension_2d))
    }

    /// For a frame that was built but will not be drawn.
    pub(super) fn skip(&mut self, frame: &mut Frame) {
        self.overlay.update_textures(&self.gpu, &mut frame.overlay.textures);
    }

    pub(super) fn draw(&mut self, frame: &mut Frame, screen: &wgpu::TextureView) -> Result<()> {
        if std::mem::replace(&mut self.size, frame.size) != frame.size {
            self.executor = Executor::default();
        }
        let mut spans = frame.spans;
        let plan = spans.time(Span::Plan, || {
            self.overlay.update_textures(&self.gpu, &mut frame.overlay.textures);
            let (graph, output) = passes::declare(frame, &self.graphics, self.screen_format);
            graph.plan(output)
        })?;

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let stamps = self.timer.lend(self.scrutiny);
        stamps.iter().for_each(|stamps| stamps.begin_frame(&mut encoder));
        let prepared = spans.time(Span::Cull, || self.prepare(&plan, frame, &mut encoder));
        let (sample, commands) = spans.time(Span::Record, || {
            let Self { gpu: Gpu { device, .. }, pipelines, store, views, batches, overlay, .. } =
                self;
            let resources = Resources { frame, pipelines, store, views, batches, overlay };
            let mut sample = self.executor.run(
                &plan,
                Recording { device, encoder: &mut encoder, screen, stamps: stamps.as_ref() },
                |inputs| self.bindings.inputs(device, inputs),
                |step, out| plan.steps[step].job.record(&prepared[step].0, &resources, out),
            );
            sample.passes.iter_mut().zip(&prepared).for_each(|(pass, (_, ms))| pass.cpu_ms += ms);
            stamps.iter().for_each(|stamps| stamps.end_frame(&mut encoder, sample.passes.len()));
            (sample, encoder.finish())
        });
        spans.time(Span::Submit, || self.gpu.queue.submit([commands]));
        self.timer.track(FrameSample { frame_ms: frame.interval_ms, spans, ..sample }, stamps);
        self.gpu.check()
    }

    pub(super) fn present(&mut self, texture: wgpu::SurfaceTexture) {
        let started = Instant::now();
        self.gpu.queue.present(texture);
        self.timer.add_to_newest(Span::Present, milliseconds(started.elapsed()));
    }

    /// Culls for each step, and returns what it will draw and the milliseconds that took.
    fn prepare(
        &mut self,
        plan: &Plan<Job>,
        frame: &Frame,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Vec<(DrawList, f32)> {
        let Self { gpu, graphics, cascades, lights, store, views, batches, overlay, .. } = self;
        batches.begin_frame(store);
        cascades.follow(frame, graphics.shadows);
        let mut work = Preparing {
            gpu,
            frame,
            graphics,
            diagnosis: self.pipelines.variant.diagnosis,
            cascades,
            lights,
            store,
            views,
            batches,
            overlay,
            encoder,
        };
        let prepared = plan.steps.iter().map(|step| {
            let started = Instant::now();
            (step.job.prepare(step.size, &mut work), milliseconds(started.elapsed()))
        });
        let prepared = prepared.collect();
        batches.upload(gpu);
        prepared
    }

    /// The next frame that the GPU has finished. It never waits.
    pub fn take_sample(&mut self) -> Option<FrameSample> {
        self.gpu.device.poll(wgpu::PollType::Poll).ok()?;
        self.timer.finished(&self.gpu)
    }

    pub fn memory(&self) -> Memory {
        let (scenery_bytes, instance_bytes) = (self.store.bytes(), self.batches.bytes());
        Memory { scenery_bytes, instance_bytes, ..self.executor.memory() }
    }
}
