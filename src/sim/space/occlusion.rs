//! Occlusion tests for interest management: whether the terrain or opaque solids wholly hide one
//! volume from another.
//!
//! The test is conservative: it may call something visible that is not, but never the reverse. It
//! takes a plane between the two, bounds the section in which all their lines of sight cross it, and
//! asks whether solids fill that section. So walls that meet count as one, and a window lets all through.

use glam::{FloatExt, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::planes::LineIntersection;
use super::{CollisionSpace, Ray, SolidFilter, SolidRef, aabb};
use crate::base::Aabb;

/// A ridge is sampled this many metres apart, along the line of sight and across it.
const RIDGE_STEP_ALONG: f32 = 4.0;
const RIDGE_STEP_ACROSS: f32 = 2.0;
const MAX_RIDGE_SAMPLES: f32 = 96.0;
/// The ground must rise this many metres above a line, since far terrain is drawn coarsely.
const RIDGE_MARGIN: f32 = 0.5;
/// A section is checked in level rows, this many metres apart. No lower opening is noticed.
const ROW_SPACING: f32 = 0.25;
/// A section that is larger than this many metres is not tried.
const MAX_SECTION: f32 = 24.0;
/// Rows are run these metres behind a face. A door and a foundation lie a little behind their wall's.
const DEPTHS: [f32; 3] = [0.12, 0.03, 0.22];
/// Solids that are no more than this many metres apart meet.
const SEAM: f32 = 0.02;
const MAX_OCCLUDERS_TRIED: usize = 3;
/// A solid that is this many metres thick is also cut through its middle, square to the line of sight.
const THICK: f32 = 1.0;

/// An upright cylinder.
#[derive(Clone, Copy, Debug, Default)]
pub struct BoundingCylinder {
    pub center: Vec3,
    pub radius: f32,
    pub half_height: f32,
}

impl BoundingCylinder {
    /// Makes a cylinder that reaches from `bottom` to `top` above `feet`.
    pub fn above(feet: Vec3, radius: f32, [bottom, top]: [f32; 2]) -> Self {
        let center = feet + Vec3::Y * bottom.midpoint(top);
        Self { center, radius, half_height: (top - bottom) / 2.0 }
    }

    #[must_use]
    pub fn grown(self, aside: f32, upright: f32) -> Self {
        Self { radius: self.radius + aside, half_height: self.half_height + upright, ..self }
    }

    pub fn contains(&self, other: &Self) -> bool {
        let offset = other.center - self.center;
        let spare = self.radius - other.radius;
        spare >= 0.0
            && offset.xz().length_squared() <= spare * spare
            && offset.y.abs() <= self.half_height - other.half_height
    }

    /// Returns the cylinder's interval along `axis`, measured from `origin`.
    fn span(&self, origin: Vec3, axis: Vec3) -> [f32; 2] {
        let middle = (self.center - origin).dot(axis);
        let extent = self.radius * axis.xz().length() + self.half_height * axis.y.abs();
        [middle - extent, middle + extent]
    }
}

/// The rectangle of a plane that all lines of sight cross.
struct SightLineCrossSection {
    origin: Vec3,
    /// The normal points toward the viewer.
    normal: Vec3,
    /// The first axis is level.
    axes: [Vec3; 2],
    spans: [[f32; 2]; 2],
}

impl SightLineCrossSection {
    fn new(
        origin: Vec3,
        normal: Vec3,
        viewer: &BoundingCylinder,
        target: &BoundingCylinder,
    ) -> Self {
        let level = Vec3::Y.cross(normal).normalize_or(Vec3::X);
        // What reaches past the plane is cut off at it, since getting there means crossing the section.
        let near = viewer.span(origin, normal).map(|distance| distance.max(1e-3));
        let far = target.span(origin, -normal).map(|distance| distance.max(1e-3));
        let shares = [near[0] / (near[0] + far[1]), near[1] / (near[1] + far[0])];
        let axes = [level, normal.cross(level)];
        let spans = axes.map(|axis| {
            let from = viewer.span(origin, axis);
            let to = target.span(origin, axis);
            let [low, high] = [0, 1].map(|end| shares.map(|share| from[end].lerp(to[end], share)));
            [low[0].min(low[1]), high[0].max(high[1])]
        });
        Self { origin, normal, axes, spans }
    }

    fn point(&self, along: f32, up: f32) -> Vec3 {
        self.origin + self.axes[0] * along + self.axes[1] * up
    }

    fn bounds(&self) -> Aabb {
        let corners = self.spans[0].map(|along| self.spans[1].map(|up| self.point(along, up)));
        Aabb::from_points(corners.into_iter().flatten()).expanded(DEPTHS[2])
    }
}

impl CollisionSpace {
    pub fn terrain_hides(&self, viewer: &BoundingCylinder, target: &BoundingCylinder) -> bool {
        let terrain = &self.layout.terrain;
        let is_by_cellar = |end: &&BoundingCylinder| {
            let reach = end.radius + end.half_height;
            self.layout.cellars.iter().any(|cellar| cellar.distance(end.center) <= reach)
        };
        if [viewer, target].iter().any(is_by_cellar) {
            return false;
        }
        let [from, to] = [viewer, target].map(|end| end.center + Vec3::Y * end.half_height);
        let (direction, length) = (to - from).xz().normalize_and_length();
        let clear = length - viewer.radius - target.radius;
        if clear < RIDGE_STEP_ALONG {
            return false;
        }
        // Either end may be a radius nearer or further, which tilts the line.
        let margin =
            RIDGE_MARGIN + (to.y - from.y).abs() * viewer.radius.max(target.radius) / clear;
        let rise = |point: Vec3| terrain.height(point.xz()) - point.y - margin;
        let count = (clear / RIDGE_STEP_ALONG).min(MAX_RIDGE_SAMPLES).ceil();
        let shares = (0..=count as u8)
            .map(|index| (viewer.radius + clear * f32::from(index) / count) / length);
        let rises = shares.map(|share| (rise(from.lerp(to, share)), share));
        let ridge = rises.filter(|(rise, _)| *rise > 0.0).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, share)) = ridge else { return false };
        let radius = viewer.radius.max(target.radius);
        let steps = (radius / RIDGE_STEP_ACROSS).ceil();
        let step = Vec3::new(-direction.y, 0.0, direction.x) * radius / steps;
        let mut across = (-steps as i16..=steps as i16).map(|index| step * f32::from(index));
        across.all(|aside| rise(from.lerp(to, share) + aside) > 0.0)
    }

    /// If solids hide `target` from all of `viewer`, returns the box in which they do it.
    pub fn solids_hide(
        &self,
        viewer: &BoundingCylinder,
        target: &BoundingCylinder,
    ) -> Option<Aabb> {
        let direction = (target.center - viewer.center).try_normalize()?;
        let line = Ray { origin: viewer.center, direction };
        let length = viewer.center.distance(target.center);
        let occluders = self
            .solids_along(line, length)
            .filter(|solid| solid.is_opaque)
            .filter_map(|solid| solid.intersect_line(line))
            .filter(|crossing| crossing.span[0] > 0.0 && crossing.span[1] < length);
        let filled_bounds = |origin: Vec3, normal: Vec3| {
            let section = SightLineCrossSection::new(origin, normal, viewer, target);
            self.solids_fill(&section).then(|| section.bounds())
        };
        for LineIntersection { span: [enter, exit], normal } in occluders.take(MAX_OCCLUDERS_TRIED)
        {
            if let Some(bounds) = filled_bounds(line.at(enter), normal) {
                return Some(bounds);
            }
            if exit - enter > THICK
                && let Some(bounds) = filled_bounds(line.at(enter.midpoint(exit)), -direction)
            {
                return Some(bounds);
            }
        }
        None
    }

    fn solids_fill(&self, section: &SightLineCrossSection) -> bool {
        let [[left, right], [bottom, top]] = section.spans;
        if (right - left).max(top - bottom) > MAX_SECTION {
            return false;
        }
        let bounds = aabb(section.bounds());
        let props = self.map_colliders.solids(SolidFilter::AllButTerrain, bounds, &self.passable);
        let solids: SmallVec<[SolidRef; 32]> = self
            .piece_colliders
            .solids(bounds)
            .chain(props)
            .filter(|solid| solid.is_opaque)
            .collect();
        let count = ((top - bottom) / ROW_SPACING).ceil();
        // The top row is the likeliest to be open, and the middle ones hold the windows.
        (0..=count as u8).all(|row| {
            let up = top.lerp(bottom, f32::from(row) / count);
            let is_buried = |along: f32| {
                let point = section.point(along, up);
                point.y < self.terrain_under(point).0
            };
            [left, right, left.midpoint(right)].into_iter().all(is_buried)
                || fills_row(section, up, &solids)
        })
    }
}

fn fills_row(section: &SightLineCrossSection, up: f32, solids: &[SolidRef]) -> bool {
    let [left, right] = section.spans[0];
    let mut spans = SmallVec::<[[f32; 2]; 16]>::new();
    DEPTHS.into_iter().any(|depth| {
        let origin = section.point(0.0, up) - section.normal * depth;
        let line = Ray { origin, direction: section.axes[0] };
        spans.extend(solids.iter().filter_map(|solid| Some(solid.intersect_line(line)?.span)));
        spans.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        let extend = |reached: f32, span: &[f32; 2]| {
            if span[0] <= reached + SEAM { reached.max(span[1]) } else { reached }
        };
        spans.iter().fold(left, extend) >= right
    })
}
