//! Early-Z masks. A scope or goggles hide much of a view, so that part gets the nearest depth
//! before the world is drawn. It is then never shaded, and occlusion culling counts it as covered.

use super::job::WorldViewKind;
use super::{PassPrepareContext, PassRecordContext, ViewUniformSlot, viewmodel};
use crate::render::graph::PassRecorder;
use crate::render::occlusion::CircleSide;
use crate::render::pipelines::WorldPipelines;
use crate::render::uniforms::ViewUniform;
use crate::render::{Frame, ScopeEffect, ScopeRendering, Size};

/// The surround starts at this many lens radii, which leaves room for filters. This must match
/// `surround_mask.wgsl`.
const SURROUND_RADIUS: f32 = 1.03;
/// Within this many lens radii, even recoil does not reveal a single scope's blur.
const MIDDLE_RADIUS: f32 = 0.75;

#[derive(Clone, Copy, PartialEq)]
enum OpticMaskRegion {
    /// Everything outside the lens.
    Surround,
    /// The glass of a dual scope.
    Lens,
    /// The middle of the lens. It is only used for culling, because its target is too small for
    /// more to pay.
    Middle,
    /// The corners that goggles leave black.
    Goggles,
}

fn mask_for(view_kind: WorldViewKind, frame: &Frame) -> Option<OpticMaskRegion> {
    let Some(ScopeEffect { rendering, strength, .. }) = frame.scope else {
        return frame
            .view
            .intensifier
            .filter(|intensifier| intensifier.has_rim)
            .map(|_| OpticMaskRegion::Goggles);
    };
    match (view_kind, rendering) {
        (WorldViewKind::Scope, _) => Some(OpticMaskRegion::Surround),
        (WorldViewKind::Blur, _) => Some(OpticMaskRegion::Middle),
        (WorldViewKind::Main, ScopeRendering::Overlay) => {
            (strength == 1.0).then_some(OpticMaskRegion::Surround)
        }
        (WorldViewKind::Main, ScopeRendering::Single) => {
            frame.raised_scope().map(|_| OpticMaskRegion::Surround)
        }
        (WorldViewKind::Main, ScopeRendering::Dual(_)) => Some(OpticMaskRegion::Lens),
    }
}

/// Returns whether a bright pass will read masked pixels, which must then be cleared.
pub fn leaves_gaps(view_kind: WorldViewKind, frame: &Frame) -> bool {
    let is_overlay =
        matches!(frame.scope, Some(ScopeEffect { rendering: ScopeRendering::Overlay, .. }));
    matches!(mask_for(view_kind, frame), Some(OpticMaskRegion::Surround | OpticMaskRegion::Goggles))
        && (is_overlay || view_kind.intensifier(frame).is_some())
}

/// Adds the mask to the occlusion culler, which must have begun the view.
pub fn prepare(
    context: &mut PassPrepareContext,
    view_kind: WorldViewKind,
    size: Size,
    uniform: &ViewUniform,
) {
    match mask_for(view_kind, context.frame) {
        None | Some(OpticMaskRegion::Goggles) => {}
        Some(OpticMaskRegion::Middle) => {
            context.culler.cover_circle(uniform.lens_radius() * MIDDLE_RADIUS, CircleSide::Inside)
        }
        Some(OpticMaskRegion::Surround) => context
            .culler
            .cover_circle(uniform.lens_radius() * SURROUND_RADIUS, CircleSide::Outside),
        Some(OpticMaskRegion::Lens) => {
            let Some(lens) = context.frame.viewmodel.lens else { return };
            for triangle in viewmodel::lens_triangles(context.frame, lens, size) {
                context.culler.cover_triangle(triangle);
            }
        }
    }
}

pub fn record(
    view_kind: WorldViewKind,
    pipelines: &WorldPipelines,
    context: &PassRecordContext,
    recorder: &mut PassRecorder,
) {
    match mask_for(view_kind, context.frame) {
        None | Some(OpticMaskRegion::Middle) => {}
        Some(OpticMaskRegion::Goggles) => {
            recorder.draw_rings(&context.pipelines.goggles_mask, 0..1)
        }
        Some(OpticMaskRegion::Surround) => {
            if view_kind == WorldViewKind::Main
                && !context.frame.is_warmup
                && let Some(scope) = context.frame.scope
            {
                recorder.set_centered_scissor(
                    2.0 * SURROUND_RADIUS * scope.radius / context.frame.size[1] as f32,
                );
            }
            recorder.draw_rings(&pipelines.surround, 0..1);
        }
        Some(OpticMaskRegion::Lens) => {
            context.bind_view(ViewUniformSlot::Viewmodel, recorder);
            recorder.set_depth_range(1.0..1.0);
            recorder.draw_rings(&context.pipelines.lens_mask, 0..2);
            recorder.set_depth_range(0.0..1.0);
            context.bind_view(ViewUniformSlot::World(view_kind), recorder);
        }
    }
}
