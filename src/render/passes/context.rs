//! What the passes of one viewport are declared with.

use glam::{Mat4, UVec2, Vec2};

use super::rain::RoofMapState;
use super::sprites::SpriteStream;
use crate::render::batches::DrawList;
use crate::render::cascades::CascadedShadowMaps;
use crate::render::cull::{Frustum, ViewFilter};
use crate::render::entities::{EntityTracker, PREVIOUS_TRANSFORMS, PreviousTransforms};

use crate::render::graph::{FrameGraph, PassScope, TextureDesc, Uniform};
use crate::render::lamp_shadows::{LampShadowCache, ShadowedLight, atlas_size};
use crate::render::light_volumes::LightGridCache;
use crate::render::lights::LightClusters;
use crate::render::picking::CulledViews;
use crate::render::scene_culler::{SceneCuller, ViewportContents};
use crate::render::static_batch::BatchTracker;
use crate::render::temporal::{CameraSlot, TemporalState};
use crate::render::texture::HDR_FORMAT;
use crate::render::view_uniform::ViewUniform;
use crate::render::{
    DebugView, LodExtras, MeshInstance, RenderOptions, RenderView, Size, ViewportFrame,
};
use crate::settings::AntialiasingMode;

/// The largest texture that every adapter offers.
const MAX_TEXTURE_SIZE: f32 = 8192.0;

/// What a viewport keeps from frame to frame.
#[derive(Default)]
pub struct ViewportState {
    pub cascades: CascadedShadowMaps,
    pub lamps: LampShadowCache,
    pub light_grids: LightGridCache,
    pub roofs: RoofMapState,
    pub temporal: TemporalState,
    pub entities: EntityTracker,
    pub batches: BatchTracker,
    pub viewmodel_parts: Vec<MeshInstance>,
    pub culled_views: CulledViews,
    pub has_cloud_noise: bool,
}

/// What all of a frame's views build in turn. Its lists are uploaded together.
#[derive(Default)]
pub struct FrameStreams {
    pub lights: LightClusters,
    pub sprites: SpriteStream,
    pub previous_transforms: PreviousTransforms,

    /// The number of voxels that have been uploaded for new light grids.
    pub voxel_count: usize,
}

impl FrameStreams {
    pub fn clear(&mut self) {
        self.sprites.clear();
        self.previous_transforms.clear();

        self.voxel_count = 0;
    }

    pub fn upload(&self, graph: &mut FrameGraph, has_motion: bool) {
        self.sprites.upload(graph);

        if has_motion {
            graph.upload(&PREVIOUS_TRANSFORMS, 0, &self.previous_transforms.0);
        }
    }
}

pub struct ViewportContext<'a> {
    pub graph: &'a mut FrameGraph,
    pub scene: &'a mut SceneCuller,
    pub streams: &'a mut FrameStreams,
    pub state: &'a mut ViewportState,
    pub frame: &'a ViewportFrame,
    pub options: RenderOptions,
}

/// How a camera maps onto its target.
#[derive(Clone, Copy)]
pub(super) struct ViewDesc {
    pub camera: RenderView,
    /// A view with no slot has no motion vectors, and is not jittered.
    pub slot: Option<CameraSlot>,
    pub target: TextureDesc,
    /// The fractions of the viewport's width and height that the target shows.
    pub coverage: Vec2,
}

/// A view that is ready to be culled and drawn.
pub(super) struct SceneView {
    pub uniform: Uniform,
    /// The view's clustered lights.
    pub clusters: Uniform,
    pub clip_from_eye: Mat4,
    /// The angle that the centre pixel spans, in radians.
    pub pixel_angle: f32,
    pub frustum: Frustum,
}

impl RenderOptions {
    /// Averaging frames would blur a count of overdraw.
    pub(in crate::render) fn has_taa(&self) -> bool {
        self.graphics.antialiasing == AntialiasingMode::Taa
            && self.debug_view != DebugView::Overdraw
    }
}

