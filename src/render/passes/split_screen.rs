//! Copies each player's finished image to its part of the screen.

use super::{PassJob, PassRecordContext};
use crate::render::Frame;
use crate::render::graph::{FrameGraph, PassRecorder, TextureHandle};

pub fn add(graph: &mut FrameGraph<PassJob>, frame: &Frame, screen: TextureHandle) -> TextureHandle {
    if frame.viewports.is_empty() {
        return screen;
    }
    graph.pass("split", PassJob::SplitScreen).leaving_gaps(true).write_color(screen)
}

pub fn record(context: &PassRecordContext, recorder: &mut PassRecorder) {
    for (viewport, texture) in context.frame.viewports.iter().zip(context.viewport_textures) {
        let [x, y] = viewport.origin.map(|pixels| pixels as f32);
        let [width, height] = viewport.size.map(|pixels| pixels as f32);
        recorder.pass.set_viewport(x, y, width, height, 0.0, 1.0);
        recorder.pass.set_bind_group(1, &texture.input_group, &[]);
        recorder.draw_fullscreen(&context.pipelines.rescale);
    }
}
