//! The top of the renderer, which owns the GPU's resources and plans, records and submits frames.

mod inspection;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Result, ensure};
use smallvec::SmallVec;
use wgpu::TextureFormat;

use super::frame::MAX_VIEWPORTS;

use super::gpu_timer::{GpuQueryLevel, GpuTimer};
use super::graph::{ExecutionContext, GraphExecutor, OwnTextureLayouts, PipelineCache};
use super::materials::GpuMaterials;
use super::mesh_draws::{INDICES, UVS, VERTICES};
use super::mesh_registry::MeshRegistry;
use super::picking::PickingGeometry;
use super::planner::FramePlanner;
use super::shader::ShaderLibrary;
use super::skinning::JOINT_WEIGHTS;
use super::ui_textures::UiTextures;
use super::{DebugView, Frame, Gpu, OffscreenTarget, RenderOptions, Size, StaticScene, passes};
use crate::base::AssetFolder;
use crate::base::trace::{self, SpanKind};
use crate::profile::{CpuFrameStage, FrameEvents, FrameSample, RebuildReason, milliseconds};
use crate::settings::{GraphicsSettings, StrategySetting};

/// The sizes of the screen and of each viewport, and the settings of any that has its own.
type ScreenLayout = SmallVec<[(Size, Option<GraphicsSettings>); 1 + MAX_VIEWPORTS]>;

