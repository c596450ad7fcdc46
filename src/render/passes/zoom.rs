//! The single-render scope. These passes make a small, blurred copy of the narrowed view. `viewmodel`
//! then starts from an empty picture, with that copy round the tube and the view itself in the lens.
//!
//! Once the scope is fully up, `world` draws only the lens's part of the view. The rest is drawn
//! here, no finer than the blur needs.

use super::{Eye, Job, world};
use crate::render::graph::{Graph, Handle};
use crate::render::{Frame, Scope, ScopeDrawing};

/// The blur is made this many pixels high whatever the view's size.
const BLUR_HEIGHT: u32 = 108;

/// Returns the sharp view and the blurred one.
pub fn add(
    graph: &mut Graph<Job>,
    frame: &Frame,
    color: Handle,
    shadows: Option<Handle>,
) -> Option<[Handle; 2]> {
    let Some(Scope { drawing: ScopeDrawing::Single, .. }) = frame.scope else { return None };
    let sharp = graph.resolved(color);
    let small = graph.desc(sharp).at_most(BLUR_HEIGHT);
    let [rough, blurred] = ["shrunk", "blurred"].map(|name| graph.texture(name, small));
    let target = graph.desc(sharp).at_most(2 * BLUR_HEIGHT);
    let surround =
        Eye::Blur.view(frame).map(|_| world::add(graph, frame, Eye::Blur, target, shadows, None));
    let rough = graph.pass("zoom", Job::Zoom).read(surround.unwrap_or(sharp)).paint(rough);
    Some([sharp, graph.pass("zoom/blur", Job::ZoomBlur).read(rough).paint(blurred)])
}
