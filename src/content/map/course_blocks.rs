//! Procedural models for a course's blocks, built from their sizes.

use glam::{BVec3, Vec3};

use super::{CourseBlock, CourseBlockKind};
use crate::base::{Aabb, Rng, Srgb, smoothstep};
use crate::content::model::{
    ConvexHullDef, FaceVertex, Ladder, Model, ModelFace, PartLod, SurfaceFinish,
};
use crate::content::{Palette, SurfaceKind};

// These are in metres.
const FACET_WIDTH: f32 = 2.4;
const FACET_HEIGHT: f32 = 1.5;
const TURF_THICKNESS: f32 = 0.4;
/// The furthest that a vertex stands out of the rock face toward the camera, in metres.
const FRONT_RELIEF: f32 = 0.95;

// Rock is banded in these palette colours.
const CLIFF_STRATA: [&str; 5] = ["slate", "old_rust", "slate", "zinc", "asphalt"];
const CAVE_STRATA: [&str; 5] = ["slate", "zinc", "slate", "concrete", "slate"];

/// The model's origin is the centre of the block.
pub fn course_block_model(block: &CourseBlock, palette: &Palette) -> Model {
    let bounds = block.bounds();
    let origin = bounds.center();
    let rng = Rng::keyed(&[bounds.min.x.to_bits().into(), bounds.max.y.to_bits().into()]);
    let mut builder = CourseBlockModelBuilder { model: Model::default(), palette, origin, rng };
    match block.kind {
        CourseBlockKind::Cliff => builder.add_cliff(bounds),
        CourseBlockKind::Rock => builder.add_rock(bounds, &CAVE_STRATA),
        CourseBlockKind::Planks => builder.add_planks(bounds),
        CourseBlockKind::Stakes => builder.add_stakes(bounds),
        CourseBlockKind::Holds => builder.add_holds(bounds),
    }
    let mut model = builder.model;
    if let Some(surface) = collider_surface(block.kind) {
        let points = box_corners(bounds).map(|corner| corner - origin).into();
        model.hulls.push(ConvexHullDef { points, surface, is_opaque: false });
    }
    model.update_bounds();
    model
}

/// Returns `None` for a kind of block that has no collider.
fn collider_surface(kind: CourseBlockKind) -> Option<SurfaceKind> {
    match kind {
        CourseBlockKind::Cliff => Some(SurfaceKind::Earth),
        CourseBlockKind::Rock => Some(SurfaceKind::Stone),
        CourseBlockKind::Planks => Some(SurfaceKind::Wood),
        CourseBlockKind::Stakes | CourseBlockKind::Holds => None,
    }
}

/// Bits 0, 1 and 2 of a corner's index select the maximum X, Y and Z.
fn box_corners(Aabb { min, max }: Aabb) -> [Vec3; 8] {
    std::array::from_fn(|index| {
        Vec3::select(BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0), max, min)
    })
}

/// Splits `from..to` into equal intervals that are at most `max_step` long.
fn subdivide(from: f32, to: f32, max_step: f32) -> impl Iterator<Item = [f32; 2]> {
    let count = ((to - from) / max_step).ceil().max(1.0);
    let boundary = move |index: u32| from + (to - from) * index as f32 / count;
    (0..count as u32).map(move |index| [boundary(index), boundary(index + 1)])
}

/// The builder takes positions in the level's space.
struct CourseBlockModelBuilder<'a> {
    model: Model,
    palette: &'a Palette,
    /// The model's origin, in the level's space.
    origin: Vec3,
    rng: Rng,
}

