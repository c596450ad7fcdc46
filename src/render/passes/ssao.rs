//! Screen-space ambient occlusion at half resolution: a depth prepass of the nearby world, the
//! occlusion itself, and a depth-aware blur. The `world` pass then darkens sky light by the result.

use glam::UVec2;

use super::ViewportContext;
use super::context::ViewDesc;
use crate::render::cull::{MeshFilter, ViewFilter};
use crate::render::graph::{TextureDesc, TextureHandle};
use crate::render::mesh_pipeline::MeshShading;
use crate::render::shader::Program;
use crate::render::texture::DEPTH_FORMAT;
use crate::settings::AmbientOcclusionMode;

/// `ssao.wgsl` has faded the effect out by this many metres.
pub const RANGE: f32 = 45.0;

static SSAO: Program = Program::new("ssao");
static BLUR: Program = Program::new("ssao").with_fragment("blur");

pub fn add(context: &mut ViewportContext) -> Option<TextureHandle> {
    if context.options.graphics.occlusion != AmbientOcclusionMode::ScreenSpace {
        return None;
    }
    let target = TextureDesc { samples: 1, ..context.scene_target().half_size() };
    let desc = ViewDesc { target, ..context.full_view(context.frame.view, None) };
    let view = context.add_view(&desc, 1.0, |_| ());
    // Blades of grass would only add noise.
    let filter =
        ViewFilter { meshes: MeshFilter::Solid, max_distance: RANGE, ..ViewFilter::OPAQUE };
    let list = context.cull_depth(&view.frustum.with_pixel_angle(view.pixel_angle / 2.0), &filter);
    let is_warmup = context.is_warmup();

    let graph = &mut *context.graph;
    let depth = graph.texture("near depth", target.with_format(DEPTH_FORMAT));
    let mut pass = graph.pass("occlusion/depth");
    pass.uniform("view", view.uniform);
    if is_warmup {
        context.scene.draw_warmup(&mut pass, MeshShading::Depth, true, false);
    }
    context.scene.draw_opaque(&mut pass, &list, MeshShading::Depth);
    let depth = pass.write_depth(depth);

    let extent = UVec2::from(target.extent);
    let noisy = graph.texture("noisy occlusion", target);
    let mut pass = graph.fullscreen("occlusion", &SSAO);
    let noisy =
        pass.uniform("view", view.uniform).params(&extent).read("depths", depth).write(noisy);
    let smooth = graph.texture("occlusion", target);
    Some(
        graph
            .fullscreen("occlusion/blur", &BLUR)
            .params(&extent)
            .read("source", noisy)
            .write(smooth),
    )
}
