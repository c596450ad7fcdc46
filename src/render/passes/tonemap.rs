//! Tone maps HDR colour to the screen's, with bloom or night vision.

use glam::{Vec2, Vec4};
use wgpu::TextureFormat;

use super::nightvision::{self, IntensifierParams};
use super::{Lens, ViewportContext};
use crate::render::graph::TextureHandle;
use crate::render::shader::{Program, shader_struct};
use crate::render::{DebugView, ImageIntensifier, ScopeGlass};

static TONEMAP: Program = Program::new("tonemap").with_switches(&[
    "BLOOM",
    "INTENSIFIER",
    "THERMAL",
    "GLASS",
    "LENS_GRAIN",
    "SHOWS_OVERDRAW",
]);

shader_struct! {
    struct TonemapParams {
        intensifier: IntensifierParams,
        glass: ScopeGlass,
        source_region: Vec4,
        grain: Vec2,
        lens_grain: Vec2,
        brightness: f32,
        seconds: f32,
        lens_radii: Vec2,
    }
}

/// `glare` is night vision's glow, or else the bloom.
pub fn add(
    context: &mut ViewportContext,
    lens: &Lens,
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
    let glass = frame.scope.and_then(|scope| scope.glass);
    let params = TonemapParams {
        intensifier: intensifier
            .map(|it| IntensifierParams::new(it, &frame.view, desc.extent))
            .unwrap_or_default(),
        grain: grain(intensifier),
        lens_grain: grain(lens_intensifier),
        brightness: frame.brightness,
        seconds: frame.seconds,
        glass: glass.unwrap_or_default(),
        source_region: graph.desc(color).uv_region(),
        lens_radii: lens.radii,
    };
    let pipeline = TONEMAP
        .pipeline()
        .with("BLOOM", glare.is_some() && intensifier.is_none())
        .with("INTENSIFIER", intensifier.is_some())
        .with("THERMAL", intensifier.is_some_and(|it| it.sensor.is_some()))
        .with("LENS_GRAIN", lens_intensifier.is_some_and(|it| it.sensor.is_none()))
        .with("SHOWS_OVERDRAW", context.options.debug_view == DebugView::Overdraw);
    let image = graph.texture("picture", desc);
    let mut pass = graph.pass("tonemap");
    pass.params(&params).read("source", color).read("glare", glare).draw_fullscreen(pipeline);
    if glass.is_some() {
        pass.draw_rings(pipeline.with("GLASS", true), 0..1);
    }
    pass.write(image)
}
