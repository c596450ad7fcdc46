//! Rigid bodies for dropped items and grenades. They bounce off the static world, and no ray, sweep
//! or other body meets them.
//!
//! The bodies have a physics world of their own, into which a solid is copied when one first comes near it.

use std::collections::HashMap;

use glam::{Quat, Vec3};
use rapier3d::dynamics::{CoefficientCombineRule, RigidBodyBuilder, RigidBodyHandle};
use rapier3d::geometry::{
    Aabb as ParryAabb, ColliderBuilder, ColliderHandle, Group, InteractionGroups,
};
use rapier3d::math::Pose;

use rapier3d::pipeline::PhysicsWorld;

use super::{CollisionSpace, SolidFilter, SolidId};
use crate::base::TICK_SECONDS;
use crate::sim::building::PieceId;

const DYNAMIC_GROUP: Group = Group::GROUP_1;
/// No body reaches further than this many metres from its centre.
const MAX_BODY_RADIUS: f32 = 1.0;
const FRICTION: f32 = 0.8;
/// This stands in for rolling resistance, without which a ball would never stop.
const SPIN_DAMPING: f32 = 6.0;
const WATER_DAMPING: f32 = 9.0;
const MIN_HALF_THICKNESS: f32 = 0.02;

#[derive(Clone, Copy, Debug)]
pub struct RigidBodyId(RigidBodyHandle);

#[derive(Clone, Copy, Debug)]
pub enum RigidBodyShape {
    /// A ball bounces and rolls.
    Ball { radius: f32 },
    /// A cuboid tumbles and settles. `extent` is half its size.
    Cuboid { extent: Vec3 },
}

pub struct RigidBodies {
    physics: PhysicsWorld,
    copies: HashMap<SolidId, ColliderHandle>,
    /// A solid has gone, and it takes a step for what slept on it to notice.
    is_disturbed: bool,
}

impl RigidBodies {
    pub fn new(gravity: f32) -> Self {
        let mut physics = PhysicsWorld::new();
        physics.gravity = Vec3::NEG_Y * gravity;
        Self { physics, copies: HashMap::new(), is_disturbed: false }
    }

    /// Whatever lay on the piece wakes.
    pub fn remove_piece(&mut self, id: PieceId) {
        for handle in (0..).map_while(|part| self.copies.remove(&SolidId::Piece(id, part))) {
            self.physics.remove_collider(handle);
            self.is_disturbed = true;
        }
    }

    pub fn remove_props(&mut self, is_gone: impl Fn(ColliderHandle) -> bool) {
        let gone =
            self.copies.extract_if(|id, _| matches!(id, SolidId::Map(handle) if is_gone(*handle)));
        for (_, handle) in gone {
            self.physics.remove_collider(handle);
            self.is_disturbed = true;
        }
    }
}

impl CollisionSpace {
    pub fn add_body(
        &mut self,
        shape: RigidBodyShape,
        position: Vec3,
        rotation: Quat,
        velocity: Vec3,
    ) -> RigidBodyId {
        let collider = match shape {
            RigidBodyShape::Ball { radius } => ColliderBuilder::ball(radius).restitution(0.35),
            RigidBodyShape::Cuboid { extent } => {
                let [x, y, z] = extent.max(Vec3::splat(MIN_HALF_THICKNESS)).to_array();
                ColliderBuilder::cuboid(x, y, z).restitution(0.1)
            }
        };
        let collider = collider
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .friction(FRICTION)
            .collision_groups(
                InteractionGroups::all()
                    .with_memberships(DYNAMIC_GROUP)
                    .with_filter(!DYNAMIC_GROUP),
            );
        let body = RigidBodyBuilder::dynamic()
            .pose(Pose::from_parts(position, rotation))
            .linvel(velocity)
            .angular_damping(SPIN_DAMPING)
            .ccd_enabled(true);
        RigidBodyId(self.bodies.physics.insert(body, collider).0)
    }

    pub fn remove_body(&mut self, id: RigidBodyId) {
        self.bodies.physics.remove_body(id.0);
    }

    /// Returns the position of the body's centre, and its rotation.
    pub fn body_pose(&self, id: RigidBodyId) -> (Vec3, Quat) {
        let pose = self.bodies.physics.bodies[id.0].position();
        (pose.translation, pose.rotation)
    }

    pub fn body_velocity(&self, id: RigidBodyId) -> Vec3 {
        self.bodies.physics.bodies[id.0].linvel()
    }

    pub fn push_body(&mut self, id: RigidBodyId, change: Vec3) {
        let body = &mut self.bodies.physics.bodies[id.0];
        body.set_linvel(body.linvel() + change, true);
    }

    /// Moves `bodies` by one tick.
    pub fn step_bodies(&mut self, bodies: impl Iterator<Item = RigidBodyId>) {
        let is_disturbed = std::mem::take(&mut self.bodies.is_disturbed);
        let mut awake = Vec::new();
        for id in bodies {
            if !self.bodies.physics.bodies[id.0].is_sleeping() {
                self.keep_body_in_bounds(id);
                self.copy_solids_near(id);
                awake.push((id, self.body_pose(id).0));
            }
        }
        if is_disturbed || !awake.is_empty() {
            self.bodies.physics.step();
        }
        // The solver frees what is squeezed by the shortest way, which may be through a wall.
        for (id, before) in awake {
            if self.crosses_solid(before, self.body_pose(id).0) {
                let body = &mut self.bodies.physics.bodies[id.0];
                body.set_translation(before, false);
                body.set_linvel(Vec3::ZERO, false);
            }
        }
    }

    pub fn move_body(&mut self, id: RigidBodyId, to: Vec3) {
        self.bodies.physics.bodies[id.0].set_translation(to, true);
    }

    fn copy_solids_near(&mut self, id: RigidBodyId) {
        let reach = MAX_BODY_RADIUS + 2.0 * TICK_SECONDS * self.body_velocity(id).length();
        let bounds = ParryAabb::from_half_extents(self.body_pose(id).0, Vec3::splat(reach));
        let RigidBodies { physics, copies, .. } = &mut self.bodies;
        let map_solids = self.map_colliders.solids(SolidFilter::Static, bounds, &self.passable);
        for solid in map_solids.chain(self.piece_colliders.solids(bounds)) {
            let copy = || ColliderBuilder::new(solid.shape.clone()).position(solid.pose);
            copies.entry(solid.id).or_insert_with(|| physics.insert_collider(copy(), None));
        }
    }

    /// Terrain has no thickness, and the map has an edge. Neither may lose an item.
    fn keep_body_in_bounds(&mut self, id: RigidBodyId) {
        let position = self.body_pose(id).0;
        let inside = self.clamp_to_map(position);
        let ground = self.terrain_under(inside).0;
        let is_wet = self.water_depth(position) > 0.0;
        let body = &mut self.bodies.physics.bodies[id.0];
        body.set_linear_damping(if is_wet { WATER_DAMPING } else { 0.0 });
        if inside != position || position.y < ground {
            body.set_translation(inside.with_y(position.y.max(ground + MIN_HALF_THICKNESS)), false);
            body.set_linvel(Vec3::ZERO, false);
        }
    }
}