impl ViewportFrame {
    /// Describes the HDR target of the main view.
    pub(in crate::render) fn scene_target(&self, options: &RenderOptions) -> TextureDesc {
        let scale = options
            .graphics
            .render_scale
            .min(MAX_TEXTURE_SIZE / self.size[0].max(self.size[1]) as f32);
        let scaled =
            |scale: f32| self.size.map(|side| ((side as f32 * scale).round() as u32).max(1));
        TextureDesc {
            extent: scaled(scale * (1.0 - self.resolution_cut)),
            samples: options.graphics.antialiasing.samples(),
            ..TextureDesc::new(scaled(scale), HDR_FORMAT)
        }
    }

    /// Returns the size at which temporal anti-aliasing accumulates. Dynamic resolution leaves it alone.
    pub(in crate::render) fn taa_size(&self, options: &RenderOptions) -> Size {
        self.size.max(self.scene_target(options).size)
    }

    /// Returns how many pixels temporal anti-aliasing makes of one, along each side, if it is on.
    pub(in crate::render) fn upscaling(&self, options: &RenderOptions) -> Option<f32> {
        let drawn = self.scene_target(options).extent;
        options.has_taa().then(|| self.taa_size(options)[1] as f32 / drawn[1] as f32)
    }
}

impl ViewportContext<'_> {
    /// Each pass of a warm-up picture uses all of its pipelines, and culls nothing.
    pub(super) fn is_warmup(&self) -> bool {
        matches!(self.graph.scope, PassScope::Warmup(_))
    }

    pub(super) fn scene_target(&self) -> TextureDesc {
        self.frame.scene_target(&self.options)
    }

    pub(super) fn screen_size(&self) -> Vec2 {
        UVec2::from(self.frame.size).as_vec2()
    }

    /// Returns this frame's jitter, in the main view's clip space.
    pub(super) fn clip_jitter(&self) -> Vec2 {
        let extent = UVec2::from(self.scene_target().extent).as_vec2();
        self.state.temporal.jitter * Vec2::new(2.0, -2.0) / extent
    }

    /// Describes a view that covers the whole viewport.
    pub(super) fn full_view(&self, camera: RenderView, slot: Option<CameraSlot>) -> ViewDesc {
        ViewDesc { camera, slot, target: self.scene_target(), coverage: Vec2::ONE }
    }

    /// `detail` scales the range of decoration. `adjust` may change the uniform before it is stored.
    pub(super) fn add_view(
        &mut self,
        desc: &ViewDesc,
        detail: f32,
        adjust: impl FnOnce(&mut ViewUniform),
    ) -> SceneView {
        let covered = self.screen_size() * desc.coverage;
        let aspect = covered.x / covered.y;
        let mut uniform = ViewUniform::new(&desc.camera, aspect, desc.target.extent, self.frame);
        let detail = self.options.graphics.detail * detail;
        uniform.inverse_lush_distance = (LodExtras::LUSH_DISTANCE * detail).recip();
        adjust(&mut uniform);
        if let Some(slot) = desc.slot {
            let jitter = self.clip_jitter() / desc.coverage;
            self.state.temporal.track(slot, &mut uniform, jitter);
            uniform.mip_bias = -self.frame.upscaling(&self.options).unwrap_or(1.0).log2();
        }
        let ViewUniform { clip_from_eye, pixel_angle, .. } = uniform;
        let frustum = Frustum::new(&desc.camera, clip_from_eye, detail);
        // The player's own unseen body would shade the gun, so only walls do.
        let is_viewmodel = matches!(desc.slot, Some(CameraSlot::Viewmodel));
        let with_map =
            |it: &ShadowedLight| (it.light, if is_viewmodel { it.wall_map } else { it.map });
        let lights = self.state.lamps.lights.iter().map(with_map);
        let atlas = atlas_size(self.options.graphics.lamp_shadows);
        uniform.lights = self.streams.lights.build(lights, &desc.camera, aspect, &frustum, atlas);

        SceneView {
            uniform: self.graph.uniform(&uniform),
            clusters: self.streams.lights.uniform(self.graph),
            clip_from_eye,
            pixel_angle,
            frustum,
        }
    }

    /// Culls a view that draws only depth.
    pub(super) fn cull_depth(&mut self, frustum: &Frustum, filter: &ViewFilter) -> DrawList {
        if self.is_warmup() {
            return DrawList::default();
        }
        let contents = ViewportContents { frame: self.frame, tracker: &self.state.entities };
        self.scene.cull_depth(contents, frustum, filter)
    }
}
