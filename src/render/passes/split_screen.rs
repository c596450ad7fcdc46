//! Puts the finished pictures of a split screen in their places.

use super::{PassJob, PassRecordContext};
use crate::render::Frame;
use crate::render::graph::{FrameGraph, PassRecorder, TextureHandle};

pub fn add(graph: &mut FrameGraph<PassJob>, frame: &Frame, screen: TextureHandle) -> TextureHandle {
    match frame.viewports.is_empty() {
        true => screen,
        false => graph.pass("split", PassJob::SplitScreen).leaving_gaps(true).write_color(screen),
    }
}

pub fn record(with: &PassRecordContext, out: &mut PassRecorder) {
    for (pane, sheet) in with.frame.viewports.iter().zip(with.viewport_textures) {
        let [[x, y], [width, height]] =
            [pane.origin, pane.size].map(|pair| pair.map(|it| it as f32));
        out.pass.set_viewport(x, y, width, height, 0.0, 1.0);
        out.pass.set_bind_group(1, &sheet.input_group, &[]);
        out.draw_fullscreen(&with.pipelines.rescale);
    }
}
