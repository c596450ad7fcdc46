//! Image intensifiers and thermal sights. These passes make the glow, from a small blurred copy of
//! the lights. The tube itself is part of `tonemap`, and only a lens needs a pass of its own for it.

use super::{Eye, Job, post};
use crate::render::Frame;
use crate::render::graph::{Graph, Handle};

/// The glow is this many pixels high whatever the view's size, so that it always looks the same.
const GLOW_HEIGHT: u32 = 108;

pub fn add_glow(graph: &mut Graph<Job>, eye: Eye, frame: &Frame, color: Handle) -> Option<Handle> {
    eye.intensifier(frame)?;
    let names = match eye {
        Eye::Main | Eye::Blur => ["nightvision", "nightvision/across", "nightvision/down"],
        Eye::Scope => {
            ["scope/nightvision/glow", "scope/nightvision/across", "scope/nightvision/down"]
        }
    };
    Some(post::add_blurred(graph, names, Job::Glow(eye), color, GLOW_HEIGHT))
}

pub fn add_to_lens(graph: &mut Graph<Job>, frame: &Frame, color: Handle) -> Handle {
    let Some(glow) = add_glow(graph, Eye::Scope, frame, color) else { return color };
    let intensified = graph.texture("intensified", graph.desc(color));
    graph.pass("scope/nightvision", Job::LensTube).read(color).read(glow).paint(intensified)
}
