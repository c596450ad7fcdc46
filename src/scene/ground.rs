//! The terrain as faceted chunks, each at three levels of detail.

use glam::{Affine3A, UVec2, Vec3, Vec3Swizzles};

use crate::base::{Rng, Srgb, smoothstep};
use crate::content::Palette;
use crate::content::map::Terrain;
use crate::render::{Geometry, Level, Material, Mesh, Placed, Scenery, Vertex};

const CHUNK_CELLS: u32 = 16;
/// How many cells one facet spans, and the distance up to which that level is drawn.
const LEVELS: [(u32, f32); 3] = [(1, 110.0), (2, 320.0), (4, f32::INFINITY)];
/// A wall this deep hangs from each chunk's edge, to hide the cracks between levels.
const SKIRT_DEPTH: f32 = 3.0;
/// How much neighbouring facets differ in brightness.
const MOTTLE: f32 = 0.035;
/// Patches of dry grass follow the same noise as the woods, this many times as fine.
const DRY_FINENESS: f32 = 3.7;

struct Painter<'a> {
    terrain: &'a Terrain,
    meadow: Vec3,
    dry: Vec3,
    forest_floor: Vec3,
    earth: Vec3,
    rock: Vec3,
}

pub fn add(terrain: &Terrain, palette: &Palette, scenery: &mut Scenery) {
    let color = |name: &str| Vec3::from(palette.color(name).0.map(f32::from));
    let painter = Painter {
        terrain,
        meadow: color("meadow"),
        dry: color("dry_grass"),
        forest_floor: color("moss"),
        earth: color("earth"),
        rock: color("slate"),
    };
    let starts = || (0..terrain.cells).step_by(CHUNK_CELLS as usize);
    for corner in starts().flat_map(|x| starts().map(move |z| UVec2::new(x, z))) {
        let levels =
            LEVELS.map(|(span, until)| Level { until, geometry: painter.chunk(corner, span) });
        let mesh = scenery.add(Mesh { levels: levels.into(), casts_shadow: false });
        scenery.props.push(Placed::new(mesh, Affine3A::IDENTITY));
    }
}

impl Painter<'_> {
    fn chunk(&self, corner: UVec2, span: u32) -> Geometry {
        let mut geometry = Geometry::default();
        let node = |x: u32, z: u32| self.terrain.node(corner + UVec2::new(x, z));
        let steps = || (0..CHUNK_CELLS).step_by(span as usize);
        for (x, z) in steps().flat_map(|x| steps().map(move |z| (x, z))) {
            let (south, east) = (node(x, z + span), node(x + span, z));
            for facet in [[node(x, z), south, east], [south, node(x + span, z + span), east]] {
                let normal = (facet[1] - facet[0]).cross(facet[2] - facet[0]).normalize_or(Vec3::Y);
                let look = self.look((facet[0] + facet[1] + facet[2]) / 3.0, normal);
                geometry.polygon(facet.map(|corner| look.at(corner, 1.0, 0.0)));
            }
        }
        const END: u32 = CHUNK_CELLS;
        for (from, to) in steps().map(|from| (from, from + span)) {
            let edges = [
                [node(from, 0), node(to, 0)],
                [node(END, from), node(END, to)],
                [node(to, END), node(from, END)],
                [node(0, to), node(0, from)],
            ];
            for [a, b] in edges {
                let (look, down) = (self.look(a, Vec3::Y), Vec3::NEG_Y * SKIRT_DEPTH);
                geometry
                    .polygon([a, b, b + down, a + down].map(|corner| look.at(corner, 1.0, 0.0)));
            }
        }
        geometry
    }

    fn look(&self, center: Vec3, normal: Vec3) -> Vertex {
        let mut rng = Rng::keyed(&[center.x, center.z].map(|it| u64::from(it.to_bits())));
        let dryness = self.terrain.woodedness(center.xz() * DRY_FINENESS) + 0.12 * rng.signed();
        let slope = 1.0 - normal.y + 0.03 * rng.signed();
        let color = self
            .meadow
            .lerp(self.dry, 0.8 * smoothstep(-0.15, 0.7, dryness))
            .lerp(
                self.forest_floor,
                0.75 * smoothstep(-0.05, 0.4, self.terrain.woodedness(center.xz())),
            )
            .lerp(self.earth, 0.8 * smoothstep(0.1, 0.2, slope))
            .lerp(self.rock, smoothstep(0.26, 0.34, slope));
        let color = color * (1.0 + MOTTLE * rng.signed());
        Vertex::painted(normal, Srgb(color.to_array().map(|it| it as u8)), Material::Ground, 0.0)
    }
}
