//! Vehicles as colliders, and as rigid bodies.
//!
//! Each tick of a vehicle runs in a physics world of its own, in which nothing else moves. So a tick
//! depends on nothing but its `ChassisState` and the space, and a client can run it again.

use glam::{Affine3A, Quat, Vec3};
use rapier3d::dynamics::{CoefficientCombineRule, MassProperties, RigidBodyBuilder};
use rapier3d::geometry::{Aabb as ParryAabb, ColliderBuilder, SharedShape};
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::contact;
use rapier3d::pipeline::PhysicsWorld;

use super::{CollisionSpace, Ray, SolidContact, SolidFilter, SolidId, SolidRef, aabb, convex_hull};
use crate::base::{Aabb, TICK_SECONDS};
use crate::content::{Content, SurfaceKind, VehicleDef, VehicleDefId};
use crate::sim::map_edge::MAX_ALTITUDE;
use crate::sim::{ChassisState, Vehicle, VehicleId};

/// Friction is low, so that a glancing collision slides.
const FRICTION: f32 = 0.25;

pub struct VehicleContact {
    pub other: VehicleId,
    pub point: Vec3,
    pub normal: Vec3,
}

/// The collision shapes of one kind of vehicle.
pub struct VehicleHull {
    /// Each box comes with its centre.
    boxes: Vec<(Vec3, SharedShape)>,
    solids: Vec<(SharedShape, SurfaceKind)>,
    bounds: Aabb,
}

impl VehicleHull {
    pub fn new(def: &VehicleDef, content: &Content) -> Self {
        let solids = content.models.get(&def.model).into_iter().flat_map(|model| &model.hulls);
        let cuboid = |Vec3 { x, y, z }: Vec3| SharedShape::cuboid(x, y, z);
        let corners = def.hull.iter().flat_map(|part| [part.min, part.max]);
        Self {
            boxes: def
                .hull
                .iter()
                .map(|part| (part.center(), cuboid(part.half_extents())))
                .collect(),
            bounds: Aabb::from_points(
                corners.chain(solids.clone().flat_map(|solid| solid.points.clone())),
            ),
            solids: solids
                .filter_map(|solid| Some((convex_hull(solid, 1.0)?, solid.surface)))
                .collect(),
        }
    }
}

pub struct VehicleCollider {
    kind: VehicleDefId,
    pub(super) pose: Pose,
    pub(super) bounds: ParryAabb,
}

/// Which shapes of a vehicle a ray meets.
#[derive(Clone, Copy)]
pub enum VehicleColliderSet {
    /// The coarse boxes cover the windows too.
    Hull,
    /// The model's own solids let a bullet through a window.
    Solids,
}

impl CollisionSpace {
    fn vehicle_hull(&self, kind: VehicleDefId) -> Option<&VehicleHull> {
        self.map_colliders.vehicle_hulls.get(usize::from(kind.0))
    }

    pub fn set_vehicle(&mut self, id: VehicleId, vehicle: Option<&Vehicle>) {
        let collider = vehicle.and_then(|vehicle| {
            let ChassisState { position, rotation, .. } = vehicle.chassis;
            let transform = Affine3A::from_rotation_translation(rotation, position);
            let bounds = aabb(self.vehicle_hull(vehicle.kind)?.bounds.transformed(transform));
            Some(VehicleCollider {
                kind: vehicle.kind,
                pose: Pose::from_parts(position, rotation),
                bounds,
            })
        });
        match collider {
            Some(collider) => self.vehicle_colliders.insert(id, collider),
            None => self.vehicle_colliders.remove(&id),
        };
    }

