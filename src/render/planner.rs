//! The CPU half of a frame: which passes run, and what each of them draws. It needs no GPU, and reuses
//! its lists, so a steady frame allocates nothing.

use std::sync::Arc;

use anyhow::Result;
use glam::Vec2;
use smallvec::SmallVec;
use wgpu::TextureFormat;

use super::batches::MESH_INSTANCES;
use super::frame::MAX_VIEWPORTS;
use super::gpu_scene::{GpuCulling, GpuScene, SceneTables};
use super::graph::{FrameGraph, FrameGraphPlan, PassScope, TextureDesc, TextureHandle};
use super::mesh_registry::{MeshRegistry, VisibleCluster};
use super::occlusion::OcclusionBudget;
use super::passes::{
    self, FrameInspection, FrameStreams, SnapshotRequest, ThumbnailSheets, UiGeometry,
    ViewportContext, ViewportState,
};
use super::picking::PickingGeometry;
use super::scene_culler::{SceneCuller, ViewportContents};
use super::shader::ShaderLibrary;
use super::static_batch::BatchChange;
use super::{DebugView, Frame, RenderOptions, Strategy, ViewportFrame};

/// What the frames of one screen keep between them.
#[derive(Default)]
struct ScreenState {
    viewports: Vec<ViewportState>,
    thumbnails: ThumbnailSheets,
}

pub struct FramePlanner {
    pub options: RenderOptions,
    pub graph: FrameGraph,
    pub plan: FrameGraphPlan,
    pub scene: SceneCuller,
    /// The number of static batches that were new in the last frame.
    pub batches_added: u32,
    /// The next plan answers the request, and leaves its answer in `inspection`.
    pub snapshot_request: Option<SnapshotRequest>,
    pub inspection: Option<Result<FrameInspection>>,
    streams: FrameStreams,
    ui: UiGeometry,
    screen: ScreenState,
}

impl FramePlanner {
    /// If the GPU is to cull the scene, its tables must be uploaded before a plan is executed.
    pub fn new(meshes: Arc<MeshRegistry>, options: RenderOptions) -> Self {
        let is_indirect = options.strategy == Strategy::Gpu && options.can_draw_indirect;
        let tables = is_indirect.then(|| SceneTables::new(&meshes)).flatten();
        Self {
            options,
            graph: FrameGraph::default(),
            plan: FrameGraphPlan::default(),
            scene: SceneCuller::new(meshes, tables.map(GpuScene::new)),
            batches_added: 0,
            snapshot_request: None,
            inspection: None,
            streams: FrameStreams::default(),
            ui: UiGeometry::default(),
            screen: ScreenState::default(),
        }
    }

    /// Makes the next frame build on nothing that earlier ones have drawn.
    pub fn cut(&mut self) {
        for viewport in &mut self.screen.viewports {
            viewport.cascades.invalidate();
            viewport.lamps.invalidate();
            viewport.roofs = Default::default();
            viewport.temporal.cut();
        }
        self.screen.thumbnails = ThumbnailSheets::default();
    }

    /// Makes the next frame draw even the textures that never change.
    pub fn forget_textures(&mut self) {
        self.cut();
        for viewport in &mut self.screen.viewports {
            viewport.has_cloud_noise = false;
            viewport.light_grids = Default::default();
        }
    }

    /// Declares and plans `frame`, after the warm-up frames if it `warms_up`. The plan must be executed,
    /// because the next frame builds on it.
    pub fn plan(
        &mut self,
        frame: &Frame,
        format: TextureFormat,
        shaders: &mut ShaderLibrary,
        warms_up: bool,
    ) -> Result<()> {
        let mut screen = self.begin(frame, format);
        if warms_up {
            screen = self.add_warmup(frame, screen);
            self.cut();
        }
        self.graph.scope = PassScope::Screen;
        let mut state = std::mem::take(&mut self.screen);
        self.track_scene(frame, &mut state);
        let screen = self.add_frame(frame, &mut state, screen);
        self.screen = state;
        self.finish(frame, screen, shaders)?;
        if let Some(request) = self.snapshot_request.take() {
            // The graph is described first, because the copies would change what is stored and shared.
            let description = self.plan.describe(&self.graph);
            self.inspection = Some(passes::add_snapshots(&mut self.graph, description, &request));
            self.plan.update(&self.graph, shaders)?;
        }
        Ok(())
    }

