//! The sun's shadow maps: one pass, and one layer, for each cascade.

use super::{Eye, Job, Preparing, ViewSlot};
use crate::render::Frame;
use crate::render::batches::DrawList;
use crate::render::cascades::{FOCUS_CASCADE, MOST_CASCADES};
use crate::render::cull::Sight;
use crate::render::graph::{Graph, Handle, TextureDesc};
use crate::render::pipelines::DEPTH;
use crate::render::uniforms::ViewUniform;
use crate::settings::Shadows;

const NAMES: [&str; MOST_CASCADES + 1] =
    ["shadow/0", "shadow/1", "shadow/2", "shadow/3", "shadow/focus"];

pub fn add(graph: &mut Graph<Job>, frame: &Frame, shadows: Shadows) -> Option<Handle> {
    let count = shadows.reaches().len();
    if count == 0 {
        return None;
    }
    // The focus always has its layer, so that raising a scope allocates nothing.
    let desc =
        TextureDesc { layers: count as u32 + 1, ..TextureDesc::new([shadows.pixels(); 2], DEPTH) };
    let maps = graph.texture("shadow maps", desc);
    let cascades = (0..count).chain(frame.focused().map(|_| FOCUS_CASCADE));
    Some((0..).zip(cascades).fold(maps, |maps, (layer, cascade)| {
        graph.pass(NAMES[cascade], Job::Shadow { cascade }).fill_depth(maps, layer)
    }))
}

pub fn prepare(work: &mut Preparing, cascade: usize) -> DrawList {
    let frame = work.frame;
    // Casters must have the shape that the view which looks at them gives them.
    let view = Eye::Scope.view(frame).filter(|_| cascade == FOCUS_CASCADE).unwrap_or(&frame.view);
    let mut uniform = ViewUniform::new(frame, view, frame.size, work.cascades);
    uniform.clip_from_eye = work.cascades.clip_from_eye(cascade, view.position);
    work.set_view(ViewSlot::Cascade(cascade), &uniform);

    let sight = Sight::new(view, uniform.clip_from_eye);
    work.lights.clear();
    work.gather(&sight, &frame.casters, |mesh, _| mesh.casts_shadow);
    work.batches.finish(&[])
}
