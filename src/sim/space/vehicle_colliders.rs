//! Vehicles as solids, and as rigid bodies.
//!
//! Each tick of a vehicle runs in a physics world of its own, in which nothing else moves. So a tick
//! depends on nothing but its `ChassisState` and the space, and a client can run it again.

use glam::{Affine3A, Quat, Vec3};
use rapier3d::dynamics::{CoefficientCombineRule, MassProperties, RigidBodyBuilder};
use rapier3d::geometry::{Aabb as ParryAabb, ColliderBuilder, SharedShape};
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::pipeline::PhysicsWorld;

use super::{CollisionSpace, Ray, SolidContact, SolidFilter, SolidId, SolidRef, aabb, convex_hull};
use crate::base::{Aabb, TICK_SECONDS};
use crate::content::{Content, SurfaceKind, VehicleDef, VehicleDefId};
use crate::sim::map_edge::MAX_ALTITUDE;
use crate::sim::{ChassisState, Vehicle, VehicleId};

/// Low, so that a glancing blow slides.
const FRICTION: f32 = 0.25;

/// The shapes of one kind.
pub struct VehicleHull {
    /// Each with its centre.
    boxes: Vec<(Vec3, SharedShape)>,
    solids: Vec<(SharedShape, SurfaceKind)>,
    bounds: Aabb,
}

impl VehicleHull {
    pub fn new(def: &VehicleDef, content: &Content) -> Self {
        let solids = content.models.get(&def.model).into_iter().flat_map(|it| &it.hulls);
        let cuboid = |Vec3 { x, y, z }: Vec3| SharedShape::cuboid(x, y, z);
        let corners = def.hull.iter().flat_map(|it| [it.min, it.max]);
        Self {
            boxes: def.hull.iter().map(|it| (it.center(), cuboid(it.half_extents()))).collect(),
            bounds: Aabb::from_points(
                corners.chain(solids.clone().flat_map(|it| it.points.clone())),
            ),
            solids: solids.filter_map(|it| Some((convex_hull(it, 1.0)?, it.surface))).collect(),
        }
    }
}

pub struct VehicleCollider {
    kind: VehicleDefId,
    pose: Pose,
    bounds: ParryAabb,
}

/// Which shapes of a vehicle a ray meets.
#[derive(Clone, Copy)]
pub enum VehicleShapeDetail {
    /// Windows stop it.
    Hull,
    Solids,
}

impl CollisionSpace {
    fn vehicle_hull(&self, kind: VehicleDefId) -> Option<&VehicleHull> {
        self.map_colliders.vehicle_hulls.get(usize::from(kind.0))
    }

    pub fn set_vehicle(&mut self, id: VehicleId, vehicle: Option<&Vehicle>) {
        let parked = vehicle.and_then(|it| {
            let ChassisState { position, rotation, .. } = it.chassis;
            let place = Affine3A::from_rotation_translation(rotation, position);
            let bounds = aabb(self.vehicle_hull(it.kind)?.bounds.transformed(place));
            Some(VehicleCollider {
                kind: it.kind,
                pose: Pose::from_parts(position, rotation),
                bounds,
            })
        });
        match parked {
            Some(parked) => self.vehicle_colliders.insert(id, parked),
            None => self.vehicle_colliders.remove(&id),
        };
    }

    pub(super) fn vehicle_solids(&self, bounds: ParryAabb) -> impl Iterator<Item = SolidRef<'_>> {
        let near =
            self.vehicle_colliders.iter().filter(move |(_, it)| it.bounds.intersects(&bounds));
        near.flat_map(|(id, it)| self.solids_of_vehicle(*id, it, VehicleShapeDetail::Hull))
    }

    fn solids_of_vehicle(
        &self,
        id: VehicleId,
        it: &VehicleCollider,
        grain: VehicleShapeDetail,
    ) -> impl Iterator<Item = SolidRef<'_>> {
        let pose = it.pose;
        let owner = SolidId::Vehicle(id);
        let [coarse, fine] = [
            matches!(grain, VehicleShapeDetail::Hull),
            matches!(grain, VehicleShapeDetail::Solids),
        ]
        .map(|is_wanted| self.vehicle_hull(it.kind).filter(|_| is_wanted).into_iter());
        let boxes = coarse.flat_map(|it| &it.boxes).map(move |(center, shape)| SolidRef {
            id: owner,
            pose: pose * Pose::from_translation(*center),
            shape,
            surface: SurfaceKind::Metal,
            is_opaque: false,
        });
        let solids = fine.flat_map(|it| &it.solids);
        boxes.chain(solids.map(move |(shape, surface)| SolidRef {
            id: owner,
            pose,
            shape,
            surface: *surface,
            is_opaque: false,
        }))
    }

    /// Whatever else is in the way. No other ray meets a vehicle.
    pub fn cast_at_vehicles(
        &self,
        ray: Ray,
        range: f32,
        grain: VehicleShapeDetail,
        except: Option<VehicleId>,
    ) -> Option<(VehicleId, SolidContact)> {
        use rapier3d::parry::query::RayCast;
        let cast = &rapier3d::geometry::Ray::new(ray.origin, ray.direction);
        let near = self
            .vehicle_colliders
            .iter()
            .filter(|(id, it)| Some(**id) != except && it.bounds.intersects_local_ray(cast, range));
        let hits = near.flat_map(|(&id, it)| {
            self.solids_of_vehicle(id, it, grain).filter_map(move |block| {
                let hit = block.shape.cast_ray_and_get_normal(&block.pose, cast, range, true)?;
                Some((id, block.contact(ray, hit)))
            })
        });
        hits.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))
    }

    /// One tick on, with its velocities as they are and no gravity.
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
        let others = self.vehicle_solids(reach).filter(|it| it.id != SolidId::Vehicle(id));
        for block in self.solids(SolidFilter::Static, reach).chain(others) {
            physics.insert_collider(
                ColliderBuilder::new(block.shape.clone()).position(block.pose),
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

    /// Whatever the solver made of it, the `middle` of the body crosses no solid and stays on the map.
    fn keep_vehicle_in_bounds(
        &self,
        from: ChassisState,
        mut to: ChassisState,
        middle: Vec3,
    ) -> ChassisState {
        let [before, after] = [from, to].map(|it| it.transform().transform_point3(middle));
        let is_sound = after.is_finite() && (to.velocity + to.angular_velocity).is_finite();
        if !is_sound
            || (before != after
                && self.first_between(before, after).is_some_and(|it| it.distance > 0.0))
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