    /// `frame` must be the first viewport of the frame that was planned last.
    pub fn pick(
        &self,
        frame: &ViewportFrame,
        geometry: &PickingGeometry,
        pixel: Vec2,
    ) -> Option<(VisibleCluster, f32)> {
        let state = self.screen.viewports.first()?;
        let contents = ViewportContents { frame, tracker: &state.entities };
        state.culled_views.pick(contents, &self.scene.meshes, geometry, pixel)
    }

    /// Checks that `shaders` suit the passes of any frame like `frame`. That plan is not to be executed.
    pub fn check_shaders(
        &mut self,
        frame: &Frame,
        format: TextureFormat,
        shaders: &mut ShaderLibrary,
    ) -> Result<()> {
        let screen = self.begin(frame, format);
        let screen = self.add_warmup(frame, screen);
        self.cut();
        self.finish(frame, screen, shaders)
    }

    fn begin(&mut self, frame: &Frame, format: TextureFormat) -> TextureHandle {
        self.streams.clear();
        self.ui.clear();
        self.scene.batcher.clear();
        self.scene.joints.clear();
        self.scene.elapsed_ms = 0.0;
        self.scene.shows_lods = self.options.debug_view == DebugView::Levels;
        self.scene.occlusion.budget = OcclusionBudget::for_strategy(self.options.strategy);
        self.graph.begin(TextureDesc::new(frame.size, format))
    }

    fn finish(
        &mut self,
        frame: &Frame,
        screen: TextureHandle,
        shaders: &mut ShaderLibrary,
    ) -> Result<()> {
        let has_taa = self.options.has_taa()
            || frame.viewports.iter().any(|viewport| self.options.for_viewport(viewport).has_taa());
        self.graph.output(screen);
        self.graph.upload(&MESH_INSTANCES, 0, &self.scene.batcher.instances);
        self.scene.joints.upload(&mut self.graph);
        self.streams.upload(&mut self.graph, has_taa);
        self.ui.upload(&mut self.graph);
        self.plan.update(&self.graph, shaders)
    }

    fn add_warmup(&mut self, real: &Frame, mut screen: TextureHandle) -> TextureHandle {
        let Some(first) = real.viewports.first() else { return screen };
        let desc = TextureDesc::new(first.size, self.graph.desc(screen).format);
        let is_split = real.viewports.len() > 1;
        let mut target = if is_split { self.graph.texture("viewport", desc) } else { screen };
        for (index, frame) in
            passes::warmup_frames(first, self.options.graphics.scope_mode).iter().enumerate()
        {
            self.graph.scope = PassScope::Warmup(index);
            let mut viewport = ViewportState::default();
            viewport.cascades.update(&frame.viewports[0], self.options.graphics.shadows, false);
            let mut state = ScreenState { viewports: vec![viewport], ..ScreenState::default() };
            target = self.add_frame(frame, &mut state, target);
        }
        if is_split {
            self.graph.output(target);
        } else {
            screen = target;
        }
        screen
    }

