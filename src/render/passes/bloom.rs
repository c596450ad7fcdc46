//! Bloom: a small, blurred copy of everything that is brighter than white.

use super::ViewportContext;
use super::glare::Glare;
use crate::render::graph::TextureHandle;
use crate::render::shader::Program;

static BRIGHT_PASS: Program = Program::new("bright_pass").with_fragment("bloom");
static BLOOM: Glare = Glare {
    bright_pass: &BRIGHT_PASS,
    height: 144,
    names: ["bloom", "bloom/across", "bloom/down"],
    halving_names: ["bloom/half", "bloom/quarter"],
};

pub fn add(context: &mut ViewportContext, color: TextureHandle) -> Option<TextureHandle> {
    context.options.graphics.bloom.then(|| BLOOM.add(context.graph, color, 1.0))
}
