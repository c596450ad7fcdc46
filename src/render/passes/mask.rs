//! While a scope is up, much of a view ends up under something else. That part gets the nearest
//! depth before the world is drawn, so it is never shaded, and culling counts it as covered.

use std::ops::Range;

use super::{Eye, Preparing, Resources, ViewSlot, viewmodel};
use crate::render::graph::Recorder;
use crate::render::pipelines::WorldPipelines;
use crate::render::uniforms::ViewUniform;
use crate::render::{Frame, Scope, ScopeDrawing, Size};

/// In lens radii: where the surround starts, with room for filters. `surround.wgsl` has it too.
const SURROUND: f32 = 1.03;

#[derive(Clone, Copy, PartialEq)]
enum Mask {
    /// All outside the lens.
    Surround,
    Gun,
    GunAndLens,
}

fn of(eye: Eye, frame: &Frame) -> Option<Mask> {
    let Scope { drawing, strength, .. } = frame.scope?;
    match (eye, drawing) {
        (Eye::Scope, _) => Some(Mask::Surround),
        (Eye::Main, ScopeDrawing::Overlay) => (strength == 1.0).then_some(Mask::Surround),
        (Eye::Main, ScopeDrawing::Single) => Some(Mask::Gun),
        (Eye::Main, ScopeDrawing::Dual(_)) => Some(Mask::GunAndLens),
    }
}

/// Covers the walk, which has begun, and returns the gun's draws.
pub fn prepare(work: &mut Preparing, eye: Eye, size: Size, uniform: &ViewUniform) -> Range<usize> {
    let Some(mask) = of(eye, work.frame) else { return 0..0 };
    if mask == Mask::Surround {
        work.walk.cover_surround(uniform.lens_radius() * SURROUND);
        return 0..0;
    }
    if mask == Mask::GunAndLens {
        viewmodel::lens_triangles(work.frame, size).for_each(|corners| work.walk.cover(corners));
    }
    viewmodel::gather_outline(work)
}

pub fn record(
    eye: Eye,
    gun: &Range<usize>,
    pipelines: &WorldPipelines,
    with: &Resources,
    out: &mut Recorder,
) {
    match of(eye, with.frame) {
        None => {}
        Some(Mask::Surround) => out.fill_rings(&pipelines.surround, 0..1),
        Some(mask) => {
            with.look_from(ViewSlot::Viewmodel, out);
            out.set_depths(1.0..1.0);
            with.meshes(|_, _| &with.pipelines.gun_mask, gun, out);
            // Clear glass opens the view down the tube again.
            if mask == Mask::Gun {
                out.set_depths(0.0..0.0);
            }
            viewmodel::draw_lens(&with.pipelines.lens_mask, with, out);
            out.set_depths(0.0..1.0);
            with.look_from(ViewSlot::Eye(eye), out);
        }
    }
}
