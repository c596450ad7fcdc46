//! Image intensifiers and thermal sights: a small blurred copy of the lights, and then the tube.

use super::{Eye, Job};
use crate::render::Frame;
use crate::render::graph::{Graph, Handle, TextureDesc};

/// The glow is this many pixels high whatever the view's size, so that it always looks the same.
const GLOW_HEIGHT: u32 = 90;

pub fn add(graph: &mut Graph<Job>, eye: Eye, frame: &Frame, color: Handle) -> Handle {
    if eye.intensifier(frame).is_none() {
        return color;
    }
    let (glow_name, name) = match eye {
        Eye::Main => ("nightvision/glow", "nightvision"),
        Eye::Scope => ("scope/nightvision/glow", "scope/nightvision"),
    };
    let desc = graph.desc(color);
    let [width, height] = desc.size;
    let size = [(width * GLOW_HEIGHT).div_ceil(height).min(width), GLOW_HEIGHT.min(height)];
    let glow = graph.texture("glow", TextureDesc { size, ..desc });
    let glow = graph.pass(glow_name, Job::Glow(eye)).read(color).paint(glow);
    let intensified = graph.texture("intensified", desc);
    graph.pass(name, Job::NightVision(eye)).read(color).read(glow).paint(intensified)
}
