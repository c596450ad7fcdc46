//! The top of the renderer, which owns the GPU's resources and plans, records and submits frames.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Result, ensure};
use smallvec::SmallVec;
use wgpu::TextureFormat;

use super::frame::MAX_VIEWPORTS;
use super::gpu_scene::SceneTables;
use super::gpu_timer::{GpuQueryLevel, GpuTimer};
use super::graph::{BufferDesc, ExecutionContext, GraphExecutor, OwnTextureLayouts, PipelineCache};
use super::materials::GpuMaterials;
use super::mesh_draws::{INDICES, UVS, VERTICES};
use super::mesh_registry::{MeshClusterId, MeshRegistry};
use super::planner::FramePlanner;
use super::shader::ShaderLibrary;
use super::ui_textures::UiTextures;
use super::{DebugView, Frame, Gpu, OffscreenTarget, RenderOptions, Size, StaticScene, passes};
use crate::base::AssetFolder;
use crate::profile::{CpuFrameStage, FrameSample, GpuMemoryUsage, ModelDrawCounter, milliseconds};
use crate::settings::{GraphicsSettings, StrategySetting};

/// The sizes of the screen and of each viewport.
type ScreenLayout = SmallVec<[Size; 1 + MAX_VIEWPORTS]>;

pub struct Renderer {
    pub gpu: Gpu,
    pub(super) screen_format: TextureFormat,
    /// Warm-up frames are worth their time unless the renderer only takes screenshots.
    pub warmup_enabled: bool,
    is_warmed_up: bool,
    /// This is cleared when the GPU has finished `warm_up`.
    is_warming: Arc<AtomicBool>,
    /// The render targets were made for this.
    layout: ScreenLayout,
    /// The time and the eye of the last frame's first viewport.
    pub(super) last_view: Option<(f32, glam::Vec3)>,
    shaders: ShaderLibrary,
    planner: FramePlanner,
    executor: GraphExecutor,
    materials: GpuMaterials,
    ui_textures: UiTextures,
    /// The number of pipelines that were built and have since been replaced.
    replaced_pipelines: usize,
    pub query_level: GpuQueryLevel,
    timer: GpuTimer,
}

impl Renderer {
    /// Without a `window_format`, the renderer can draw only to an `OffscreenTarget`.
    pub fn new(
        gpu: Gpu,
        window_format: Option<TextureFormat>,
        graphics: GraphicsSettings,
        strategy: StrategySetting,
        shaders: AssetFolder,
    ) -> Result<Self> {
        let options = RenderOptions::new(&gpu, graphics, strategy, DebugView::Normal);
        let materials = GpuMaterials::new(&gpu);
        let ui_textures = UiTextures::new(&gpu);
        let layouts = OwnTextureLayouts {
            material: materials.layout.clone(),
            ui: ui_textures.layout.clone(),
        };
        gpu.check()?;
        Ok(Self {
            screen_format: window_format.unwrap_or(TextureFormat::Rgba8Unorm),
            warmup_enabled: true,
            is_warmed_up: false,
            is_warming: Arc::default(),
            layout: ScreenLayout::new(),
            last_view: None,
            shaders: ShaderLibrary::new(shaders),
            planner: FramePlanner::new(Arc::default(), options),
            executor: GraphExecutor::new(&gpu.device, PipelineCache::new(layouts)),
            materials,
            ui_textures,
            replaced_pipelines: 0,
            query_level: GpuQueryLevel::default(),
            timer: GpuTimer::new(&gpu.device),
            gpu,
        })
    }

    pub fn options(&self) -> &RenderOptions {
        &self.planner.options
    }

