//! Image intensifiers and thermal sights. These passes make the glow. The main view's intensifier is
//! part of `tonemap`, and only a dual scope's lens needs a separate pass for its own.
//!
//! Grain is always left to `tonemap`, because temporal anti-aliasing would average it away.

use glam::{UVec2, Vec2, Vec3};

use super::ViewportContext;
use super::glare::Glare;
use crate::render::graph::{FrameGraph, TextureHandle};
use crate::render::shader::{Program, shader_struct};
use crate::render::{ImageIntensifier, Size};

const GLOW_HEIGHT: u32 = 108;
/// A grain's size is given for a picture this many pixels high.
const GRAIN_REFERENCE_HEIGHT: f32 = 720.0;

static BRIGHT_PASS: Program = Program::new("bright_pass").with_fragment("intensifier_glow");
static LENS_INTENSIFIER: Program = Program::new("lens_intensifier");
static MAIN_GLOW: Glare = Glare {
    bright_pass: &BRIGHT_PASS,
    height: GLOW_HEIGHT,
    names: ["nightvision", "nightvision/across", "nightvision/down"],
    halving_names: ["nightvision/half", "nightvision/quarter"],
};
static LENS_GLOW: Glare = Glare {
    bright_pass: &BRIGHT_PASS,
    height: GLOW_HEIGHT,
    names: ["scope/nightvision/glow", "scope/nightvision/across", "scope/nightvision/down"],
    halving_names: ["scope/nightvision/half", "scope/nightvision/quarter"],
};

shader_struct! {
    pub struct IntensifierParams {
        tint: Vec3,
        gain: f32,
        size: Vec2,
        glow: f32,
        has_rim: f32,
    }
}

impl IntensifierParams {
    pub fn new(intensifier: ImageIntensifier, extent: Size) -> Self {
        let ImageIntensifier { tint, gain, glow, has_rim, .. } = intensifier;
        Self { tint, gain, size: UVec2::from(extent).as_vec2(), glow, has_rim: has_rim.into() }
    }
}

/// Returns the grain's strength, and the grains that one pixel spans along each side.
pub fn grain(intensifier: ImageIntensifier, extent: Size) -> Vec2 {
    let side = intensifier.grain_size * extent[1] as f32 / GRAIN_REFERENCE_HEIGHT;
    Vec2::new(intensifier.grain, side.max(1.0).recip())
}

pub fn add_glow(context: &mut ViewportContext, color: TextureHandle) -> Option<TextureHandle> {
    Some(MAIN_GLOW.add(context.graph, color, context.frame.view.intensifier?.gain))
}

pub fn add_to_lens(
    graph: &mut FrameGraph,
    intensifier: Option<ImageIntensifier>,
    color: TextureHandle,
) -> TextureHandle {
    let Some(intensifier) = intensifier else { return color };
    let glow = LENS_GLOW.add(graph, color, intensifier.gain);
    let params = IntensifierParams::new(intensifier, graph.desc(color).extent);
    let intensified = graph.texture("intensified", graph.desc(color));
    let mut pass = graph.fullscreen("scope/nightvision", &LENS_INTENSIFIER);
    pass.params(&params).read("source", color).read("glare", glow).write(intensified)
}
