//! The terrain as faceted chunks, each at three levels of detail, with its paving laid on each.

mod colors;
mod facets;

pub use colors::Colors;
use facets::CHUNK_CELLS;
use glam::{Affine3A, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::water::{OPAQUE_DEPTH, UNDERWATER_SIGHT};
use crate::base::{Bounds, Srgb};
use crate::content::Palette;
use crate::content::map::{Layout, Patch};
use crate::profile::Kind;
use crate::render::{Geometry, Level, Material, Mesh, Placed, Reach, Scenery, Style, Vertex};

/// How many cells one square spans, and the least distance from which that level is drawn.
const LEVELS: [(u32, f32); 3] = [(1, 0.0), (2, 110.0), (4, 300.0)];
/// A level is used only from where it strays from the true ground by less than this many radians.
const TOLERATED_ERROR: f32 = 0.005;
/// Metres between one layer of paving and the next, at the finest level.
const LAYER_GAP: f32 = 0.007;

/// A patch, with how many layers above the ground it lies.
struct Laid<'a> {
    patch: &'a Patch,
    color: Srgb,
    layer: f32,
}

struct Builder<'a> {
    layout: &'a Layout,
    colors: &'a Colors<'a>,
    paving: Vec<Laid<'a>>,
}

/// Returns the sea bed that no eye above the water can see, for the scene to place when it dives.
pub fn add(
    layout: &Layout,
    colors: &Colors,
    palette: &Palette,
    scenery: &mut Scenery,
) -> Vec<Placed> {
    let builder = Builder { layout, colors, paving: stack(&layout.paving, palette) };
    let starts = || (0..layout.terrain.cells).step_by(CHUNK_CELLS as usize);
    let mut deeps = Vec::new();
    for corner in starts().flat_map(|x| starts().map(move |z| UVec2::new(x, z))) {
        let ground = chunk(builder.levels(corner), scenery);
        scenery.props.extend(ground);
        deeps.extend(chunk(vec![builder.deep(corner)], scenery));
    }
    deeps
}

fn chunk(levels: Vec<Level>, scenery: &mut Scenery) -> Option<Placed> {
    let name = "terrain".into();
    let kind = Kind::Terrain;
    let style = Style::Painted;
    let is_empty = levels[0].geometry.is_empty();
    let mesh =
        (!is_empty).then(|| scenery.add(Mesh { name, kind, levels, casts_shadow: false, style }));
    Some(Placed::new(mesh?, Affine3A::IDENTITY))
}

fn overlaps(patch: &Patch, min: Vec2, max: Vec2) -> bool {
    patch.min.cmplt(max).all() && min.cmplt(patch.max).all()
}

/// Lifts each patch above the earlier ones of another colour that it may touch.
fn stack<'a>(patches: &'a [Patch], palette: &Palette) -> Vec<Laid<'a>> {
    let mut laid: Vec<Laid> = Vec::new();
    for patch in patches {
        let color = palette.color(&patch.color);
        let under =
            laid.iter().filter(|it| it.color != color && overlaps(it.patch, patch.min, patch.max));
        laid.push(Laid { patch, color, layer: under.map(|it| it.layer).fold(0.0, f32::max) + 1.0 });
    }
    laid
}

impl Builder<'_> {
    fn levels(&self, corner: UVec2) -> Vec<Level> {
        let terrain = &self.layout.terrain;
        let [min, max] = [corner, corner + CHUNK_CELLS].map(|it| terrain.node(it).xz());
        let paving: Vec<&Laid> =
            self.paving.iter().filter(|it| overlaps(it.patch, min, max)).collect();
        let mut levels: Vec<Level> = Vec::new();
        for (span, nearest) in LEVELS {
            let mut facets = facets::of(terrain, corner, span);
            facets.retain(|facet| !facet.iter().all(|&corner| self.is_unseen(corner)));
            if let Some(finer) = levels.last_mut() {
                finer.reach =
                    Reach::cover(nearest.max(facets::error(terrain, &facets) / TOLERATED_ERROR));
            }
            let mut geometry = Geometry::default();
            for facet in facets {
                self.add_facet(facet, &paving, span, &mut geometry);
            }
            levels.push(Level { reach: Reach::ENDLESS, geometry });
        }
        levels
    }

    fn deep(&self, corner: UVec2) -> Level {
        let mut geometry = Geometry::default();
        for facet in facets::of(&self.layout.terrain, corner, 1) {
            if facet.iter().all(|&corner| self.is_unseen(corner)) {
                self.add_facet(facet, &[], 1, &mut geometry);
            }
        }
        Level { reach: Reach::cover(UNDERWATER_SIGHT), geometry }
    }

    fn is_unseen(&self, point: Vec3) -> bool {
        self.layout.terrain.sea_level.is_some_and(|sea| point.y < sea - OPAQUE_DEPTH - 1.0)
    }

    fn add_facet(&self, facet: [Vec3; 3], paving: &[&Laid], span: u32, geometry: &mut Geometry) {
        let normal = (facet[1] - facet[0]).cross(facet[2] - facet[0]).normalize_or(Vec3::Y);
        let vertex = |corner: Vec3, color: Srgb| {
            Vertex::painted(normal, color, Material::Ground, 0.0).at(
                corner,
                self.layout.outdoor_exposure(corner),
                0.0,
            )
        };
        let colors = self.colors.facet(facet, normal);
        geometry.polygon([0, 1, 2].map(|corner| vertex(facet[corner], colors[corner])));
        let Bounds { min, max } = Bounds::around(facet);
        for laid in paving.iter().filter(|it| overlaps(it.patch, min.xz(), max.xz())) {
            let piece = laid.patch.edges().fold(facet.into(), clip);
            if piece.len() >= 3 {
                let lift = Vec3::Y * laid.layer * LAYER_GAP * span as f32;
                geometry.polygon(piece.into_iter().map(|corner| vertex(corner + lift, laid.color)));
            }
        }
    }
}

/// The part of a convex polygon that lies over the `inward` side of an edge through `corner`.
fn clip(polygon: Vec<Vec3>, (corner, inward): (Vec2, Vec2)) -> Vec<Vec3> {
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