    /// Replaces the static scene. Later frames may use only its meshes.
    pub fn load_scene(&mut self, scene: &StaticScene) -> Result<()> {
        let (meshes, geometry) = MeshRegistry::new(scene);
        let max_size = self.gpu.device.limits().max_buffer_size;
        let sizes = [
            size_of_val(&*geometry.vertices),
            size_of_val(&*geometry.uvs),
            size_of_val(&*geometry.indices),
        ];
        ensure!(
            sizes.iter().all(|size| *size as u64 <= max_size),
            "the scene's meshes take over {} MiB, which is the most that one buffer holds",
            max_size >> 20
        );
        self.executor.drop_buffers();
        self.executor.load_buffer(&self.gpu, &VERTICES, &geometry.vertices, 0);
        self.executor.load_buffer(&self.gpu, &UVS, &geometry.uvs, 0);
        self.executor.load_buffer(&self.gpu, &INDICES, &geometry.indices, 0);
        self.materials.load(&self.gpu, scene.materials.clone(), self.options().strategy);
        self.replace_planner(meshes.into(), *self.options());
        self.gpu.check()
    }

    fn replace_planner(&mut self, meshes: Arc<MeshRegistry>, options: RenderOptions) {
        self.planner = FramePlanner::new(meshes, options);
        if let Some(scene) = &self.planner.scene.gpu_scene {
            scene.tables.upload(&self.planner.scene.meshes, &self.gpu, &mut self.executor);
        }
        self.drop_targets();
    }

    /// Makes the next frame recreate its render targets, and warm up again.
    fn drop_targets(&mut self) {
        self.executor.drop_textures();
        self.is_warmed_up = false;
        self.cut();
    }

    /// Makes the next frame build on nothing that earlier ones have drawn.
    pub(super) fn cut(&mut self) {
        self.planner.cut();
        self.last_view = None;
    }

    /// Takes effect with the next frame, and rebuilds only what the change needs.
    pub fn configure(
        &mut self,
        graphics: GraphicsSettings,
        strategy: StrategySetting,
        debug_view: DebugView,
    ) {
        let options = RenderOptions::new(&self.gpu, graphics, strategy, debug_view);
        if options.strategy != self.options().strategy {
            self.materials.reload(&self.gpu, options.strategy);
            self.replace_planner(self.planner.scene.meshes.clone(), options);
        } else if options != *self.options() {
            self.planner.options = options;
            self.drop_targets();
        }
    }

    /// Switches to other shaders. After an error the old ones stay in use.
    pub fn reload_shaders(&mut self, folder: AssetFolder) -> Result<()> {
        let mut shaders = ShaderLibrary::new(folder);
        shaders.is_being_edited = true;
        let (_, frame) = passes::placeholder_scene(self.layout.last().copied().unwrap_or([1, 1]));
        self.planner.check_shaders(&frame, self.screen_format, &mut shaders)?;
        let pipelines = self.executor.pipelines().rebuilt(&self.gpu.device, &mut shaders)?;
        self.replaced_pipelines += self.executor.pipelines().count();
        self.executor.replace_pipelines(pipelines);
        self.shaders = shaders;
        self.drop_targets();
        Ok(())
    }

    /// Clamps `size` to what the device can draw.
    pub fn clamp_size(&self, size: Size) -> Size {
        size.map(|side| side.clamp(1, self.gpu.device.limits().max_texture_dimension_2d))
    }

    /// Applies the UI texture changes of a frame that will not be drawn.
    pub(super) fn skip_frame(&mut self, frame: &mut Frame) {
        self.ui_textures.update(&self.gpu, &mut frame.overlay.textures);
    }

    pub(super) fn draw(&mut self, frame: &mut Frame, screen: &wgpu::TextureView) -> Result<()> {
        let started = Instant::now();
        self.ui_textures.update(&self.gpu, &mut frame.overlay.textures);
        self.fit_targets(frame);
        let warms_up = self.warmup_enabled && !self.is_warmed_up && !frame.viewports.is_empty();
        self.is_warmed_up |= warms_up;
        self.planner.plan(frame, self.screen_format, &mut self.shaders, warms_up)?;
        self.last_view = frame.viewports.first().map(|first| (first.seconds, first.view.position));
        let mut spans = frame.spans;
        let culling_ms = self.planner.scene.elapsed_ms;
        spans.add(CpuFrameStage::Plan, milliseconds(started.elapsed()) - culling_ms);
        spans.add(CpuFrameStage::Cull, culling_ms);

        let Self { gpu, planner, materials, ui_textures, .. } = self;
        let strategy = planner.options.strategy;
        let context = ExecutionContext {
            gpu,
            graph: &planner.graph,
            plan: &planner.plan,
            shaders: &self.shaders,
            screen,
            materials,
            ui_textures,
        };
        let mut record =
            self.timer.take_record(gpu, self.query_level, strategy, planner.plan.pass_count());
        let commands =
            spans.time(CpuFrameStage::Record, || self.executor.run(&context, &mut record));
        let resolving = self.timer.resolve(&gpu.device);
        spans.time(CpuFrameStage::Submit, || {
            gpu.queue.submit(resolving.into_iter().chain([commands]))
        });
        record.sample.frame_ms = frame.interval_ms;
        record.sample.spans = spans;
        self.timer.track(gpu, record);
        gpu.check()
    }

