//! The lit world from one view: solid meshes, the sky behind them, what is clear, and sprites.

use super::{Eye, Job, Preparing, Resources, ViewSlot};
use crate::render::Size;
use crate::render::batches::DrawList;
use crate::render::cull::Sight;
use crate::render::graph::{Graph, Handle, Recorder, TextureDesc};
use crate::render::pipelines::{DEPTH, HDR};
use crate::render::uniforms::ViewUniform;

pub fn add(
    graph: &mut Graph<Job>,
    eye: Eye,
    size: Size,
    samples: u32,
    shadows: Option<Handle>,
    occlusion: Option<Handle>,
) -> Handle {
    let name = match eye {
        Eye::Main => "world",
        Eye::Scope => "scope/world",
    };
    let color = graph.texture("color", TextureDesc { samples, ..TextureDesc::new(size, HDR) });
    let depth = graph.texture("depth", TextureDesc { samples, ..TextureDesc::new(size, DEPTH) });
    graph.pass(name, Job::World(eye)).read(shadows).read(occlusion).depth(depth).paint(color)
}

pub fn prepare(work: &mut Preparing, eye: Eye, size: Size) -> DrawList {
    let frame = work.frame;
    let Some(view) = eye.view(frame) else { return DrawList::default() };
    let mut uniform = ViewUniform::new(frame, view, size, work.cascades);
    let sight = Sight::new(view, uniform.clip_from_eye);
    work.lights.choose(&frame.lights, view, &sight);
    uniform.set_lights(view, work.lights);
    if eye == Eye::Main {
        uniform.read_occlusion();
    }
    work.set_view(ViewSlot::Eye(eye), &uniform);

    work.gather(&sight, &[], |_, _| true);
    work.batches.finish(&frame.sprites)
}

pub fn record(eye: Eye, list: &DrawList, with: &Resources, out: &mut Recorder) {
    let pipelines = match eye {
        Eye::Main => &with.pipelines.main,
        Eye::Scope => &with.pipelines.scope,
    };
    with.meshes(|style| pipelines.of(style), &list.solid, out);
    out.fill(&pipelines.sky);
    with.meshes(|style| pipelines.of(style), &list.clear, out);
    with.sprites(&pipelines.sprites, list, out);
}
