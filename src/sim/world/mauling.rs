//! A zombie's blows: at its prey, at the vehicle that they are in or on, and at what bars the way.

use glam::Vec3;

use super::World;
use crate::base::{PlayerId, Rng, heading};
use crate::sim::space::Grain;
use crate::sim::zombie::{ARM, Mind, Prey};
use crate::sim::{Actor, Cause, Harm, Ray, Target, VehicleId, Work, Zone};

/// Metres between feet: it stops, begins a blow, and lands one.
pub const RANGES: [f32; 3] = [1.15, 1.45, 1.8];
/// Ticks from a blow's start to its landing, and to its end.
pub const SWING: [u32; 2] = [30, 72];
/// Metres that a vehicle's body adds to those ranges, for somebody who sits in it.
const CABIN: f32 = 1.0;
/// Metres above its feet at which it lays hands on a vehicle.
const PUSHING_HEIGHT: f32 = 0.9;

impl World {
    pub(super) fn can_reach(&self, zombie: &Actor, prey: &Prey, range: f32) -> bool {
        let range = if prey.is_seated { range + CABIN } else { range };
        prey.quarry().is_in_reach(zombie.position, range, &self.space)
    }

    fn can_rock(&self, zombie: &Actor, id: VehicleId) -> Option<bool> {
        let origin = zombie.position + Vec3::Y * PUSHING_HEIGHT;
        let middle = self.vehicle(id)?.chassis.position + Vec3::Y * PUSHING_HEIGHT;
        let ray = Ray { origin, direction: (middle - origin).try_normalize()? };
        let (struck, hit) = self.space.cast_at_vehicles(ray, ARM, Grain::Hull, None)?;
        Some(struck == id && self.space.is_clear(origin, hit.point))
    }

    fn target_of(
        &self,
        zombie: &Actor,
        mind: &Mind,
        prey: Option<&Prey>,
        range: f32,
    ) -> Option<Target> {
        let of_prey = prey.and_then(|prey| {
            let is_in_reach = self.can_reach(zombie, prey, range);
            if is_in_reach && !prey.is_seated {
                return Some(Target::Player(prey.id));
            }
            let vehicle = prey.vehicle?;
            (is_in_reach || self.can_rock(zombie, vehicle)?).then_some(Target::Vehicle(vehicle))
        });
        let barrier =
            || mind.legs.barrier.filter(|it| it.is_in_reach(zombie.position, &self.space));
        of_prey.or_else(|| Some(Target::Piece(barrier()?.piece)))
    }

    /// Runs `ticks` of its swing, and returns the blow that lands in them.
    pub(super) fn swing(
        &self,
        zombie: &Actor,
        mind: &mut Mind,
        prey: Option<&Prey>,
        ticks: u32,
    ) -> Option<(Target, Harm)> {
        let before = mind.swing;
        mind.swing = match before {
            0 => self.target_of(zombie, mind, prey, RANGES[1]).map_or(0, |_| 1),
            _ => Some(before + ticks).filter(|it| *it < SWING[1]).unwrap_or(0),
        };
        if before >= SWING[0] || mind.swing < SWING[0] {
            return None;
        }
        let target = self.target_of(zombie, mind, prey, RANGES[2])?;
        let amount =
            zombie.breed()?.build().damage[usize::from(matches!(target, Target::Piece(_)))];
        let harm = Harm {
            amount: amount * self.rules.difficulty.harshness(),
            cause: Cause::Zombie,
            direction: heading(zombie.yaw) * Vec3::NEG_Z,
        };
        Some((target, harm))
    }

    pub(super) fn maul(&mut self, target: Target, harm: Harm) {
        const ZONES: [Zone; 5] = [Zone::Torso, Zone::Head, Zone::Torso, Zone::Leg, Zone::Torso];
        match target {
            Target::Piece(id) => {
                if let Some(&piece) = self.space.built().get(id) {
                    self.tell_of(PlayerId::NOBODY, &piece, Work::Battered);
                }
            }
            Target::Vehicle(id) => self.rock_vehicle(id, harm.direction),
            Target::Actor(_) | Target::Player(_) | Target::Prop(_) => {}
        }
        let zone = Rng::keyed(&[self.seed, self.age.into()]).pick(&ZONES).copied();
        let amount = harm.amount * self.armour(Some(target), zone.unwrap_or(Zone::Torso));
        self.deal(target, Harm { amount, ..harm });
    }
}
