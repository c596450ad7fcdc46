//! Draws the lit world from one view: opaque meshes, the sky, transparent meshes, and then sprites.

use super::job::WorldViewKind;
use super::{PassJob, PassPrepareContext, PassRecordContext, ViewUniformSlot, mask};
use crate::render::batches::DrawList;
use crate::render::cull::Frustum;
use crate::render::graph::{FrameGraph, PassRecorder, TextureDesc, TextureHandle};
use crate::render::instances::GpuMeshInstance;
use crate::render::shader_variant::ShaderVariantSelector;
use crate::render::texture::DEPTH_FORMAT;
use crate::render::uniforms::ViewUniform;
use crate::render::{DebugView, Frame, MeshInstance, MeshMaterial, RenderView, Size};

/// A single scope's blur is this many pixels of `WorldViewKind::Blur` wide, so finer detail is
/// wasted.
const BLUR_WIDTH: f32 = 4.0;
/// Around a dual scope, grass loses this fraction of its range as the scope comes up.
const PERIPHERAL_DETAIL_LOSS: f32 = 0.4;

pub fn add(
    graph: &mut FrameGraph<PassJob>,
    frame: &Frame,
    view_kind: WorldViewKind,
    target: TextureDesc,
    shadows: Option<TextureHandle>,
    occlusion: Option<TextureHandle>,
) -> TextureHandle {
    let name = match view_kind {
        WorldViewKind::Main => "world",
        WorldViewKind::Scope => "scope/world",
        WorldViewKind::Blur => "zoom/surround",
    };
    let color = graph.texture("color", target);
    let depth = graph.texture("depth", TextureDesc { format: DEPTH_FORMAT, ..target });
    let pass =
        graph.pass(name, PassJob::World(view_kind)).read(shadows).read(occlusion).depth(depth);
    pass.leaving_gaps(frame.counts_overdraw || mask::leaves_gaps(view_kind, frame))
        .write_color(color)
}

pub fn prepare(context: &mut PassPrepareContext, view_kind: WorldViewKind, size: Size) -> DrawList {
    let frame = context.frame;
    let Some(view) = &view_kind.view(frame) else { return DrawList::default() };
    let mut uniform = ViewUniform::new(frame, view, size, context.cascades);
    let frustum = view_frustum(context, view_kind, view, &uniform);
    context.lights.select(&frame.lights, view, &frustum);
    uniform.set_lights(view, context.lights);
    match view_kind {
        WorldViewKind::Main => uniform.enable_ssao(),
        WorldViewKind::Scope => uniform.fill_with_lens(),
        WorldViewKind::Blur => {}
    }
    context.views.push((ViewUniformSlot::World(view_kind), uniform));

    context.culler.begin(view, uniform.clip_from_eye, size);
    mask::prepare(context, view_kind, size, &uniform);
    if frame.is_warmup {
        context.all_warmup_draws()
    } else {
        gather(context, view_kind, view, &frustum, size)
    }
}

fn view_frustum(
    context: &PassPrepareContext,
    view_kind: WorldViewKind,
    view: &RenderView,
    uniform: &ViewUniform,
) -> Frustum {
    let dual = context.frame.scope.filter(|_| WorldViewKind::Scope.view(context.frame).is_some());
    let (coarseness, detail) = match (view_kind, dual) {
        (WorldViewKind::Blur, _) => (BLUR_WIDTH, 1.0),
        (WorldViewKind::Main, Some(scope)) => {
            (1.0 + scope.strength, 1.0 - scope.strength * PERIPHERAL_DETAIL_LOSS)
        }
        (WorldViewKind::Main, None) | (WorldViewKind::Scope, _) => (1.0, 1.0),
    };
    let frustum = Frustum::new(view, uniform.clip_from_eye, context.graphics.detail * detail);
    frustum.with_pixel_angle(uniform.pixel_angle() * coarseness)
}

fn gather(
    context: &mut PassPrepareContext,
    view_kind: WorldViewKind,
    view: &RenderView,
    frustum: &Frustum,
    size: Size,
) -> DrawList {
    let PassPrepareContext { frame, meshes, debug_view, lights, culler, batcher, .. } = context;
    let selector =
        ShaderVariantSelector::new(view, size, context.cascades, context.graphics, *debug_view);
    // While a dual scope rises, most of both its views is drawn, and neither is looked at closely.
    let is_peripheral = WorldViewKind::Scope.view(frame).is_some()
        && (view_kind == WorldViewKind::Main || frame.raised_scope().is_none());
    culler.for_each_visible(meshes, frustum, frame, |visible, depth| {
        let cluster = &meshes.clusters[visible.cluster.0];
        let bounds = visible.volume.bounds;
        let tint = if *debug_view == DebugView::Levels {
            DebugView::tint(cluster.lod)
        } else {
            visible.instance.tint
        };
        let lights = lights.mask_for_bounds(bounds);
        let instance = GpuMeshInstance::new(&MeshInstance { tint, ..visible.instance }, lights);
        let variant = selector.select(cluster, bounds, depth, lights);
        let variant = if is_peripheral { variant.peripheral() } else { variant };
        let distance = || bounds.center().distance(view.position);
        match cluster.material {
            MeshMaterial::Water(_) => {
                batcher.add_transparent(visible.cluster, variant, instance, f32::INFINITY)
            }
            MeshMaterial::Blended(_) => {
                batcher.add_transparent(visible.cluster, variant, instance, distance())
            }
            MeshMaterial::VertexColored | MeshMaterial::Textured(_) | MeshMaterial::Masked(_) => {
                batcher.add_opaque(visible.cluster, variant, instance)
            }
        }
    });
    batcher.finish_list(&frame.sprites)
}

pub fn record(
    view_kind: WorldViewKind,
    list: &DrawList,
    context: &PassRecordContext,
    recorder: &mut PassRecorder,
) {
    let pipelines = match view_kind {
        WorldViewKind::Main => &context.pipelines.main,
        WorldViewKind::Scope | WorldViewKind::Blur => &context.pipelines.scope,
    };
    let has_stars = view_kind
        .view(context.frame)
        .is_some_and(|view| view.lighting.night > 0.0 && !view.lighting.shows_heat);
    mask::record(view_kind, pipelines, context, recorder);
    context.draw_meshes(
        |material, variant| pipelines.for_mesh(material, variant),
        &list.opaque,
        recorder,
    );
    recorder.draw_fullscreen(if has_stars { &pipelines.night_sky } else { &pipelines.day_sky });
    context.draw_meshes(
        |material, variant| pipelines.for_mesh(material, variant),
        &list.transparent,
        recorder,
    );
    context.draw_sprites(&pipelines.sprites, list, recorder);
}
