//! Shots and blows, who may hurt whom, and the health and death of players.

use glam::{Quat, Vec3};

use super::{
    bullets, construction, harvesting, items, progression, raiders, seats, vehicle_damage,
    zombie_spawning,
};
use crate::base::{Guid, PlayerId, ViewDelta};
use crate::content::{ClothingSlot, GunDef, HitZoneDamage, SurfaceKind};
use crate::sim::mode::ShotOutcome;
use crate::sim::pawn::ShotPellets;
use crate::sim::{
    AimLine, DamageCause, DamageInfo, DamageTarget, GameEvent, HitSurface, HitZone, MeleeAttack,
    Pawn, Player, Ray, RequestRefusal, TraceHit, World,
};

/// A blow that misses along the aim ray is tried this many degrees to each side, above and below.
const MELEE_SPREAD_DEGREES: f32 = 9.0;

/// Turns a line from the eyes toward what is under a third-person crosshair.
fn converge(world: &World, by: PlayerId, line: AimLine) -> AimLine {
    line.converged(|ray, range| Some(world.trace(by, ray, range)?.0))
}

pub(super) fn aim_of(world: &World, pawn: &Pawn) -> AimLine {
    converge(world, pawn.id, pawn.aim_line(world.step_context()))
}

pub(super) fn shoot(world: &mut World, by: PlayerId, mut pellets: ShotPellets) {
    pellets.line = converge(world, by, pellets.line);
    let from = pellets.line.eye;
    let content = world.content.clone();
    let Some(gun) = content.gun(pellets.gun) else { return };
    let suppressor = pellets.suppressor.and_then(|guid| content.suppressor(guid));
    world.events.push(pellets.fired_event(by));
    if world.bullets_fly() {
        bullets::launch(world, by, pellets, gun);
    } else {
        trace_instant_pellets(world, by, pellets, gun);
    }
    world.make_noise(by, from, gun.noise_radius * suppressor.map_or(1.0, |it| it.noise));
}

fn trace_instant_pellets(world: &mut World, by: PlayerId, pellets: ShotPellets, gun: &GunDef) {
    let guid = pellets.gun;
    let ticks_behind = world.lag_compensation.ticks_behind();
    for ray in pellets {
        let found = world.trace(by, ray, gun.range);
        let to = found.map_or(ray.at(gun.range), |(hit, _)| hit.point);
        world.events.push(GameEvent::BulletTrace { by, gun: guid, from: ray.origin, to });
        world.players.on_bullet_passed(by, ray, ray.origin.distance(to));
        if let Some(found) = found {
            apply_hit(world, DamageCause::Shot(by), found, ray.direction, gun.damage(), 0.0);
        }
        let struck = found.and_then(|(_, target)| target);
        let outcome =
            ShotOutcome { sight_line: ray, at_muzzle: None, ticks_flown: 0, ticks_behind, struck };
        world.arena.mode.controller().on_shot_landed(world, &outcome);
    }
}

/// Marks what the pawn's viewer points at. Pointing at the sky takes the mark away.
pub(super) fn mark_place(world: &mut World, pawn: &Pawn) {
    const MAX_DISTANCE: f32 = 3000.0;
    let found = world.trace(pawn.id, aim_of(world, pawn).crosshair(), MAX_DISTANCE);
    world.place_marks.set(pawn.id, found.map(|(hit, _)| hit.point));
}

pub(super) fn melee_attack(world: &mut World, pawn: &Pawn, attack: MeleeAttack) {
    let line = aim_of(world, pawn);
    let aim = line.crosshair();
    if vehicle_damage::refuel(world, pawn, aim, attack.reach) {
        return;
    }
    let trace_at = |offset: ViewDelta| {
        let [right, down] = (offset * MELEE_SPREAD_DEGREES).map(f32::to_radians).to_array();
        let turn = Quat::from_rotation_y(-right) * Quat::from_rotation_x(-down);
        world.trace(
            pawn.id,
            Ray { direction: line.facing * turn * Vec3::NEG_Z, ..aim },
            attack.reach,
        )
    };
    let offsets = [ViewDelta::ZERO, ViewDelta::X, ViewDelta::NEG_X, ViewDelta::Y, ViewDelta::NEG_Y];
    let on_body = offsets.into_iter().filter_map(trace_at).find(|(_, target)| is_body(*target));
    if let Some(found) = on_body.or_else(|| trace_at(ViewDelta::ZERO)) {
        apply_hit(world, DamageCause::Melee(pawn.id), found, aim.direction, attack.damage, 0.0);
    }
}

