//! Queries on a convex solid by the planes of its faces. They are many times as fast as rapier's
//! general ones.

use glam::Vec3;
use rapier3d::geometry::Shape;
use rapier3d::math::Pose;

use super::{Ray, SolidRef};

/// Where a line is inside a solid, in metres along it, and the normal of the face that it enters by.
pub(super) struct LineIntersection {
    pub span: [f32; 2],
    pub normal: Vec3,
}

/// A point is on a face if it is no more than this many metres outside any other.
const ON_THE_FACE: f32 = 1e-6;

/// Lists each face's normal and its distance from the origin, in the solid's own space.
/// A vehicle's box has none.
fn planes_of(solid: &dyn Shape) -> impl Iterator<Item = (Vec3, f32)> {
    solid.as_convex_polyhedron().into_iter().flat_map(|hull| {
        hull.faces().iter().map(|face| {
            let vertex = hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize];
            (face.normal, hull.points()[vertex as usize].dot(face.normal))
        })
    })
}

/// Returns the point of `solid` that is closest to an upright segment, and the vector from there
/// to the segment.
/// The point is found only if it lies on a face and not on an edge, which is the usual case.
pub(super) fn closest_point_on_face(
    center: Vec3,
    half_height: f32,
    pose: &Pose,
    solid: &dyn Shape,
) -> Option<[Vec3; 2]> {
    let center = pose.inverse_transform_point(center);
    let up = pose.rotation.inverse() * Vec3::Y * half_height;
    let gaps = planes_of(solid)
        .map(|(normal, offset)| (center.dot(normal) - up.dot(normal).abs() - offset, normal));
    let (gap, normal) = gaps.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(gap, _)| *gap > 0.0)?;
    let nearest_ends = [up, -up].into_iter().filter(|end| end.dot(normal) <= ON_THE_FACE);
    let point = nearest_ends.map(|end| center + end - normal * gap).find(|point| {
        planes_of(solid)
            .all(|(other, offset)| other == normal || point.dot(other) - offset <= ON_THE_FACE)
    })?;
    Some([pose.transform_point(point), pose.rotation * normal * gap])
}

impl SolidRef<'_> {
    fn local_point(&self, point: Vec3) -> Vec3 {
        self.pose.rotation.inverse() * (point - self.pose.translation)
    }

    pub(super) fn intersect_line(&self, line: Ray) -> Option<LineIntersection> {
        let origin = self.local_point(line.origin);
        let direction = self.pose.rotation.inverse() * line.direction;
        let mut span = [f32::MIN, f32::MAX];
        let mut entry = None;
        for (normal, offset) in planes_of(&**self.shape) {
            let height = origin.dot(normal) - offset;
            let rate = direction.dot(normal);
            if rate.abs() < 1e-5 {
                if height > 0.0 {
                    return None;
                }
            } else if rate > 0.0 {
                span[1] = span[1].min(-height / rate);
            } else if -height / rate > span[0] {
                span[0] = -height / rate;
                entry = Some(normal);
            }
        }
        let normal = self.pose.rotation * entry?;
        (span[0] < span[1]).then_some(LineIntersection { span, normal })
    }

    /// Whether an upright segment stays more than `margin` beyond one face while its middle follows `path`.
    pub(super) fn is_separated_from(&self, path: [Vec3; 2], half_height: f32, margin: f32) -> bool {
        let [from, to] = path.map(|point| self.local_point(point));
        let up = self.pose.rotation.inverse() * Vec3::Y * half_height;
        planes_of(&**self.shape).any(|(normal, offset)| {
            from.dot(normal).min(to.dot(normal)) - up.dot(normal).abs() - offset > margin
        })
    }
}
