//! The gun and hands, over the world, with the scope's picture on the lens.

use glam::Affine3A;

use super::{Eye, Job, Preparing, Resources, ViewSlot};
use crate::render::batches::{DrawList, Instance};
use crate::render::cull::Sight;
use crate::render::graph::{Graph, Handle, Recorder, TextureDesc};
use crate::render::pipelines::DEPTH;
use crate::render::uniforms::ViewUniform;
use crate::render::{Size, View};

/// `lens.wgsl` has the same number.
const LENS_SIDES: u32 = 48;

pub fn add(
    graph: &mut Graph<Job>,
    color: Handle,
    shadows: Option<Handle>,
    lens: Option<Handle>,
) -> Handle {
    let depth =
        graph.texture("viewmodel depth", TextureDesc { format: DEPTH, ..graph.desc(color) });
    let color =
        graph.pass("viewmodel", Job::Viewmodel).read(shadows).read(lens).depth(depth).paint(color);
    graph.resolved(color)
}

pub fn prepare(work: &mut Preparing, size: Size) -> DrawList {
    let (frame, store) = (work.frame, work.store);
    let view = View { half_tangent: frame.viewmodel.half_tangent, focus: None, ..frame.view };
    let mut uniform = ViewUniform::new(frame, &view, size, work.cascades).for_viewmodel();
    work.lights.choose(&frame.lights, &view, &Sight::new(&view, uniform.clip_from_eye));
    uniform.set_lights(&view, work.lights);
    work.set_view(ViewSlot::Viewmodel, &uniform);

    for part in &frame.viewmodel.parts {
        // Lights are matched in the world's space.
        let bounds =
            store.bounded(part).bounds.transformed(Affine3A::from_translation(view.position));
        if let Some((level, _)) = store.mesh(part.mesh).level(0.0, 1.0) {
            work.batches.add(level, Instance::new(part, work.lights.reaching(bounds)));
        }
    }
    work.batches.finish(&frame.viewmodel.sprites)
}

pub fn record(list: &DrawList, with: &Resources, out: &mut Recorder) {
    let pipelines = with.pipelines;
    // The lens goes first: its depth hides the inside of the tube even where it is clear glass.
    if with.frame.viewmodel.lens.is_some() {
        let has_picture = Eye::Scope.view(with.frame).is_some();
        out.pass.set_pipeline(if has_picture {
            &pipelines.lens_picture
        } else {
            &pipelines.lens_glass
        });
        out.draw(3 * LENS_SIDES, 0..1);
    }
    with.meshes(|style| pipelines.main.of(style), &list.solid, out);
    with.sprites(&pipelines.main.sprites, list, out);
}
