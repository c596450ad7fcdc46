//! The gun and hands, over the world, with the scope's picture on the lens.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::{Job, Preparing, Resources, ViewSlot};
use crate::render::batches::DrawList;
use crate::render::cull::Sight;
use crate::render::graph::{Graph, Handle, Recorder, TextureDesc};
use crate::render::instances::Instance;
use crate::render::pipelines::DEPTH;
use crate::render::shading::{Shader, Shading};
use crate::render::stock::ClusterId;
use crate::render::uniforms::{ViewUniform, projection};
use crate::render::{Frame, Scope, ScopeDrawing, Size, View};

/// The middle of a lens needs only one tap unless its picture is this many times finer than the screen.
const FINE_PICTURE: f32 = 1.5;

/// `lens` is a dual scope's picture, and `zoomed` a single one's two.
pub fn add(
    graph: &mut Graph<Job>,
    frame: &Frame,
    color: Handle,
    shadows: Option<Handle>,
    lens: Option<Handle>,
    zoomed: Option<[Handle; 2]>,
) -> Handle {
    let held = &frame.viewmodel;
    let is_empty = held.parts.is_empty() && held.sprites.is_empty() && held.lens.is_none();
    let desc = TextureDesc { format: DEPTH, ..graph.desc(color) };
    let depth = (!is_empty || zoomed.is_some()).then(|| graph.texture("viewmodel depth", desc));
    let color = zoomed.map_or(color, |_| graph.texture("zoomed", graph.desc(color)));
    let pass = graph.pass("viewmodel", Job::Viewmodel).read(shadows).read(lens).depth(depth);
    let color = zoomed.into_iter().flatten().fold(pass, |pass, it| pass.read(it)).paint(color);
    graph.resolved(color)
}

fn view(frame: &Frame) -> View {
    View { half_tangent: frame.viewmodel.half_tangent, focus: None, ..frame.view }
}

pub fn prepare(work: &mut Preparing, size: Size) -> DrawList {
    let frame = work.frame;
    let stock = work.stock;
    let view = view(work.frame);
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
    for part in &frame.viewmodel.parts {
        // Lights and shadows are matched in the world's space.
        let bounds =
            stock.prop(part).hull.bounds.transformed(Affine3A::from_translation(view.position));
        let lights = work.lights.reaching(bounds);
        let (clusters, _) = stock.mesh(part.mesh).level(0.0, 1.0, 0.0).unwrap_or_default();
        for index in clusters {
            let shading = shader.choose(&stock.clusters[index], bounds, 0.0, lights);
            let shading = if frame.raised().is_some() { Shading::Tube } else { shading };
            work.batches.add(ClusterId(index), shading, Instance::new(part, lights));
        }
    }
    work.batches.finish(&frame.viewmodel.sprites)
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

pub fn record(list: &DrawList, with: &Resources, out: &mut Recorder) {
    let pipelines = with.pipelines;
    let frame = with.frame;
    let is_single = matches!(frame.scope, Some(Scope { drawing: ScopeDrawing::Single, .. }));
    let is_up = frame.raised().is_some();
    if is_single && !is_up {
        out.fill(&pipelines.zoom_rising);
    }
    // The lens goes before the gun: its depth hides the inside of the tube even where it is clear glass.
    if frame.viewmodel.lens.is_some() {
        record_lens(is_single && is_up, with, out);
    }
    with.meshes(|style, shading| pipelines.main.of(style, shading), &list.solid, out);
    if is_single && is_up {
        out.fill(&pipelines.zoom_surround);
    }
    with.sprites(&pipelines.main.sprites, list, out);
}

fn record_lens(shows_view: bool, with: &Resources, out: &mut Recorder) {
    let pipelines = with.pipelines;
    let graphics = &with.planner.graphics;
    let [middle, rim] = match with.frame.scope {
        Some(Scope { drawing: ScopeDrawing::Dual(_), .. }) if with.frame.raised().is_none() => {
            [&pipelines.lens_rising; 2]
        }
        Some(Scope { drawing: ScopeDrawing::Dual(_), radius, .. }) => {
            let fineness =
                graphics.scope_quality.pixels() as f32 / (2.0 * radius * graphics.render_scale);
            [usize::from(fineness > FINE_PICTURE), 1].map(|index| &pipelines.lens_picture[index])
        }
        _ if shows_view => pipelines.lens_view.each_ref(),
        _ => [&pipelines.lens_glass; 2],
    };
    out.fill_rings(middle, 0..1);
    out.fill_rings(rim, 1..2);
}
