//! Vehicles as solids, and as rigid bodies.
//!
//! Each tick of a vehicle runs in a physics world of its own, in which nothing else moves. So a tick
//! depends on nothing but its `Chassis` and the space, and a client can run it again.

use glam::{Affine3A, Quat, Vec3};
use rapier3d::dynamics::{CoefficientCombineRule, MassProperties, RigidBodyBuilder};
use rapier3d::geometry::{Aabb, ColliderBuilder, SharedShape};
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::pipeline::PhysicsWorld;

use super::{Among, Block, Contact, Owner, Ray, Space, aabb, hull};
use crate::base::{Bounds, TICK_SECONDS};
use crate::content::{Content, Surface, VehicleDef, VehicleKind};
use crate::sim::edge::CEILING;
use crate::sim::{Chassis, Vehicle, VehicleId};

/// Low, so that a glancing blow slides.
const FRICTION: f32 = 0.25;

/// The shapes of one kind.
pub struct Hull {
    /// Each with its centre.
    boxes: Vec<(Vec3, SharedShape)>,
    solids: Vec<(SharedShape, Surface)>,
    bounds: Bounds,
}

impl Hull {
    pub fn new(def: &VehicleDef, content: &Content) -> Self {
        let solids = content.models.get(&def.model).into_iter().flat_map(|it| &it.solids);
        let cuboid = |Vec3 { x, y, z }: Vec3| SharedShape::cuboid(x, y, z);
        let corners = def.hull.iter().flat_map(|it| [it.min, it.max]);
        Self {
            boxes: def.hull.iter().map(|it| (it.center(), cuboid(it.extent()))).collect(),
            bounds: Bounds::around(corners.chain(solids.clone().flat_map(|it| it.points.clone()))),
            solids: solids.filter_map(|it| Some((hull(it, 1.0)?, it.surface))).collect(),
        }
    }
}

pub struct Parked {
    kind: VehicleKind,
    pose: Pose,
    bounds: Aabb,
}

/// Which shapes of a vehicle a ray meets.
#[derive(Clone, Copy)]
pub enum Grain {
    /// Windows stop it.
    Hull,
    Solids,
}

impl Space {
    fn hull(&self, kind: VehicleKind) -> Option<&Hull> {
        self.landscape.hulls.get(usize::from(kind.0))
    }

    pub fn set_vehicle(&mut self, id: VehicleId, vehicle: Option<&Vehicle>) {
        let parked = vehicle.and_then(|it| {
            let Chassis { position, rotation, .. } = it.chassis;
            let place = Affine3A::from_rotation_translation(rotation, position);
            let bounds = aabb(self.hull(it.kind)?.bounds.transformed(place));
            Some(Parked { kind: it.kind, pose: Pose::from_parts(position, rotation), bounds })
        });
        match parked {
            Some(parked) => self.fleet.insert(id, parked),
            None => self.fleet.remove(&id),
        };
    }

    pub(super) fn vehicle_blocks(&self, bounds: Aabb) -> impl Iterator<Item = Block<'_>> {
        let near = self.fleet.iter().filter(move |(_, it)| it.bounds.intersects(&bounds));
        near.flat_map(|(id, it)| self.shapes(*id, it, Grain::Hull))
    }

    fn shapes(&self, id: VehicleId, it: &Parked, grain: Grain) -> impl Iterator<Item = Block<'_>> {
        let pose = it.pose;
        let owner = Owner::Vehicle(id);
        let [coarse, fine] = [matches!(grain, Grain::Hull), matches!(grain, Grain::Solids)]
            .map(|is_wanted| self.hull(it.kind).filter(|_| is_wanted).into_iter());
        let boxes = coarse.flat_map(|it| &it.boxes).map(move |(center, shape)| Block {
            owner,
            pose: pose * Pose::from_translation(*center),
            shape,
            surface: Surface::Metal,
            is_opaque: false,
        });
        let solids = fine.flat_map(|it| &it.solids);
        boxes.chain(solids.map(move |(shape, surface)| Block {
            owner,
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
        grain: Grain,
        except: Option<VehicleId>,
    ) -> Option<(VehicleId, Contact)> {
        use rapier3d::parry::query::RayCast;
        let cast = &rapier3d::geometry::Ray::new(ray.origin, ray.direction);
        let near = self
            .fleet
            .iter()
            .filter(|(id, it)| Some(**id) != except && it.bounds.intersects_local_ray(cast, range));
        let hits = near.flat_map(|(&id, it)| {
            self.shapes(id, it, grain).filter_map(move |block| {
                let hit = block.shape.cast_ray_and_get_normal(&block.pose, cast, range, true)?;
                Some((id, block.contact(ray, hit)))
            })
        });
        hits.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))
    }

    /// One tick on, with its velocities as they are and no gravity.
    pub fn carry_on(&self, id: VehicleId, vehicle: &Vehicle, def: &VehicleDef) -> Chassis {
        let from = vehicle.chassis;
        let center = def.center_of_mass();
        let Some(hull) = self.hull(vehicle.kind) else { return from };
        let mut physics = PhysicsWorld::new();
        physics.gravity = Vec3::ZERO;
        let body = RigidBodyBuilder::dynamic()
            .pose(Pose::from_parts(from.position, from.rotation))
            .linvel(from.velocity)
            .angvel(from.spin)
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
                .transformed(from.place())
                .grown(0.5 + from.velocity.length() * TICK_SECONDS),
        );
        let others = self.vehicle_blocks(reach).filter(|it| it.owner != Owner::Vehicle(id));
        for block in self.blocks(Among::All, reach).chain(others) {
            physics.insert_collider(
                ColliderBuilder::new(block.shape.clone()).position(block.pose),
                None,
            );
        }
        physics.step();
        let body = &physics.bodies[body];
        let position: Vec3 = body.position().translation;
        let rotation: Quat = body.position().rotation;
        self.kept_in_the_world(
            from,
            Chassis { position, rotation, velocity: body.linvel(), spin: body.angvel() },
            hull.boxes[0].0,
        )
    }

    /// Whatever the solver made of it, the `middle` of the body crosses no solid and stays on the map.
    fn kept_in_the_world(&self, from: Chassis, mut to: Chassis, middle: Vec3) -> Chassis {
        let [before, after] = [from, to].map(|it| it.place().transform_point3(middle));
        let is_sound = after.is_finite() && (to.velocity + to.spin).is_finite();
        if !is_sound
            || (before != after
                && self.first_between(before, after).is_some_and(|it| it.distance > 0.0))
        {
            return Chassis { velocity: Vec3::ZERO, spin: Vec3::ZERO, ..from };
        }
        let inside = self.within_bounds(after);
        let back = inside.with_y(inside.y.min(CEILING).max(self.terrain_under(inside).0)) - after;
        if let Some(inward) = back.try_normalize() {
            to.position += back;
            to.velocity -= inward * to.velocity.dot(inward).min(0.0) * 0.1;
        }
        to
    }
}
