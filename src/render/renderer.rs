//! The top of the renderer, which owns the GPU's resources and plans, records and submits frames.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::Result;
use smallvec::SmallVec;
use wgpu::{TextureFormat, TextureUsages};

use super::bindings::BindGroupLayouts;
use super::gpu_meshes::GpuMeshes;
use super::gpu_timer::{FrameQueries, GpuQueryLevel, GpuTimer};
use super::graph::{FrameGraphPlan, GraphExecutionContext};
use super::mesh_registry::MeshRegistry;
use super::occlusion::OcclusionBudget;
use super::passes::{PassJob, PassRecordContext};
use super::pipeline_builder::{PipelineBuilder, PipelineOptions};
use super::pipelines::RenderPipelines;
use super::planner::FramePlanner;
use super::texture::{create_target, create_view};
use super::ui::UiRenderer;
use super::viewport::{Viewport, player_pass_name};
use super::viewport_texture::ViewportTexture;
use super::{DebugView, Frame, Gpu, MeshGeometry, Size, StaticScene, warmup};
use crate::base::AssetFolder;
use crate::profile::{CpuFrameStage, FrameSample, GpuMemoryUsage, ModelDrawCounter, milliseconds};
use crate::settings::GraphicsSettings;

pub struct Renderer {
    pub gpu: Gpu,
    pub(super) screen_format: TextureFormat,
    supports_msaa: bool,
    is_software: bool,
    /// Warm-up frames are worth their time unless the renderer only takes screenshots.
    pub warmup_enabled: bool,
    is_warmed_up: bool,
    /// This is cleared when the GPU has finished `warm_up`.
    is_warming: Arc<AtomicBool>,
    shaders: AssetFolder,
    layouts: BindGroupLayouts,
    pipelines: RenderPipelines,
    /// The number of pipelines built so far. It must not grow during play.
    pub pipelines_built: u32,
    /// The first is the screen's. In a split screen, each player has one more, and a texture.
    viewports: Vec<Viewport>,
    viewport_textures: Vec<ViewportTexture>,
    gpu_meshes: GpuMeshes,
    ui: UiRenderer,
    pub query_level: GpuQueryLevel,
    timer: GpuTimer,
}

impl Renderer {
    /// Without a `window_format`, the renderer can draw only to an `OffscreenTarget`.
    pub fn new(
        gpu: Gpu,
        window_format: Option<TextureFormat>,
        graphics: GraphicsSettings,
        shaders: AssetFolder,
    ) -> Result<Self> {
        let device = &gpu.device;
        let supports_msaa = gpu.supports_msaa();
        let graphics = graphics.with_fallbacks(supports_msaa);
        let screen = window_format.unwrap_or(TextureFormat::Rgba8Unorm);
        let layouts = BindGroupLayouts::new(device);
        let mut builder = PipelineBuilder::new(
            device,
            &layouts,
            &shaders,
            PipelineOptions::new(&graphics, DebugView::Normal),
        );
        let pipelines = RenderPipelines::build(&mut builder, screen)?;
        // A backend's own shader compiler reports outside the scope that `build` watches.
        gpu.check()?;
        Ok(Self {
            pipelines,
            pipelines_built: builder.built.len() as u32,
            viewports: vec![Viewport::new(
                device,
                &layouts,
                FramePlanner::new(Arc::default(), graphics),
            )],
            viewport_textures: Vec::new(),
            gpu_meshes: GpuMeshes::new(&gpu, &layouts, &MeshGeometry::default(), &[])?,
            ui: UiRenderer::new(device),
            query_level: GpuQueryLevel::default(),
            timer: GpuTimer::new(device, gpu.describe().software),
            screen_format: screen,
            warmup_enabled: true,
            is_warmed_up: false,
            is_warming: Arc::default(),
            supports_msaa,
            is_software: gpu.describe().software,
            shaders,
            layouts,
            gpu,
        })
    }

    pub fn graphics(&self) -> &GraphicsSettings {
        &self.viewports[0].planner.graphics
    }

