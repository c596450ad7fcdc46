//! What lies flat on the finished picture: the overlay scope's mask, and the HUD.

use super::{Job, Preparing, Resources, ViewSlot};
use crate::render::batches::DrawList;
use crate::render::graph::{Graph, Handle, Recorder};
use crate::render::uniforms::ViewUniform;
use crate::render::{Scope, ScopeDrawing};

pub fn add(graph: &mut Graph<Job>, screen: Handle) -> Handle {
    graph.pass("overlay", Job::Overlay).leaving_gaps(true).paint(screen)
}

pub fn prepare(work: &mut Preparing) -> DrawList {
    let frame = work.frame;
    work.views
        .push((ViewSlot::Screen, ViewUniform::new(frame, &frame.view, frame.size, work.cascades)));
    DrawList::default()
}

pub fn record(with: &Resources, out: &mut Recorder) {
    let frame = with.frame;
    if let Some(Scope { drawing: ScopeDrawing::Overlay, .. }) = frame.scope {
        out.fill(&with.pipelines.scope_overlay);
    }
    with.overlay.record(&with.pipelines.interface, out);
}
