//! Puts the finished pictures of a split screen in their places.

use super::{Job, Resources};
use crate::render::Frame;
use crate::render::graph::{Graph, Handle, Recorder};

pub fn add(graph: &mut Graph<Job>, frame: &Frame, screen: Handle) -> Handle {
    match frame.panes.is_empty() {
        true => screen,
        false => graph.pass("split", Job::Split).leaving_gaps(true).paint(screen),
    }
}

pub fn record(with: &Resources, out: &mut Recorder) {
    for (pane, sheet) in with.frame.panes.iter().zip(with.sheets) {
        let [[x, y], [width, height]] =
            [pane.corner, pane.size].map(|pair| pair.map(|it| it as f32));
        out.pass.set_viewport(x, y, width, height, 0.0, 1.0);
        out.pass.set_bind_group(1, &sheet.as_input, &[]);
        out.fill(&with.pipelines.rescale);
    }
}