    /// Replaces the static scene. Later frames may use only its meshes.
    pub fn load_scene(&mut self, scene: &StaticScene) -> Result<()> {
        let (meshes, geometry) = MeshRegistry::new(scene);
        self.gpu_meshes = GpuMeshes::new(&self.gpu, &self.layouts, &geometry, &scene.materials)?;
        self.viewports[0].planner = self.new_planner(meshes.into());
        self.invalidate_targets();
        self.gpu.check()
    }

    fn new_planner(&self, meshes: Arc<MeshRegistry>) -> FramePlanner {
        let mut planner = FramePlanner::new(meshes, *self.graphics());
        planner.culler.budget = OcclusionBudget::for_adapter(self.is_software);
        planner.debug_view = self.pipelines.options.debug_view;
        planner
    }

    /// Makes the next frame recreate its render targets.
    fn invalidate_targets(&mut self) {
        self.viewports.truncate(1);
        self.viewports[0].target_size = None;
    }

    /// Takes effect with the next frame, and rebuilds only what the change needs.
    pub fn configure(&mut self, graphics: GraphicsSettings, debug_view: DebugView) -> Result<()> {
        let graphics = graphics.with_fallbacks(self.supports_msaa);
        let options = PipelineOptions::new(&graphics, debug_view);
        if options != self.pipelines.options {
            self.rebuild_pipelines(self.shaders.clone(), options)?;
        }
        if *self.graphics() != graphics {
            self.viewports[0].planner.graphics = graphics;
            self.invalidate_targets();
        }
        Ok(())
    }

    pub fn set_strategy(&mut self, strategy: crate::settings::StrategySetting) {
        use crate::settings::StrategySetting;
        self.is_software = match strategy {
            StrategySetting::Auto => self.gpu.describe().software,
            StrategySetting::Gpu => false,
            StrategySetting::Software => true,
        };
        for viewport in &mut self.viewports {
            viewport.planner.culler.budget = OcclusionBudget::for_adapter(self.is_software);
        }
    }

    /// Switches to other shaders. After an error the old ones stay in use.
    pub fn reload_shaders(&mut self, shaders: AssetFolder) -> Result<()> {
        self.rebuild_pipelines(shaders, self.pipelines.options)
    }

    fn rebuild_pipelines(&mut self, shaders: AssetFolder, options: PipelineOptions) -> Result<()> {
        let mut builder = PipelineBuilder::new(&self.gpu.device, &self.layouts, &shaders, options);
        self.pipelines = RenderPipelines::build(&mut builder, self.screen_format)?;
        self.pipelines_built += builder.built.len() as u32;
        self.shaders = shaders;
        self.viewports[0].planner.debug_view = options.debug_view;
        self.invalidate_targets();
        Ok(())
    }

    /// Clamps `size` to what the device can draw.
    pub fn clamp_size(&self, size: Size) -> Size {
        size.map(|side| side.clamp(1, self.gpu.device.limits().max_texture_dimension_2d))
    }

    /// Applies the UI texture changes of a frame that will not be drawn.
    pub(super) fn skip_frame(&mut self, frame: &mut Frame) {
        self.ui.update_textures(&self.gpu, &self.layouts, &mut frame.overlay.textures);
    }

    pub(super) fn draw(&mut self, frame: &mut Frame, screen: &wgpu::TextureView) -> Result<()> {
        let mut spans = frame.spans;
        spans.time(CpuFrameStage::Plan, || {
            self.ui.update_textures(&self.gpu, &self.layouts, &mut frame.overlay.textures)
        });
        self.resize_viewports(frame);
        self.warm_up_once(frame, screen)?;

        let mut plans = SmallVec::<[_; 1]>::new();
        // The players' viewports come first, because the screen's own passes read their textures.
        for (index, frame) in (1..).zip(&frame.viewports).chain([(0, &*frame)]) {
            let planner = &mut self.viewports[index].planner;
            let plan =
                spans.time(CpuFrameStage::Plan, || planner.plan(frame, self.screen_format))?;
            spans.time(CpuFrameStage::Cull, || planner.prepare(&plan, frame));
            plans.push((index, plan, frame));
        }
        let queries = self.timer.take_queries(self.query_level);
        let (sample, commands) =
            spans.time(CpuFrameStage::Record, || self.record(&plans, screen, queries.as_ref()));
        let resolving = self.timer.resolve(&self.gpu.device);
        spans.time(CpuFrameStage::Submit, || {
            self.gpu.queue.submit(resolving.into_iter().chain([commands]))
        });
        self.timer.track(
            &self.gpu,
            FrameSample { frame_ms: frame.interval_ms, spans, ..sample },
            queries,
        );
        self.gpu.check()
    }

