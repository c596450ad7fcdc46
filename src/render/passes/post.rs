//! Passes that are one shader over the whole picture.

use super::Job;
use crate::render::graph::{Graph, Handle};
use crate::render::{Frame, Scope, ScopeDrawing};
use crate::settings::Antialiasing;

/// The single-render scope: keeps the narrowed view sharp in the lens, and blurs the rest.
pub fn add_zoom(graph: &mut Graph<Job>, frame: &Frame, color: Handle) -> Handle {
    let Some(Scope { drawing: ScopeDrawing::Single, .. }) = frame.scope else { return color };
    let zoomed = graph.texture("zoomed", graph.desc(color));
    let world = graph.resolved(color);
    graph.pass("zoom", Job::Zoom).read(world).paint(zoomed)
}

/// FXAA follows tone mapping, because it must find edges as the eye sees them.
pub fn add_tonemap(
    graph: &mut Graph<Job>,
    antialiasing: Antialiasing,
    color: Handle,
    screen: Handle,
) -> Handle {
    if antialiasing != Antialiasing::Fxaa {
        return graph.pass("tonemap", Job::Tonemap).read(color).paint(screen);
    }
    let mapped = graph.texture("tone mapped", graph.desc(screen));
    let mapped = graph.pass("tonemap", Job::Tonemap).read(color).paint(mapped);
    graph.pass("antialias", Job::Antialias).read(mapped).paint(screen)
}
