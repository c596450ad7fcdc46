//! Tone maps HDR colour to the screen's, with bloom or night vision.

use glam::{Vec2, Vec4Swizzles};
use wgpu::TextureFormat;

use super::ViewportContext;
use super::nightvision::{self, IntensifierParams};
use crate::render::graph::TextureHandle;
use crate::render::shader::{Program, shader_struct};
use crate::render::{DebugView, ImageIntensifier};

static TONEMAP: Program = Program::new("tonemap").with_switches(&[
    "BLOOM",
    "INTENSIFIER",
    "LENS_GRAIN",
    "SHOWS_OVERDRAW",
]);

shader_struct! {
    struct TonemapParams {
        intensifier: IntensifierParams,
        grain: Vec2,
        lens_grain: Vec2,
        brightness: f32,
        seconds: f32,
        source_scale: Vec2,
    }
}

/// `glare` is night vision's glow, or else the bloom.
pub fn add(
    context: &mut ViewportContext,
    color: TextureHandle,
    glare: Option<TextureHandle>,
    format: TextureFormat,
) -> TextureHandle {
    let (frame, graph) = (context.frame, &mut *context.graph);
    let desc = graph.desc(color).with_format(format);
    let (intensifier, lens_intensifier) = (frame.view.intensifier, frame.lens_intensifier());
    let grain = |it: Option<ImageIntensifier>| {
        it.map_or(Vec2::ZERO, |it| nightvision::grain(it, desc.extent))
    };
    let params = TonemapParams {
        intensifier: intensifier
            .map(|it| IntensifierParams::new(it, desc.extent))
            .unwrap_or_default(),
        grain: grain(intensifier),
        lens_grain: grain(lens_intensifier),
        brightness: frame.brightness,
        seconds: frame.seconds,
        source_scale: graph.desc(color).uv_region().xy(),
    };
    let pipeline = TONEMAP
        .pipeline()
        .with("BLOOM", glare.is_some() && intensifier.is_none())
        .with("INTENSIFIER", intensifier.is_some())
        .with("LENS_GRAIN", lens_intensifier.is_some())
        .with("SHOWS_OVERDRAW", context.options.debug_view == DebugView::Overdraw);
    let image = graph.texture("picture", desc);
    graph
        .fullscreen("tonemap", pipeline)
        .params(&params)
        .read("source", color)
        .read("glare", glare)
        .write(image)
}
