//! FXAA. It follows tone mapping, because it must find edges as the eye sees them.

use glam::{UVec2, Vec2};

use super::ViewportContext;
use super::lens::Lens;
use crate::render::ScopeRendering;
use crate::render::graph::TextureHandle;
use crate::render::shader::{Program, shader_struct};
use crate::settings::AntialiasingMode;

static FXAA: Program = Program::new("fxaa");
static FXAA_RING: Program = Program::new("fxaa").with_vertex("ring");
static COPY_RING: Program = Program::new("fxaa").with_vertex("ring").with_fragment("copy");

shader_struct! {
    struct FxaaParams {
        extent: Vec2,
        texel: Vec2,
        lens_radii: Vec2,
        grain: f32,
        _padding: f32,
    }
}

pub fn add(context: &mut ViewportContext, lens: &Lens, image: TextureHandle) -> TextureHandle {
    if context.options.graphics.antialiasing != AntialiasingMode::Fxaa {
        return image;
    }
    let (frame, graph) = (context.frame, &mut *context.graph);
    let desc = graph.desc(image);
    let params = FxaaParams {
        extent: UVec2::from(desc.extent).as_vec2(),
        texel: UVec2::from(desc.size).as_vec2().recip(),
        lens_radii: lens.radii,
        grain: frame.view.intensifier.or(frame.lens_intensifier()).map_or(0.0, |it| it.grain),
        _padding: 0.0,
    };
    let smooth = graph.texture("picture", desc);
    let mut pass = graph.pass("antialias");
    pass.params(&params).read("source", image);
    // The blur around a single scope has no edges to smooth, so it is only copied.
    if let Some(ScopeRendering::Single) = frame.raised_scope() {
        pass.draw_rings(&FXAA_RING, 0..1).draw_rings(&COPY_RING, 1..2);
    } else {
        pass.draw_fullscreen(&FXAA);
    }
    pass.write(smooth)
}
