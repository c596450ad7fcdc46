//! A zombie's blows: at its prey, at the vehicle that they are in or on, and at what bars the way.

use glam::Vec3;

use super::World;
use crate::base::{PlayerId, Rng, yaw_rotation};
use crate::sim::space::VehicleShapeDetail;
use crate::sim::zombie::{ARM_REACH, PreyInfo, ZombieBrain};
use crate::sim::{
    Actor, DamageCause, DamageInfo, DamageTarget, HitZone, PieceAction, Ray, VehicleId,
};

/// Metres between feet: it stops, begins a blow, and lands one.
pub const ATTACK_RANGES: [f32; 3] = [1.15, 1.45, 1.8];
/// Ticks from a blow's start to its landing, and to its end.
pub const SWING_TICKS: [u32; 2] = [30, 72];
/// Metres that a vehicle's body adds to those ranges, for somebody who sits in it.
const CABIN: f32 = 1.0;
/// Metres above its feet at which it lays hands on a vehicle.
const PUSHING_HEIGHT: f32 = 0.9;

impl World {
    pub(super) fn can_reach(&self, zombie: &Actor, prey: &PreyInfo, range: f32) -> bool {
        let range = if prey.is_seated { range + CABIN } else { range };
        prey.chase_target().is_in_reach(zombie.position, range, &self.space)
    }

    fn can_rock(&self, zombie: &Actor, id: VehicleId) -> Option<bool> {
        let origin = zombie.position + Vec3::Y * PUSHING_HEIGHT;
        let middle = self.vehicle(id)?.chassis.position + Vec3::Y * PUSHING_HEIGHT;
        let ray = Ray { origin, direction: (middle - origin).try_normalize()? };
        let (struck, hit) =
            self.space.cast_at_vehicles(ray, ARM_REACH, VehicleShapeDetail::Hull, None)?;
        Some(struck == id && self.space.has_line_of_sight(origin, hit.point))
    }

    fn zombie_attack_target(
        &self,
        zombie: &Actor,
        mind: &ZombieBrain,
        prey: Option<&PreyInfo>,
        range: f32,
    ) -> Option<DamageTarget> {
        let of_prey = prey.and_then(|prey| {
            let is_in_reach = self.can_reach(zombie, prey, range);
            if is_in_reach && !prey.is_seated {
                return Some(DamageTarget::Player(prey.id));
            }
            let vehicle = prey.vehicle?;
            (is_in_reach || self.can_rock(zombie, vehicle)?)
                .then_some(DamageTarget::Vehicle(vehicle))
        });
        let barrier =
            || mind.locomotion.barrier.filter(|it| it.is_in_reach(zombie.position, &self.space));
        of_prey.or_else(|| Some(DamageTarget::Piece(barrier()?.piece)))
    }

    /// Runs `ticks` of its swing, and returns the blow that lands in them.
    pub(super) fn step_zombie_swing(
        &self,
        zombie: &Actor,
        mind: &mut ZombieBrain,
        prey: Option<&PreyInfo>,
        ticks: u32,
    ) -> Option<(DamageTarget, DamageInfo)> {
        let before = mind.swing_ticks;
        mind.swing_ticks = match before {
            0 => self.zombie_attack_target(zombie, mind, prey, ATTACK_RANGES[1]).map_or(0, |_| 1),
            _ => Some(before + ticks).filter(|it| *it < SWING_TICKS[1]).unwrap_or(0),
        };
        if before >= SWING_TICKS[0] || mind.swing_ticks < SWING_TICKS[0] {
            return None;
        }
        let target = self.zombie_attack_target(zombie, mind, prey, ATTACK_RANGES[2])?;
        let amount =
            zombie.breed()?.stats().damage[usize::from(matches!(target, DamageTarget::Piece(_)))];
        let harm = DamageInfo {
            amount: amount * self.rules.difficulty.severity_factor(),
            cause: DamageCause::Zombie,
            direction: yaw_rotation(zombie.yaw) * Vec3::NEG_Z,
        };
        Some((target, harm))
    }

    pub(super) fn apply_zombie_attack(&mut self, target: DamageTarget, harm: DamageInfo) {
        const ZONES: [HitZone; 5] =
            [HitZone::Torso, HitZone::Head, HitZone::Torso, HitZone::Leg, HitZone::Torso];
        match target {
            DamageTarget::Piece(id) => {
                if let Some(&piece) = self.space.pieces().get(id) {
                    self.raise_piece_event(PlayerId::NOBODY, &piece, PieceAction::Battered);
                }
            }
            DamageTarget::Vehicle(id) => self.rock_vehicle(id, harm.direction),
            DamageTarget::Actor(_) | DamageTarget::Player(_) | DamageTarget::Prop(_) => {}
        }
        let zone = Rng::keyed(&[self.seed, self.age.into()]).pick(&ZONES).copied();
        let amount =
            harm.amount * self.absorb_with_armour(Some(target), zone.unwrap_or(HitZone::Torso));
        self.deal_damage(target, DamageInfo { amount, ..harm });
    }
}
