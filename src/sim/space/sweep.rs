//! Moving a ball or an upright capsule until it touches something.
//!
//! rapier's own shape cast now and then misses a face that it starts close to, and a body then falls
//! through it. This measures from the shape's core, a point or a segment, which is always a radius
//! away from any solid. The distance to a convex solid is convex along a line, so Newton's method
//! closes in on the touch and can never pass it.

use glam::Vec3;
use rapier3d::geometry::{Aabb, Segment, Shape, SharedShape};
use rapier3d::math::Pose;
use rapier3d::parry::query::{self, PointQuery};

use super::planes::nearest_on_a_face;
use super::{Among, Contact, Ray, Space};

/// Metres within which a shape touches.
const TOUCHING: f32 = 1e-5;
/// A shape that nears a solid by less than this for each metre moves along it.
const GRAZING: f32 = 1e-5;
/// Metres by which a shape may seem to overlap what it was placed against, far from the origin.
const ROUNDING: f32 = 2e-4;
/// Metres from a face, beyond which a shape surely misses its solid. A walker is further than this above the floor.
const APART: f32 = 1e-3;
const MOST_STEPS: usize = 16;

/// All that is within `radius` of an upright segment, which may be a point.
#[derive(Clone, Copy)]
pub struct Pill {
    pub half_height: f32,
    pub radius: f32,
}

/// The nearest point of a solid, relative to where the sweep starts.
struct Nearest {
    point: Vec3,
    /// From there to the core.
    away: Vec3,
}

impl Pill {
    fn bounds(self, from: Vec3, to: Vec3) -> Aabb {
        let extent = Vec3::splat(self.radius) + Vec3::Y * self.half_height;
        Aabb::new(from.min(to) - extent, from.max(to) + extent)
    }

    /// `None` if the core is inside.
    fn nearest(self, center: Vec3, pose: &Pose, solid: &dyn Shape) -> Option<Nearest> {
        if let Some([point, away]) = nearest_on_a_face(center, self.half_height, pose, solid) {
            return Some(Nearest { point, away });
        }
        let core = Segment::new(Vec3::NEG_Y * self.half_height, Vec3::Y * self.half_height);
        let found = query::contact(&Pose::from_translation(center), &core, pose, solid, f32::MAX);
        let found = found.ok()?.filter(|it| it.dist > 0.0)?;
        Some(Nearest { point: found.point2, away: found.normal2 * found.dist })
    }

    /// Of a convex solid.
    pub fn clears(self, center: Vec3, pose: Pose, solid: &SharedShape) -> bool {
        let found = self.nearest(Vec3::ZERO, &seen_from(center, pose), &**solid);
        found.is_some_and(|it| it.away.length() >= self.radius - ROUNDING)
    }

    /// How far along `direction` it first touches the convex solid that `nearest` measures.
    fn touch(
        self,
        direction: Vec3,
        range: f32,
        nearest: impl Fn(Vec3) -> Option<Nearest>,
    ) -> Option<(f32, Nearest)> {
        let mut travelled = 0.0;
        for step in 1.. {
            let found = nearest(direction * travelled)?;
            let (normal, distance) = found.away.normalize_and_length();
            let gap = distance - self.radius;
            let closing = -normal.dot(direction);
            if closing < GRAZING || gap > closing * (range - travelled) {
                break;
            }
            if gap < TOUCHING || step == MOST_STEPS {
                return Some((travelled, found));
            }
            travelled += gap / closing;
        }
        None
    }
}

/// Numbers stay precise when they are relative to `origin`.
fn seen_from(origin: Vec3, pose: Pose) -> Pose {
    Pose::from_parts(pose.translation - origin, pose.rotation)
}

impl Space {
    /// What `pill` starts in counts only if it moves further in. Terrain meets only its centre's ball.
    pub(super) fn sweep(&self, among: Among, pill: Pill, path: Ray, range: f32) -> Option<Contact> {
        let bounds = pill.bounds(path.origin, path.at(range));
        let mut first: Option<Contact> = None;
        let way = [path.origin, path.at(range)];
        for block in self.blocks(among, bounds) {
            if block.is_apart_from(way, pill.half_height, pill.radius + APART) {
                continue;
            }
            let pose = seen_from(path.origin, block.pose);
            let mut meet = |nearest: &dyn Fn(Vec3) -> Option<Nearest>| {
                let range = first.map_or(range, |first| first.distance);
                if let Some((distance, found)) = pill.touch(path.direction, range, nearest) {
                    let point = path.origin + found.point;
                    let normal = found.away.normalize();
                    first = Some(Contact {
                        distance,
                        point,
                        normal,
                        surface: block.surface,
                        piece: block.piece(),
                        prop: None,
                    });
                }
            };
            let Some(terrain) = block.shape.as_heightfield() else {
                meet(&|center| pill.nearest(center, &pose, &**block.shape));
                continue;
            };
            let local = bounds.translated(-block.pose.translation);
            terrain.map_elements_in_local_aabb(&local, &mut |_, facet| {
                let facet = facet.transformed(&pose);
                meet(&|center| {
                    let point = facet.project_local_point(center, true).point;
                    (point != center).then(|| Nearest { point, away: center - point })
                });
            });
        }
        first
    }

    /// Whether `pill` is clear of every solid but the terrain.
    pub(super) fn has_room(&self, pill: Pill, center: Vec3) -> bool {
        self.blocks(Among::AllButTerrain, pill.bounds(center, center))
            .all(|it| pill.clears(center, it.pose, it.shape))
    }
}
