//! The terrain as faceted chunks, each at three levels of detail, with its paving laid on each.

mod colors;
mod triangulation;

pub use colors::TerrainColors;
use glam::{Affine3A, UVec2, Vec2, Vec3, Vec3Swizzles};
use triangulation::CHUNK_CELLS;

use super::water::{OPAQUE_DEPTH, UNDERWATER_VISIBILITY};
use crate::base::{Aabb, Srgb};
use crate::content::Palette;
use crate::content::map::{GroundPolygon, MapLayout};
use crate::profile::GeometryCategory;
use crate::render::{
    LodRange, Mesh, MeshGeometry, MeshInstance, MeshLod, MeshMaterial, MeshVertex, ShadingModel,
    StaticScene,
};

/// How many cells one square spans, and the least distance from which that level is drawn.
const LODS: [(u32, f32); 3] = [(1, 0.0), (2, 110.0), (4, 300.0)];
/// A level is used only from where it strays from the true ground by less than this many radians.
const MAX_ANGULAR_ERROR: f32 = 0.005;
/// Metres between one layer of paving and the next, at the finest level.
const LAYER_GAP: f32 = 0.007;

/// A patch, with how many layers above the ground it lies.
struct PavingLayer<'a> {
    patch: &'a GroundPolygon,
    color: Srgb,
    layer: f32,
}

struct TerrainMeshBuilder<'a> {
    layout: &'a MapLayout,
    colors: &'a TerrainColors<'a>,
    paving: Vec<PavingLayer<'a>>,
}

/// Returns the sea bed that no eye above the water can see, for the scene to place when it dives.
pub fn add_to_scenery(
    layout: &MapLayout,
    colors: &TerrainColors,
    palette: &Palette,
    scenery: &mut StaticScene,
) -> Vec<MeshInstance> {
    let builder =
        TerrainMeshBuilder { layout, colors, paving: stack_paving(&layout.paving, palette) };
    let starts = || (0..layout.terrain.cells).step_by(CHUNK_CELLS as usize);
    let mut deeps = Vec::new();
    for corner in starts().flat_map(|x| starts().map(move |z| UVec2::new(x, z))) {
        let ground = add_chunk(builder.build_lods(corner), scenery);
        scenery.props.extend(ground);
        deeps.extend(add_chunk(vec![builder.build_deep_seabed(corner)], scenery));
    }
    deeps
}

fn add_chunk(levels: Vec<MeshLod>, scenery: &mut StaticScene) -> Option<MeshInstance> {
    let name = "terrain".into();
    let kind = GeometryCategory::Terrain;
    let style = MeshMaterial::VertexColored;
    let is_empty = levels[0].geometry.is_empty();
    let mesh = (!is_empty).then(|| {
        scenery.add_mesh(Mesh { name, kind, lods: levels, casts_shadow: false, material: style })
    });
    Some(MeshInstance::new(mesh?, Affine3A::IDENTITY))
}

fn overlaps(patch: &GroundPolygon, min: Vec2, max: Vec2) -> bool {
    patch.min.cmplt(max).all() && min.cmplt(patch.max).all()
}

/// Lifts each patch above the earlier ones of another colour that it may touch.
fn stack_paving<'a>(patches: &'a [GroundPolygon], palette: &Palette) -> Vec<PavingLayer<'a>> {
    let mut laid: Vec<PavingLayer> = Vec::new();
    for patch in patches {
        let color = palette.color(&patch.color);
        let under =
            laid.iter().filter(|it| it.color != color && overlaps(it.patch, patch.min, patch.max));
        laid.push(PavingLayer {
            patch,
            color,
            layer: under.map(|it| it.layer).fold(0.0, f32::max) + 1.0,
        });
    }
    laid
}

impl TerrainMeshBuilder<'_> {
    fn build_lods(&self, corner: UVec2) -> Vec<MeshLod> {
        let terrain = &self.layout.terrain;
        let [min, max] = [corner, corner + CHUNK_CELLS].map(|it| terrain.node(it).xz());
        let paving: Vec<&PavingLayer> =
            self.paving.iter().filter(|it| overlaps(it.patch, min, max)).collect();
        let mut levels: Vec<MeshLod> = Vec::new();
        for (span, nearest) in LODS {
            let mut facets = triangulation::triangulate(terrain, corner, span);
            facets.retain(|facet| !facet.iter().all(|&corner| self.is_hidden_by_water(corner)));
            if let Some(finer) = levels.last_mut() {
                finer.range = LodRange::cover(
                    nearest.max(triangulation::max_error(terrain, &facets) / MAX_ANGULAR_ERROR),
                );
            }
            let mut geometry = MeshGeometry::default();
            for facet in facets {
                self.add_triangle(facet, &paving, span, &mut geometry);
            }
            levels.push(MeshLod { range: LodRange::UNLIMITED, geometry });
        }
        levels
    }

    fn build_deep_seabed(&self, corner: UVec2) -> MeshLod {
        let mut geometry = MeshGeometry::default();
        for facet in triangulation::triangulate(&self.layout.terrain, corner, 1) {
            if facet.iter().all(|&corner| self.is_hidden_by_water(corner)) {
                self.add_triangle(facet, &[], 1, &mut geometry);
            }
        }
        MeshLod { range: LodRange::cover(UNDERWATER_VISIBILITY), geometry }
    }

    fn is_hidden_by_water(&self, point: Vec3) -> bool {
        self.layout.terrain.sea_level.is_some_and(|sea| point.y < sea - OPAQUE_DEPTH - 1.0)
    }

    fn add_triangle(
        &self,
        facet: [Vec3; 3],
        paving: &[&PavingLayer],
        span: u32,
        geometry: &mut MeshGeometry,
    ) {
        let normal = (facet[1] - facet[0]).cross(facet[2] - facet[0]).normalize_or(Vec3::Y);
        let vertex = |corner: Vec3, color: Srgb| {
            MeshVertex::new(normal, color, ShadingModel::Ground, 0.0).at(
                corner,
                self.layout.outdoor_sky_exposure(corner),
                0.0,
            )
        };
        let colors = self.colors.triangle_colors(facet, normal);
        geometry.push_polygon([0, 1, 2].map(|corner| vertex(facet[corner], colors[corner])));
        let Aabb { min, max } = Aabb::from_points(facet);
        for laid in paving.iter().filter(|it| overlaps(it.patch, min.xz(), max.xz())) {
            let piece = laid.patch.edges().fold(facet.into(), clip_polygon);
            if piece.len() >= 3 {
                let lift = Vec3::Y * laid.layer * LAYER_GAP * span as f32;
                geometry.push_polygon(
                    piece.into_iter().map(|corner| vertex(corner + lift, laid.color)),
                );
            }
        }
    }
}

/// The part of a convex polygon that lies over the `inward` side of an edge through `corner`.
fn clip_polygon(polygon: Vec<Vec3>, (corner, inward): (Vec2, Vec2)) -> Vec<Vec3> {
    let depth = |point: &Vec3| inward.dot(point.xz() - corner);
    let sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let kept = sides.flat_map(|(from, to)| {
        let start = depth(from);
        let end = depth(to);
        let crossing =
            ((start > 0.0) != (end > 0.0)).then(|| from.lerp(*to, start / (start - end)));
        [(start > 0.0).then_some(*from), crossing]
    });
    kept.flatten().collect()
}
