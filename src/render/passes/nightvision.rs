//! Image intensifiers and thermal sights. These passes make the glow, from a small blurred copy of
//! the bright pixels. The intensifier itself is part of `tonemap`, and only a dual scope's lens
//! needs a separate pass for it.

use super::job::WorldViewKind;
use super::{PassJob, post};
use crate::render::Frame;
use crate::render::graph::{FrameGraph, TextureHandle};

/// The glow is this many pixels high whatever the view's size, so that it always looks the same.
const GLOW_HEIGHT: u32 = 108;

pub fn add_glow(
    graph: &mut FrameGraph<PassJob>,
    view_kind: WorldViewKind,
    frame: &Frame,
    color: TextureHandle,
) -> Option<TextureHandle> {
    view_kind.intensifier(frame)?;
    let names = match view_kind {
        WorldViewKind::Main | WorldViewKind::Blur => {
            ["nightvision", "nightvision/across", "nightvision/down"]
        }
        WorldViewKind::Scope => {
            ["scope/nightvision/glow", "scope/nightvision/across", "scope/nightvision/down"]
        }
    };
    Some(post::add_blurred(graph, names, PassJob::IntensifierGlow(view_kind), color, GLOW_HEIGHT))
}

pub fn add_to_lens(
    graph: &mut FrameGraph<PassJob>,
    frame: &Frame,
    color: TextureHandle,
) -> TextureHandle {
    let Some(glow) = add_glow(graph, WorldViewKind::Scope, frame, color) else { return color };
    let intensified = graph.texture("intensified", graph.desc(color));
    graph
        .pass("scope/nightvision", PassJob::LensIntensifier)
        .read(color)
        .read(glow)
        .write_color(intensified)
}
