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
    let count = cascades.view_cascades().count() as u32;
    if count == 0 {
        return None;
    }
    // The focus cascade always has its layer, so that raising a scope allocates nothing.
    let desc = TextureDesc {
        layers: count + 1,
        is_persistent: true,
        ..TextureDesc::new([cascades.resolution; 2], DEPTH_FORMAT)
    };
    let mut maps = graph.texture("shadow maps", desc);
    let mut layer = 0;
    for (index, cascade) in cascades.cascades.iter().enumerate() {
        let Some(cascade) = cascade else { continue };
        let pass = graph.pass(NAMES[index], PassJob::Shadow { cascade: index });
        maps = pass.resuming(cascade.dirty != ShadowDirtyRegion::All).write_depth(maps, layer);
        layer += 1;
    }
    Some(maps)
}

/// A caster that overlaps a dirty tile is drawn whole. Outside the tile it repeats what the map
/// holds.
pub fn prepare(context: &mut PassPrepareContext, index: usize) -> DrawList {
    let frame = context.frame;
    let cascades = context.cascades;
    let Some(cascade) = &cascades.cascades[index] else {
        return DrawList::default();
    };
    if cascade.dirty == ShadowDirtyRegion::Tiles(ShadowTileMask::NONE) {
        return DrawList::default();
    }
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
    if context.frame.is_warmup {
        recorder.draw(TILE_VERTICES, 0..1);
    } else if let Some(cascade) = &context.cascades.cascades[index]
        && let ShadowDirtyRegion::Tiles(tiles) = &cascade.dirty
    {
        for run in tiles.runs() {
            recorder.draw(TILE_VERTICES, run);
        }
    }
    context.draw_meshes(
        |material, _| context.pipelines.depth_for(material),
        &list.opaque,
        recorder,
    );
}
