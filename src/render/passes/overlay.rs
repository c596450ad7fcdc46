//! The last pass, which blends the overlay scope's mask and the UI over the finished image.

use super::{PassJob, PassPrepareContext, PassRecordContext, ViewUniformSlot};
use crate::render::batches::DrawList;
use crate::render::graph::{FrameGraph, PassRecorder, TextureHandle};
use crate::render::uniforms::ViewUniform;
use crate::render::{ScopeEffect, ScopeRendering};

pub fn add(graph: &mut FrameGraph<PassJob>, screen: TextureHandle) -> TextureHandle {
    graph.pass("overlay", PassJob::Overlay).leaving_gaps(true).write_color(screen)
}

pub fn prepare(context: &mut PassPrepareContext) -> DrawList {
    let frame = context.frame;
    context.views.push((
        ViewUniformSlot::Screen,
        ViewUniform::new(frame, &frame.view, frame.size, context.cascades),
    ));
    DrawList::default()
}

pub fn record(context: &PassRecordContext, recorder: &mut PassRecorder) {
    let frame = context.frame;
    if let Some(ScopeEffect { rendering: ScopeRendering::Overlay, .. }) = frame.scope {
        recorder.draw_fullscreen(&context.pipelines.scope_overlay);
    }
    context.ui.record(&context.pipelines.ui, recorder);
}
