//! Moving a ball or an upright capsule until it touches something.
//!
//! rapier's own shape cast now and then misses a face that it starts close to, and a body then falls
//! through it. This measures from the shape's core, a point or a segment, which is always a radius
//! away from any solid. The distance to a convex solid is convex along a line, so Newton's method
//! closes in on the touch and can never pass it.

use glam::Vec3;
use rapier3d::geometry::{Aabb as ParryAabb, Segment, Shape, SharedShape};
use rapier3d::math::Pose;
use rapier3d::parry::query::{self, PointQuery};

use super::planes::nearest_on_a_face;
use super::{CollisionSpace, Ray, SolidContact, SolidFilter};

/// Metres within which a shape touches.
const TOUCHING: f32 = 1e-5;
/// A shape that nears a solid by less than this for each metre moves along it.
const GRAZING: f32 = 1e-5;
/// Metres by which a shape may seem to overlap what it was placed against, far from the origin.
const ROUNDING: f32 = 2e-4;
/// Metres from a face, beyond which a shape surely misses its solid. A walker is further than this above the floor.
const APART: f32 = 1e-3;
const MAX_ITERATIONS: usize = 16;

/// All that is within `radius` of an upright segment, which may be a point.
#[derive(Clone, Copy)]
pub struct UprightCapsule {
    pub half_height: f32,
    pub radius: f32,
}

/// The nearest point of a solid, relative to where the sweep starts.
struct ClosestPoint {
    point: Vec3,
    /// From there to the core.
    away: Vec3,
}

impl UprightCapsule {
    fn bounds(self, from: Vec3, to: Vec3) -> ParryAabb {
        let extent = Vec3::splat(self.radius) + Vec3::Y * self.half_height;
        ParryAabb::new(from.min(to) - extent, from.max(to) + extent)
    }

    /// `None` if the core is inside.
    fn closest_point(self, center: Vec3, pose: &Pose, solid: &dyn Shape) -> Option<ClosestPoint> {
        if let Some([point, away]) = nearest_on_a_face(center, self.half_height, pose, solid) {
            return Some(ClosestPoint { point, away });
        }
        let core = Segment::new(Vec3::NEG_Y * self.half_height, Vec3::Y * self.half_height);
        let found = query::contact(&Pose::from_translation(center), &core, pose, solid, f32::MAX);
        let found = found.ok()?.filter(|it| it.dist > 0.0)?;
        Some(ClosestPoint { point: found.point2, away: found.normal2 * found.dist })
    }

    /// Of a convex solid.
    pub fn clears(self, center: Vec3, pose: Pose, solid: &SharedShape) -> bool {
        let found = self.closest_point(Vec3::ZERO, &relative_to(center, pose), &**solid);
        found.is_some_and(|it| it.away.length() >= self.radius - ROUNDING)
    }

    /// How far along `direction` it first touches the convex solid that `nearest` measures.
    fn time_of_impact(
        self,
        direction: Vec3,
        range: f32,
        nearest: impl Fn(Vec3) -> Option<ClosestPoint>,
    ) -> Option<(f32, ClosestPoint)> {
        let mut travelled = 0.0;
        for step in 1.. {
            let found = nearest(direction * travelled)?;
            let (normal, distance) = found.away.normalize_and_length();
            let gap = distance - self.radius;
            let closing = -normal.dot(direction);
            if closing < GRAZING || gap > closing * (range - travelled) {
                break;
            }
            if gap < TOUCHING || step == MAX_ITERATIONS {
                return Some((travelled, found));
            }
            travelled += gap / closing;
        }
        None
    }
}

/// Numbers stay precise when they are relative to `origin`.
fn relative_to(origin: Vec3, pose: Pose) -> Pose {
    Pose::from_parts(pose.translation - origin, pose.rotation)
}

impl CollisionSpace {
    /// What `pill` starts in counts only if it moves further in. Terrain meets only its centre's ball.
    pub(super) fn sweep(
        &self,
        among: SolidFilter,
        pill: UprightCapsule,
        path: Ray,
        range: f32,
    ) -> Option<SolidContact> {
        let bounds = pill.bounds(path.origin, path.at(range));
        let mut first: Option<SolidContact> = None;
        let way = [path.origin, path.at(range)];
        for block in self.solids(among, bounds) {
            if block.is_separated_from(way, pill.half_height, pill.radius + APART) {
                continue;
            }
            let pose = relative_to(path.origin, block.pose);
            let mut meet = |nearest: &dyn Fn(Vec3) -> Option<ClosestPoint>| {
                let range = first.map_or(range, |first| first.distance);
                if let Some((distance, found)) = pill.time_of_impact(path.direction, range, nearest)
                {
                    let point = path.origin + found.point;
                    let normal = found.away.normalize();
                    first = Some(SolidContact {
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
                meet(&|center| pill.closest_point(center, &pose, &**block.shape));
                continue;
            };
            let local = bounds.translated(-block.pose.translation);
            terrain.map_elements_in_local_aabb(&local, &mut |_, facet| {
                let facet = facet.transformed(&pose);
                meet(&|center| {
                    let point = facet.project_local_point(center, true).point;
                    (point != center).then(|| ClosestPoint { point, away: center - point })
                });
            });
        }
        first
    }

    /// Whether `pill` is clear of every solid but the terrain.
    pub(super) fn has_room(&self, pill: UprightCapsule, center: Vec3) -> bool {
        self.solids(SolidFilter::AllButTerrain, pill.bounds(center, center))
            .all(|it| pill.clears(center, it.pose, it.shape))
    }
}
