//! What moves a vehicle besides its own step: another vehicle or a blast.
//!
//! A vehicle steps in a world where all others are fixed, so that its driver can predict it. The server then
//! shares out the momentum of any collision between them.

use glam::Vec3;

use super::combat;
use super::vehicle_damage::{self, change_vehicle};
use crate::base::PlayerId;
use crate::sim::vehicle::SAFE_IMPACT;
use crate::sim::{DamageCause, DamageInfo, DamageTarget, VehicleId, World};

/// Hulls that close more slowly than this many metres a second are only resting on each other.
const MIN_CLOSING_SPEED: f32 = 0.1;
const RESTITUTION: f32 = 0.2;
/// One contact point stands for a whole face, so it turns a body by only this share of what it would.
const SPIN_SHARE: f32 = 0.4;
/// A blast gives this many newton-seconds for each point of damage.
const BLAST_IMPULSE: f32 = 70.0;
/// The vehicle that is struck takes this much damage for each metre a second that it gains over the safe speed.
const DAMAGE_PER_SPEED: f32 = 18.0;

/// `impulse` is in newton-seconds, and acts at `point`.
fn push(world: &mut World, id: VehicleId, point: Vec3, impulse: Vec3) {
    let content = world.content.clone();
    change_vehicle(world, id, |vehicle| {
        let Some(def) = content.vehicle(vehicle.kind) else { return };
        let chassis = &mut vehicle.chassis;
        let change = impulse / def.mass();
        let lever = point - chassis.transform().transform_point3(def.center_of_mass());
        let spin = chassis.rotation.inverse() * lever.cross(change) / def.inertia();
        chassis.velocity += change;
        chassis.angular_velocity += chassis.rotation * spin * SPIN_SHARE;
        vehicle.wake();
    });
}

/// Call this after a vehicle's step. It began the step at `velocity`, and `by` drives it.
pub(super) fn push_touched_vehicle(
    world: &mut World,
    id: VehicleId,
    velocity: Vec3,
    by: PlayerId,
) -> Option<()> {
    let vehicle = *world.vehicles.get(id).filter(|_| velocity.length() > MIN_CLOSING_SPEED)?;
    let contact = world.space.touched_vehicle(id, &vehicle)?;
    let other = *world.vehicles.get(contact.other)?;
    let normal = contact.normal;
    let closing = (velocity - other.chassis.velocity).dot(normal);
    if closing < MIN_CLOSING_SPEED {
        return None;
    }
    let mass = world.content.vehicle(vehicle.kind)?.mass();
    let other_mass = world.content.vehicle(other.kind)?.mass();
    let impulse = (1.0 + RESTITUTION) * closing / (mass.recip() + other_mass.recip());
    push(world, contact.other, contact.point, normal * impulse);
    // The step has stopped the vehicle as a wall would, so it gets back what it should have kept.
    let kept = velocity.dot(normal) - impulse / mass;
    change_vehicle(world, id, |vehicle| {
        let velocity = &mut vehicle.chassis.velocity;
        *velocity += normal * (kept - velocity.dot(normal));
    });

    let gained = impulse / other_mass;
    vehicle_damage::on_crash(world, contact.other, by, gained);
    let amount = (gained - SAFE_IMPACT) * DAMAGE_PER_SPEED;
    let damage = DamageInfo { amount, cause: DamageCause::Crash, direction: normal };
    let target = DamageTarget::Vehicle(contact.other);
    if amount > 0.0 && combat::can_hurt(world, damage.cause, target) {
        combat::deal_damage(world, target, damage);
    }
    Some(())
}

/// A blast lifts the side of the vehicle that is nearest to it.
pub(super) fn push_by_blast(world: &mut World, id: VehicleId, damage: DamageInfo) {
    let Some(vehicle) = world.vehicles.get(id) else { return };
    let near_side = vehicle.chassis.transform().transform_point3(Vec3::Y * 0.7) - damage.direction;
    push(
        world,
        id,
        near_side,
        (damage.direction + Vec3::Y).normalize_or(Vec3::Y) * damage.amount * BLAST_IMPULSE,
    );
}
