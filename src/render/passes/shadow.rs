//! The sun's shadow maps: one pass for each cascade, and one that draws part of a cascade's next map.

use super::ViewportContext;
use crate::profile::GeometryCategory;
use crate::render::batches::DrawList;
use crate::render::cascades::{MAX_CASCADES, ShadowMap, ShadowRedraw, ShadowTileMask};
use crate::render::cull::{EntityFilter, Frustum, MeshFilter, ViewFilter};
use crate::render::graph::{PassBuilder, TextureDesc, TextureHandle, Uniform};
use crate::render::mesh_pipeline::MeshShading;
use crate::render::shader::{DepthMode, Program};
use crate::render::texture::DEPTH_FORMAT;
use crate::render::view_uniform::ViewUniform;

const NAMES: [&str; MAX_CASCADES + 1] =
    ["shadow/0", "shadow/1", "shadow/2", "shadow/3", "shadow/focus"];
const TILE_VERTICES: u32 = 6;

static CLEAR_TILES: Program = Program::new("clear_tiles").without_fragment();

/// The shadow maps, and where they lie relative to the eye.
#[derive(Clone, Copy)]
pub struct SunShadows {
    pub maps: TextureHandle,
    pub uniform: Uniform,
}

impl SunShadows {
    pub fn bind(shadows: Option<Self>, pass: &mut PassBuilder) {
        if let Some(Self { maps, uniform }) = shadows {
            pass.offer("shadow_maps", Some(maps)).uniform("shadows", uniform);
        }
    }
}

/// Some tiles of one map, and what is to be drawn there.
struct ShadowJob {
    name: &'static str,
    map: ShadowMap,
    tiles: ShadowTileMask,
    entities: EntityFilter,
    clear: ShadowClear,
}

#[derive(Clone, Copy, PartialEq)]
enum ShadowClear {
    Map,
    Tiles,
    Nothing,
}

pub fn add(context: &mut ViewportContext) -> Option<SunShadows> {
    let cascades = &context.state.cascades;
    cascades.cascades[0].as_ref()?;
    // Every layer is always there, so that raising a scope allocates nothing.
    let desc = TextureDesc {
        layers: cascades.layers,
        ..TextureDesc::new([cascades.resolution; 2], DEPTH_FORMAT)
    };
    let uniform = context.graph.uniform(&cascades.uniform(context.frame.view.position, 0.0));
    let mut maps = context.graph.persistent_texture("shadow maps", desc);

    if let Some(refresh) = cascades.refresh.clone().filter(|refresh| !refresh.columns.is_empty()) {
        let job = ShadowJob {
            name: "shadow/next",
            map: refresh.map,
            clear: if refresh.columns.start == 0 { ShadowClear::Map } else { ShadowClear::Nothing },
            tiles: ShadowTileMask::columns(refresh.columns),
            entities: EntityFilter::None,
        };
        maps = add_job(context, &job, maps);
    }
    for (index, name) in NAMES.into_iter().enumerate() {
        let Some(cascade) = &context.state.cascades.cascades[index] else { continue };
        let (entities, clear) = match cascade.redraw {
            ShadowRedraw::Whole => (EntityFilter::All, ShadowClear::Map),
            ShadowRedraw::Tiles => (EntityFilter::InRegion, ShadowClear::Tiles),
            ShadowRedraw::TilesAndEntities => (EntityFilter::All, ShadowClear::Tiles),
        };
        let job = ShadowJob { name, map: cascade.map, tiles: cascade.dirty, entities, clear };
        maps = add_job(context, &job, maps);
    }
    Some(SunShadows { maps: maps.layer(0), uniform })
}

/// A caster that touches a tile is drawn whole. Outside the tiles it repeats what the map holds.
fn add_job(context: &mut ViewportContext, job: &ShadowJob, maps: TextureHandle) -> TextureHandle {
    let ShadowJob { name, map, tiles, entities, clear } = *job;
    let is_warmup = context.is_warmup();
    let [drawn, culled] = map.projections();
    let view = context.graph.uniform(&ViewUniform::unlit(drawn, map.view.position, map.sway));
    let list = if tiles == ShadowTileMask::NONE && entities != EntityFilter::All {
        DrawList::default()
    } else {
        let frustum = Frustum::new(&map.view, culled, context.options.graphics.detail);
        let filter = ViewFilter {
            meshes: MeshFilter::ShadowCasters,
            entities,
            max_distance: f32::INFINITY,
            region: (tiles != ShadowTileMask::ALL).then(|| map.region(tiles)),
        };
        context.cull_depth(&frustum.with_texel_size(map.texel_size), &filter)
    };

    let mut pass = context.graph.pass(name);
    pass.uniform("view", view).resuming(clear != ShadowClear::Map || is_warmup);
    let clear_tiles = CLEAR_TILES.pipeline().with_depth(DepthMode::Replace);
    if is_warmup {
        pass.set_pipeline(clear_tiles).draw(TILE_VERTICES, 0..1, GeometryCategory::Screen);
        context.scene.draw_warmup(&mut pass, MeshShading::Depth, true, false);
    } else if clear == ShadowClear::Tiles && tiles != ShadowTileMask::NONE {
        pass.set_pipeline(clear_tiles);
        for run in tiles.runs() {
            pass.draw(TILE_VERTICES, run, GeometryCategory::Screen);
        }
    }
    context.scene.draw_opaque(&mut pass, &list, MeshShading::Depth);
    pass.write_depth(maps.layer(map.layer))
}
