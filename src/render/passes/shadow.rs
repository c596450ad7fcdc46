//! The sun's shadow maps: one pass, and one layer, for each cascade.

use super::{Job, Preparing, Resources, ViewSlot};
use crate::render::batches::DrawList;
use crate::render::cascades::{Cascades, MOST_CASCADES, Stale, Tiles};
use crate::render::cull::Sight;
use crate::render::graph::{Graph, Handle, Recorder, TextureDesc};
use crate::render::pipelines::DEPTH;
use crate::render::uniforms::ViewUniform;

const TILE_VERTICES: u32 = 6;
const NAMES: [&str; MOST_CASCADES + 1] =
    ["shadow/0", "shadow/1", "shadow/2", "shadow/3", "shadow/focus"];

pub fn add(graph: &mut Graph<Job>, cascades: &Cascades) -> Option<Handle> {
    // The focus always has its layer, so that raising a scope allocates nothing.
    let layers = (1..).zip(cascades.about_eye()).last()?.0 + 1;
    let desc =
        TextureDesc { layers, is_kept: true, ..TextureDesc::new([cascades.pixels; 2], DEPTH) };
    let maps = graph.texture("shadow maps", desc);
    let used =
        cascades.all.iter().enumerate().filter_map(|(index, it)| Some((index, it.as_ref()?)));
    Some((0..).zip(used).fold(maps, |maps, (layer, (cascade, it))| {
        let pass = graph.pass(NAMES[cascade], Job::Shadow { cascade });
        pass.resuming(it.stale != Stale::All).fill_depth(maps, layer)
    }))
}

/// A caster that reaches into a stale tile is drawn whole. Elsewhere it only repeats what the map holds.
pub fn prepare(work: &mut Preparing, index: usize) -> DrawList {
    let frame = work.frame;
    let cascades = work.cascades;
    let is_needed = |it: &Stale| *it != Stale::Only(Tiles::NONE);
    let Some(cascade) = cascades.all[index].as_ref().filter(|it| is_needed(&it.stale)) else {
        return DrawList::default();
    };
    let [drawn, culled] = cascades.projections(cascade);
    let uniform = ViewUniform::new(frame, &cascade.view, frame.size, cascades);
    work.views.push((ViewSlot::Cascade(index), uniform.for_casters(drawn, cascade.seconds)));
    work.gather_depth(
        &Sight::new(&cascade.view, culled, work.graphics.detail)
            .with_texel(cascades.texel(cascade)),
        &frame.casters,
        |mesh| mesh.casts_shadow,
        |hull| cascades.is_stale(cascade, hull.bounds),
    )
}

pub fn record(index: usize, list: &DrawList, with: &Resources, out: &mut Recorder) {
    out.pass.set_pipeline(&with.pipelines.erase);
    match with.planner.cascades.all[index].as_ref().map(|it| &it.stale) {
        _ if with.frame.is_rehearsal => out.draw(TILE_VERTICES, 0..1),
        Some(Stale::Only(tiles)) => tiles.runs().for_each(|run| out.draw(TILE_VERTICES, run)),
        _ => {}
    }
    with.meshes(|style, _| with.pipelines.depth_of(style), &list.solid, out);
}
