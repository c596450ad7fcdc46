//! Small rigid bodies. They bounce off the fixed world, and no ray, sweep or other body meets them.

use glam::{Quat, Vec3};
use rapier3d::dynamics::{CoefficientCombineRule, RigidBodyBuilder, RigidBodyHandle};
use rapier3d::geometry::{ColliderBuilder, Group};
use rapier3d::math::Pose;

use super::{FIXED, Space, member_of};

const LOOSE: Group = Group::GROUP_3;
const FRICTION: f32 = 0.8;
/// Stands in for rolling resistance, without which a ball would never stop.
const SPIN_DAMPING: f32 = 6.0;
const WATER_DAMPING: f32 = 9.0;
const THINNEST: f32 = 0.02;

#[derive(Clone, Copy, Debug)]
pub struct BodyId(RigidBodyHandle);

#[derive(Clone, Copy, Debug)]
pub enum BodyShape {
    /// It bounces and rolls.
    Ball { radius: f32 },
    /// It tumbles and settles. `extent` is half its size.
    Block { extent: Vec3 },
}

impl Space {
    pub fn add_body(&mut self, shape: BodyShape, at: Vec3, turn: Quat, velocity: Vec3) -> BodyId {
        let collider = match shape {
            BodyShape::Ball { radius } => ColliderBuilder::ball(radius).restitution(0.35),
            BodyShape::Block { extent } => {
                let [x, y, z] = extent.max(Vec3::splat(THINNEST)).to_array();
                ColliderBuilder::cuboid(x, y, z).restitution(0.1)
            }
        };
        let collider = collider
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .friction(FRICTION)
            .collision_groups(member_of(LOOSE).with_filter(FIXED));
        let body = RigidBodyBuilder::dynamic()
            .pose(Pose::from_parts(at, turn))
            .linvel(velocity)
            .angular_damping(SPIN_DAMPING)
            .ccd_enabled(true);
        BodyId(self.physics.insert(body, collider).0)
    }

    pub fn remove_body(&mut self, id: BodyId) {
        self.physics.remove_body(id.0);
    }

    /// Of its centre.
    pub fn body_pose(&self, id: BodyId) -> (Vec3, Quat) {
        let pose = self.physics.bodies[id.0].position();
        (pose.translation, pose.rotation)
    }

    pub fn body_velocity(&self, id: BodyId) -> Vec3 {
        self.physics.bodies[id.0].linvel()
    }

    pub fn push_body(&mut self, id: BodyId, change: Vec3) {
        let body = &mut self.physics.bodies[id.0];
        body.set_linvel(body.linvel() + change, true);
    }

    /// Moves them all by one tick.
    pub fn step_bodies(&mut self, bodies: impl Iterator<Item = BodyId>) {
        let mut any_awake = false;
        for id in bodies {
            if !self.physics.bodies[id.0].is_sleeping() {
                self.keep_in_the_world(id);
                any_awake = true;
            }
        }
        if any_awake {
            self.physics.step();
        }
    }

    /// Terrain has no thickness, and the map has an edge. Neither may lose an item.
    fn keep_in_the_world(&mut self, id: BodyId) {
        let at = self.body_pose(id).0;
        let inside = self.within_bounds(at);
        let (ground, is_wet) = (self.terrain_under(inside).0, self.water_depth(at) > 0.0);
        let body = &mut self.physics.bodies[id.0];
        body.set_linear_damping(if is_wet { WATER_DAMPING } else { 0.0 });
        if inside != at || at.y < ground {
            body.set_translation(inside.with_y(at.y.max(ground + THINNEST)), false);
            body.set_linvel(Vec3::ZERO, false);
        }
    }
}
