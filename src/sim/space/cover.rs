//! What stops a bullet besides people: the map, water, pieces and vehicles, as the shooter saw them.

use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query::RayCast;

use super::{CollisionSpace, PlacedPieceShape, Ray, SolidContact, SolidRef, VehicleColliderSet};
use crate::content::SurfaceKind;
use crate::sim::building::PieceId;
use crate::sim::{Vehicle, VehicleId};

/// No vehicle goes further than this many metres in the time that a shot can be rewound.
const MAX_VEHICLE_TRAVEL: f32 = 30.0;

/// The cover that was not where it is now.
#[derive(Clone, Copy)]
pub struct RewoundCover<'a> {
    /// These pieces have been built, swung or removed since the time that the shooter saw. Each has the shape that it had then, if any.
    pub pieces: &'a [(PieceId, Option<&'a PlacedPieceShape>)],
    pub vehicle: &'a dyn Fn(VehicleId) -> Option<Vehicle>,
}

impl RewoundCover<'_> {
    pub const PRESENT: Self = Self { pieces: &[], vehicle: &|_| None };
}

#[derive(Clone, Copy)]
pub struct CoverHit {
    pub contact: SolidContact,
    pub vehicle: Option<VehicleId>,
    /// The ray runs for this many metres inside it. Only what a bullet might pass through has a thickness.
    pub thickness: Option<f32>,
}

impl CoverHit {
    fn new(solid: &SolidRef, contact: SolidContact, ray: Ray) -> Self {
        use SurfaceKind::{Cloth, Glass, Wood};
        let is_soft = matches!(solid.surface, Wood | Cloth | Glass) && solid.piece().is_none();
        let crossing = if is_soft { solid.intersect_line(ray) } else { None };
        let thickness = crossing.map(|crossing| (crossing.span[1] - contact.distance).max(0.0));
        Self { contact, vehicle: None, thickness }
    }
}

impl CollisionSpace {
    /// Finds the first cover along `ray`. The shooter may sit `aboard` a vehicle, which is then left out.
    pub fn first_cover(
        &self,
        ray: Ray,
        range: f32,
        aboard: Option<VehicleId>,
        rewound: RewoundCover,
    ) -> Option<CoverHit> {
        let cast = rapier3d::geometry::Ray::new(ray.origin, ray.direction);
        let has_changed = |id: PieceId| rewound.pieces.iter().any(|(changed, _)| *changed == id);
        let old_solids =
            rewound.pieces.iter().filter_map(|(id, shape)| Some((*shape)?.solids(*id))).flatten();
        let solids = old_solids
            .filter_map(|solid| Some((solid, solid.cast_ray(&cast, range)?)))
            .chain(self.piece_colliders.cast_ray(&cast, range, has_changed))
            .chain(self.map_colliders.cast_ray(&cast, range, &self.passable));
        let solids = solids.map(|(solid, hit)| {
            let contact = SolidContact { prop: self.prop_of(&solid), ..solid.contact(ray, hit) };
            CoverHit::new(&solid, contact, ray)
        });
        let water = self.cast_at_water(ray).filter(|contact| contact.distance <= range);
        solids
            .chain(water.map(|contact| CoverHit { contact, vehicle: None, thickness: None }))
            .chain(self.vehicle_cover(ray, range, aboard, rewound))
            .min_by(|a, b| a.contact.distance.total_cmp(&b.contact.distance))
    }

    fn vehicle_cover(
        &self,
        ray: Ray,
        range: f32,
        aboard: Option<VehicleId>,
        rewound: RewoundCover,
    ) -> Option<CoverHit> {
        let cast = rapier3d::geometry::Ray::new(ray.origin, ray.direction);
        let reach = Aabb::from_points([ray.origin, ray.at(range)]).loosened(MAX_VEHICLE_TRAVEL);
        let mut nearest: Option<CoverHit> = None;
        for (&id, collider) in &self.vehicle_colliders {
            if Some(id) == aboard || !reach.intersects(&collider.bounds) {
                continue;
            }
            let pose = (rewound.vehicle)(id).map_or(collider.pose, |vehicle| {
                Pose::from_parts(vehicle.chassis.position, vehicle.chassis.rotation)
            });
            // The bounds are those of the vehicle where it is now, so the ray is carried there.
            let carried = cast.transform_by(&(collider.pose * pose.inverse()));
            if !collider.bounds.intersects_local_ray(&carried, range) {
                continue;
            }
            for solid in self.solids_of_vehicle(id, collider, VehicleColliderSet::Solids) {
                let solid = SolidRef { pose, ..solid };
                let range = nearest.map_or(range, |hit| hit.contact.distance);
                if let Some(hit) = solid.cast_ray(&cast, range) {
                    let hit = CoverHit::new(&solid, solid.contact(ray, hit), ray);
                    nearest = Some(CoverHit { vehicle: Some(id), ..hit });
                }
            }
        }
        nearest
    }
}
