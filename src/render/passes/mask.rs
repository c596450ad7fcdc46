//! While a scope is up, much of a view ends up under something else. That part gets the nearest
//! depth before the world is drawn, so it is never shaded, and culling counts it as covered.

use super::{Eye, Preparing, Resources, ViewSlot, viewmodel};
use crate::render::graph::Recorder;
use crate::render::pipelines::WorldPipelines;
use crate::render::uniforms::ViewUniform;
use crate::render::{Frame, Scope, ScopeDrawing, Size};

/// In lens radii: where the surround starts, with room for filters. `surround.wgsl` has it too.
const SURROUND: f32 = 1.03;
/// One quad to each side of the lens. `lib/stripes.wgsl` says how many stripes there can be.
const STRIPE_VERTICES: u32 = 12;
const MOST_STRIPES: u32 = 128;

#[derive(Clone, Copy, PartialEq)]
enum Mask {
    /// All outside the lens.
    Surround,
    Lens,
    /// Most rows outside the lens. The rest are enough to blur.
    Stripes,
}

fn of(eye: Eye, frame: &Frame) -> Option<Mask> {
    let Scope { drawing, strength, .. } = frame.scope?;
    match (eye, drawing) {
        (Eye::Scope, _) => Some(Mask::Surround),
        (Eye::Main, ScopeDrawing::Overlay) => (strength == 1.0).then_some(Mask::Surround),
        (Eye::Main, ScopeDrawing::Single) => frame.raised().map(|_| Mask::Stripes),
        (Eye::Main, ScopeDrawing::Dual(_)) => Some(Mask::Lens),
    }
}

/// Whether some of what is masked will be read: as glare, or under the overlay's edge.
pub fn leaves_gaps(eye: Eye, frame: &Frame) -> bool {
    of(eye, frame) == Some(Mask::Surround) && (eye == Eye::Main || eye.intensifier(frame).is_some())
}

/// Covers the walk, which has begun.
pub fn prepare(work: &mut Preparing, eye: Eye, size: Size, uniform: &ViewUniform) {
    match of(eye, work.frame) {
        None | Some(Mask::Stripes) => {}
        Some(Mask::Surround) => work.walk.cover_surround(uniform.lens_radius() * SURROUND),
        Some(Mask::Lens) => {
            viewmodel::lens_triangles(work.frame, size).for_each(|it| work.walk.cover(it))
        }
    }
}

pub fn record(eye: Eye, pipelines: &WorldPipelines, with: &Resources, out: &mut Recorder) {
    match of(eye, with.frame) {
        None => {}
        Some(Mask::Surround) => out.fill_rings(&pipelines.surround, 0..1),
        Some(Mask::Stripes) => {
            out.pass.set_pipeline(&with.pipelines.stripes);
            out.draw(STRIPE_VERTICES, 0..MOST_STRIPES);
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
