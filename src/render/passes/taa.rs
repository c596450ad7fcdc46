//! Temporal anti-aliasing and upscaling. Each frame samples another point of every pixel, and is
//! blended into a history at the screen's resolution, which follows the motion vectors.
//!
//! A lens is already in place by now, with its own vectors, so one pass serves it and the view around it.

use glam::{UVec2, Vec2};
use wgpu::TextureFormat;

use super::ViewportContext;
use super::world::SceneImage;
use crate::render::graph::{TextureDesc, TextureHandle};
use crate::render::shader::{Program, shader_struct};
use crate::render::texture::HDR_FORMAT;

/// Each channel holds the packed colour of one quadrant of the pixel.
const HISTORY_FORMAT: TextureFormat = TextureFormat::Rgba32Uint;

const STATE_FORMAT: TextureFormat = TextureFormat::Rg32Uint;

static TAA: Program = Program::new("taa");

shader_struct! {
    struct TaaParams {
        input_size: Vec2,
        output_size: Vec2,
        upscaling: Vec2,
        jitter: Vec2,
        has_history: f32,
        _padding: f32,
    }
}

/// Returns the colour as it is if it has no motion vectors.
pub fn add(context: &mut ViewportContext, scene: SceneImage) -> TextureHandle {
    let Some(motion) = scene.motion else { return scene.color };
    let graph = &mut *context.graph;
    let output = TextureDesc::new(context.frame.taa_size(&context.options), HDR_FORMAT);
    let input_size = UVec2::from(graph.desc(scene.color).extent).as_vec2();
    let output_size = UVec2::from(output.size).as_vec2();
    let params = TaaParams {
        input_size,
        output_size,
        upscaling: output_size / input_size,
        jitter: context.state.temporal.jitter,
        has_history: f32::from(context.state.temporal.has_history()),
        _padding: 0.0,
    };
    let color = graph.texture("antialiased", output);
    let [old_history, history] = graph.history("history", output.with_format(HISTORY_FORMAT));
    let [old_state, state] = graph.history("history state", output.with_format(STATE_FORMAT));
    let mut pass = graph.fullscreen("antialias", &TAA);
    pass.params(&params).read("source", scene.color).read("source_motion", motion);
    pass.read("history", old_history).read("history_state", old_state);
    let [color, ..] = pass.write_all([color, history, state]);
    color
}
