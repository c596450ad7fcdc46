//! Builds the terrain as flat-shaded chunks with three LODs, and clips roads and paving to each
//! LOD.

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
    LodExtras, LodRange, Mesh, MeshGeometry, MeshInstance, MeshLod, MeshMaterial, MeshVertex,
    ShadingModel, StaticScene,
};

/// Each LOD's quad size in cells, and the least distance from which it is drawn, in metres.
const LODS: [(u32, f32); 3] = [(1, 0.0), (2, 110.0), (4, 300.0)];
/// A LOD is used only from the distance at which its error subtends less than this many radians.
const MAX_ANGULAR_ERROR: f32 = 0.005;
/// Layers of paving are this many metres apart, at the finest LOD.
const LAYER_GAP: f32 = 0.007;

/// A patch of paving, and how many layers above the ground it lies.
struct StackedPavingPatch<'a> {
    patch: &'a GroundPolygon,
    color: Srgb,
    layer: f32,
}

struct TerrainMeshBuilder<'a> {
    layout: &'a MapLayout,
    colors: &'a TerrainColors<'a>,
    paving: Vec<StackedPavingPatch<'a>>,
}

/// Returns the deep sea bed, which the scene adds only while the camera is under water.
pub fn add_to_scenery(
    layout: &MapLayout,
    colors: &TerrainColors,
    palette: &Palette,
    scenery: &mut StaticScene,
) -> Vec<MeshInstance> {
    let builder =
        TerrainMeshBuilder { layout, colors, paving: stack_paving(&layout.paving, palette) };
    let starts = || (0..layout.terrain.cells).step_by(CHUNK_CELLS as usize);
    let mut seabed = Vec::new();
    for corner in starts().flat_map(|x| starts().map(move |z| UVec2::new(x, z))) {
        let ground = add_chunk(builder.build_lods(corner), scenery);
        scenery.props.extend(ground);
        seabed.extend(add_chunk(vec![builder.build_deep_seabed(corner)], scenery));
    }
    seabed
}

fn add_chunk(lods: Vec<MeshLod>, scenery: &mut StaticScene) -> Option<MeshInstance> {
    if lods[0].geometry.is_empty() {
        return None;
    }
    let mesh = scenery.add_mesh(Mesh {
        is_wall: false,
        name: "terrain".into(),
        kind: GeometryCategory::Terrain,
        lods,
        casts_shadow: false,
        material: MeshMaterial::VertexColored,
    });
    Some(MeshInstance::new(mesh, Affine3A::IDENTITY))
}

fn overlaps(patch: &GroundPolygon, min: Vec2, max: Vec2) -> bool {
    patch.min.cmplt(max).all() && min.cmplt(patch.max).all()
}

/// Lifts each patch above the earlier ones of another colour that it may touch.
fn stack_paving<'a>(
    patches: &'a [GroundPolygon],
    palette: &Palette,
) -> Vec<StackedPavingPatch<'a>> {
    let mut laid: Vec<StackedPavingPatch> = Vec::new();
    for patch in patches {
        let color = palette.color(&patch.color);
        let under = laid.iter().filter(|earlier| {
            earlier.color != color && overlaps(earlier.patch, patch.min, patch.max)
        });
        laid.push(StackedPavingPatch {
            patch,
            color,
            layer: under.map(|earlier| earlier.layer).fold(0.0, f32::max) + 1.0,
        });
    }
    laid
}

impl TerrainMeshBuilder<'_> {
    fn build_lods(&self, corner: UVec2) -> Vec<MeshLod> {
        let terrain = &self.layout.terrain;
        let [min, max] = [corner, corner + CHUNK_CELLS].map(|node| terrain.node(node).xz());
        let paving: Vec<&StackedPavingPatch> =
            self.paving.iter().filter(|layer| overlaps(layer.patch, min, max)).collect();
        let mut lods: Vec<MeshLod> = Vec::new();
        for (span, nearest) in LODS {
            let mut triangles = triangulation::triangulate(terrain, corner, span);
            triangles
                .retain(|triangle| !triangle.iter().all(|&vertex| self.is_hidden_by_water(vertex)));
            if span == 1 {
                triangles.retain(|[a, b, c]| !self.layout.has_hole_at((*a + *b + *c).xz() / 3.0));
            }
            if let Some(finer) = lods.last_mut() {
                finer.range = LodRange::cover(
                    nearest.max(triangulation::max_error(terrain, &triangles) / MAX_ANGULAR_ERROR),
                );
            }
            let mut geometry = MeshGeometry::default();
            for triangle in triangles {
                self.add_triangle(triangle, &paving, span, &mut geometry);
            }
            lods.push(MeshLod { range: LodRange::UNLIMITED, geometry, extras: LodExtras::None });
        }
        lods
    }

    fn build_deep_seabed(&self, corner: UVec2) -> MeshLod {
        let mut geometry = MeshGeometry::default();
        for triangle in triangulation::triangulate(&self.layout.terrain, corner, 1) {
            if triangle.iter().all(|&vertex| self.is_hidden_by_water(vertex)) {
                self.add_triangle(triangle, &[], 1, &mut geometry);
            }
        }
        MeshLod { range: LodRange::cover(UNDERWATER_VISIBILITY), geometry, extras: LodExtras::None }
    }

    fn is_hidden_by_water(&self, point: Vec3) -> bool {
        self.layout.terrain.sea_level.is_some_and(|sea| point.y < sea - OPAQUE_DEPTH - 1.0)
    }

    fn add_triangle(
        &self,
        triangle: [Vec3; 3],
        paving: &[&StackedPavingPatch],
        span: u32,
        geometry: &mut MeshGeometry,
    ) {
        let normal =
            (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]).normalize_or(Vec3::Y);
        let vertex = |position: Vec3, color: Srgb| {
            MeshVertex::new(normal, color, ShadingModel::Ground, 0.0).at(
                position,
                self.layout.outdoor_sky_exposure(position),
                0.0,
            )
        };
        let colors = self.colors.triangle_colors(triangle, normal);
        geometry.push_polygon([0, 1, 2].map(|index| vertex(triangle[index], colors[index])));
        let Aabb { min, max } = Aabb::from_points(triangle);
        for laid in paving.iter().filter(|layer| overlaps(layer.patch, min.xz(), max.xz())) {
            let piece = laid.patch.edges().fold(triangle.into(), clip_polygon);
            if piece.len() >= 3 {
                let lift = Vec3::Y * laid.layer * LAYER_GAP * span as f32;
                geometry
                    .push_polygon(piece.into_iter().map(|point| vertex(point + lift, laid.color)));
            }
        }
    }
}

/// Clips a convex polygon to the `inward` side of the vertical plane through `corner`.
fn clip_polygon(polygon: Vec<Vec3>, (corner, inward): (Vec2, Vec2)) -> Vec<Vec3> {
    let depth = |point: &Vec3| inward.dot(point.xz() - corner);
    let sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let mut clipped = Vec::new();
    for (from, to) in sides {
        let start = depth(from);
        let end = depth(to);
        if start > 0.0 {
            clipped.push(*from);
        }
        if (start > 0.0) != (end > 0.0) {
            clipped.push(from.lerp(*to, start / (start - end)));
        }
    }
    clipped
}