    /// Draws the warm-up frames before the first real one that uses new render targets.
    fn warm_up_once(&mut self, frame: &Frame, screen: &wgpu::TextureView) -> Result<()> {
        let (index, frame) = match frame.viewports.first() {
            Some(first_player) => (1, first_player),
            None => (0, frame),
        };
        if !self.warmup_enabled || frame.has_no_scene || self.is_warmed_up {
            return Ok(());
        }
        self.is_warmed_up = true;
        self.draw_warmup_frames(index, frame, screen)
    }

    /// Recreates the viewports if the frame's size or split has changed.
    fn resize_viewports(&mut self, frame: &Frame) {
        let sizes = frame.viewports.iter().map(|viewport| Some(viewport.size));
        if !self.viewports[1..].iter().map(|viewport| viewport.target_size).eq(sizes) {
            self.invalidate_targets();
        }
        if !self.viewports[0].resize(frame.size) {
            return;
        }
        self.viewports.truncate(1);
        self.viewport_textures = Vec::new();
        self.is_warmed_up = false;
        for size in frame.viewports.iter().map(|viewport| viewport.size) {
            let device = &self.gpu.device;
            let meshes = self.viewports[0].planner.meshes.clone();
            let viewport = Viewport::new(device, &self.layouts, self.new_planner(meshes));
            self.viewports.push(Viewport { target_size: Some(size), ..viewport });
            self.viewport_textures.push(ViewportTexture::new(
                device,
                &self.layouts,
                size,
                self.screen_format,
            ));
        }
    }

    /// Lets the driver compile most pipelines while the caller builds the world. It replaces the
    /// scene.
    pub fn warm_up(&mut self, size: Size) -> Result<()> {
        let (scene, frame) = warmup::placeholder_scene(self.clamp_size(size));
        self.load_scene(&scene)?;
        let target = create_target(
            &self.gpu.device,
            "warmup",
            frame.size,
            self.screen_format,
            TextureUsages::COPY_SRC,
        );
        self.draw_warmup_frames(0, &frame, &create_view(&target, "warmup"))?;
        let is_warming = self.is_warming.clone();
        is_warming.store(true, Ordering::Relaxed);
        self.gpu.queue.on_submitted_work_done(move || is_warming.store(false, Ordering::Relaxed));
        Ok(())
    }

    /// Returns whether a frame drawn now would have to wait for `warm_up`.
    pub fn is_warming(&self) -> bool {
        self.gpu.device.poll(wgpu::PollType::Poll).is_ok()
            && self.is_warming.load(Ordering::Relaxed)
    }

    fn draw_warmup_frames(
        &mut self,
        index: usize,
        real_frame: &Frame,
        screen: &wgpu::TextureView,
    ) -> Result<()> {
        // Some drivers make a second submission wait for the first. That these frames then share the
        // last one's uniforms does not matter.
        let mut commands = Vec::new();
        for frame in warmup::frames(real_frame, self.graphics().scope_mode) {
            let planner = &mut self.viewports[index].planner;
            let plan = planner.plan(&frame, self.screen_format)?;
            planner.prepare(&plan, &frame);
            let (_, buffer) = self.record(&[(index, plan, &frame)], screen, None);
            commands.push(buffer);
        }
        self.gpu.queue.submit(commands);
        self.viewports[index].planner.cascades.invalidate();
        Ok(())
    }

