//! Planar reflection: the land and the sky, drawn small from under the water's surface.
//!
//! It has no people, so no tier shows anybody behind cover. Its camera is turned, not mirrored, so faces
//! keep their winding and the image comes out upside down.

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};

use super::context::ViewDesc;
use super::lighting::SceneLighting;
use super::{ViewportContext, sky};
use crate::render::RenderView;
use crate::render::cull::{EntityFilter, MeshFilter, ViewFilter};
use crate::render::graph::{TextureDesc, TextureHandle};
use crate::render::mesh_pipeline::{LitShading, MeshShading};
use crate::render::texture::DEPTH_FORMAT;
use crate::render::view_uniform::ViewUniform;
use crate::settings::WaterQuality;

/// Ripples blur the image, so LODs are selected as if everything were this many times further away.
const COARSENESS: f32 = 3.0;
/// The image reaches this many metres under the surface, so that ripples find no gap at the shore.
const OVERLAP: f32 = 0.1;

pub(super) fn add(
    context: &mut ViewportContext,
    name: &'static str,
    real: &ViewDesc,
    lighting: SceneLighting,
) -> Option<TextureHandle> {
    let height = real.camera.mirror_height?;
    let half = TextureDesc { samples: 1, ..real.target.half_size() };
    let target = match context.options.graphics.water {
        WaterQuality::Plain => return None,
        WaterQuality::Reflective => half.half_size(),
        WaterQuality::Sharp => half,
    };
    let camera = mirrored(real.camera, height);
    let desc = ViewDesc { camera, slot: None, target, coverage: real.coverage };
    let plane = Vec4::new(0.0, 1.0, 0.0, camera.position.y - height + OVERLAP);
    let view = context.add_view(&desc, 1.0, |uniform| clip_below(uniform, plane));
    let filter = ViewFilter {
        meshes: MeshFilter::Solid,
        entities: EntityFilter::None,
        ..ViewFilter::OPAQUE
    };
    let frustum = view.frustum.clone().with_pixel_angle(view.pixel_angle * COARSENESS);
    let list = context.cull_depth(&frustum.without_trim(), &filter);
    let lit = LitShading::plain(context.options);
    let is_warmup = context.is_warmup();

    let graph = &mut *context.graph;
    let color = graph.texture("reflection", target);
    let depth = graph.texture("reflection depth", target.with_format(DEPTH_FORMAT));
    let mut pass = graph.pass(name);
    lighting.bind(&mut pass, &view);
    if is_warmup {
        context.scene.draw_warmup(&mut pass, MeshShading::Reflection(lit), true, false);
    }
    context.scene.draw_opaque(&mut pass, &list, MeshShading::Reflection(lit));
    sky::draw(&mut pass, &camera.lighting, false, &lit);
    Some(pass.depth(depth).write(color))
}

fn mirrored(real: RenderView, height: f32) -> RenderView {
    let [x, y, z, w] = real.rotation.to_array();
    let mut camera = RenderView {
        position: real.position.with_y(2.0 * height - real.position.y),
        rotation: Quat::from_xyzw(-x, y, -z, w),
        focus: None,
        ..real
    };
    // The water draws the sun's glitter itself.
    camera.lighting.sun_disc = Vec3::ZERO;
    camera
}

/// Moves the near plane onto `plane`, which is relative to the eye. Depth still falls along every ray.
fn clip_below(uniform: &mut ViewUniform, plane: Vec4) {
    let longest_ray = Vec2::new(uniform.right.length(), uniform.up.length()).extend(1.0).length();
    let [x, y, _, w] = [0, 1, 2, 3].map(|row| uniform.clip_from_eye.row(row));
    uniform.clip_from_eye = Mat4::from_cols(x, y, w - plane / longest_ray, w).transpose();
}
