//! The sun's shadow maps: one pass, and one layer, for each cascade.

use super::{PassJob, PassPrepareContext, PassRecordContext, ViewUniformSlot};
use crate::render::batches::DrawList;
use crate::render::cascades::{
    CascadedShadowMaps, MAX_CASCADES, ShadowDirtyRegion, ShadowTileMask,
};
use crate::render::cull::Frustum;
use crate::render::graph::{FrameGraph, PassRecorder, TextureDesc, TextureHandle};
use crate::render::texture::DEPTH_FORMAT;
use crate::render::uniforms::ViewUniform;

const TILE_VERTICES: u32 = 6;
const NAMES: [&str; MAX_CASCADES + 1] =
    ["shadow/0", "shadow/1", "shadow/2", "shadow/3", "shadow/focus"];

pub fn add(
    graph: &mut FrameGraph<PassJob>,
    cascades: &CascadedShadowMaps,
) -> Option<TextureHandle> {
    // The focus always has its layer, so that raising a scope allocates nothing.
    let layers = (1..).zip(cascades.view_cascades()).last()?.0 + 1;
    let desc = TextureDesc {
        layers,
        is_persistent: true,
        ..TextureDesc::new([cascades.resolution; 2], DEPTH_FORMAT)
    };
    let maps = graph.texture("shadow maps", desc);
    let used =
        cascades.cascades.iter().enumerate().filter_map(|(index, it)| Some((index, it.as_ref()?)));
    Some((0..).zip(used).fold(maps, |maps, (layer, (cascade, it))| {
        let pass = graph.pass(NAMES[cascade], PassJob::Shadow { cascade });
        pass.resuming(it.dirty != ShadowDirtyRegion::All).write_depth(maps, layer)
    }))
}

/// A caster that reaches into a stale tile is drawn whole. Elsewhere it only repeats what the map holds.
pub fn prepare(context: &mut PassPrepareContext, index: usize) -> DrawList {
    let frame = context.frame;
    let cascades = context.cascades;
    let is_needed = |it: &ShadowDirtyRegion| *it != ShadowDirtyRegion::Tiles(ShadowTileMask::NONE);
    let Some(cascade) = cascades.cascades[index].as_ref().filter(|it| is_needed(&it.dirty)) else {
        return DrawList::default();
    };
    let [drawn, culled] = cascades.projections(cascade);
    let uniform = ViewUniform::new(frame, &cascade.view, frame.size, cascades);
    context
        .views
        .push((ViewUniformSlot::Cascade(index), uniform.for_shadow_map(drawn, cascade.seconds)));
    context.gather_depth(
        &Frustum::new(&cascade.view, culled, context.graphics.detail)
            .with_texel_size(cascades.texel_size(cascade)),
        &frame.shadow_casters,
        |mesh| mesh.casts_shadow,
        |volume| cascades.is_dirty(cascade, volume.bounds),
    )
}

pub fn record(
    index: usize,
    list: &DrawList,
    context: &PassRecordContext,
    recorder: &mut PassRecorder,
) {
    recorder.pass.set_pipeline(&context.pipelines.clear_shadow_tiles);
    match context.cascades.cascades[index].as_ref().map(|it| &it.dirty) {
        _ if context.frame.is_warmup => recorder.draw(TILE_VERTICES, 0..1),
        Some(ShadowDirtyRegion::Tiles(tiles)) => {
            tiles.runs().for_each(|run| recorder.draw(TILE_VERTICES, run))
        }
        _ => {}
    }
    context.draw_meshes(
        |material, _| context.pipelines.depth_for(material),
        &list.opaque,
        recorder,
    );
}
