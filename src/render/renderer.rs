use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::Result;
use wgpu::TextureFormat;

use super::bindings::{Bindings, ViewBinding};
use super::cull::Effort;
use super::director::Director;
use super::graph::{Executor, Plan, Recording};
use super::passes::{Job, OverlayPainter, Resources, ViewSlot};
use super::pipelines::{Pipelines, Variant};
use super::stock::Stock;
use super::store::{Store, Stream};
use super::timer::{Scrutiny, Stamps, Timer};
use super::workshop::Workshop;
use super::{Canvas, Diagnosis, Frame, Geometry, Gpu, Scenery, Size, Surface, rehearsal};
use crate::base::Folder;
use crate::profile::{FrameSample, Memory, ModelTally, Span, milliseconds};
use crate::settings::Graphics;

pub struct Renderer {
    pub gpu: Gpu,
    pub(super) screen_format: TextureFormat,
    can_multisample: bool,
    is_software: bool,
    /// The screen's size when the executor's textures were made, unless an option has changed since.
    sized: Option<Size>,
    /// Worth its time unless the frames are only pictures.
    pub rehearses: bool,
    is_rehearsed: bool,
    /// Cleared when the GPU has finished `warm_up`.
    is_warming: Arc<AtomicBool>,
    shaders: Folder,
    bindings: Bindings,
    views: Vec<ViewBinding>,
    pipelines: Pipelines,
    /// Since the renderer was opened. It must stand still in play.
    pub pipelines_made: u32,
    director: Director,
    store: Store,
    instances: Stream,
    sprites: Stream,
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
            director: Director::new(Stock::default(), graphics),
            views: (0..ViewSlot::COUNT).map(|_| bindings.view(device)).collect(),
            store: Store::new(&gpu, &bindings, &Geometry::default(), &[])?,
            instances: Stream::new(device),
            sprites: Stream::new(device),
            overlay: OverlayPainter::new(device, screen),
            executor: Executor::default(),
            scrutiny: Scrutiny::default(),
            timer: Timer::new(device),
            screen_format: screen,
            sized: None,
            rehearses: true,
            is_rehearsed: false,
            is_warming: Arc::default(),
            can_multisample,
            is_software: gpu.describe().software,
            shaders,
            bindings,
            gpu,
        })
    }

    pub fn graphics(&self) -> &Graphics {
        &self.director.graphics
    }

    /// Replaces the scenery. Frames may then use only its meshes.
    pub fn load(&mut self, scenery: &Scenery) -> Result<()> {
        let (stock, all) = Stock::new(scenery);
        self.store = Store::new(&self.gpu, &self.bindings, &all, &scenery.skins)?;
        self.director = Director::new(stock, self.director.graphics);
        self.director.walk.effort = Effort::for_adapter(self.is_software);
        (self.director.diagnosis, self.sized) = (self.pipelines.variant.diagnosis, None);
        self.gpu.check()
    }

    /// Takes effect with the next frame, and rebuilds only what the change needs.
    pub fn configure(&mut self, graphics: Graphics, diagnosis: Diagnosis) -> Result<()> {
        let graphics = graphics.within(self.can_multisample);
        let variant = Variant::of(&graphics, diagnosis);
        if variant != self.pipelines.variant {
            self.rebuild(self.shaders.clone(), variant)?;
        }
        if std::mem::replace(&mut self.director.graphics, graphics) != graphics {
            self.sized = None;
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
        (self.shaders, self.director.diagnosis, self.sized) = (shaders, variant.diagnosis, None);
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
        if self.sized.replace(frame.size) != Some(frame.size) {
            (self.executor, self.is_rehearsed) = (Executor::default(), false);
            self.director.cascades.forget();
        }
        if self.rehearses && !frame.is_blank && !std::mem::replace(&mut self.is_rehearsed, true) {
            self.rehearse(frame, screen)?;
        }
        let mut spans = frame.spans;
        let plan = spans.time(Span::Plan, || {
            self.overlay.update_textures(&self.gpu, &mut frame.overlay.textures);
            self.director.plan(frame, self.screen_format)
        })?;
        spans.time(Span::Cull, || self.director.prepare(&plan, frame));
        let stamps = self.timer.lend(self.scrutiny);
        let (sample, commands) =
            spans.time(Span::Record, || self.record(&plan, frame, screen, stamps.as_ref()));
        spans.time(Span::Submit, || self.gpu.queue.submit([commands]));
        self.timer.track(FrameSample { frame_ms: frame.interval_ms, spans, ..sample }, stamps);
        self.gpu.check()
    }

    /// Lets the driver finish most pipelines while the caller is making the world. It replaces the scenery.
    pub fn warm_up(&mut self, size: Size) -> Result<()> {
        let (scenery, frame) = rehearsal::stand_in(self.fit(size));
        self.load(&scenery)?;
        self.rehearse(&frame, &Canvas::new(self, frame.size).view)?;
        let is_warming = self.is_warming.clone();
        is_warming.store(true, Ordering::Relaxed);
        self.gpu.queue.on_submitted_work_done(move || is_warming.store(false, Ordering::Relaxed));
        Ok(())
    }

    /// A frame drawn now would have to wait for `warm_up`.
    pub fn is_warming(&self) -> bool {
        self.gpu.device.poll(wgpu::PollType::Poll).is_ok()
            && self.is_warming.load(Ordering::Relaxed)
    }

    fn rehearse(&mut self, real: &Frame, screen: &wgpu::TextureView) -> Result<()> {
        // Some drivers make a second submission wait for the first. That these frames then share the
        // last one's uniforms does not matter.
        let mut commands = Vec::new();
        for frame in rehearsal::frames(real, self.director.graphics.scope_mode) {
            let plan = self.director.plan(&frame, self.screen_format)?;
            self.director.prepare(&plan, &frame);
            commands.push(self.record(&plan, &frame, screen, None).1);
        }
        self.gpu.queue.submit(commands);
        self.director.cascades.forget();
        Ok(())
    }

    fn record(
        &mut self,
        plan: &Plan<Job>,
        frame: &Frame,
        screen: &wgpu::TextureView,
        stamps: Option<&Stamps>,
    ) -> (FrameSample, wgpu::CommandBuffer) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        stamps.inspect(|stamps| stamps.begin_frame(&mut encoder));
        self.upload(frame, &mut encoder);
        let Self {
            gpu: Gpu { device, .. },
            pipelines,
            director,
            store,
            instances,
            sprites,
            views,
            overlay,
            ..
        } = self;
        let with =
            Resources { frame, pipelines, director, store, instances, sprites, views, overlay };
        let mut sample = self.executor.run(
            plan,
            Recording {
                device,
                encoder: &mut encoder,
                screen,
                stamps,
                clears_are_free: !self.is_software,
            },
            |inputs| self.bindings.inputs(device, inputs),
            |step, out| plan.steps[step].job.record(&director.lists[step].0, &with, out),
        );
        sample.passes.iter_mut().zip(&director.lists).for_each(|(pass, (_, ms))| pass.cpu_ms += ms);
        stamps.inspect(|stamps| stamps.end_frame(&mut encoder, sample.passes.len()));
        (sample, encoder.finish())
    }

    fn upload(&mut self, frame: &Frame, encoder: &mut wgpu::CommandEncoder) {
        for (slot, uniform) in &self.director.views {
            self.gpu.queue.write_buffer(
                &self.views[slot.index()].buffer,
                0,
                bytemuck::bytes_of(uniform),
            );
        }
        self.instances.upload(&self.gpu, &self.director.batches.instances);
        self.sprites.upload(&self.gpu, &self.director.batches.sprites);
        self.overlay.update_buffers(&self.gpu, frame, encoder);
    }

    pub(super) fn present(&mut self, texture: wgpu::SurfaceTexture) {
        let started = Instant::now();
        self.gpu.queue.present(texture);
        self.timer.add_to_newest(Span::Present, milliseconds(started.elapsed()));
    }

    /// The next frame that the GPU has finished. It never waits.
    pub fn take_sample(&mut self) -> Option<FrameSample> {
        self.gpu.device.poll(wgpu::PollType::Poll).ok()?;
        self.timer.finished(&self.gpu)
    }

    /// Counts what the last frame drew, in all its passes.
    pub fn count_models(&self, tally: &mut ModelTally) {
        for draw in &self.director.batches.draws {
            let (cluster, instances) =
                (&self.director.stock.clusters[draw.cluster.0], draw.instances.len());
            tally.add(
                &cluster.name,
                cluster.coarseness,
                instances,
                cluster.indices.len() / 3 * instances,
            );
        }
    }

    pub fn memory(&self) -> Memory {
        let (scenery_bytes, instance_bytes) =
            (self.store.bytes(), self.instances.0.size() + self.sprites.0.size());
        Memory { scenery_bytes, instance_bytes, ..self.executor.memory() }
    }
}
