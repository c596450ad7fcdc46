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
use super::timer::Timer;
use super::workshop::Workshop;
use super::{Frame, Gpu, Scenery, Size, Surface};
use crate::base::Folder;
use crate::profile::{FrameSample, milliseconds};
use crate::settings::Graphics;

pub struct Renderer {
    pub gpu: Gpu,
    pub(super) screen_format: TextureFormat,
    graphics: Graphics,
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
        let device = &gpu.device;
        let screen = surface.map_or(TextureFormat::Rgba8Unorm, Surface::format);
        let bindings = Bindings::new(device);
        let mut workshop = Workshop::new(device, &bindings, &shaders, Variant::of(&graphics));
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
            timer: Timer::new(device),
            screen_format: screen,
            size: [0; 2],
            graphics,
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
    pub fn configure(&mut self, graphics: Graphics) -> Result<()> {
        if Variant::of(&graphics) != self.pipelines.variant {
            self.rebuild(self.shaders.clone(), Variant::of(&graphics))?;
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
        let started = Instant::now();
        if std::mem::replace(&mut self.size, frame.size) != frame.size {
            self.executor = Executor::default();
        }
        self.overlay.update_textures(&self.gpu, &mut frame.overlay.textures);
        let (graph, output) = passes::declare(frame, &self.graphics, self.screen_format);
        let plan = graph.plan(output)?;

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let stamps = self.timer.lend();
        stamps.iter().for_each(|stamps| stamps.begin_frame(&mut encoder));
        let prepared = self.prepare(&plan, frame, &mut encoder);

        let Self {
            gpu: Gpu { device, queue, .. }, pipelines, store, views, batches, overlay, ..
        } = self;
        let resources = Resources { frame, pipelines, store, views, batches, overlay };
        let mut passes = self.executor.run(
            &plan,
            Recording { device, encoder: &mut encoder, screen, stamps: stamps.as_ref() },
            |inputs| self.bindings.inputs(device, inputs),
            |step, recorder| plan.steps[step].job.record(&prepared[step].0, &resources, recorder),
        );
        passes.iter_mut().zip(&prepared).for_each(|(pass, (_, cpu_ms))| pass.cpu_ms += cpu_ms);
        stamps.iter().for_each(|stamps| stamps.end_frame(&mut encoder, passes.len()));

        let commands = encoder.finish();
        // Taken before submitting, which a software adapter may spend on drawing.
        let cpu_ms = frame.built_in_ms + milliseconds(started.elapsed());
        queue.submit([commands]);
        self.timer.track(
            FrameSample { frame_ms: frame.interval_ms, cpu_ms, gpu_ms: None, passes },
            stamps,
        );
        self.gpu.check()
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

    /// What the renderer's targets, meshes and instance buffers take.
    pub fn gpu_bytes(&self) -> u64 {
        self.executor.bytes() + self.store.bytes() + self.batches.bytes()
    }
}
