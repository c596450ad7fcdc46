//! Shape casts of a ball or an upright capsule, by conservative advancement.
//!
//! rapier's own shape cast now and then misses a face that it starts close to, and a body then falls
//! through it. This measures from the shape's core, a point or a segment, which is always a radius
//! away from any solid. The distance to a convex solid is convex along a line, so Newton's method
//! closes in on the touch and can never pass it.

use glam::Vec3;
use rapier3d::geometry::{Aabb as ParryAabb, Segment, Shape, SharedShape};
use rapier3d::math::Pose;
use rapier3d::parry::query::{self, PointQuery};

use super::planes::closest_point_on_face;
use super::{CollisionSpace, Ray, SolidContact, SolidFilter};

/// A shape touches a solid within this many metres.
const TOUCHING: f32 = 1e-5;
/// A shape that nears a solid by less than this for each metre moves along it.
const GRAZING: f32 = 1e-5;
/// Far from the origin, a shape may seem to overlap what it was placed against by this many metres.
const ROUNDING: f32 = 2e-4;
/// A shape this many metres beyond a face surely misses its solid. A walking body is further above the floor.
const APART: f32 = 1e-3;
const MAX_ITERATIONS: usize = 16;

/// All that is within `radius` of an upright segment. With no height it is a ball.
#[derive(Clone, Copy)]
pub struct UprightCapsule {
    pub half_height: f32,
    pub radius: f32,
}

/// The closest point of a solid, relative to where the sweep starts.
struct ClosestPoint {
    point: Vec3,
    /// This vector leads from the point to the capsule's core.
    away: Vec3,
}

impl UprightCapsule {
    fn bounds(self, from: Vec3, to: Vec3) -> ParryAabb {
        let extent = Vec3::splat(self.radius) + Vec3::Y * self.half_height;
        ParryAabb::new(from.min(to) - extent, from.max(to) + extent)
    }

    /// Returns `None` if the core is inside the solid.
    fn closest_point(self, center: Vec3, pose: &Pose, solid: &dyn Shape) -> Option<ClosestPoint> {
        if let Some([point, away]) = closest_point_on_face(center, self.half_height, pose, solid) {
            return Some(ClosestPoint { point, away });
        }
        let core = Segment::new(Vec3::NEG_Y * self.half_height, Vec3::Y * self.half_height);
        let found = query::contact(&Pose::from_translation(center), &core, pose, solid, f32::MAX);
        let found = found.ok()?.filter(|contact| contact.dist > 0.0)?;
        Some(ClosestPoint { point: found.point2, away: found.normal2 * found.dist })
    }

    /// Whether the capsule at `center` is clear of a convex solid.
    pub fn clears(self, center: Vec3, pose: Pose, solid: &SharedShape) -> bool {
        let found = self.closest_point(Vec3::ZERO, &relative_to(center, pose), &**solid);
        found.is_some_and(|closest| closest.away.length() >= self.radius - ROUNDING)
    }

    /// Finds how far along `direction` the capsule first touches the convex solid that `closest` measures.
    fn time_of_impact(
        self,
        direction: Vec3,
        range: f32,
        closest: impl Fn(Vec3) -> Option<ClosestPoint>,
    ) -> Option<(f32, ClosestPoint)> {
        let mut travelled = 0.0;
        for step in 1.. {
            let found = closest(direction * travelled)?;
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
    /// A solid that `capsule` starts in counts only if it moves further in.
    /// Terrain meets only the ball about its centre.
    pub(super) fn sweep(
        &self,
        filter: SolidFilter,
        capsule: UprightCapsule,
        path: Ray,
        range: f32,
    ) -> Option<SolidContact> {
        let bounds = capsule.bounds(path.origin, path.at(range));
        let mut first: Option<SolidContact> = None;
        let ends = [path.origin, path.at(range)];
        for solid in self.solids(filter, bounds) {
            if solid.is_separated_from(ends, capsule.half_height, capsule.radius + APART) {
                continue;
            }
            let pose = relative_to(path.origin, solid.pose);
            let mut meet = |closest: &dyn Fn(Vec3) -> Option<ClosestPoint>| {
                let range = first.map_or(range, |first| first.distance);
                if let Some((distance, found)) =
                    capsule.time_of_impact(path.direction, range, closest)
                {
                    let point = path.origin + found.point;
                    let normal = found.away.normalize();
                    first = Some(SolidContact {
                        distance,
                        point,
                        normal,
                        surface: solid.surface,
                        piece: solid.piece(),
                        prop: None,
                    });
                }
            };
            let Some(terrain) = solid.shape.as_heightfield() else {
                meet(&|center| capsule.closest_point(center, &pose, &**solid.shape));
                continue;
            };
            let local = bounds.translated(-solid.pose.translation);
            terrain.map_elements_in_local_aabb(&local, &mut |_, triangle| {
                let triangle = triangle.transformed(&pose);
                meet(&|center| {
                    let point = triangle.project_local_point(center, true).point;
                    (point != center).then(|| ClosestPoint { point, away: center - point })
                });
            });
        }
        first
    }

    /// Whether `capsule` is clear of every solid but the terrain.
    pub(super) fn has_room(&self, capsule: UprightCapsule, center: Vec3) -> bool {
        self.solids(SolidFilter::AllButTerrain, capsule.bounds(center, center))
            .all(|solid| capsule.clears(center, solid.pose, solid.shape))
    }
}