    pub(super) fn vehicle_solids(&self, bounds: ParryAabb) -> impl Iterator<Item = SolidRef<'_>> {
        let near = self
            .vehicle_colliders
            .iter()
            .filter(move |(_, collider)| collider.bounds.intersects(&bounds));
        near.flat_map(|(id, collider)| {
            self.solids_of_vehicle(*id, collider, VehicleColliderSet::Hull)
        })
    }

    pub(super) fn solids_of_vehicle(
        &self,
        id: VehicleId,
        collider: &VehicleCollider,
        detail: VehicleColliderSet,
    ) -> impl Iterator<Item = SolidRef<'_>> {
        let pose = collider.pose;
        let solid_id = SolidId::Vehicle(id);
        let (boxes, solids): (&[_], &[_]) = match (self.vehicle_hull(collider.kind), detail) {
            (Some(hull), VehicleColliderSet::Hull) => (&hull.boxes, &[]),
            (Some(hull), VehicleColliderSet::Solids) => (&[], &hull.solids),
            (None, _) => (&[], &[]),
        };
        let boxes = boxes.iter().map(move |(center, shape)| SolidRef {
            id: solid_id,
            pose: pose * Pose::from_translation(*center),
            shape,
            surface: SurfaceKind::Metal,
            is_opaque: false,
        });
        boxes.chain(solids.iter().map(move |(shape, surface)| SolidRef {
            id: solid_id,
            pose,
            shape,
            surface: *surface,
            is_opaque: false,
        }))
    }

    /// Finds the first vehicle along `ray`, whatever else is in the way.
    pub fn cast_at_vehicles(
        &self,
        ray: Ray,
        range: f32,
        detail: VehicleColliderSet,
        except: Option<VehicleId>,
    ) -> Option<(VehicleId, SolidContact)> {
        use rapier3d::parry::query::RayCast;
        let cast = &rapier3d::geometry::Ray::new(ray.origin, ray.direction);
        let near = self.vehicle_colliders.iter().filter(|(id, collider)| {
            Some(**id) != except && collider.bounds.intersects_local_ray(cast, range)
        });
        let hits = near.flat_map(|(&id, collider)| {
            self.solids_of_vehicle(id, collider, detail).filter_map(move |solid| {
                let hit = solid.cast_ray(cast, range)?;
                Some((id, solid.contact(ray, hit)))
            })
        });
        hits.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))
    }

    /// Integrates the chassis over one tick and solves its contacts. The caller has applied gravity.
    pub fn integrate_vehicle(
        &self,
        id: VehicleId,
        vehicle: &Vehicle,
        def: &VehicleDef,
    ) -> ChassisState {
        let from = vehicle.chassis;
        let center = def.center_of_mass();
        let Some(hull) = self.vehicle_hull(vehicle.kind) else { return from };
        let mut physics = PhysicsWorld::new();
        physics.gravity = Vec3::ZERO;
        let body = RigidBodyBuilder::dynamic()
            .pose(Pose::from_parts(from.position, from.rotation))
            .linvel(from.velocity)
            .angvel(from.angular_velocity)
            .additional_mass_properties(MassProperties::new(center, 1.0, def.inertia()))
            .ccd_enabled(true);
        let body = physics.insert_body(body);
        for (center, shape) in &hull.boxes {
            let part = ColliderBuilder::new(shape.clone()).translation(*center).density(0.0);
            let part = part.friction(FRICTION).friction_combine_rule(CoefficientCombineRule::Min);
            physics.insert_collider(part, Some(body));
        }
        let reach = aabb(
            hull.bounds
                .transformed(from.transform())
                .expanded(0.5 + from.velocity.length() * TICK_SECONDS),
        );
        let others = self.vehicle_solids(reach).filter(|solid| solid.id != SolidId::Vehicle(id));
        for solid in self.solids(SolidFilter::Static, reach).chain(others) {
            physics.insert_collider(
                ColliderBuilder::new(solid.shape.clone()).position(solid.pose),
                None,
            );
        }
        physics.step();
        let body = &physics.bodies[body];
        let position: Vec3 = body.position().translation;
        let rotation: Quat = body.position().rotation;
        self.keep_vehicle_in_bounds(
            from,
            ChassisState {
                position,
                rotation,
                velocity: body.linvel(),
                angular_velocity: body.angvel(),
            },
            hull.boxes[0].0,
        )
    }

    /// Finds another vehicle that `vehicle` touches. The contact's normal points toward the other.
    pub fn touched_vehicle(&self, id: VehicleId, vehicle: &Vehicle) -> Option<VehicleContact> {
        /// A step leaves two hulls that have met up to this many metres apart.
        const MARGIN: f32 = 0.08;
        let hull = self.vehicle_hull(vehicle.kind)?;
        let transform = vehicle.chassis.transform();
        let reach = aabb(hull.bounds.transformed(transform).expanded(MARGIN));
        self.vehicle_solids(reach).find_map(|solid| {
            let SolidId::Vehicle(other) = solid.id else { return None };
            hull.boxes.iter().filter(|_| other != id).find_map(|(center, shape)| {
                let pose =
                    Pose::from_parts(transform.transform_point3(*center), vehicle.chassis.rotation);
                let found =
                    contact(&pose, &**shape, &solid.pose, &**solid.shape, MARGIN).ok()??;
                Some(VehicleContact { other, point: found.point2, normal: found.normal1 })
            })
        })
    }

    /// Whatever the solver made of the tick, the `middle` of the body crosses no solid and stays on the map.
    fn keep_vehicle_in_bounds(
        &self,
        from: ChassisState,
        mut to: ChassisState,
        middle: Vec3,
    ) -> ChassisState {
        let [before, after] =
            [from, to].map(|chassis| chassis.transform().transform_point3(middle));
        let is_finite = after.is_finite() && (to.velocity + to.angular_velocity).is_finite();
        if !is_finite
            || (before != after
                && self.first_between(before, after).is_some_and(|hit| hit.distance > 0.0))
        {
            return ChassisState { velocity: Vec3::ZERO, angular_velocity: Vec3::ZERO, ..from };
        }
        let inside = self.clamp_to_map(after);
        let back =
            inside.with_y(inside.y.min(MAX_ALTITUDE).max(self.terrain_under(inside).0)) - after;
        if let Some(inward) = back.try_normalize() {
            to.position += back;
            to.velocity -= inward * to.velocity.dot(inward).min(0.0) * 0.1;
        }
        to
    }
}
