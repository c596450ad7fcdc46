//! Behind a scope or goggles, much of a view ends up under something else. That part gets the nearest
//! depth before the world is drawn, so it is never shaded, and culling counts it as covered.

use super::{Eye, Preparing, Resources, ViewSlot, viewmodel};
use crate::render::cull::Side;
use crate::render::graph::Recorder;
use crate::render::pipelines::WorldPipelines;
use crate::render::uniforms::ViewUniform;
use crate::render::{Frame, Scope, ScopeDrawing, Size};

/// In lens radii: where the surround starts, with room for filters. `surround.wgsl` has it too.
const SURROUND: f32 = 1.03;
/// In lens radii: so far within the lens that even a kick does not show a single scope's blur there.
const MIDDLE: f32 = 0.75;

#[derive(Clone, Copy, PartialEq)]
enum Mask {
    /// All outside the lens.
    Surround,
    Lens,
    /// It is only culled. The target is too small for more to pay.
    Middle,
    /// The corners that goggles leave black.
    Goggles,
}

fn of(eye: Eye, frame: &Frame) -> Option<Mask> {
    let Some(Scope { drawing, strength, .. }) = frame.scope else {
        return frame.view.intensifier.filter(|it| it.has_rim).map(|_| Mask::Goggles);
    };
    match (eye, drawing) {
        (Eye::Scope, _) => Some(Mask::Surround),
        (Eye::Blur, _) => Some(Mask::Middle),
        (Eye::Main, ScopeDrawing::Overlay) => (strength == 1.0).then_some(Mask::Surround),
        (Eye::Main, ScopeDrawing::Single) => frame.raised().map(|_| Mask::Surround),
        (Eye::Main, ScopeDrawing::Dual(_)) => Some(Mask::Lens),
    }
}

/// Whether some of what is masked will be read, as glare.
pub fn leaves_gaps(eye: Eye, frame: &Frame) -> bool {
    let is_overlay = matches!(frame.scope, Some(Scope { drawing: ScopeDrawing::Overlay, .. }));
    matches!(of(eye, frame), Some(Mask::Surround | Mask::Goggles))
        && (is_overlay || eye.intensifier(frame).is_some())
}

/// Covers the walk, which has begun.
pub fn prepare(work: &mut Preparing, eye: Eye, size: Size, uniform: &ViewUniform) {
    match of(eye, work.frame) {
        None | Some(Mask::Goggles) => {}
        Some(Mask::Middle) => work.walk.cover_circle(uniform.lens_radius() * MIDDLE, Side::Inside),
        Some(Mask::Surround) => {
            work.walk.cover_circle(uniform.lens_radius() * SURROUND, Side::Outside)
        }
        Some(Mask::Lens) => {
            for it in viewmodel::lens_triangles(work.frame, size) {
                work.walk.cover(it);
            }
        }
    }
}

pub fn record(eye: Eye, pipelines: &WorldPipelines, with: &Resources, out: &mut Recorder) {
    match of(eye, with.frame) {
        None | Some(Mask::Middle) => {}
        Some(Mask::Goggles) => out.fill_rings(&with.pipelines.goggles_mask, 0..1),
        Some(Mask::Surround) => {
            if let Some(scope) =
                with.frame.scope.filter(|_| eye == Eye::Main && !with.frame.is_rehearsal)
            {
                out.keep_within(2.0 * SURROUND * scope.radius / with.frame.size[1] as f32);
            }
            out.fill_rings(&pipelines.surround, 0..1);
        }
        Some(Mask::Lens) => {
            with.look_from(ViewSlot::Viewmodel, out);
            out.set_depths(1.0..1.0);
            out.fill_rings(&with.pipelines.lens_mask, 0..2);
            out.set_depths(0.0..1.0);
            with.look_from(ViewSlot::Eye(eye), out);
        }
    }
}
