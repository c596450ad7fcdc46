//! A small, blurred copy of an image's bright pixels, which bloom and night vision's glow share.

use glam::{Vec3, Vec4};

use super::rescale;
use crate::render::graph::{FrameGraph, TextureDesc, TextureHandle};
use crate::render::shader::{Program, shader_struct};

/// The bright pass has four taps, which miss small lights if it shrinks the image by more than this.
const MAX_SHRINKING: u32 = 6;

static HORIZONTAL: Program = Program::new("blur").with_fragment("horizontal");
static VERTICAL: Program = Program::new("blur").with_fragment("vertical");

shader_struct! {
    struct BrightPassParams {
        region: Vec4,
        gain: f32,
        _padding: Vec3,
    }
}

pub struct Glare {
    pub bright_pass: &'static Program,
    /// The glare is this many pixels high whatever the view's size, so that it always looks the same.
    pub height: u32,
    /// These name the bright pass and the two blurs.
    pub names: [&'static str; 3],
    /// These name the passes that halve the bright pixels of a large image, as far as they are needed.
    pub halving_names: [&'static str; 2],
}

impl Glare {
    pub fn add(&self, graph: &mut FrameGraph, color: TextureHandle, gain: f32) -> TextureHandle {
        let [bright_name, horizontal_name, vertical_name] = self.names;
        let source = graph.desc(color);
        let small = source.with_max_height(self.height);
        let shrinking = source.size[1].div_ceil(MAX_SHRINKING * small.size[1]);
        let halvings = shrinking.next_power_of_two().ilog2().min(self.halving_names.len() as u32);
        let large = TextureDesc::new(small.size.map(|side| side << halvings), small.format);

        let bright = graph.texture("glare", TextureDesc { mips: halvings + 1, ..large });
        let params = BrightPassParams { region: source.uv_region(), gain, ..Default::default() };
        let mut bright = graph
            .fullscreen(bright_name, self.bright_pass)
            .params(&params)
            .read("source", color)
            .write(bright);
        for (mip, name) in (1..=halvings).zip(self.halving_names) {
            bright = rescale::resample(graph, name, bright, bright.mip(mip));
        }
        let across = graph.texture("glare", small);
        let across =
            graph.fullscreen(horizontal_name, &HORIZONTAL).read("source", bright).write(across);
        let down = graph.texture("glare", small);
        graph.fullscreen(vertical_name, &VERTICAL).read("source", across).write(down)
    }
}
