//! Behind a scope or goggles, much of a view ends up under something else. That part gets the nearest
//! depth before the world is drawn, so it is never shaded, and culling counts it as covered.

use super::{PassPrepareContext, PassRecordContext, ViewUniformSlot, WorldViewKind, viewmodel};
use crate::render::cull::CircleSide;
use crate::render::graph::PassRecorder;
use crate::render::pipelines::WorldPipelines;
use crate::render::uniforms::ViewUniform;
use crate::render::{Frame, ScopeEffect, ScopeRendering, Size};

/// In lens radii: where the surround starts, with room for filters. `surround_mask.wgsl` has it too.
const SURROUND_RADIUS: f32 = 1.03;
/// In lens radii: so far within the lens that even a kick does not show a single scope's blur there.
const MIDDLE_RADIUS: f32 = 0.75;

#[derive(Clone, Copy, PartialEq)]
enum EarlyDepthMask {
    /// All outside the lens.
    Surround,
    Lens,
    /// It is only culled. The target is too small for more to pay.
    Middle,
    /// The corners that goggles leave black.
    Goggles,
}

fn mask_for(eye: WorldViewKind, frame: &Frame) -> Option<EarlyDepthMask> {
    let Some(ScopeEffect { rendering: drawing, strength, .. }) = frame.scope else {
        return frame.view.intensifier.filter(|it| it.has_rim).map(|_| EarlyDepthMask::Goggles);
    };
    match (eye, drawing) {
        (WorldViewKind::Scope, _) => Some(EarlyDepthMask::Surround),
        (WorldViewKind::Blur, _) => Some(EarlyDepthMask::Middle),
        (WorldViewKind::Main, ScopeRendering::Overlay) => {
            (strength == 1.0).then_some(EarlyDepthMask::Surround)
        }
        (WorldViewKind::Main, ScopeRendering::Single) => {
            frame.raised_scope().map(|_| EarlyDepthMask::Surround)
        }
        (WorldViewKind::Main, ScopeRendering::Dual(_)) => Some(EarlyDepthMask::Lens),
    }
}

/// Whether some of what is masked will be read, as glare.
pub fn leaves_gaps(eye: WorldViewKind, frame: &Frame) -> bool {
    let is_overlay =
        matches!(frame.scope, Some(ScopeEffect { rendering: ScopeRendering::Overlay, .. }));
    matches!(mask_for(eye, frame), Some(EarlyDepthMask::Surround | EarlyDepthMask::Goggles))
        && (is_overlay || eye.intensifier(frame).is_some())
}

/// Covers the walk, which has begun.
pub fn prepare(
    work: &mut PassPrepareContext,
    eye: WorldViewKind,
    size: Size,
    uniform: &ViewUniform,
) {
    match mask_for(eye, work.frame) {
        None | Some(EarlyDepthMask::Goggles) => {}
        Some(EarlyDepthMask::Middle) => {
            work.culler.cover_circle(uniform.lens_radius() * MIDDLE_RADIUS, CircleSide::Inside)
        }
        Some(EarlyDepthMask::Surround) => {
            work.culler.cover_circle(uniform.lens_radius() * SURROUND_RADIUS, CircleSide::Outside)
        }
        Some(EarlyDepthMask::Lens) => {
            for it in viewmodel::lens_triangles(work.frame, size) {
                work.culler.cover_triangle(it);
            }
        }
    }
}

pub fn record(
    eye: WorldViewKind,
    pipelines: &WorldPipelines,
    with: &PassRecordContext,
    out: &mut PassRecorder,
) {
    match mask_for(eye, with.frame) {
        None | Some(EarlyDepthMask::Middle) => {}
        Some(EarlyDepthMask::Goggles) => out.draw_rings(&with.pipelines.goggles_mask, 0..1),
        Some(EarlyDepthMask::Surround) => {
            if let Some(scope) =
                with.frame.scope.filter(|_| eye == WorldViewKind::Main && !with.frame.is_warmup)
            {
                out.set_centered_scissor(
                    2.0 * SURROUND_RADIUS * scope.radius / with.frame.size[1] as f32,
                );
            }
            out.draw_rings(&pipelines.surround, 0..1);
        }
        Some(EarlyDepthMask::Lens) => {
            with.bind_view(ViewUniformSlot::Viewmodel, out);
            out.set_depth_range(1.0..1.0);
            out.draw_rings(&with.pipelines.lens_mask, 0..2);
            out.set_depth_range(0.0..1.0);
            with.bind_view(ViewUniformSlot::World(eye), out);
        }
    }
}