fn is_body(target: Option<DamageTarget>) -> bool {
    matches!(target, Some(DamageTarget::Actor(_) | DamageTarget::Player(_)))
}

/// `seconds` is how long the bullet flew.
pub(super) fn apply_hit(
    world: &mut World,
    cause: DamageCause,
    (mut hit, mut target): (TraceHit, Option<DamageTarget>),
    direction: Vec3,
    damage: HitZoneDamage,
    seconds: f32,
) {
    if let (Some(DamageTarget::Prop(prop)), DamageCause::Melee(by)) = (target, cause) {
        harvesting::harvest(world, by, prop, damage.torso, hit.point);
    }
    // A body that takes no damage earns no hit mark.
    let spared = target.take_if(|target| !can_hurt(world, cause, *target));
    if is_body(spared) {
        hit.struck = HitSurface::World(SurfaceKind::Cloth);
    }
    if let Some(by) = cause.attacker() {
        world.events.push(GameEvent::Hit { by, hit, seconds });
    }
    let Some(target) = target else { return };
    let amount = match hit.struck {
        HitSurface::Body(zone) => {
            zone.damage_from(damage) * absorb_with_armour(world, target, zone)
        }
        HitSurface::Plate { .. } | HitSurface::World(_) => damage.torso,
    };
    deal_damage(world, target, DamageInfo { amount, cause, direction });
    if let DamageCause::Shot(by) = cause {
        note_shot(world, by, target, hit.point);
    }
}

/// Keeps the longest of the people's shots that have killed.
fn note_shot(world: &mut World, by: PlayerId, target: DamageTarget, point: Vec3) {
    let is_dead = match target {
        DamageTarget::Actor(id) => world.actors[id].is_down(),
        DamageTarget::Player(id) => world.players.get(&id).is_some_and(|player| !player.is_alive()),
        DamageTarget::Piece(_) | DamageTarget::Prop(_) | DamageTarget::Vehicle(_) => false,
    };
    if let Some(shooter) = world.players.get(&by).filter(|shooter| is_dead && !shooter.is_raider) {
        world.tally.longest_shot =
            world.tally.longest_shot.max(shooter.pawn.motion.eye().distance(point));
    }
}

/// Returns what the hit's damage is multiplied by. The hit wears down the garments that take it.
pub(super) fn absorb_with_armour(world: &mut World, target: DamageTarget, zone: HitZone) -> f32 {
    let DamageTarget::Player(by) = target else { return 1.0 };
    let Some(player) = world.players.get_mut(&by) else { return 1.0 };
    player.gear.wardrobe.absorb_hit(zone, &world.content, |slot: ClothingSlot, quality: u8| {
        world.events.push(GameEvent::GarmentDamaged { by, slot, quality });
    })
}

pub(super) fn can_hurt(world: &World, cause: DamageCause, target: DamageTarget) -> bool {
    let is_safe = |position: Vec3| world.space.layout.map.is_in_safezone(position);
    let attacker = cause.attacker().and_then(|by| world.players.get(&by));
    if attacker.is_some_and(|attacker| is_safe(attacker.feet())) {
        return false;
    }
    match target {
        DamageTarget::Prop(_) => false,
        DamageTarget::Actor(id) => !world.actors[id].is_down(),
        DamageTarget::Piece(_) => true,
        DamageTarget::Vehicle(id) => {
            world.vehicles.get(id).is_some_and(|vehicle| !is_safe(vehicle.chassis.position))
        }
        DamageTarget::Player(id) => {
            let victim = &world.players[&id];
            !is_safe(victim.feet())
                && victim.pawn.shield_ticks == 0
                && !world.mode_state.is_match_over()
                && !cause.attacker().is_some_and(|by| by != id && is_spared_by(world, victim, by))
        }
    }
}

/// Neither a group nor the raiders hurt their own, and a team does only with friendly fire.
fn is_spared_by(world: &World, victim: &Player, attacker: PlayerId) -> bool {
    let is_by_raider = world.players.get(&attacker).is_some_and(|attacker| attacker.is_raider);
    if is_by_raider || victim.is_raider {
        return is_by_raider && victim.is_raider;
    }
    if !world.rules.pvp && !world.mode_rules.matches {
        return true;
    }
    let team = world.players.get(&attacker).and_then(|attacker| attacker.team);
    let are_team_mates = world.mode_rules.is_cooperative || (team.is_some() && team == victim.team);
    (are_team_mates && !world.rules.friendly_fire)
        || world.groups.are_allied(attacker, victim.pawn.id)
}

