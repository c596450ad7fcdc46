//! Image intensifiers and thermal sights. These passes make the glow. The main view's intensifier is
//! part of `tonemap`, and only a dual scope's lens needs a separate pass for its own.
//!
//! Grain is always left to `tonemap`, because temporal anti-aliasing would average it away.

use glam::{UVec2, Vec2, Vec3};

use super::ViewportContext;
use super::glare::Glare;
use crate::render::graph::{FrameGraph, TextureHandle};
use crate::render::shader::{Program, shader_struct};
use crate::render::{ImageIntensifier, RenderView, Size};

const GLOW_HEIGHT: u32 = 108;
/// A grain's size is given for a picture this many pixels high.
const GRAIN_REFERENCE_HEIGHT: f32 = 720.0;

static BRIGHT_PASS: Program = Program::new("bright_pass").with_fragment("intensifier_glow");
static LENS_INTENSIFIER: Program = Program::new("lens_intensifier").with_switches(&["THERMAL"]);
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
        field_radius: f32,
        sensor_pitch: f32,
        palette: u32,
        _padding: f32,
    }
}

impl IntensifierParams {
    pub fn new(intensifier: ImageIntensifier, view: &RenderView, extent: Size) -> Self {
        let ImageIntensifier { tint, gain, glow, has_rim, field_tangent, sensor, .. } = intensifier;
        let size = UVec2::from(extent).as_vec2();
        let pixels_per_tangent = size.y / (2.0 * view.tan_half_fov * view.magnification.max(1.0));
        Self {
            tint,
            gain,
            size,
            glow,
            has_rim: has_rim.into(),
            field_radius: field_tangent.map_or(0.0, |tangent| tangent * pixels_per_tangent),
            sensor_pitch: sensor.map_or(0.0, |sensor| (size.y / sensor.rows).max(1.0)),
            palette: sensor.map_or(0, |sensor| sensor.palette),
            _padding: 0.0,
        }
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
    view: &RenderView,
    color: TextureHandle,
) -> TextureHandle {
    let Some(intensifier) = view.intensifier else { return color };
    let glow = LENS_GLOW.add(graph, color, intensifier.gain);
    let params = IntensifierParams::new(intensifier, view, graph.desc(color).extent);
    let intensified = graph.texture("intensified", graph.desc(color));
    let region = graph.uniform(&graph.desc(color).uv_region());
    let pipeline = LENS_INTENSIFIER.pipeline().with("THERMAL", intensifier.sensor.is_some());
    let mut pass = graph.fullscreen("scope/nightvision", pipeline);
    pass.params(&params)
        .uniform("source_region", region)
        .read("source", color)
        .read("glare", glow)
        .write(intensified)
}
