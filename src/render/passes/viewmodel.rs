//! The gun and hands, over the world, with the scope's picture on the lens.

use super::{Eye, Job, Preparing, Resources, ViewSlot};
use crate::render::View;
use crate::render::batches::DrawList;
use crate::render::graph::{Graph, Handle, Recorder, TextureDesc};
use crate::render::pipelines::DEPTH;
use crate::render::uniforms::ViewUniform;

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

pub fn prepare(work: &mut Preparing) -> DrawList {
    let (frame, store) = (work.frame, work.store);
    let view = View { half_tangent: frame.viewmodel.half_tangent, ..frame.view };
    work.set_view(
        ViewSlot::Viewmodel,
        &ViewUniform::new(frame, &view, frame.size, &work.cascades).anchored_at_eye(),
    );

    for part in &frame.viewmodel.parts {
        let mut thing = store.bounded(part);
        // Lights are matched in the world's space.
        thing.bounds.center += view.position;
        if let Some(level) = store.level(part.mesh, 0.0) {
            work.batches.add(level, &thing, &frame.lights);
        }
    }
    work.batches.finish(store, &frame.viewmodel.sprites)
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
    with.meshes(&pipelines.main.meshes, list, out);
    with.sprites(&pipelines.main.sprites, list, out);
}
