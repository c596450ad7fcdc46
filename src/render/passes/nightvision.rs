//! Image intensifiers and thermal sights: a small blurred copy of the lights, and then the tube.

use super::{Eye, Job, post};
use crate::render::Frame;
use crate::render::graph::{Graph, Handle};

/// The glow is this many pixels high whatever the view's size, so that it always looks the same.
const GLOW_HEIGHT: u32 = 108;

pub fn add(graph: &mut Graph<Job>, eye: Eye, frame: &Frame, color: Handle) -> Handle {
    if eye.intensifier(frame).is_none() {
        return color;
    }
    let [gather, across, down, name] = match eye {
        Eye::Main => {
            ["nightvision/glow", "nightvision/glow/across", "nightvision/glow/down", "nightvision"]
        }
        Eye::Scope => [
            "scope/nightvision/glow",
            "scope/nightvision/glow/across",
            "scope/nightvision/glow/down",
            "scope/nightvision",
        ],
    };
    let desc = graph.desc(color);
    let glow = post::add_blurred(graph, [gather, across, down], Job::Glow(eye), color, GLOW_HEIGHT);
    let intensified = graph.texture("intensified", desc);
    graph.pass(name, Job::NightVision(eye)).read(color).read(glow).paint(intensified)
}