    /// Finds what has changed since the last frame, and brings the shadows and the GPU's scene up to date.
    fn track_scene(&mut self, frame: &Frame, state: &mut ScreenState) {
        let Self {
            graph,
            scene: SceneCuller { meshes, gpu_scene, joints, .. },
            streams,
            options,
            ..
        } = self;
        let mut batches_added = 0;
        let count = state.viewports.len().max(frame.viewports.len());
        state.viewports.resize_with(count, ViewportState::default);
        for (index, viewport) in state.viewports.iter_mut().enumerate() {
            let ViewportState { cascades, lamps, roofs, light_grids, entities, batches, .. } =
                viewport;
            let now = frame.viewports.get(index);
            if let Some(now) = now {
                cascades.update(now, options.for_viewport(now).graphics.shadows, meshes.has_sway);
                entities.update(&now.entities, meshes, &mut streams.previous_transforms, joints);
                for bounds in &entities.changed_bounds {
                    cascades.mark_moved(*bounds);
                    lamps.mark_changed(*bounds, false);
                }
                for bounds in &entities.changed_walls {
                    lamps.mark_changed(*bounds, true);
                }
                light_grids.update(&now.light_volumes);
                if let Some(gpu_scene) = gpu_scene {
                    gpu_scene.upload_entities(graph, meshes, index, now, entities);
                }
            }
            batches.update(now.map_or(&[], |now| &now.static_batches), |batch, change| {
                let bounds = batch.volume(meshes).bounds;
                cascades.mark_rebuilt(bounds);
                lamps.mark_changed(bounds, true);
                roofs.mark_changed(bounds);
                batches_added += u32::from(change == BatchChange::Added);
                match (gpu_scene.as_mut(), change) {
                    (Some(scene), BatchChange::Added) => {
                        scene.add_batch(graph, meshes, index, batch)
                    }
                    (Some(scene), BatchChange::Removed) => scene.remove_batch(meshes, index, batch),
                    (None, _) => {}
                }
            });
            if let Some(now) = now {
                lamps.update(now, options.for_viewport(now).graphics.lamp_shadows);
            }
        }
        state.viewports.truncate(frame.viewports.len());
        if let Some(gpu_scene) = gpu_scene {
            gpu_scene.update(graph, meshes, frame);
        }
        self.batches_added = batches_added;
    }

    fn add_frame(
        &mut self,
        frame: &Frame,
        state: &mut ScreenState,
        mut screen: TextureHandle,
    ) -> TextureHandle {
        let mut lens = None;
        if let [viewport] = &frame.viewports[..] {
            let (image, its_lens) = self.add_viewport(frame, 0, &mut state.viewports[0], screen);
            (screen, lens) = (image, Some((its_lens, viewport)));
        } else if !frame.viewports.is_empty() {
            screen = self.add_split_screen(frame, state, screen);
        }
        let samples = self.options.thumbnail_samples;
        state.thumbnails.add_passes(&mut self.graph, &mut self.scene, &frame.thumbnails, samples);
        let mut pass = self.graph.pass("overlay");
        if let Some((lens, viewport)) = lens {
            lens.draw_overlay(&mut pass, viewport);
        }
        self.ui.draw(&mut pass, &frame.overlay, frame.size, &state.thumbnails);
        pass.leaving_gaps(true).write(screen)
    }

    fn add_split_screen(
        &mut self,
        frame: &Frame,
        state: &mut ScreenState,
        screen: TextureHandle,
    ) -> TextureHandle {
        let format = self.graph.desc(screen).format;
        let mut images = SmallVec::<[TextureHandle; MAX_VIEWPORTS]>::new();
        for (index, viewport) in frame.viewports.iter().enumerate() {
            self.graph.scope = PassScope::Player(index);
            let target = self.graph.texture("viewport", TextureDesc::new(viewport.size, format));
            let (image, lens) =
                self.add_viewport(frame, index, &mut state.viewports[index], target);
            let mut pass = self.graph.pass("overlay");
            lens.draw_overlay(&mut pass, viewport);
            images.push(pass.leaving_gaps(true).write(image));
        }
        self.graph.scope = PassScope::Screen;
        passes::add_split_screen(&mut self.graph, &frame.viewports, &images, screen)
    }

    fn add_viewport(
        &mut self,
        frame: &Frame,
        index: usize,
        state: &mut ViewportState,
        target: TextureHandle,
    ) -> (TextureHandle, passes::Lens) {
        let Self { graph, scene, streams, options, .. } = self;
        let frame = &frame.viewports[index];
        let options = options.for_viewport(frame);
        state.temporal.begin_frame(frame.view.position, options.has_taa());
        scene.gpu_culling = scene.gpu_scene.as_ref().map(|_| GpuCulling::new(graph, index));
        let added = passes::add_viewport(
            &mut ViewportContext { graph, scene, streams, state, frame, options },
            target,
        );
        if let Some((culling, gpu_scene)) = scene.gpu_culling.take().zip(scene.gpu_scene.as_ref()) {
            culling.add_pass(graph, gpu_scene);
        }
        added
    }
}