/// The caller has asked `can_hurt`, where that applies.
pub(super) fn deal_damage(world: &mut World, target: DamageTarget, damage: DamageInfo) {
    match target {
        DamageTarget::Player(id) => {
            hurt(world, id, damage).ok();
        }
        DamageTarget::Piece(id) => construction::damage_piece(world, id, damage),
        DamageTarget::Vehicle(id) => vehicle_damage::damage_vehicle(world, id, damage),
        DamageTarget::Actor(id) => {
            let is_killed =
                world.actors[id].take_damage(damage.amount, damage.direction, &world.content);
            world.animal_ai.scare(id, world.actors[id].position - damage.direction);
            let attacker = damage.cause.attacker();
            if let Some(by) = attacker {
                world.zombie_ai.provoke(id, by);
            }
            if is_killed {
                world.events.extend(attacker.map(|by| GameEvent::Killed { by }));
                zombie_spawning::on_actor_killed(world, id, attacker);
            }
        }
        DamageTarget::Prop(_) => {}
    }
}

/// A negative amount heals. The dead are neither hurt nor healed.
pub fn hurt(world: &mut World, id: PlayerId, damage: DamageInfo) -> Result<(), RequestRefusal> {
    let player = world.players.find_mut(id)?;
    if player.is_alive() {
        player.pawn.vitals.hurt(damage.amount);
        player.interventions += 1;
        on_player_hurt(world, id, damage);
    }
    Ok(())
}

/// Gives a living player back up to `amount` of health.
pub fn heal(world: &mut World, id: PlayerId, amount: f32) -> Result<(), RequestRefusal> {
    hurt(world, id, DamageInfo { amount: -amount, cause: DamageCause::Command, direction: Vec3::Y })
}

/// Lands a player at `speed`, where a vehicle and not their own step ends the fall.
pub(super) fn end_fall(world: &mut World, id: PlayerId, speed: f32) {
    if let Some(amount) = world.players.get_mut(&id).and_then(|player| player.pawn.land(speed)) {
        hurt(world, id, DamageInfo { amount, cause: DamageCause::Fall, direction: Vec3::Y }).ok();
    }
}

/// Follows damage that has just been taken from a living player's health.
pub(super) fn on_player_hurt(world: &mut World, id: PlayerId, damage: DamageInfo) {
    if damage.amount > 0.0 {
        world.events.push(GameEvent::Hurt { by: id, damage });
    }
    let attacker = damage.cause.attacker().filter(|attacker| *attacker != id);
    if let Some(attacker) = attacker {
        world.players.mark_aggressor(attacker, id);
        world.players.mark_in_danger(attacker);
    }
    if damage.amount > 0.0 && damage.cause != DamageCause::Starvation {
        world.players.mark_in_danger(id);
    }
    if world.players.get(&id).is_some_and(|player| !player.is_alive()) {
        on_death(world, id, damage.cause, attacker);
    }
}

fn on_death(world: &mut World, id: PlayerId, cause: DamageCause, killer: Option<PlayerId>) {
    seats::eject(world, id);
    let Some(player) = world.players.get_mut(&id) else { return };
    player.pawn.die();
    let pawn = player.pawn;
    let with = weapon_of(world, cause);
    world.events.push(GameEvent::Died { by: id, cause, with });
    if world.players[&id].is_raider {
        return raiders::on_killed(world, id, killer);
    }
    world.tally.deaths = world.tally.deaths.saturating_add(1);
    // A death at a raider's hands counts as any other that no player caused.
    let killer = killer.filter(|id| world.players.get(id).is_none_or(|killer| !killer.is_raider));
    if let Some(killer) = killer {
        progression::credit_kill(world, killer, id);
    }
    if let Some(player) = world.players.get_mut(&id) {
        player.apply_death_penalty(&world.rules, &mut world.rng, &mut world.events);
    }
    world.zombie_ai.call_off_horde(Some(id));
    world.events.extend(killer.map(|by| GameEvent::Killed { by }));
    world.players.score_death(id, killer);
    world.arena.mode.controller().on_death(world, id, killer);
    items::drop_on_death(world, &pawn, killer.is_some());
}

/// The item that the kill feed shows for `cause`.
fn weapon_of(world: &World, cause: DamageCause) -> Option<Guid> {
    if let DamageCause::Explosion(_) = cause {
        return world.content.items().find(|item| item.grenade.is_some()).map(|item| item.guid);
    }
    world.players.get(&cause.attacker()?)?.pawn.in_hand.guid()
}
