//! The single-render scope. These passes make a small, blurred copy of the zoomed view. `viewmodel`
//! then starts from an empty target, and draws that copy around the tube and the view itself in the
//! lens.
//!
//! Once the scope is fully raised, `world` draws only the lens's part of the view. The rest is
//! drawn here, no finer than the blur needs.

use super::job::WorldViewKind;
use super::{PassJob, world};
use crate::render::graph::{FrameGraph, TextureHandle};
use crate::render::{Frame, ScopeEffect, ScopeRendering};

/// The blur is made this many pixels high whatever the view's size.
const BLUR_HEIGHT: u32 = 108;

/// Returns the sharp view and the blurred one.
pub fn add(
    graph: &mut FrameGraph<PassJob>,
    frame: &Frame,
    color: TextureHandle,
    shadows: Option<TextureHandle>,
) -> Option<[TextureHandle; 2]> {
    let Some(ScopeEffect { rendering: ScopeRendering::Single, .. }) = frame.scope else {
        return None;
    };
    let sharp = graph.resolved(color);
    let small = graph.desc(sharp).with_max_height(BLUR_HEIGHT);
    let downsampled = graph.texture("shrunk", small);
    let blurred = graph.texture("blurred", small);
    let target = graph.desc(sharp).with_max_height(2 * BLUR_HEIGHT);
    let surround = WorldViewKind::Blur
        .view(frame)
        .map(|_| world::add(graph, frame, WorldViewKind::Blur, target, shadows, None));
    let downsampled =
        graph.pass("zoom", PassJob::Zoom).read(surround.unwrap_or(sharp)).write_color(downsampled);
    Some([sharp, graph.pass("zoom/blur", PassJob::ZoomBlur).read(downsampled).write_color(blurred)])
}