impl CourseBlockModelBuilder<'_> {
    /// `points` run anticlockwise as seen from outside. A matte face gets a random brightness.
    fn add_face(&mut self, points: &[Vec3], color: &str, finish: SurfaceFinish) {
        let normal = (points[1] - points[0]).cross(points[2] - points[0]).normalize_or(Vec3::Y);
        let brightness =
            if finish == SurfaceFinish::Matte { 1.0 + 0.12 * self.rng.signed() } else { 1.0 };
        let vertex = |point: &Vec3| FaceVertex {
            position: *point - self.origin,
            exposure: 0.65 + 0.35 * smoothstep(0.0, 2.5, point.y),
            sway: 0.0,
        };
        self.model.faces.push(ModelFace {
            vertices: points.iter().map(vertex).collect(),
            normal,
            color: Srgb::from_linear(self.palette.color(color).to_linear() * brightness),
            gloss: 0.0,
            finish,
            lod: PartLod::Always,
            joint: None,
            textured: None,
        });
    }

    fn add_box(&mut self, bounds: Aabb, color: &str, finish: SurfaceFinish) {
        const SIDES: [[usize; 4]; 6] =
            [[4, 5, 7, 6], [1, 0, 2, 3], [5, 1, 3, 7], [0, 4, 6, 2], [6, 7, 3, 2], [0, 1, 5, 4]];
        let corners = box_corners(bounds);
        for side in SIDES {
            self.add_face(&side.map(|index| corners[index]), color, finish);
        }
    }

    fn add_cliff(&mut self, Aabb { min, max }: Aabb) {
        self.add_rock(Aabb { min, max: max - Vec3::Y * TURF_THICKNESS / 2.0 }, &CLIFF_STRATA);
        let turf = Aabb {
            min: min.with_y(max.y - TURF_THICKNESS) - Vec3::X * 0.12,
            max: max + Vec3::new(0.12, 0.0, 0.35),
        };
        self.add_box(turf, "meadow", SurfaceFinish::Ground);
    }

    fn add_rock(&mut self, bounds: Aabb, strata: &[&str; 5]) {
        let corners = box_corners(bounds);
        // These are the front, east, west, top and bottom. The sides that players walk on or climb
        // stay nearly as flat as the collider.
        for ([start, along, up], relief) in [
            ([4, 5, 6], FRONT_RELIEF),
            ([5, 1, 7], 0.1),
            ([0, 4, 2], 0.1),
            ([6, 7, 2], 0.0),
            ([0, 1, 4], 0.2),
        ] {
            let edges = [corners[along] - corners[start], corners[up] - corners[start]];
            self.add_faceted_side(corners[start], edges, relief, strata);
        }
        let back = [1, 0, 2, 3].map(|index| corners[index]);
        self.add_face(&back, strata[0], SurfaceFinish::Matte);
    }

    /// Adds a jittered grid of triangles. Its border stays in place, so that no crack opens between
    /// one side and the next.
    fn add_faceted_side(
        &mut self,
        start: Vec3,
        [along, up]: [Vec3; 2],
        relief: f32,
        strata: &[&str; 5],
    ) {
        let columns = (along.length() / FACET_WIDTH).ceil().max(2.0) as u32;
        let rows = (up.length() / FACET_HEIGHT).ceil().max(2.0) as u32;
        let outward = along.cross(up).normalize();
        let node = |x: u32, y: u32| {
            let mut rng = Rng::keyed(&[x.into(), y.into(), start.x.to_bits().into()]);
            let is_on_border = x.is_multiple_of(columns) || y.is_multiple_of(rows);
            let jitter = if is_on_border { 0.0 } else { 1.0 };
            let u = (x as f32 + 0.3 * rng.signed() * jitter) / columns as f32;
            let v = (y as f32 + 0.3 * rng.signed() * jitter) / rows as f32;
            start + along * u + up * v + outward * relief * rng.unit() * jitter
        };
        for x in 0..columns {
            for y in 0..rows {
                let [a, b, c, d] = [node(x, y), node(x + 1, y), node(x + 1, y + 1), node(x, y + 1)];
                let color = strata[((a.y + c.y + a.x * 0.12) / 5.0).rem_euclid(5.0) as usize % 5];
                self.add_face(&[a, b, c], color, SurfaceFinish::Matte);
                self.add_face(&[a, c, d], color, SurfaceFinish::Matte);
            }
        }
    }

    /// Adds a deck, with a rail and posts behind the player's path.
    fn add_planks(&mut self, Aabb { min, max }: Aabb) {
        let spanning = |x: [f32; 2], y: [f32; 2], z: [f32; 2]| Aabb {
            min: Vec3::new(x[0], y[0], z[0]),
            max: Vec3::new(x[1], y[1], z[1]),
        };
        for [from, to] in subdivide(min.x, max.x, 0.55) {
            let plank =
                spanning([from + 0.02, to - 0.02], [max.y - 0.14, max.y], [min.z, max.z + 0.1]);
            self.add_box(plank, "plank", SurfaceFinish::Matte);
        }
        let beam = spanning(
            [min.x + 0.05, max.x - 0.05],
            [min.y, max.y - 0.14],
            [min.z + 0.1, max.z - 0.1],
        );
        self.add_box(beam, "timber", SurfaceFinish::Matte);
        let rail = spanning([min.x, max.x], [max.y + 0.85, max.y + 0.97], [min.z - 0.1, min.z]);
        self.add_box(rail, "timber", SurfaceFinish::Matte);
        let last_post = max.x - 0.3;
        for x in subdivide(min.x + 0.3, last_post, 4.0).map(|[from, _]| from).chain([last_post]) {
            let post = spanning([x - 0.15, x + 0.15], [-3.0, max.y + 1.1], [min.z - 0.3, min.z]);
            self.add_box(post, "bark", SurfaceFinish::Matte);
        }
    }

    fn add_stakes(&mut self, Aabb { min, max }: Aabb) {
        for [x, _] in subdivide(min.x + 0.25, max.x, 0.55) {
            for [z, _] in subdivide(min.z, max.z, 0.9) {
                let foot = Vec3::new(x + 0.1 * self.rng.signed(), min.y, z);
                let lean = 0.2 * self.rng.signed();
                let height = (max.y - min.y) * self.rng.between(1.0, 1.5);
                self.add_stake(foot, foot + Vec3::new(lean, height, 0.0));
            }
        }
    }

    fn add_stake(&mut self, foot: Vec3, tip: Vec3) {
        let ring =
            [Vec3::X, Vec3::NEG_Z, Vec3::NEG_X, Vec3::Z, Vec3::X].map(|out| foot + out * 0.2);
        for base in ring.windows(2) {
            let left = base[0].lerp(tip, 0.6);
            let right = base[1].lerp(tip, 0.6);
            self.add_face(&[base[0], base[1], right, left], "plank", SurfaceFinish::Matte);
            self.add_face(&[left, right, tip], "signal_red", SurfaceFinish::Matte);
        }
    }

    fn add_holds(&mut self, Aabb { min, max }: Aabb) {
        for [y, _] in subdivide(min.y + 0.5, max.y, 0.7) {
            let depth = self.rng.between(0.3, 0.45);
            let hold = Aabb {
                min: Vec3::new(max.x - depth, y, -1.3),
                max: Vec3::new(max.x + 0.3, y + 0.16, 0.1),
            };
            self.add_box(hold, "orange", SurfaceFinish::Matte);
        }
        self.model.attachments.ladders.push(Ladder {
            foot: Vec3::new(max.x - 0.55, min.y, 0.0) - self.origin,
            top: Vec3::new(max.x + 0.6, max.y, 0.0) - self.origin,
        });
    }
}
