//! Screen-space ambient occlusion at half resolution: a depth prepass of the nearby world, the
//! occlusion itself, and a depth-aware blur. The `world` pass then darkens sky light by the result.

use super::{PassJob, PassPrepareContext, ViewUniformSlot};
use crate::render::Size;
use crate::render::batches::DrawList;
use crate::render::cull::Frustum;
use crate::render::graph::{FrameGraph, TextureDesc, TextureHandle};
use crate::render::shader_variant::SSAO_RANGE;
use crate::render::texture::{DEPTH_FORMAT, HDR_FORMAT};
use crate::render::uniforms::ViewUniform;
use crate::settings::{AmbientOcclusionMode, GraphicsSettings};

pub fn add(
    graph: &mut FrameGraph<PassJob>,
    graphics: &GraphicsSettings,
    size: Size,
) -> Option<TextureHandle> {
    if graphics.occlusion != AmbientOcclusionMode::ScreenSpace {
        return None;
    }
    let size = size.map(|side| side.div_ceil(2));
    let depth = graph.texture("near depth", TextureDesc::new(size, DEPTH_FORMAT));
    let depth = graph.pass("occlusion/depth", PassJob::SsaoDepth).write_depth(depth, 0);
    let noisy = graph.texture("noisy occlusion", TextureDesc::new(size, HDR_FORMAT));
    let noisy = graph.pass("occlusion", PassJob::Ssao).read(depth).write_color(noisy);
    let smooth = graph.texture("occlusion", TextureDesc::new(size, HDR_FORMAT));
    Some(graph.pass("occlusion/blur", PassJob::SsaoBlur).read(noisy).write_color(smooth))
}

pub fn prepare(context: &mut PassPrepareContext, size: Size) -> DrawList {
    let view = &context.frame.view;
    let uniform = ViewUniform::new(context.frame, view, size, context.cascades)
        .with_aspect_of(view, context.frame.size);
    context.views.push((ViewUniformSlot::Ssao, uniform));
    context.gather_depth(
        &Frustum::new(view, uniform.clip_from_eye, context.graphics.detail)
            .with_pixel_angle(uniform.pixel_angle() / 2.0),
        &[],
        // Blades of grass would only add noise.
        |mesh| mesh.range().is_unlimited() && mesh.material.is_opaque(),
        |volume| volume.bounds.distance(view.position) < SSAO_RANGE,
    )
}
