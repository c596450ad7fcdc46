use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::Result;
use smallvec::SmallVec;
use wgpu::TextureFormat;

use super::bindings::Bindings;
use super::cull::Effort;
use super::graph::{Plan, Recording};
use super::interface::InterfacePainter;
use super::pane::{Pane, Sheet, numbered};
use super::passes::{Job, Resources};
use super::pipelines::{Pipelines, Variant};
use super::planner::Planner;
use super::stock::Stock;
use super::store::Store;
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
    /// Worth its time unless the frames are only pictures.
    pub rehearses: bool,
    is_rehearsed: bool,
    /// Cleared when the GPU has finished `warm_up`.
    is_warming: Arc<AtomicBool>,
    shaders: Folder,
    bindings: Bindings,
    pipelines: Pipelines,
    /// Since the renderer was opened. It must stand still in play.
    pub pipelines_made: u32,
    /// The screen's, and then one for each of a split screen's players, who each have a sheet too.
    panes: Vec<Pane>,
    sheets: Vec<Sheet>,
    store: Store,
    overlay: InterfacePainter,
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
        let device = &gpu.device;
        let can_multisample = gpu.can_multisample();
        let graphics = graphics.within(can_multisample);
        let screen = surface.map_or(TextureFormat::Rgba8Unorm, Surface::format);
        let bindings = Bindings::new(device);
        let mut workshop =
            Workshop::new(device, &bindings, &shaders, Variant::of(&graphics, Diagnosis::Normal));
        let pipelines = Pipelines::build(&mut workshop, screen)?;
        // A backend's own shader compiler reports outside the scope that `build` watches.
        gpu.check()?;
        Ok(Self {
            pipelines,
            pipelines_made: workshop.made.len() as u32,
            panes: vec![Pane::new(device, &bindings, Planner::new(Arc::default(), graphics))],
            sheets: Vec::new(),
            store: Store::new(&gpu, &bindings, &Geometry::default(), &[])?,
            overlay: InterfacePainter::new(device),
            scrutiny: Scrutiny::default(),
            timer: Timer::new(device, gpu.describe().software),
            screen_format: screen,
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
        &self.panes[0].planner.graphics
    }

    /// Replaces the scenery. Frames may then use only its meshes.
    pub fn load(&mut self, scenery: &Scenery) -> Result<()> {
        let (stock, all) = Stock::new(scenery);
        self.store = Store::new(&self.gpu, &self.bindings, &all, &scenery.skins)?;
        self.panes[0].planner = self.planner_of(stock.into());
        self.outdate();
        self.gpu.check()
    }

    fn planner_of(&self, stock: Arc<Stock>) -> Planner {
        let mut planner = Planner::new(stock, *self.graphics());
        planner.walk.effort = Effort::for_adapter(self.is_software);
        planner.diagnosis = self.pipelines.variant.diagnosis;
        planner
    }

    /// The next frame makes its textures afresh.
    fn outdate(&mut self) {
        self.panes.truncate(1);
        self.panes[0].sized = None;
    }

    /// Takes effect with the next frame, and rebuilds only what the change needs.
    pub fn configure(&mut self, graphics: Graphics, diagnosis: Diagnosis) -> Result<()> {
        let graphics = graphics.within(self.can_multisample);
        let variant = Variant::of(&graphics, diagnosis);
        if variant != self.pipelines.variant {
            self.rebuild(self.shaders.clone(), variant)?;
        }
        if std::mem::replace(&mut self.panes[0].planner.graphics, graphics) != graphics {
            self.outdate();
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
        self.pipelines_made += workshop.made.len() as u32;
        self.shaders = shaders;
        self.panes[0].planner.diagnosis = variant.diagnosis;
        self.outdate();
        Ok(())
    }

    /// The largest picture that the device can draw, if `size` is beyond it.
    pub fn fit(&self, size: Size) -> Size {
        size.map(|side| side.clamp(1, self.gpu.device.limits().max_texture_dimension_2d))
    }

    /// For a frame that was built but will not be drawn.
    pub(super) fn skip(&mut self, frame: &mut Frame) {
        self.overlay.update_textures(&self.gpu, &self.bindings, &mut frame.overlay.textures);
    }

    pub(super) fn draw(&mut self, frame: &mut Frame, screen: &wgpu::TextureView) -> Result<()> {
        let mut spans = frame.spans;
        spans.time(Span::Plan, || {
            self.overlay.update_textures(&self.gpu, &self.bindings, &mut frame.overlay.textures)
        });
        self.fit_panes(frame);
        let (first, picture) = frame.panes.first().map_or((0, &*frame), |pane| (1, pane));
        if self.rehearses && !picture.is_blank && !std::mem::replace(&mut self.is_rehearsed, true) {
            self.rehearse(first, picture, screen)?;
        }
        let mut plans = SmallVec::<[_; 1]>::new();
        for (pane, frame) in (1..).zip(&frame.panes).chain([(0, &*frame)]) {
            let planner = &mut self.panes[pane].planner;
            let plan = spans.time(Span::Plan, || planner.plan(frame, self.screen_format))?;
            spans.time(Span::Cull, || planner.prepare(&plan, frame));
            plans.push((pane, plan, frame));
        }
        let stamps = self.timer.lend(self.scrutiny);
        let (sample, commands) =
            spans.time(Span::Record, || self.record(&plans, screen, stamps.as_ref()));
        let resolving = self.timer.resolve(&self.gpu.device);
        spans.time(Span::Submit, || self.gpu.queue.submit(resolving.into_iter().chain([commands])));
        self.timer.track(
            &self.gpu,
            FrameSample { frame_ms: frame.interval_ms, spans, ..sample },
            stamps,
        );
        self.gpu.check()
    }

    /// Gives each of the frame's pictures what it needs at its size.
    fn fit_panes(&mut self, frame: &Frame) {
        let sizes = frame.panes.iter().map(|pane| Some(pane.size));
        if !self.panes[1..].iter().map(|pane| pane.sized).eq(sizes) {
            self.outdate();
        }
        if !self.panes[0].fit(frame.size) {
            return;
        }
        self.panes.truncate(1);
        self.sheets = Vec::new();
        self.is_rehearsed = false;
        for size in frame.panes.iter().map(|pane| pane.size) {
            let device = &self.gpu.device;
            let stock = self.panes[0].planner.stock.clone();
            let pane = Pane::new(device, &self.bindings, self.planner_of(stock));
            self.panes.push(Pane { sized: Some(size), ..pane });
            self.sheets.push(Sheet::new(device, &self.bindings, size, self.screen_format));
        }
    }

    /// Lets the driver finish most pipelines while the caller is making the world. It replaces the scenery.
    pub fn warm_up(&mut self, size: Size) -> Result<()> {
        let (scenery, frame) = rehearsal::stand_in(self.fit(size));
        self.load(&scenery)?;
        self.rehearse(0, &frame, &Canvas::new(self, frame.size).view)?;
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

    fn rehearse(&mut self, pane: usize, real: &Frame, screen: &wgpu::TextureView) -> Result<()> {
        // Some drivers make a second submission wait for the first. That these frames then share the
        // last one's uniforms does not matter.
        let mut commands = Vec::new();
        for frame in rehearsal::frames(real, self.graphics().scope_mode) {
            let planner = &mut self.panes[pane].planner;
            let plan = planner.plan(&frame, self.screen_format)?;
            planner.prepare(&plan, &frame);
            commands.push(self.record(&[(pane, plan, &frame)], screen, None).1);
        }
        self.gpu.queue.submit(commands);
        self.panes[pane].planner.cascades.forget();
        Ok(())
    }

    /// Each plan comes with the number of its pane.
    fn record(
        &mut self,
        plans: &[(usize, Plan<Job>, &Frame)],
        screen: &wgpu::TextureView,
        stamps: Option<&Stamps>,
    ) -> (FrameSample, wgpu::CommandBuffer) {
        let Self { gpu, pipelines, store, overlay, bindings, sheets, .. } = self;
        let device = &gpu.device;
        let mut sample = FrameSample::default();
        let mut encoder =
            device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("frame") });
        stamps.inspect(|stamps| stamps.begin_frame(&mut encoder));
        for &(number, ref plan, frame) in plans {
            let pane = &mut self.panes[number];
            let first = sample.passes.len();
            pane.upload(gpu);
            overlay.upload(gpu, frame);
            let Pane { planner, executor, views, instances, sprites, .. } = pane;
            let with = Resources {
                frame,
                pipelines,
                planner,
                store,
                instances,
                sprites,
                views,
                overlay,
                sheets,
            };
            let screen = number.checked_sub(1).map_or(screen, |player| &sheets[player].view);
            let encoder = &mut encoder;
            let clears_are_free = !self.is_software;
            executor.run(
                plan,
                Recording { device, encoder, screen, stamps, sample: &mut sample, clears_are_free },
                |label, inputs| bindings.inputs(device, label, inputs),
                |step, out| plan.steps[step].job.record(&planner.lists[step].0, &with, out),
            );
            for (pass, (_, culling_ms)) in sample.passes[first..].iter_mut().zip(&planner.lists) {
                pass.cpu_ms += culling_ms;
                pass.name = if number == 0 { pass.name } else { numbered(pass.name, number) };
            }
        }
        stamps.inspect(|stamps| stamps.end_frame(&mut encoder));
        (sample, encoder.finish())
    }

    pub(super) fn present(&mut self, texture: wgpu::SurfaceTexture) {
        let started = Instant::now();
        self.gpu.queue.present(texture);
        self.timer.add_to_newest(Span::Present, milliseconds(started.elapsed()));
    }

    /// Waits until every frame so far has been drawn and timed.
    pub(super) fn finish(&mut self) -> Result<()> {
        self.gpu.wait()?;
        if let Some(resolving) = self.timer.resolve(&self.gpu.device) {
            self.gpu.queue.submit([resolving]);
        }
        self.gpu.wait()
    }

    /// The next frame that the GPU has finished. It never waits.
    pub fn take_sample(&mut self) -> Option<FrameSample> {
        self.gpu.device.poll(wgpu::PollType::Poll).ok()?;
        self.timer.finished(&self.gpu)
    }

    /// Counts what the last frame drew, in all its passes.
    pub fn count_models(&self, tally: &mut ModelTally) {
        let planner = &self.panes[0].planner;
        for draw in &planner.batches.draws {
            let cluster = &planner.stock.clusters[draw.cluster.0];
            let instances = draw.instances.len();
            tally.add(
                &cluster.name,
                cluster.coarseness,
                instances,
                cluster.indices.len() / 3 * instances,
            );
        }
    }

    pub fn memory(&self) -> Memory {
        let mut memory = Memory { scenery_bytes: self.store.bytes(), ..Memory::default() };
        for pane in &self.panes {
            let Memory { targets, unshared_bytes, .. } = pane.executor.memory();
            memory.targets.extend(targets);
            memory.unshared_bytes += unshared_bytes;
            memory.instance_bytes += pane.instances.buffer.size() + pane.sprites.buffer.size();
        }
        memory
    }
}
