//! Screen-space ambient occlusion, at half size: the near world's depth, how enclosed each point of
//! it is, and a blur. The `world` pass then takes that much sky light away.

use super::{Job, Preparing, ViewSlot};
use crate::render::Size;
use crate::render::batches::DrawList;
use crate::render::cull::Sight;
use crate::render::graph::{Graph, Handle, TextureDesc};
use crate::render::pipelines::{DEPTH, HDR};
use crate::render::shading::OCCLUSION_REACH;
use crate::render::uniforms::ViewUniform;
use crate::settings::{Graphics, Occlusion};

pub fn add(graph: &mut Graph<Job>, graphics: &Graphics, size: Size) -> Option<Handle> {
    if graphics.occlusion != Occlusion::ScreenSpace {
        return None;
    }
    let size = size.map(|side| side.div_ceil(2));
    let depth = graph.texture("near depth", TextureDesc::new(size, DEPTH));
    let depth = graph.pass("occlusion/depth", Job::OcclusionDepth).fill_depth(depth, 0);
    let noisy = graph.texture("noisy occlusion", TextureDesc::new(size, HDR));
    let noisy = graph.pass("occlusion", Job::Occlusion).read(depth).paint(noisy);
    let smooth = graph.texture("occlusion", TextureDesc::new(size, HDR));
    Some(graph.pass("occlusion/blur", Job::OcclusionBlur).read(noisy).paint(smooth))
}

pub fn prepare(work: &mut Preparing, size: Size) -> DrawList {
    let view = &work.frame.view;
    let uniform = ViewUniform::new(work.frame, view, size, work.cascades)
        .with_aspect_of(view, work.frame.size);
    work.views.push((ViewSlot::Occlusion, uniform));
    work.gather_depth(
        &Sight::new(view, uniform.clip_from_eye, work.graphics.detail)
            .with_pixel(uniform.pixel() / 2.0),
        &[],
        // Blades of grass would only add noise.
        |mesh| mesh.reach().is_endless() && mesh.style.is_solid(),
        |hull| hull.bounds.distance(view.position) < OCCLUSION_REACH,
    )
}