    /// Drops the render targets if the frame's size or split has changed.
    fn fit_targets(&mut self, frame: &Frame) {
        let sizes = frame.viewports.iter().map(|viewport| viewport.size);
        let layout: ScreenLayout = std::iter::once(frame.size).chain(sizes).collect();
        // A frame with no scene needs no targets, so it leaves them for the next that has one.
        if layout != self.layout && !frame.viewports.is_empty() {
            self.layout = layout;
            self.drop_targets();
        }
    }

    /// Lets the driver compile most pipelines while the caller builds the world. It replaces the
    /// scene, and fails if the adapter cannot draw with this renderer's shaders.
    pub fn warm_up(&mut self, size: Size) -> Result<()> {
        let (scene, mut frame) = passes::placeholder_scene(self.clamp_size(size));
        self.load_scene(&scene)?;
        let target = OffscreenTarget::new(self, frame.size);
        self.draw(&mut frame, &target.view)?;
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

    pub(super) fn present(&mut self, texture: wgpu::SurfaceTexture) {
        let started = Instant::now();
        self.gpu.queue.present(texture);
        self.timer.add_to_newest(CpuFrameStage::Present, milliseconds(started.elapsed()));
    }

    /// Waits until every frame so far has been drawn and timed.
    pub fn finish(&mut self) -> Result<()> {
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

    /// Takes back a sample that is no longer needed, so that a later frame need not allocate one.
    pub fn recycle_sample(&mut self, sample: FrameSample) {
        self.timer.recycle(sample);
    }

    /// Counts what the last frame drew, in all its passes. What the GPU culls is counted from the last
    /// sample that was taken.
    pub fn count_models(&self, counter: &mut ModelDrawCounter) {
        let scene = &self.planner.scene;
        let mut add = |id: MeshClusterId, instances: usize| {
            let cluster = &scene.meshes.clusters[id.0];
            counter.add(
                &cluster.name,
                cluster.lod,
                instances,
                cluster.indices.len() / 3 * instances,
            );
        };
        for draw in &scene.batcher.draws {
            add(draw.cluster, draw.instances.len());
        }
        if let Some(gpu_scene) = &scene.gpu_scene {
            let counts = gpu_scene
                .tables
                .cluster_ids
                .iter()
                .zip(gpu_scene.cluster_counts(&self.timer.readback));
            for (id, count) in counts.filter(|(_, count)| **count > 0) {
                add(*id, *count as usize);
            }
        }
    }

    /// Returns the number of pipelines built so far. It must not grow during play.
    pub fn pipelines_built(&self) -> usize {
        self.replaced_pipelines + self.executor.pipelines().count()
    }

    /// Returns the number of textures, buffers and bind groups that frames have made so far.
    pub fn resources_created(&self) -> u32 {
        self.executor.resources_created()
    }

    pub fn memory(&self) -> GpuMemoryUsage {
        let is_scenery = |buffer: &BufferDesc| {
            [&VERTICES, &UVS, &INDICES].contains(&buffer) || SceneTables::owns(buffer)
        };
        let mut memory = self.executor.memory(&self.planner.graph, &self.planner.plan, is_scenery);
        memory.scenery_bytes += self.materials.bytes;
        memory
    }
}
