//! The sun's shadow maps: one pass, and one layer, for each cascade.

use super::{Job, Preparing, ViewSlot};
use crate::render::batches::DrawList;
use crate::render::cascades::MOST_CASCADES;
use crate::render::cull::Sight;
use crate::render::graph::{Graph, Handle, TextureDesc};
use crate::render::pipelines::DEPTH;
use crate::render::uniforms::ViewUniform;
use crate::settings::Shadows;

const NAMES: [&str; MOST_CASCADES] = ["shadow/0", "shadow/1", "shadow/2", "shadow/3"];

pub fn add(graph: &mut Graph<Job>, shadows: Shadows) -> Option<Handle> {
    let layers = shadows.reaches().len();
    if layers == 0 {
        return None;
    }
    let desc =
        TextureDesc { layers: layers as u32, ..TextureDesc::new([shadows.pixels(); 2], DEPTH) };
    let maps = graph.texture("shadow maps", desc);
    Some((0..layers).fold(maps, |maps, cascade| {
        graph.pass(NAMES[cascade], Job::Shadow { cascade }).fill_depth(maps, cascade as u32)
    }))
}

pub fn prepare(work: &mut Preparing, cascade: usize) -> DrawList {
    let (view, store) = (&work.frame.view, work.store);
    let mut uniform = ViewUniform::new(work.frame, view, work.frame.size, &work.cascades);
    uniform.clip_from_eye = work.cascades.clip_from_eye(cascade);
    work.set_view(ViewSlot::Cascade(cascade), &uniform);

    let sight = Sight::new(view.position, uniform.clip_from_eye, work.graphics.detail);
    work.gather(&sight, &[], |thing| store.casts_shadow(thing.placed.mesh));
    work.batches.finish(store, &[])
}
