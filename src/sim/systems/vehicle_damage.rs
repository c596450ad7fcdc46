//! What harms vehicles, and what they harm: crashes, running people over, and wrecks.

use glam::Vec3;

use super::{combat, explosions, items, seats};
use crate::base::{PlayerId, TICK_SECONDS};
use crate::sim::space::VehicleColliderSet;
use crate::sim::vehicle::SAFE_IMPACT;
use crate::sim::{
    DamageCause, DamageInfo, DamageTarget, FULL_HEALTH, GameEvent, Pawn, Ray, RequestRefusal,
    Vehicle, VehicleId, VehicleSound, World,
};

/// A crash must take this many metres a second to hurt those inside.
const SAFE_CRASH_SPEED: f32 = 13.0;
/// Each further metre a second does this much damage.
const CRASH_DAMAGE_PER_SPEED: f32 = 4.0;
/// A vehicle must go this many metres a second to hurt whoever it hits.
const SAFE_RAMMING_SPEED: f32 = 3.0;
/// Each further metre a second does this much damage.
const RAMMING_DAMAGE_PER_SPEED: f32 = 14.0;
/// The vehicle takes this much damage for each body that it hits.
const RAMMING_SELF_DAMAGE: f32 = 4.0;
/// A zombie's blow adds this many radians a second to a vehicle's spin.
const ROCKING_SPIN: f32 = 0.8;
/// A vehicle takes these multiples of a bullet's and a blast's damage.
const BULLET_FACTOR: f32 = 0.35;
const BLAST_FACTOR: f32 = 3.0;
/// A wreck explodes with this radius in metres, and jumps at this many metres a second.
const WRECK_BLAST_RADIUS: f32 = 9.0;
const WRECK_JUMP_SPEED: f32 = 6.0;

/// Makes a change that no driver could predict.
pub(super) fn change_vehicle(world: &mut World, id: VehicleId, change: impl FnOnce(&mut Vehicle)) {
    let Some(mut vehicle) = world.vehicles.get(id).copied() else { return };
    change(&mut vehicle);
    world.vehicles.set(&mut world.space, &mut world.players, &world.content, id, vehicle);
    if let Some(driver) = world.players.driver(id)
        && let Some(driver) = world.players.get_mut(&driver)
    {
        driver.interventions += 1;
    }
}

/// A zombie shoves the vehicle along `direction`, high on its side.
pub(super) fn rock(world: &mut World, id: VehicleId, direction: Vec3) {
    change_vehicle(world, id, |vehicle| {
        vehicle.chassis.angular_velocity += Vec3::Y.cross(direction) * ROCKING_SPIN;
        vehicle.wake();
    });
    if let Some(vehicle) = world.vehicles.get(id) {
        let at = vehicle.chassis.position;
        let what = VehicleSound::Crash(SAFE_IMPACT / 2.0);
        world.events.push(GameEvent::VehicleSounded { by: PlayerId::NOBODY, at, what });
    }
}

/// `impact` is the speed that the vehicle lost, in metres a second.
pub(super) fn on_crash(world: &mut World, id: VehicleId, by: PlayerId, impact: f32) {
    let Some(&Vehicle { chassis, .. }) = world.vehicles.get(id) else { return };
    if impact > SAFE_IMPACT / 2.0 {
        let what = VehicleSound::Crash(impact);
        world.events.push(GameEvent::VehicleSounded { by, at: chassis.position, what });
    }
    if impact > SAFE_CRASH_SPEED {
        let damage = DamageInfo {
            amount: (impact - SAFE_CRASH_SPEED) * CRASH_DAMAGE_PER_SPEED,
            cause: DamageCause::Crash,
            direction: -chassis.forward(),
        };
        for passenger in world.players.aboard(id) {
            combat::deal_damage(world, DamageTarget::Player(passenger), damage);
        }
    }
}

/// Those inside take the damage of the vehicle's fall, in the tick in which it ends.
pub(super) fn land_passengers(world: &mut World, id: VehicleId) {
    let Some(entry) = world.vehicles.all.get_mut(&id) else { return };
    let Some(speed) = entry.track_fall() else { return };
    let speed = speed * world.space.water_cushion(entry.vehicle.chassis.position);
    for passenger in world.players.aboard(id) {
        combat::end_fall(world, passenger, speed);
    }
}

/// Each body is struck once, in the tick in which the hull reaches it.
pub(super) fn run_over(world: &mut World, id: VehicleId, driver: Option<PlayerId>) {
    let Some(&Vehicle { kind, chassis, .. }) = world.vehicles.get(id) else { return };
    let Some(def) = world.content.vehicle(kind) else { return };
    let (direction, speed) = chassis.velocity.normalize_and_length();
    if speed <= SAFE_RAMMING_SPEED {
        return;
    }
    let damage = DamageInfo {
        amount: (speed - SAFE_RAMMING_SPEED) * RAMMING_DAMAGE_PER_SPEED,
        cause: driver.map_or(DamageCause::Crash, DamageCause::Melee),
        direction,
    };
    let self_damage = RAMMING_SELF_DAMAGE / def.health;
    let hull = def.hull[0].expanded(0.3);
    let middle = chassis.transform().transform_point3(hull.center());
    let to_local = chassis.transform().inverse();
    let is_inside = |point: Vec3| hull.contains(to_local.transform_point3(point));
    let travel = chassis.velocity * TICK_SECONDS;

    let mut struck = Vec::new();
    let mut test = |target: DamageTarget, feet: Vec3, step: Vec3| {
        let chest = feet + Vec3::Y;
        if is_inside(chest)
            && !is_inside(chest + (travel - step))
            && !world.space.crosses_solid(middle, chest)
            && combat::can_hurt(world, damage.cause, target)
        {
            struck.push((target, feet));
        }
    };
    for player in world.players.living().filter(|player| player.pawn.ride.is_none()) {
        let step = player.pawn.motion.velocity * TICK_SECONDS;
        test(DamageTarget::Player(player.pawn.id), player.feet(), step);
    }
    for (actor_id, actor) in &world.actors {
        test(
            DamageTarget::Actor(actor_id),
            actor.position,
            world.zombie_ai.step_per_tick(actor_id),
        );
    }

    for (target, at) in struck {
        combat::deal_damage(world, target, damage);
        let by = driver.unwrap_or(PlayerId::NOBODY);
        world.events.push(GameEvent::VehicleSounded {
            by,
            at,
            what: VehicleSound::Crash(SAFE_IMPACT),
        });
        change_vehicle(world, id, |vehicle| {
            vehicle.health = (vehicle.health - self_damage).max(0.0)
        });
    }
}

