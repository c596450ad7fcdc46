//! What lies flat on the finished picture: the overlay scope's mask, and the HUD.

use super::{PassJob, PassPrepareContext, PassRecordContext, ViewUniformSlot};
use crate::render::batches::DrawList;
use crate::render::graph::{FrameGraph, PassRecorder, TextureHandle};
use crate::render::uniforms::ViewUniform;
use crate::render::{ScopeEffect, ScopeRendering};

pub fn add(graph: &mut FrameGraph<PassJob>, screen: TextureHandle) -> TextureHandle {
    graph.pass("overlay", PassJob::Overlay).leaving_gaps(true).write_color(screen)
}

pub fn prepare(work: &mut PassPrepareContext) -> DrawList {
    let frame = work.frame;
    work.views.push((
        ViewUniformSlot::Screen,
        ViewUniform::new(frame, &frame.view, frame.size, work.cascades),
    ));
    DrawList::default()
}

pub fn record(with: &PassRecordContext, out: &mut PassRecorder) {
    let frame = with.frame;
    if let Some(ScopeEffect { rendering: ScopeRendering::Overlay, .. }) = frame.scope {
        out.draw_fullscreen(&with.pipelines.scope_overlay);
    }
    with.ui.record(&with.pipelines.ui, out);
}
