//! Draws the lit world from one view: opaque meshes, the sky, transparent meshes, and then sprites.
//! Its reflection and its clouds come before that, and its shafts and its rain after.

use glam::Vec3;

use super::context::{SceneView, ViewDesc};
use super::lighting::SceneLighting;
use super::mask::OpticMask;
use super::{ViewportContext, beams, clouds, rain, reflection, shafts, sky, ssao};
use crate::render::batches::DrawList;
use crate::render::graph::{PassBuilder, TextureHandle};
use crate::render::mesh_pipeline::{LitShading, MeshShading};
use crate::render::mesh_registry::{MeshCluster, VisibleCluster};
use crate::render::occlusion::OcclusionCuller;
use crate::render::picking::CulledView;
use crate::render::scene_culler::ViewportContents;

use crate::render::shader_features::{FeatureSelector, ShaderFeatures};
use crate::render::temporal::CameraSlot;
use crate::render::texture::{DEPTH_FORMAT, MOTION_FORMAT};
use crate::render::{DebugView, Size, Strategy};

/// What the profiler calls the passes of one view.
pub struct WorldPassNames {
    pub world: &'static str,
    /// A view with no names for the effects has none.
    pub effects: Option<EffectPassNames>,
}

#[derive(Clone, Copy)]
pub struct EffectPassNames {
    pub clouds: [&'static str; 2],
    pub reflection: &'static str,
    pub shafts: [&'static str; 2],
    pub rain: &'static str,
}

/// One view of the world, and the passes that draw it.
pub struct WorldView {
    pub(super) names: &'static WorldPassNames,
    pub(super) desc: ViewDesc,
    pub(super) mask: Option<OpticMask>,
    /// LODs are selected as if a pixel were this many times wider.
    pub(super) coarseness: f32,
    /// This scales the range of decoration.
    pub(super) detail: f32,
}

/// The colour of a view, and its motion vectors if it has temporal anti-aliasing.
#[derive(Clone, Copy)]
pub struct SceneImage {
    pub color: TextureHandle,
    pub motion: Option<TextureHandle>,
}

pub fn add(
    context: &mut ViewportContext,
    world: &WorldView,
    lighting: SceneLighting,
    occlusion: Option<TextureHandle>,
) -> SceneImage {
    let WorldView { names, desc, mask, .. } = world;
    let (frame, options, is_warmup) = (context.frame, context.options, context.is_warmup());
    // The effects would spoil the counts and the false colours of a debug view.
    let effects = names.effects.filter(|_| options.debug_view == DebugView::Normal);
    let reflection =
        effects.and_then(|names| reflection::add(context, names.reflection, desc, lighting));
    let view = context.add_view(desc, world.detail, |_| ());
    let list = if is_warmup {
        DrawList::default()
    } else {
        cull(context, world, &view, occlusion.is_some())
    };
    let lit = LitShading {
        options,
        has_motion: options.has_taa() && desc.slot.is_some(),
        has_ssao: occlusion.is_some(),
        has_reflection: reflection.is_some(),
        is_focused: frame.scope.is_some() && desc.camera.focus.is_some(),
    };
    let shading = MeshShading::Lit(lit);
    let clouds = effects
        .and_then(|names| clouds::add(context, names.clouds, &view, desc.target, lighting.clouds));

    let graph = &mut *context.graph;
    let color = graph.texture("color", desc.target);
    let depth = graph.texture("depth", desc.target.with_format(DEPTH_FORMAT));
    let motion =
        lit.has_motion.then(|| graph.texture("motion", desc.target.with_format(MOTION_FORMAT)));
    let mut pass = graph.pass(names.world);
    lighting.bind(&mut pass, &view);
    pass.offer_with_region(["occlusion", "occlusion_region"], occlusion);
    pass.offer_with_region(["marched_clouds", "clouds_region"], clouds);
    pass.offer_with_region(["reflection", "reflection_region"], reflection);
    if let Some(mask) = mask {
        mask.draw(&mut pass, desc.target.extent);
    }
    if is_warmup {
        context.scene.draw_warmup(&mut pass, shading, true, options.strategy == Strategy::Software);
    }
    context.scene.draw_opaque(&mut pass, &list, shading);
    // A mask may have set its own scissor, and coverage says nothing of MSAA's other samples.
    let open_rows = list.open_rows.filter(|_| mask.is_none() && desc.target.samples == 1);
    draw_in_top_rows(&mut pass, open_rows, desc.target.extent, |pass| {
        sky::draw(pass, &desc.camera.lighting, clouds.is_some(), &lit);
    });
    context.scene.draw_transparent(&mut pass, &list, shading);
    beams::draw(&mut pass, &frame.beams, &lit);
    context.streams.sprites.draw(&mut pass, &frame.sprites, &lit);

    let leaves_gaps =
        options.debug_view == DebugView::Overdraw || mask.is_some_and(|mask| mask.is_read);
    let (color, motion) = pass.depth(depth).leaving_gaps(leaves_gaps).write_pair(color, motion);
    let Some(names) = effects else { return SceneImage { color, motion } };
    let depth = graph.latest(depth);
    let is_sunny = desc.camera.lighting.sun_disc != Vec3::ZERO;
    let color = if is_sunny {
        shafts::add(context, names.shafts, &view, lighting, color, depth)
    } else {
        color
    };
    rain::add(context, names.rain, &view, lighting, &lit, (SceneImage { color, motion }, depth))
}

/// A software adapter pays for pixels that fail the depth test, and a scissor spares it those.
fn draw_in_top_rows(
    pass: &mut PassBuilder,
    rows: Option<u32>,
    [width, height]: Size,
    draw: impl FnOnce(&mut PassBuilder),
) {
    let Some(rows) = rows else { return draw(pass) };
    // The adapter may round an edge the other way, so there is one row to spare.
    pass.set_scissor([0, 0], [width, (rows + 1).min(height)]);
    draw(pass);
    pass.set_scissor([0, 0], [width, height]);
}

fn cull(
    context: &mut ViewportContext,
    world: &WorldView,
    view: &SceneView,
    has_ssao: bool,
) -> DrawList {
    let ViewportContext { scene, streams, state, frame, options, .. } = context;
    let WorldView { desc, mask, .. } = world;
    let selector = FeatureSelector {
        view: &desc.camera,
        pixel_angle: view.pixel_angle,
        shadow_coverage: state.cascades.coverage(),
        min_shadow_range: match options.debug_view {
            DebugView::Cascades => f32::INFINITY,
            DebugView::Normal | DebugView::Overdraw | DebugView::Levels if has_ssao => ssao::RANGE,
            DebugView::Normal | DebugView::Overdraw | DebugView::Levels => 0.0,
        },
    };
    let features =
        |cluster: &MeshCluster, visible: &VisibleCluster, depth: f32| match options.strategy {
            Strategy::Gpu => ShaderFeatures::ALL,
            Strategy::Software => {
                let bounds = visible.volume.bounds;
                let is_indoors = frame.has_light_volume(&visible.instance);
                selector.select(cluster, bounds, depth, streams.lights.reach(bounds), is_indoors)
            }
        };
    let begin_occlusion = |culler: &mut OcclusionCuller| {
        culler.begin(&desc.camera, view.clip_from_eye, desc.target.extent);
        if let Some(mask) = mask {
            mask.cover(culler, desc.target.extent);
        }
    };
    let frustum = view.frustum.clone().with_pixel_angle(view.pixel_angle * world.coarseness);
    let (clip_from_eye, coverage) = (view.clip_from_eye, desc.coverage);
    let culled = Some(CulledView { frustum: frustum.clone(), clip_from_eye, coverage });
    match desc.slot {
        Some(CameraSlot::Main) => state.culled_views.main = culled,
        Some(CameraSlot::Lens) => state.culled_views.lens = culled,
        Some(CameraSlot::Viewmodel) | None => {}
    }
    let contents = ViewportContents { frame, tracker: &state.entities };
    scene.cull_lit(contents, &frustum, begin_occlusion, features)
}
