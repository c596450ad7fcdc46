//! A zombie's swing: at its prey, at the vehicle that they are in or on, or at what bars the way.

use glam::Vec3;

use super::ZombieContext;
use crate::base::yaw_rotation;
use crate::sim::space::VehicleColliderSet;
use crate::sim::zombie::{ARM_REACH, ZombieBrain, ZombiePrey};
use crate::sim::{Actor, DamageCause, DamageInfo, DamageTarget, Ray, VehicleId};

/// Within these many metres between feet a zombie stops, begins a swing, and lands one.
pub const STOP_RANGE: f32 = 1.15;
pub const SWING_RANGE: f32 = 1.45;
pub const HIT_RANGE: f32 = 1.8;
/// A swing lands this many ticks after its start.
const HIT_TICKS: u32 = 30;
pub const SWING_TICKS: u32 = 72;
/// A vehicle's body adds this many metres to the ranges, for somebody who sits in it.
const CABIN_RANGE: f32 = 1.0;
/// A zombie lays hands on a vehicle this many metres above its feet.
const PUSHING_HEIGHT: f32 = 0.9;

impl ZombieContext<'_> {
    pub(super) fn can_reach(&self, zombie: &Actor, prey: &ZombiePrey, range: f32) -> bool {
        let range = if prey.is_seated { range + CABIN_RANGE } else { range };
        prey.chase_target().is_in_reach(zombie.position, range, self.space)
    }

    fn can_rock(&self, zombie: &Actor, id: VehicleId) -> bool {
        let Some(vehicle) = self.vehicles.get(id) else { return false };
        let origin = zombie.position + Vec3::Y * PUSHING_HEIGHT;
        let middle = vehicle.chassis.position + Vec3::Y * PUSHING_HEIGHT;
        let Some(direction) = (middle - origin).try_normalize() else { return false };
        let ray = Ray { origin, direction };
        let hit = self.space.cast_at_vehicles(ray, ARM_REACH, VehicleColliderSet::Hull, None);
        hit.is_some_and(|(struck, hit)| {
            struck == id && self.space.has_line_of_sight(origin, hit.point)
        })
    }

    fn attack_target(
        &self,
        zombie: &Actor,
        brain: &ZombieBrain,
        prey: Option<&ZombiePrey>,
        range: f32,
    ) -> Option<DamageTarget> {
        if let Some(prey) = prey {
            let is_in_reach = self.can_reach(zombie, prey, range);
            if is_in_reach && !prey.is_seated {
                return Some(DamageTarget::Player(prey.id));
            }
            if let Some(vehicle) = prey.vehicle
                && (is_in_reach || self.can_rock(zombie, vehicle))
            {
                return Some(DamageTarget::Vehicle(vehicle));
            }
        }
        let barrier = brain.locomotion.barrier?;
        barrier
            .is_in_reach(zombie.position, self.space)
            .then_some(DamageTarget::Piece(barrier.piece))
    }

    /// Runs `ticks` of the zombie's swing, and returns the blow that lands in them.
    pub(super) fn step_swing(
        &self,
        zombie: &Actor,
        brain: &mut ZombieBrain,
        prey: Option<&ZombiePrey>,
        ticks: u32,
    ) -> Option<(DamageTarget, DamageInfo)> {
        let before = brain.swing_ticks;
        if before == 0 {
            if self.attack_target(zombie, brain, prey, SWING_RANGE).is_some() {
                brain.swing_ticks = 1;
            }
            return None;
        }
        brain.swing_ticks = if before + ticks < SWING_TICKS { before + ticks } else { 0 };
        if before >= HIT_TICKS || brain.swing_ticks < HIT_TICKS {
            return None;
        }
        let target = self.attack_target(zombie, brain, prey, HIT_RANGE)?;
        let [to_bodies, to_pieces] = zombie.zombie_stats(self.content)?.damage;
        let amount = if matches!(target, DamageTarget::Piece(_)) { to_pieces } else { to_bodies };
        let damage = DamageInfo {
            amount: amount * self.difficulty.severity_factor(),
            cause: DamageCause::Zombie,
            direction: yaw_rotation(zombie.yaw) * Vec3::NEG_Z,
        };
        Some((target, damage))
    }
}
