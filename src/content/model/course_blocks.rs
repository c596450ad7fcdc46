//! The models of a course's blocks, made from their sizes.

use glam::{UVec2, Vec3};

use super::{ConvexHullDef, FaceVertex, Ladder, Model, ModelFace, PartLod, SurfaceFinish};
use crate::base::{Aabb, Rng, Srgb, smoothstep};
use crate::content::map::{CourseBlock, CourseBlockKind};
use crate::content::{Palette, SurfaceKind};

/// Metres: a rock's facet along and up, and how far its corners stand out of a face.
const FACET_SIZE: [f32; 2] = [2.4, 1.5];
const RELIEF: f32 = 0.95;
const STRATA: [&str; 5] = ["slate", "old_rust", "slate", "zinc", "asphalt"];
const CAVE_STRATA: [&str; 5] = ["slate", "zinc", "slate", "concrete", "slate"];
const TURF_THICKNESS: f32 = 0.4;

struct BlockModelBuilder<'a> {
    model: Model,
    palette: &'a Palette,
    /// The model's origin, in the level.
    origin: Vec3,
    rng: Rng,
}

fn box_corners(Aabb { min, max }: Aabb) -> [Vec3; 8] {
    std::array::from_fn(|it| {
        Vec3::select(glam::BVec3::new(it & 1 != 0, it & 2 != 0, it & 4 != 0), max, min)
    })
}

/// With its origin in the middle of the block.
pub fn course_block_model(block: &CourseBlock, palette: &Palette) -> Model {
    let bounds @ Aabb { min, max } = block.bounds();
    let rng = Rng::keyed(&[min.x.to_bits().into(), max.y.to_bits().into()]);
    let mut mason =
        BlockModelBuilder { model: Model::default(), palette, origin: bounds.center(), rng };
    match block.kind {
        CourseBlockKind::Cliff => {
            mason.rock(Aabb { max: max - Vec3::Y * TURF_THICKNESS / 2.0, min }, &STRATA);
            mason.slab(
                Aabb {
                    min: min.with_y(max.y - TURF_THICKNESS) - Vec3::X * 0.12,
                    max: max + Vec3::new(0.12, 0.0, 0.35),
                },
                "meadow",
                SurfaceFinish::Ground,
            );
        }
        CourseBlockKind::Rock => mason.rock(bounds, &CAVE_STRATA),
        CourseBlockKind::Planks => mason.planks(bounds),
        CourseBlockKind::Stakes => mason.stakes(bounds),
        CourseBlockKind::Holds => mason.holds(bounds),
    }
    let BlockModelBuilder { mut model, origin, .. } = mason;
    if !matches!(block.kind, CourseBlockKind::Stakes | CourseBlockKind::Holds) {
        let surface = match block.kind {
            CourseBlockKind::Planks => SurfaceKind::Wood,
            CourseBlockKind::Rock => SurfaceKind::Stone,
            _ => SurfaceKind::Earth,
        };
        let points = box_corners(bounds).map(|it| it - origin).into();
        model.hulls.push(ConvexHullDef { points, surface, is_opaque: false });
    }
    model.bounds =
        Aabb::from_points(model.faces.iter().flat_map(|it| &it.vertices).map(|it| it.position));
    model
}

/// `step` or a little less apart, from `from` to `to`.
fn subdivide(from: f32, to: f32, step: f32) -> impl Iterator<Item = [f32; 2]> + Clone {
    let count = ((to - from) / step).ceil().max(1.0);
    (0..count as u32).map(move |it| [it, it + 1].map(|it| from + (to - from) * it as f32 / count))
}

