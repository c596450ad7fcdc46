//! Draws the faces of lamps' cube maps that are new or out of date.

use super::ViewportContext;
use crate::render::RenderView;
use crate::render::cull::{EntityFilter, Frustum, MeshFilter, ViewFilter};
use crate::render::graph::{TextureDesc, TextureHandle};
use crate::render::lamp_shadows::{FaceJob, LampCasters, atlas_size};
use crate::render::mesh_pipeline::MeshShading;
use crate::render::scene_culler::ViewportContents;
use crate::render::shader::{DepthMode, Program};
use crate::render::texture::DEPTH_FORMAT;
use crate::render::view_uniform::ViewUniform;

static CLEAR: Program = Program::new("clear_viewport").without_fragment();

/// Returns the atlas.
pub fn add(context: &mut ViewportContext) -> TextureHandle {
    let is_warmup = context.is_warmup();
    let ViewportContext { graph, scene, state, frame, options, .. } = context;
    let desc = TextureDesc::new(atlas_size(options.graphics.lamp_shadows), DEPTH_FORMAT);
    let atlas = graph.persistent_texture("lamp shadows", desc);
    if state.lamps.jobs.is_empty() && !is_warmup {
        return atlas;
    }
    let clear = CLEAR.pipeline().with_depth(DepthMode::Replace);
    let mut pass = graph.pass("lamp_shadows");
    if is_warmup {
        pass.own_uniform("view", &ViewUniform::default()).draw_fullscreen(clear);
        scene.draw_warmup(&mut pass, MeshShading::LampDepth, false, false);
    }
    for job in &state.lamps.jobs {
        let size = job.slot.face_size;
        let clip_from_light = job.face.projection(size);
        let view = RenderView { position: job.position, magnification: 1.0, ..Default::default() };
        let frustum = Frustum::new(&view, clip_from_light, 1.0);
        let contents = ViewportContents { frame, tracker: &state.entities };
        let list = scene.cull_depth_on_cpu(contents, &frustum.without_trim(), &filter(job));
        pass.set_viewport(job.slot.face_origin(job.face), [size; 2], 0.0..1.0);
        pass.draw_fullscreen(clear);
        if !list.opaque.is_empty() {
            pass.own_uniform(
                "view",
                &ViewUniform::unlit(clip_from_light, job.position, frame.sway),
            );
        }
        scene.draw_opaque(&mut pass, &list, MeshShading::LampDepth);
    }
    pass.resuming(true).write_depth(atlas)
}

fn filter(job: &FaceJob) -> ViewFilter {
    let (meshes, entities) = match job.casters {
        LampCasters::Walls => (MeshFilter::Walls, EntityFilter::Visible),
        LampCasters::All => (MeshFilter::ShadowCasters, EntityFilter::InRegion),
        LampCasters::Visible => (MeshFilter::ShadowCasters, EntityFilter::Visible),
    };
    ViewFilter { meshes, entities, max_distance: job.range, region: None }
}