/// A blow with a hammer repairs the vehicle.
pub(super) fn damage_vehicle(world: &mut World, id: VehicleId, damage: DamageInfo) {
    let Some(&vehicle) = world.vehicles.get(id).filter(|vehicle| !vehicle.is_wreck()) else {
        return;
    };
    let Some(max_health) = world.content.vehicle(vehicle.kind).map(|def| def.health) else {
        return;
    };
    let by = damage.cause.attacker().unwrap_or(PlayerId::NOBODY);
    let held = world.players.get(&by).and_then(|player| player.pawn.in_hand.guid());
    let change = match (damage.cause, held.and_then(|guid| world.content.melee(guid))) {
        (DamageCause::Melee(_), Some(tool)) if tool.repairs > 0 => f32::from(tool.repairs) / 2.0,
        (DamageCause::Shot(_), _) => -damage.amount * BULLET_FACTOR,
        (DamageCause::Explosion(_), _) => -damage.amount * BLAST_FACTOR,
        _ => -damage.amount,
    };
    if let Some(entry) = world.vehicles.all.get_mut(&id) {
        entry.attacker = by;
    }
    change_vehicle(world, id, |vehicle| {
        vehicle.health = (vehicle.health + change / max_health).clamp(0.0, 1.0)
    });
}

/// Pours a held fuel can into the vehicle along `aim`, and returns whether there were both.
/// The hull counts, so that aiming through an open cabin works. A full tank does not use up the can.
pub(super) fn refuel(world: &mut World, pawn: &Pawn, aim: Ray, reach: f32) -> bool {
    let by = pawn.id;
    let can = pawn.in_hand.guid().and_then(|guid| world.content.melee(guid));
    let Some(fuel) = can.map(|can| can.fuel).filter(|fuel| *fuel > 0.0) else { return false };
    let id = match world.trace(by, aim, reach) {
        Some((_, Some(DamageTarget::Vehicle(id)))) => Some(id),
        nearest => {
            let range = nearest.map_or(reach, |(hit, _)| hit.point.distance(aim.origin));
            let hit = world.space.cast_at_vehicles(aim, range, VehicleColliderSet::Hull, None);
            hit.map(|(id, _)| id)
        }
    };
    let found = id.and_then(|id| Some((id, *world.vehicles.get(id)?)));
    let Some((id, vehicle)) = found.filter(|(_, it)| !it.is_wreck()) else { return false };
    if vehicle.fuel >= 1.0 {
        world.events.push(GameEvent::Refused { by, why: RequestRefusal::TankFull });
    } else if items::change_gear(world, by, |gear, _| gear.take_held(1)).is_ok() {
        let at = vehicle.chassis.position;
        world.events.push(GameEvent::VehicleSounded { by, at, what: VehicleSound::Refuelled });
        change_vehicle(world, id, |vehicle| vehicle.fuel = (vehicle.fuel + fuel).min(1.0));
    }
    true
}

/// A wreck explodes in its first tick, and is replaced when the mode says.
pub(super) fn step_wreck(world: &mut World, id: VehicleId) {
    let Some(wreck) = world.vehicles.all.get_mut(&id) else { return };
    wreck.ticks_wrecked = wreck.ticks_wrecked.saturating_add(1);
    if wreck.ticks_wrecked == 1 {
        let attacker = wreck.attacker;
        let middle = wreck.vehicle.chassis.transform().transform_point3(Vec3::Y);
        blow_up(world, id, attacker, middle);
    } else if wreck.ticks_wrecked > world.mode_rules.vehicle_respawn_ticks {
        world.vehicles.replace_wreck(&mut world.space, &world.players, &world.content, id);
    }
}

fn blow_up(world: &mut World, id: VehicleId, attacker: PlayerId, middle: Vec3) {
    let mut victims = world.players.aboard(id);
    for victim in &victims {
        seats::eject(world, *victim);
    }
    let cause = if world.players.contains_key(&attacker) {
        DamageCause::Explosion(attacker)
    } else {
        DamageCause::Crash
    };
    let damage = DamageInfo { amount: 2.0 * FULL_HEALTH, cause, direction: Vec3::Y };
    victims.retain(|victim| combat::can_hurt(world, cause, DamageTarget::Player(*victim)));
    for victim in victims {
        combat::deal_damage(world, DamageTarget::Player(victim), damage);
    }
    change_vehicle(world, id, |wreck| {
        wreck.chassis.velocity.y += WRECK_JUMP_SPEED;
        wreck.still_ticks = 0;
    });
    let content = world.content.clone();
    if let Some(grenade) = content.items().find_map(|item| item.grenade.as_ref()) {
        explosions::explode(world, attacker, middle, WRECK_BLAST_RADIUS, grenade);
    }
}
