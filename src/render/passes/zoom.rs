//! The single-render scope: keeps the narrowed view sharp in the lens, and blurs the rest.

use super::{Job, Resources};
use crate::render::graph::{Graph, Handle, Recorder};
use crate::render::{Frame, Scope, ScopeDrawing};

/// The blur is made this many pixels high whatever the view's size.
const BLUR_HEIGHT: u32 = 108;

pub fn add(graph: &mut Graph<Job>, frame: &Frame, color: Handle) -> Handle {
    let Some(Scope { drawing: ScopeDrawing::Single, .. }) = frame.scope else { return color };
    let zoomed = graph.texture("zoomed", graph.desc(color));
    let world = graph.resolved(color);
    let blurred = graph.texture("blurred", graph.desc(world).at_most(BLUR_HEIGHT));
    let blurred = graph.pass("zoom/blur", Job::ZoomBlur).read(world).paint(blurred);
    graph.pass("zoom", Job::Zoom).read(world).read(blurred).paint(zoomed)
}

/// Only the rim needs both pictures, once the scope is fully up.
pub fn record(with: &Resources, out: &mut Recorder) {
    let (pipelines, is_up) =
        (with.pipelines, with.frame.scope.is_some_and(|it| it.strength == 1.0));
    out.fill_rings(&pipelines.zoom_middle, 0..1);
    out.fill_rings(&pipelines.zoom_rim, 1..2);
    out.fill_rings(if is_up { &pipelines.zoom_surround } else { &pipelines.zoom_rim }, 2..3);
}
