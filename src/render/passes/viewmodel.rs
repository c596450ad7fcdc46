//! Draws the gun and hands over the world, with the scope's image on the lens.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::{PassJob, PassPrepareContext, PassRecordContext, ViewUniformSlot};
use crate::render::batches::DrawList;
use crate::render::cull::Frustum;
use crate::render::graph::{FrameGraph, PassRecorder, TextureDesc, TextureHandle};
use crate::render::instances::GpuMeshInstance;
use crate::render::mesh_registry::MeshClusterId;
use crate::render::shader_variant::{ShaderVariant, ShaderVariantSelector};
use crate::render::texture::DEPTH_FORMAT;
use crate::render::uniforms::{ViewUniform, projection};
use crate::render::{EyepieceLens, Frame, RenderView, ScopeEffect, ScopeRendering, Size};

/// The middle of a lens needs only one tap unless its texture is this many times finer than the
/// screen.
const MAX_SINGLE_TAP_DENSITY: f32 = 1.5;

/// `lens` is a dual scope's texture. `zoomed` holds a single scope's sharp view and its blurred
/// one.
pub fn add(
    graph: &mut FrameGraph<PassJob>,
    frame: &Frame,
    color: TextureHandle,
    shadows: Option<TextureHandle>,
    lens: Option<TextureHandle>,
    zoomed: Option<[TextureHandle; 2]>,
) -> TextureHandle {
    let viewmodel = &frame.viewmodel;
    let is_empty =
        viewmodel.parts.is_empty() && viewmodel.sprites.is_empty() && viewmodel.lens.is_none();
    let desc = TextureDesc { format: DEPTH_FORMAT, ..graph.desc(color) };
    let depth = (!is_empty || zoomed.is_some()).then(|| graph.texture("viewmodel depth", desc));
    // A single scope samples the world's colour, so it cannot also draw into it.
    let target = if zoomed.is_some() { graph.texture("zoomed", graph.desc(color)) } else { color };
    let mut pass =
        graph.pass("viewmodel", PassJob::Viewmodel).read(shadows).read(lens).depth(depth);
    if let Some([sharp, blurred]) = zoomed {
        pass = pass.read(sharp).read(blurred);
    }
    let color = pass.write_color(target);
    graph.resolved(color)
}

fn view(frame: &Frame) -> RenderView {
    RenderView { tan_half_fov: frame.viewmodel.tan_half_fov, focus: None, ..frame.view }
}

pub fn prepare(context: &mut PassPrepareContext, size: Size) -> DrawList {
    let frame = context.frame;
    let meshes = context.meshes;
    let view = view(context.frame);
    let mut uniform = ViewUniform::new(frame, &view, size, context.cascades)
        .for_viewmodel(&view, context.cascades);
    context.lights.select(&frame.lights, &view, &Frustum::new(&view, uniform.clip_from_eye, 1.0));
    uniform.set_lights(&view, context.lights);
    context.views.push((ViewUniformSlot::Viewmodel, uniform));
    if frame.is_warmup {
        return context.all_warmup_draws();
    }

    let selector = ShaderVariantSelector::new(
        &view,
        size,
        context.cascades,
        context.graphics,
        context.debug_view,
    )
    .for_viewmodel();
    for part in &frame.viewmodel.parts {
        // Lights and shadows are matched in the world's space.
        let bounds = meshes
            .with_bounds(part)
            .volume
            .bounds
            .transformed(Affine3A::from_translation(view.position));
        let lights = context.lights.mask_for_bounds(bounds);
        let (clusters, _) = meshes.mesh(part.mesh).select_lod(0.0, 1.0, 0.0).unwrap_or_default();
        for index in clusters {
            let variant = selector.select(&meshes.clusters[index], bounds, 0.0, lights);
            let variant =
                if frame.raised_scope().is_some() { ShaderVariant::VertexLitFull } else { variant };
            context.batcher.add_opaque(
                MeshClusterId(index),
                variant,
                GpuMeshInstance::new(part, lights),
            );
        }
    }
    context.batcher.finish_list(&frame.viewmodel.sprites)
}

/// Returns the glass as a triangle fan, in the clip space of a target of `size`.
pub fn lens_triangles(
    frame: &Frame,
    lens: EyepieceLens,
    size: Size,
) -> impl Iterator<Item = [Vec4; 3]> {
    const SIDES: u32 = 12;
    let clip_from_eye = projection(&view(frame), size);
    let vertex = move |side: u32| {
        let spoke = Vec2::from_angle((side % SIDES) as f32 * TAU / SIDES as f32) * lens.radius;
        let point: Vec3 = lens.center + lens.rotation * spoke.extend(0.0);
        clip_from_eye * point.extend(1.0)
    };
    (2..SIDES).map(move |side| [0, side - 1, side].map(vertex))
}

pub fn record(list: &DrawList, context: &PassRecordContext, recorder: &mut PassRecorder) {
    let pipelines = context.pipelines;
    let frame = context.frame;
    let is_single =
        matches!(frame.scope, Some(ScopeEffect { rendering: ScopeRendering::Single, .. }));
    let is_up = frame.raised_scope().is_some();
    if is_single && !is_up {
        recorder.draw_fullscreen(&pipelines.zoom_rising);
    }
    // The lens goes before the gun: its depth hides the inside of the tube even where it is clear glass.
    if frame.viewmodel.lens.is_some() {
        record_lens(is_single && is_up, context, recorder);
    }
    context.draw_meshes(
        |material, variant| pipelines.main.for_mesh(material, variant),
        &list.opaque,
        recorder,
    );
    if is_single && is_up {
        recorder.draw_fullscreen(&pipelines.zoom_surround);
    }
    context.draw_sprites(&pipelines.main.sprites, list, recorder);
}

fn record_lens(shows_view: bool, context: &PassRecordContext, recorder: &mut PassRecorder) {
    let pipelines = context.pipelines;
    let graphics = context.graphics;
    let [middle, rim] = match context.frame.scope {
        Some(ScopeEffect { rendering: ScopeRendering::Dual(_), .. })
            if context.frame.raised_scope().is_none() =>
        {
            [&pipelines.lens_rising; 2]
        }
        Some(ScopeEffect { rendering: ScopeRendering::Dual(_), radius, .. }) => {
            let density = graphics.scope_quality.texture_size() as f32
                / (2.0 * radius * graphics.render_scale);
            let [one_tap, two_taps] = &pipelines.lens_dual;
            let middle = if density > MAX_SINGLE_TAP_DENSITY { two_taps } else { one_tap };
            [middle, two_taps]
        }
        _ if shows_view => pipelines.lens_single.each_ref(),
        _ => [&pipelines.lens_glass; 2],
    };
    recorder.draw_rings(middle, 0..1);
    recorder.draw_rings(rim, 1..2);
}
