//! The lit world from one view: solid meshes, the sky behind them, what is clear, and sprites.

use super::{Eye, Job, Preparing, Resources, ViewSlot, mask};
use crate::render::batches::DrawList;
use crate::render::cull::Sight;
use crate::render::graph::{Graph, Handle, Recorder, TextureDesc};
use crate::render::instances::Instance;
use crate::render::pipelines::DEPTH;
use crate::render::shading::Shader;
use crate::render::uniforms::ViewUniform;
use crate::render::{Diagnosis, Frame, Placed, Size, Style, View};

/// In pixels of `Eye::Blur`. Nothing finer is left after the blur.
const BLUR_WIDTH: f32 = 4.0;
/// Round a dual scope, grass draws in by this share of its reach as the scope comes up.
const LOST_ASIDE: f32 = 0.4;

pub fn add(
    graph: &mut Graph<Job>,
    frame: &Frame,
    eye: Eye,
    target: TextureDesc,
    shadows: Option<Handle>,
    occlusion: Option<Handle>,
) -> Handle {
    let name = match eye {
        Eye::Main => "world",
        Eye::Scope => "scope/world",
        Eye::Blur => "zoom/surround",
    };
    let color = graph.texture("color", target);
    let depth = graph.texture("depth", TextureDesc { format: DEPTH, ..target });
    let pass = graph.pass(name, Job::World(eye)).read(shadows).read(occlusion).depth(depth);
    pass.leaving_gaps(frame.counts_overdraw || mask::leaves_gaps(eye, frame)).paint(color)
}

pub fn prepare(work: &mut Preparing, eye: Eye, size: Size) -> DrawList {
    let frame = work.frame;
    let Some(view) = &eye.view(frame) else { return DrawList::default() };
    let mut uniform = ViewUniform::new(frame, view, size, work.cascades);
    let sight = sight(work, eye, view, &uniform);
    work.lights.choose(&frame.lights, view, &sight);
    uniform.set_lights(view, work.lights);
    match eye {
        Eye::Main => uniform.read_occlusion(),
        Eye::Scope => uniform.fill_with_lens(),
        Eye::Blur => {}
    }
    work.views.push((ViewSlot::Eye(eye), uniform));

    work.walk.begin(view, uniform.clip_from_eye, size);
    mask::prepare(work, eye, size, &uniform);
    if frame.is_rehearsal {
        work.one_of_everything()
    } else {
        gather(work, eye, view, &sight, size)
    }
}

fn sight(work: &Preparing, eye: Eye, view: &View, uniform: &ViewUniform) -> Sight {
    let dual = work.frame.scope.filter(|_| Eye::Scope.view(work.frame).is_some());
    let (coarseness, detail) = match (eye, dual) {
        (Eye::Blur, _) => (BLUR_WIDTH, 1.0),
        (Eye::Main, Some(scope)) => (1.0 + scope.strength, 1.0 - scope.strength * LOST_ASIDE),
        _ => (1.0, 1.0),
    };
    let sight = Sight::new(view, uniform.clip_from_eye, work.graphics.detail * detail);
    sight.with_pixel(uniform.pixel() * coarseness)
}

fn gather(work: &mut Preparing, eye: Eye, view: &View, sight: &Sight, size: Size) -> DrawList {
    let Preparing { frame, stock, diagnosis, lights, walk, batches, .. } = work;
    let shader = Shader::new(view, size, work.cascades, work.graphics, *diagnosis);
    // While a dual scope rises, most of both its views is drawn, and neither is looked at closely.
    let is_aside =
        Eye::Scope.view(frame).is_some() && (eye == Eye::Main || frame.raised().is_none());
    walk.run(stock, sight, frame, |seen, depth| {
        let cluster = &stock.clusters[seen.cluster.0];
        let bounds = seen.hull.bounds;
        let tint = if *diagnosis == Diagnosis::Levels {
            Diagnosis::tint(cluster.coarseness)
        } else {
            seen.placed.tint
        };
        let lights = lights.reaching(bounds);
        let instance = Instance::new(&Placed { tint, ..seen.placed }, lights);
        let shading = shader.choose(cluster, bounds, depth, lights);
        let shading = if is_aside { shading.aside() } else { shading };
        let distance = || bounds.center().distance(view.position);
        match cluster.style {
            Style::Water(_) => batches.add_clear(seen.cluster, shading, instance, f32::INFINITY),
            Style::Blended(_) => batches.add_clear(seen.cluster, shading, instance, distance()),
            _ => batches.add(seen.cluster, shading, instance),
        }
    });
    batches.finish(&frame.sprites)
}

pub fn record(eye: Eye, list: &DrawList, with: &Resources, out: &mut Recorder) {
    let pipelines = match eye {
        Eye::Main => &with.pipelines.main,
        Eye::Scope | Eye::Blur => &with.pipelines.scope,
    };
    let has_stars =
        eye.view(with.frame).is_some_and(|it| it.lighting.night > 0.0 && !it.lighting.shows_heat);
    mask::record(eye, pipelines, with, out);
    with.meshes(|style, shading| pipelines.of(style, shading), &list.solid, out);
    out.fill(if has_stars { &pipelines.night_sky } else { &pipelines.day_sky });
    with.meshes(|style, shading| pipelines.of(style, shading), &list.clear, out);
    with.sprites(&pipelines.sprites, list, out);
}
