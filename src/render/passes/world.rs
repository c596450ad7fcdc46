//! The lit world from one view: solid meshes, the sky behind them, what is clear, and sprites.

use super::{PassJob, PassPrepareContext, PassRecordContext, ViewUniformSlot, WorldViewKind, mask};
use crate::render::batches::DrawList;
use crate::render::cull::Frustum;
use crate::render::graph::{FrameGraph, PassRecorder, TextureDesc, TextureHandle};
use crate::render::instances::GpuMeshInstance;
use crate::render::pipelines::DEPTH_FORMAT;
use crate::render::shader_variant::ShaderVariantSelector;
use crate::render::uniforms::ViewUniform;
use crate::render::{DebugView, Frame, MeshInstance, MeshMaterial, RenderView, Size};

/// In pixels of `Eye::Blur`. Nothing finer is left after the blur.
const BLUR_WIDTH: f32 = 4.0;
/// Round a dual scope, grass draws in by this share of its reach as the scope comes up.
const PERIPHERAL_DETAIL_LOSS: f32 = 0.4;

pub fn add(
    graph: &mut FrameGraph<PassJob>,
    frame: &Frame,
    eye: WorldViewKind,
    target: TextureDesc,
    shadows: Option<TextureHandle>,
    occlusion: Option<TextureHandle>,
) -> TextureHandle {
    let name = match eye {
        WorldViewKind::Main => "world",
        WorldViewKind::Scope => "scope/world",
        WorldViewKind::Blur => "zoom/surround",
    };
    let color = graph.texture("color", target);
    let depth = graph.texture("depth", TextureDesc { format: DEPTH_FORMAT, ..target });
    let pass = graph.pass(name, PassJob::World(eye)).read(shadows).read(occlusion).depth(depth);
    pass.leaving_gaps(frame.counts_overdraw || mask::leaves_gaps(eye, frame)).write_color(color)
}

pub fn prepare(work: &mut PassPrepareContext, eye: WorldViewKind, size: Size) -> DrawList {
    let frame = work.frame;
    let Some(view) = &eye.view(frame) else { return DrawList::default() };
    let mut uniform = ViewUniform::new(frame, view, size, work.cascades);
    let sight = frustum(work, eye, view, &uniform);
    work.lights.select(&frame.lights, view, &sight);
    uniform.set_lights(view, work.lights);
    match eye {
        WorldViewKind::Main => uniform.enable_ssao(),
        WorldViewKind::Scope => uniform.fill_with_lens(),
        WorldViewKind::Blur => {}
    }
    work.views.push((ViewUniformSlot::World(eye), uniform));

    work.culler.begin(view, uniform.clip_from_eye, size);
    mask::prepare(work, eye, size, &uniform);
    if frame.is_warmup { work.all_warmup_draws() } else { gather(work, eye, view, &sight, size) }
}

fn frustum(
    work: &PassPrepareContext,
    eye: WorldViewKind,
    view: &RenderView,
    uniform: &ViewUniform,
) -> Frustum {
    let dual = work.frame.scope.filter(|_| WorldViewKind::Scope.view(work.frame).is_some());
    let (coarseness, detail) = match (eye, dual) {
        (WorldViewKind::Blur, _) => (BLUR_WIDTH, 1.0),
        (WorldViewKind::Main, Some(scope)) => {
            (1.0 + scope.strength, 1.0 - scope.strength * PERIPHERAL_DETAIL_LOSS)
        }
        _ => (1.0, 1.0),
    };
    let sight = Frustum::new(view, uniform.clip_from_eye, work.graphics.detail * detail);
    sight.with_pixel_angle(uniform.pixel_angle() * coarseness)
}

fn gather(
    work: &mut PassPrepareContext,
    eye: WorldViewKind,
    view: &RenderView,
    sight: &Frustum,
    size: Size,
) -> DrawList {
    let PassPrepareContext {
        frame,
        meshes: stock,
        debug_view: diagnosis,
        lights,
        culler: walk,
        batcher: batches,
        ..
    } = work;
    let shader = ShaderVariantSelector::new(view, size, work.cascades, work.graphics, *diagnosis);
    // While a dual scope rises, most of both its views is drawn, and neither is looked at closely.
    let is_aside = WorldViewKind::Scope.view(frame).is_some()
        && (eye == WorldViewKind::Main || frame.raised_scope().is_none());
    walk.for_each_visible(stock, sight, frame, |seen, depth| {
        let cluster = &stock.clusters[seen.cluster.0];
        let bounds = seen.volume.bounds;
        let tint = if *diagnosis == DebugView::Levels {
            DebugView::tint(cluster.lod)
        } else {
            seen.instance.tint
        };
        let lights = lights.mask_for_bounds(bounds);
        let instance = GpuMeshInstance::new(&MeshInstance { tint, ..seen.instance }, lights);
        let shading = shader.select(cluster, bounds, depth, lights);
        let shading = if is_aside { shading.peripheral() } else { shading };
        let distance = || bounds.center().distance(view.position);
        match cluster.material {
            MeshMaterial::Water(_) => {
                batches.add_transparent(seen.cluster, shading, instance, f32::INFINITY)
            }
            MeshMaterial::Blended(_) => {
                batches.add_transparent(seen.cluster, shading, instance, distance())
            }
            _ => batches.add_opaque(seen.cluster, shading, instance),
        }
    });
    batches.finish_list(&frame.sprites)
}

pub fn record(
    eye: WorldViewKind,
    list: &DrawList,
    with: &PassRecordContext,
    out: &mut PassRecorder,
) {
    let pipelines = match eye {
        WorldViewKind::Main => &with.pipelines.main,
        WorldViewKind::Scope | WorldViewKind::Blur => &with.pipelines.scope,
    };
    let has_stars =
        eye.view(with.frame).is_some_and(|it| it.lighting.night > 0.0 && !it.lighting.shows_heat);
    mask::record(eye, pipelines, with, out);
    with.draw_meshes(|style, shading| pipelines.for_mesh(style, shading), &list.opaque, out);
    out.draw_fullscreen(if has_stars { &pipelines.night_sky } else { &pipelines.day_sky });
    with.draw_meshes(|style, shading| pipelines.for_mesh(style, shading), &list.transparent, out);
    with.draw_sprites(&pipelines.sprites, list, out);
}