pub struct Renderer {
    pub gpu: Gpu,
    pub(super) screen_format: TextureFormat,
    /// Warm-up frames are worth their time unless the renderer only takes screenshots.
    pub warmup_enabled: bool,
    is_warmed_up: bool,
    /// Why the render targets were dropped, until the frame that makes them again.
    rebuild: Option<RebuildReason>,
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
    /// The submissions of the last frame but one, and of the last.
    submissions: [Option<wgpu::SubmissionIndex>; 2],
    /// The geometry is read back from the GPU when a model is first picked.
    picking_geometry: Option<PickingGeometry>,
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
            rebuild: None,
            is_warming: Arc::default(),
            layout: ScreenLayout::new(),
            last_view: None,
            shaders: ShaderLibrary::new(shaders),
            planner: FramePlanner::new(Arc::default(), options),
            executor: GraphExecutor::new(&gpu, PipelineCache::new(layouts)),
            materials,
            ui_textures,
            replaced_pipelines: 0,
            query_level: GpuQueryLevel::default(),
            timer: GpuTimer::new(&gpu.device),
            submissions: [None, None],
            picking_geometry: None,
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
        self.executor.load_buffer(&self.gpu, &JOINT_WEIGHTS, &geometry.joint_weights, 0);
        self.executor.load_buffer(&self.gpu, &INDICES, &geometry.indices, 0);
        self.materials.load(&self.gpu, scene.materials.clone(), self.options().strategy);
        self.picking_geometry = None;
        self.replace_planner(meshes.into(), *self.options());
        self.rebuild = None;
        self.drop_targets(RebuildReason::Loading);
        self.gpu.check()
    }

    fn replace_planner(&mut self, meshes: Arc<MeshRegistry>, options: RenderOptions) {
        self.planner = FramePlanner::new(meshes, options);
        if let Some(scene) = &self.planner.scene.gpu_scene {
            scene.tables.upload(&self.planner.scene.meshes, &self.gpu, &mut self.executor);
        }
    }

    /// Makes the next frame recreate its render targets, and warm up again.
    fn drop_targets(&mut self, reason: RebuildReason) {
        self.rebuild.get_or_insert(reason);
        self.executor.drop_textures();
        self.is_warmed_up = false;
        self.planner.forget_textures();
        self.last_view = None;
    }

    /// Makes the next frame build on nothing that earlier ones have drawn.
    pub fn cut(&mut self) {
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
        let old = *self.options();
        if options == old {
            return;
        }
        if options.strategy != old.strategy {
            self.materials.reload(&self.gpu, options.strategy);
            self.replace_planner(self.planner.scene.meshes.clone(), options);
        }
        self.planner.options = options;
        let rescaled = GraphicsSettings { render_scale: graphics.render_scale, ..old.graphics };
        let is_only_rescaled = options == RenderOptions { graphics: rescaled, ..old };
        self.drop_targets(if is_only_rescaled {
            RebuildReason::Resolution
        } else {
            RebuildReason::Settings
        });
    }

    /// Switches to other shaders, and lists the last frame's passes that they change. After an error
    /// the old ones stay in use.
    pub fn reload_shaders(&mut self, folder: AssetFolder) -> Result<Vec<&'static str>> {
        let _span = trace::span(SpanKind::ShaderReload);
        let mut shaders = ShaderLibrary::new(folder);
        shaders.is_being_edited = true;
        let FramePlanner { graph, plan, .. } = &self.planner;
        let changed = plan.passes_changed_by(graph, &mut self.shaders, &mut shaders)?;
        let (_, frame) = passes::placeholder_scene(self.layout.last().map_or([1, 1], |it| it.0));
        self.planner.check_shaders(&frame, self.screen_format, &mut shaders)?;
        let pipelines = self.executor.pipelines().rebuilt(&self.gpu.device, &mut shaders)?;
        self.replaced_pipelines += self.executor.pipelines().count();
        self.executor.replace_pipelines(pipelines);
        self.shaders = shaders;
        self.drop_targets(RebuildReason::ShaderReload);
        Ok(changed)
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
        for side in frame.viewports.iter_mut().filter_map(|it| it.comparison.as_mut()) {
            side.graphics = side.graphics.with_fallbacks(self.gpu.supports_msaa);
        }
        self.fit_targets(frame);
        // The warm-up passes would change the graph that is to be described.
        let may_warm_up = self.warmup_enabled && self.planner.snapshot_request.is_none();
        let warms_up = may_warm_up && !self.is_warmed_up && !frame.viewports.is_empty();
        self.is_warmed_up |= warms_up;
        self.planner.plan(frame, self.screen_format, &mut self.shaders, warms_up)?;
        self.last_view = frame.viewports.first().map(|first| (first.seconds, first.view.position));
        let mut stages = frame.stages;
        let culling_ms = self.planner.scene.elapsed_ms;
        stages.add(CpuFrameStage::Plan, milliseconds(started.elapsed()) - culling_ms);
        stages.add(CpuFrameStage::Cull, culling_ms);

        let (pipelines, resources) = (self.pipelines_built(), self.resources_created());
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
            stages.time(CpuFrameStage::Record, || self.executor.run(&context, &mut record));
        let sample = &mut record.sample;
        sample.events = FrameEvents {
            rebuild: self.rebuild.take_if(|_| !frame.viewports.is_empty()),
            pipelines_built: (self.pipelines_built() - pipelines) as u32,
            resources_made: self.resources_created() - resources,
            batches_added: self.planner.batches_added,
        };
        sample.view = frame.view.take();
        if let Some(start) = frame.start.take() {
            start.finish(sample);
        }
        let resolving = self.timer.resolve(&self.gpu.device);
        let submission = stages.time(CpuFrameStage::Submit, || {
            self.gpu.queue.submit(resolving.into_iter().chain([commands]))
        });
        self.submissions = [self.submissions[1].take(), Some(submission)];
        sample.frame_ms = frame.interval_ms;
        sample.stages = stages;
        self.timer.track(&self.gpu, record);
        self.gpu.check()
    }

    /// Drops the render targets if the frame's size or split has changed.
    fn fit_targets(&mut self, frame: &Frame) {
        let viewports = frame.viewports.iter().map(|it| (it.size, it.own_graphics()));
        let layout: ScreenLayout = std::iter::once((frame.size, None)).chain(viewports).collect();
        // A frame with no scene needs no targets, so it leaves them for the next that has one.
        if layout != self.layout && !frame.viewports.is_empty() {
            self.layout = layout;
            self.drop_targets(RebuildReason::Resolution);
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

    /// Adds CPU time that was spent on the newest frame after it was submitted.
    pub(super) fn add_to_newest(&mut self, stage: CpuFrameStage, ms: f32) {
        self.timer.add_to_newest(stage, ms);
    }

    /// Waits until only the newest frame is still on the GPU, as a swap chain would make a frame wait.
    pub(super) fn wait_for_previous_frame(&self) -> Result<()> {
        let Some(previous) = self.submissions[0].clone() else { return Ok(()) };
        self.gpu.wait_for(Some(previous))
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

    /// Returns the newest frame's timings after `finish`, and leaves the others for `take_sample`.
    pub(super) fn take_newest_sample(&mut self) -> Option<FrameSample> {
        self.timer.pop_newest(&self.gpu)
    }

    /// Takes back a sample that is no longer needed, so that a later frame need not allocate one.
    pub fn recycle_sample(&mut self, sample: FrameSample) {
        self.timer.recycle(sample);
    }
}
