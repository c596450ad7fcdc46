//! Segment queries, for everything that must not get from one side of a solid to the other.

use glam::{Vec3, Vec3A};
use rapier3d::geometry::Aabb as ParryAabb;

use super::{CollisionSpace, Ray, SolidContact, SolidFilter, SolidRef, aabb};
use crate::base::Aabb;

impl CollisionSpace {
    /// Lists the solids of pieces and props whose bounding boxes `ray` crosses within `range`.
    pub(super) fn solids_along(&self, ray: Ray, range: f32) -> impl Iterator<Item = SolidRef<'_>> {
        // A finite stand-in for 1/0 keeps NaN out of the slab test.
        let rates = Vec3A::from(ray.direction).recip().clamp(Vec3A::splat(-1e9), Vec3A::splat(1e9));
        let origin = Vec3A::from(ray.origin);
        let is_crossed = move |bounds: &ParryAabb| {
            let low = (Vec3A::from(bounds.mins) - origin) * rates;
            let high = (Vec3A::from(bounds.maxs) - origin) * rates;
            low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(range)
        };
        let props =
            self.map_colliders.solids_where(SolidFilter::AllButTerrain, is_crossed, &self.passable);
        self.piece_colliders.solids_where(is_crossed).chain(props)
    }

    /// Finds the first prop or piece that a point enters on its way from `from` to `to`.
    ///
    /// Unlike a ray, it may leave a solid that it starts in, and it ignores the terrain. That also
    /// makes it several times as fast.
    pub fn first_entered(&self, from: Vec3, to: Vec3) -> Option<SolidContact> {
        let direction = (to - from).try_normalize()?;
        let ray = Ray { origin: from, direction };
        let range = from.distance(to);
        let crossings = self
            .solids_along(ray, range)
            .filter_map(|solid| Some((solid, solid.intersect_line(ray)?)));
        let entered =
            crossings.filter(|(_, crossing)| crossing.span[0] > 0.0 && crossing.span[0] <= range);
        let (solid, crossing) = entered.min_by(|a, b| a.1.span[0].total_cmp(&b.1.span[0]))?;
        Some(SolidContact {
            distance: crossing.span[0],
            point: ray.at(crossing.span[0]),
            normal: crossing.normal,
            surface: solid.surface,
            piece: solid.piece(),
            prop: self.prop_of(&solid),
        })
    }

    /// Returns the least distance at which any of `origins` enters a solid along `direction`, if that
    /// is within `range`. The origins are close together, so one search of the BVHs serves them all.
    pub fn room_ahead(&self, origins: &[Vec3], direction: Vec3, range: f32) -> Option<f32> {
        let bounds = aabb(Aabb::from_points(
            origins.iter().flat_map(|origin| [*origin, origin + direction * range]),
        ));
        let props = self.map_colliders.solids(SolidFilter::AllButTerrain, bounds, &self.passable);
        let mut room = f32::MAX;
        for solid in self.piece_colliders.solids(bounds).chain(props) {
            for &origin in origins {
                if let Some(crossing) = solid.intersect_line(Ray { origin, direction })
                    && crossing.span[0] > 0.0
                {
                    room = room.min(crossing.span[0]);
                }
            }
        }
        (room <= range).then_some(room)
    }

    pub fn crosses_solid(&self, from: Vec3, to: Vec3) -> bool {
        self.first_entered(from, to).is_some()
    }
}