impl BlockModelBuilder<'_> {
    /// Anticlockwise from outside. Each face is a little lighter or darker than the next.
    fn face(&mut self, points: &[Vec3], color: &str, finish: SurfaceFinish) {
        let normal = (points[1] - points[0]).cross(points[2] - points[0]).normalize_or(Vec3::Y);
        let mottle =
            if finish == SurfaceFinish::Matte { 1.0 + 0.12 * self.rng.signed() } else { 1.0 };
        let corner = |at: &Vec3| FaceVertex {
            position: *at - self.origin,
            exposure: 0.65 + 0.35 * smoothstep(0.0, 2.5, at.y),
            sway: 0.0,
        };
        self.model.faces.push(ModelFace {
            vertices: points.iter().map(corner).collect(),
            normal,
            color: Srgb::from_linear(self.palette.color(color).to_linear() * mottle),
            gloss: 0.0,
            finish,
            lod: PartLod::Always,
            joint: None,
            textured: None,
        });
    }

    fn slab(&mut self, bounds: Aabb, color: &str, finish: SurfaceFinish) {
        let all = box_corners(bounds);
        for side in
            [[4, 5, 7, 6], [1, 0, 2, 3], [5, 1, 3, 7], [0, 4, 6, 2], [6, 7, 3, 2], [0, 1, 5, 4]]
        {
            self.face(&side.map(|it| all[it]), color, finish);
        }
    }

    fn rock(&mut self, bounds: Aabb, strata: &[&str; 5]) {
        let all = box_corners(bounds);
        // Where people walk and climb, it stays nearly as flat as its solid.
        for ([corner, along, up], relief) in [
            ([4, 5, 6], RELIEF),
            ([5, 1, 7], 0.1),
            ([0, 4, 2], 0.1),
            ([6, 7, 2], 0.0),
            ([0, 1, 4], 0.2),
        ] {
            self.facets(
                all[corner],
                [all[along] - all[corner], all[up] - all[corner]],
                relief,
                strata,
            );
        }
        self.face(&[1, 0, 2, 3].map(|it| all[it]), strata[0], SurfaceFinish::Matte);
    }

    /// Its rim stays where it is, so that no crack opens to the next.
    fn facets(&mut self, corner: Vec3, sides: [Vec3; 2], relief: f32, strata: &[&str; 5]) {
        let counts = UVec2::from(
            [0, 1].map(|it| (sides[it].length() / FACET_SIZE[it]).ceil().max(2.0) as u32),
        );
        let outward = sides[0].cross(sides[1]).normalize();
        let node = |x: u32, y: u32| {
            let mut rng = Rng::keyed(&[x.into(), y.into(), corner.x.to_bits().into()]);
            let is_inside = f32::from(!x.is_multiple_of(counts.x) && !y.is_multiple_of(counts.y));
            let [x, y] = [(x, counts.x), (y, counts.y)]
                .map(|(it, count)| (it as f32 + 0.3 * rng.signed() * is_inside) / count as f32);
            corner + sides[0] * x + sides[1] * y + outward * relief * rng.unit() * is_inside
        };
        for (x, y) in (0..counts.x).flat_map(|x| (0..counts.y).map(move |y| (x, y))) {
            let [a, b, c, d] = [node(x, y), node(x + 1, y), node(x + 1, y + 1), node(x, y + 1)];
            let color = strata[((a.y + c.y + a.x * 0.12) / 5.0).rem_euclid(5.0) as usize % 5];
            for it in [[a, b, c], [a, c, d]].iter() {
                self.face(it, color, SurfaceFinish::Matte);
            }
        }
    }

    /// A deck, on posts that stand behind the player's way.
    fn planks(&mut self, Aabb { min, max }: Aabb) {
        let part = |[from, to]: [f32; 2], y: [f32; 2], z: [f32; 2]| Aabb {
            min: Vec3::new(from, y[0], z[0]),
            max: Vec3::new(to, y[1], z[1]),
        };
        for [from, to] in subdivide(min.x, max.x, 0.55) {
            self.slab(
                part([from + 0.02, to - 0.02], [max.y - 0.14, max.y], [min.z, max.z + 0.1]),
                "plank",
                SurfaceFinish::Matte,
            );
        }
        self.slab(
            part([min.x + 0.05, max.x - 0.05], [min.y, max.y - 0.14], [min.z + 0.1, max.z - 0.1]),
            "timber",
            SurfaceFinish::Matte,
        );
        self.slab(
            part([min.x, max.x], [max.y + 0.85, max.y + 0.97], [min.z - 0.1, min.z]),
            "timber",
            SurfaceFinish::Matte,
        );
        for x in subdivide(min.x + 0.3, max.x - 0.3, 4.0).map(|it| it[0]).chain([max.x - 0.3]) {
            self.slab(
                part([x - 0.15, x + 0.15], [-3.0, max.y + 1.1], [min.z - 0.3, min.z]),
                "bark",
                SurfaceFinish::Matte,
            );
        }
    }

    fn stakes(&mut self, Aabb { min, max }: Aabb) {
        for ([x, _], [z, _]) in subdivide(min.x + 0.25, max.x, 0.55)
            .flat_map(|x| subdivide(min.z, max.z, 0.9).map(move |z| (x, z)))
        {
            let foot = Vec3::new(x + 0.1 * self.rng.signed(), min.y, z);
            let tip = foot
                + Vec3::new(
                    0.2 * self.rng.signed(),
                    (max.y - min.y) * self.rng.between(1.0, 1.5),
                    0.0,
                );
            let ring =
                [Vec3::X, Vec3::NEG_Z, Vec3::NEG_X, Vec3::Z, Vec3::X].map(|it| foot + it * 0.2);
            for pair in ring.windows(2) {
                let [left, right] = [pair[0], pair[1]].map(|it| it.lerp(tip, 0.6));
                self.face(&[pair[0], pair[1], right, left], "plank", SurfaceFinish::Matte);
                self.face(&[left, right, tip], "signal_red", SurfaceFinish::Matte);
            }
        }
    }

    fn holds(&mut self, Aabb { min, max }: Aabb) {
        for [y, _] in subdivide(min.y + 0.5, max.y, 0.7) {
            let reach = self.rng.between(0.3, 0.45);
            self.slab(
                Aabb {
                    min: Vec3::new(max.x - reach, y, -1.3),
                    max: Vec3::new(max.x + 0.3, y + 0.16, 0.1),
                },
                "orange",
                SurfaceFinish::Matte,
            );
        }
        let [foot, top] = [Vec3::new(max.x - 0.55, min.y, 0.0), Vec3::new(max.x + 0.6, max.y, 0.0)]
            .map(|it| it - self.origin);
        self.model.attachments.ladders.push(Ladder { foot, top });
    }
}
