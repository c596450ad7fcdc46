//! The gun and hands, over the world, with the scope's picture on the lens.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::{Eye, Job, Preparing, Resources, ViewSlot};
use crate::render::batches::DrawList;
use crate::render::cull::Sight;
use crate::render::graph::{Graph, Handle, Recorder, TextureDesc};
use crate::render::instances::Instance;
use crate::render::pipelines::DEPTH;
use crate::render::shading::{Shader, Shading};
use crate::render::stock::{ClusterId, Stock};
use crate::render::uniforms::{ViewUniform, projection};
use crate::render::{Frame, Placed, Size, Style, View};

/// `lens.wgsl` has the same number.
const LENS_SIDES: u32 = 48;

pub fn add(
    graph: &mut Graph<Job>,
    frame: &Frame,
    color: Handle,
    shadows: Option<Handle>,
    lens: Option<Handle>,
) -> Handle {
    let held = &frame.viewmodel;
    let is_empty = held.parts.is_empty() && held.sprites.is_empty() && held.lens.is_none();
    let desc = TextureDesc { format: DEPTH, ..graph.desc(color) };
    let depth = (!is_empty).then(|| graph.texture("viewmodel depth", desc));
    let color =
        graph.pass("viewmodel", Job::Viewmodel).read(shadows).read(lens).depth(depth).paint(color);
    graph.resolved(color)
}

fn view(frame: &Frame) -> View {
    View { half_tangent: frame.viewmodel.half_tangent, focus: None, ..frame.view }
}

fn clusters<'a>(
    frame: &'a Frame,
    stock: &'a Stock,
) -> impl Iterator<Item = (&'a Placed, ClusterId)> {
    frame.viewmodel.parts.iter().flat_map(|part| {
        let (clusters, _) = stock.mesh(part.mesh).level(0.0, 1.0).unwrap_or_default();
        clusters.map(move |index| (part, ClusterId(index)))
    })
}

pub fn prepare(work: &mut Preparing, size: Size) -> DrawList {
    let (frame, stock, view) = (work.frame, work.stock, view(work.frame));
    let mut uniform =
        ViewUniform::new(frame, &view, size, work.cascades).for_viewmodel(&view, work.cascades);
    work.lights.choose(&frame.lights, &view, &Sight::new(&view, uniform.clip_from_eye, 1.0));
    uniform.set_lights(&view, work.lights);
    work.views.push((ViewSlot::Viewmodel, uniform));
    if frame.is_rehearsal {
        return work.one_of_everything();
    }

    let shader =
        Shader::new(&view, size, work.cascades, work.graphics, work.diagnosis).for_viewmodel();
    for (part, cluster) in clusters(frame, stock) {
        // Lights and shadows are matched in the world's space.
        let bounds =
            stock.prop(part).hull.bounds.transformed(Affine3A::from_translation(view.position));
        let lights = work.lights.reaching(bounds);
        let shading = shader.choose(&stock.clusters[cluster.0], bounds, 0.0, lights);
        work.batches.add(cluster, shading, Instance::new(part, lights));
    }
    work.batches.finish(&frame.viewmodel.sprites)
}

/// The parts that nothing shows through, to be drawn as depth alone.
pub fn gather_outline(work: &mut Preparing) -> Range<usize> {
    let is_opaque = |style: Style| style == Style::Painted;
    if work.frame.is_rehearsal {
        return work.one_of_each(is_opaque, &[Shading::Plain]).solid;
    }
    for (part, cluster) in clusters(work.frame, work.stock) {
        if is_opaque(work.stock.clusters[cluster.0].style) {
            work.batches.add(cluster, Shading::Plain, Instance::new(part, 0));
        }
    }
    work.batches.finish(&[]).solid
}

/// The glass, in the clip space of a target of `size`.
pub fn lens_triangles(frame: &Frame, size: Size) -> impl Iterator<Item = [Vec4; 3]> {
    const SIDES: u32 = 12;
    let clip_from_eye = projection(&view(frame), size);
    frame.viewmodel.lens.into_iter().flat_map(move |lens| {
        let corner = move |side: u32| {
            let spoke = Vec2::from_angle((side % SIDES) as f32 * TAU / SIDES as f32) * lens.radius;
            let point: Vec3 = lens.center + lens.rotation * spoke.extend(0.0);
            clip_from_eye * point.extend(1.0)
        };
        (2..SIDES).map(move |side| [0, side - 1, side].map(corner))
    })
}

pub fn draw_lens(pipeline: &wgpu::RenderPipeline, with: &Resources, out: &mut Recorder) {
    if with.frame.viewmodel.lens.is_some() {
        out.pass.set_pipeline(pipeline);
        out.draw(3 * LENS_SIDES, 0..1);
    }
}

pub fn record(list: &DrawList, with: &Resources, out: &mut Recorder) {
    let (pipelines, has_picture) = (with.pipelines, Eye::Scope.view(with.frame).is_some());
    // The lens goes first: its depth hides the inside of the tube even where it is clear glass.
    draw_lens(if has_picture { &pipelines.lens_picture } else { &pipelines.lens_glass }, with, out);
    with.meshes(|style, shading| pipelines.main.of(style, shading), &list.solid, out);
    with.sprites(&pipelines.main.sprites, list, out);
}