    /// Records one command buffer. Each plan comes with the index of its viewport.
    fn record(
        &mut self,
        plans: &[(usize, FrameGraphPlan<PassJob>, &Frame)],
        screen: &wgpu::TextureView,
        queries: Option<&FrameQueries>,
    ) -> (FrameSample, wgpu::CommandBuffer) {
        let Self { gpu, pipelines, gpu_meshes, ui, layouts, viewport_textures, .. } = self;
        let device = &gpu.device;
        let mut sample = FrameSample::default();
        let mut encoder =
            device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("frame") });
        if let Some(queries) = queries {
            queries.begin_frame(&mut encoder);
        }
        for &(number, ref plan, frame) in plans {
            let viewport = &mut self.viewports[number];
            let first = sample.passes.len();
            viewport.upload(gpu);
            ui.upload(gpu, frame);
            let Viewport { planner, executor, views, instances, sprites, .. } = viewport;
            let context = PassRecordContext {
                frame,
                pipelines,
                graphics: &planner.graphics,
                cascades: &planner.cascades,
                meshes: &planner.meshes,
                batcher: &planner.batcher,
                gpu_meshes,
                instances,
                sprites,
                views,
                ui,
                viewport_textures,
            };
            let screen = if number == 0 { screen } else { &viewport_textures[number - 1].view };
            let encoder = &mut encoder;
            let clears_are_free = !self.is_software;
            executor.run(
                plan,
                GraphExecutionContext {
                    device,
                    encoder,
                    screen,
                    queries,
                    sample: &mut sample,
                    clears_are_free,
                },
                |label, inputs| layouts.bind_inputs(device, label, inputs),
                |index, recorder| {
                    plan.passes[index].job.record(&planner.draw_lists[index].0, &context, recorder)
                },
            );
            for (pass, (_, culling_ms)) in
                sample.passes[first..].iter_mut().zip(&planner.draw_lists)
            {
                pass.cpu_ms += culling_ms;
                if number > 0 {
                    pass.name = player_pass_name(pass.name, number);
                }
            }
        }
        if let Some(queries) = queries {
            queries.end_frame(&mut encoder);
        }
        (sample, encoder.finish())
    }

    pub(super) fn present(&mut self, texture: wgpu::SurfaceTexture) {
        let started = Instant::now();
        self.gpu.queue.present(texture);
        self.timer.add_to_newest(CpuFrameStage::Present, milliseconds(started.elapsed()));
    }

    /// Waits until every frame so far has been drawn and timed.
    pub(super) fn finish(&mut self) -> Result<()> {
        self.gpu.wait()?;
        if let Some(resolving) = self.timer.resolve(&self.gpu.device) {
            self.gpu.queue.submit([resolving]);
        }
        self.gpu.wait()
    }

    /// Returns the timings of the next frame that the GPU has finished. It never waits.
    pub fn take_sample(&mut self) -> Option<FrameSample> {
        self.gpu.device.poll(wgpu::PollType::Poll).ok()?;
        self.timer.pop_finished(&self.gpu)
    }

    /// Counts what the last frame drew, in all its passes.
    pub fn count_models(&self, counter: &mut ModelDrawCounter) {
        let planner = &self.viewports[0].planner;
        for draw in &planner.batcher.draws {
            let cluster = &planner.meshes.clusters[draw.cluster.0];
            let instances = draw.instances.len();
            counter.add(
                &cluster.name,
                cluster.lod,
                instances,
                cluster.indices.len() / 3 * instances,
            );
        }
    }

    pub fn memory(&self) -> GpuMemoryUsage {
        let mut memory =
            GpuMemoryUsage { scenery_bytes: self.gpu_meshes.bytes(), ..GpuMemoryUsage::default() };
        for viewport in &self.viewports {
            let GpuMemoryUsage { targets, unshared_bytes, .. } = viewport.executor.memory();
            memory.targets.extend(targets);
            memory.unshared_bytes += unshared_bytes;
            memory.instance_bytes +=
                viewport.instances.buffer.size() + viewport.sprites.buffer.size();
        }
        memory
    }
}
