//! A zombie's swing: at its prey, at the vehicle that they are in or on, or at what bars the way.

use glam::Vec3;

use super::ZombieContext;
use crate::base::{PlayerId, TICK_SECONDS, seconds_to_ticks, yaw_rotation};
use crate::content::map::FixtureId;
use crate::sim::space::VehicleColliderSet;
use crate::sim::zombie::{ARM_REACH, BarrierId, EYE_HEIGHT, ZombieBrain, ZombiePrey};
use crate::sim::{Actor, DamageCause, DamageInfo, DamageTarget, Ray, VehicleId};
use crate::sim::{SpitGlob, ZombieKind};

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

/// A zombie batters a besieged station whose middle is within this many metres of its chest.
const STATION_RANGE: f32 = 2.2;
/// A screamer or a spitter does so only at prey that is further off than this many metres.
const MIN_SPECIAL_RANGE: f32 = 2.5;
/// A windup is shown as this share of a swing, which is short of its blow.
const WINDUP_SWING: f32 = 0.28;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BlowTarget {
    Damageable(DamageTarget),
    Door(FixtureId),
    Station,
}

/// What a zombie does to the world.
#[derive(Clone, Copy, Debug)]
pub enum ZombieAttack {
    /// A player who is struck is also held for `grab_seconds`.
    Blow {
        target: BlowTarget,
        damage: DamageInfo,
        grab_seconds: f32,
    },
    Scream {
        kind: ZombieKind,
        at: Vec3,
        prey: PlayerId,
    },
    Spit {
        kind: ZombieKind,
        glob: SpitGlob,
    },
}

impl ZombieContext<'_> {
    pub(super) fn can_reach_station(&self, zombie: &Actor) -> bool {
        self.besieged_station.is_some_and(|station| {
            let near_side = station.move_towards(zombie.center(), STATION_RANGE / 4.0);
            station.distance(zombie.center()) < STATION_RANGE
                && !self.space.crosses_solid(zombie.center(), near_side)
        })
    }

    /// Runs `ticks` of a scream's or a spit's windup, and returns it as it comes. A stagger breaks it off.
    pub(super) fn step_windup(
        &self,
        zombie: &mut Actor,
        brain: &mut ZombieBrain,
        prey: Option<&ZombiePrey>,
        ticks: u32,
    ) -> Option<ZombieAttack> {
        let kind = zombie.zombie_kind()?;
        let def = self.content.zombies.of(kind);
        let (range, windup_seconds, rest_seconds) = match (&def.scream, &def.spit) {
            (Some(scream), _) => (f32::MAX, scream.windup_seconds, scream.rest_seconds),
            (None, Some(spit)) => (spit.range, spit.windup_seconds, spit.rest_seconds),
            (None, None) => return None,
        };
        brain.rest_ticks = brain.rest_ticks.saturating_sub(ticks);
        let mouth = zombie.position + Vec3::Y * EYE_HEIGHT;
        let is_ready = brain.rest_ticks == 0
            && brain.swing_ticks == 0
            && zombie.pace() > 0.5
            && !brain.locomotion.is_climbing();
        // Once it has begun, ducking out of sight is too late.
        let is_target = |prey: &&ZombiePrey| {
            brain.windup_ticks > 0
                || ((MIN_SPECIAL_RANGE..range).contains(&mouth.distance(prey.eye))
                    && self.space.has_line_of_sight(mouth, prey.eye))
        };
        let Some(prey) = prey.filter(|_| is_ready).filter(is_target) else {
            brain.windup_ticks = 0;
            return None;
        };

        brain.windup_ticks += ticks;
        let progress = brain.windup_ticks as f32 / seconds_to_ticks(windup_seconds) as f32;
        if progress < 1.0 {
            zombie.swing = WINDUP_SWING * progress;
            return None;
        }
        brain.windup_ticks = 0;
        brain.rest_ticks = seconds_to_ticks(rest_seconds);
        brain.swing_ticks = HIT_TICKS;
        Some(match def.scream {
            Some(_) => ZombieAttack::Scream { kind, at: mouth, prey: prey.id },
            None => ZombieAttack::Spit { kind, glob: SpitGlob::lobbed(mouth, prey.eye) },
        })
    }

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
    ) -> Option<BlowTarget> {
        if let Some(prey) = prey {
            let is_in_reach = self.can_reach(zombie, prey, range);
            if is_in_reach && !prey.is_seated {
                return Some(BlowTarget::Damageable(DamageTarget::Player(prey.id)));
            }
            if let Some(vehicle) = prey.vehicle
                && (is_in_reach || self.can_rock(zombie, vehicle))
            {
                return Some(BlowTarget::Damageable(DamageTarget::Vehicle(vehicle)));
            }
        }
        if self.can_reach_station(zombie) {
            return Some(BlowTarget::Station);
        }
        let barrier = brain.locomotion.barrier?;
        barrier.is_in_reach(zombie.position, self.space).then_some(match barrier.id {
            BarrierId::Piece(id) => BlowTarget::Damageable(DamageTarget::Piece(id)),
            BarrierId::Door(id) => BlowTarget::Door(id),
        })
    }

    /// Runs `ticks` of the zombie's swing, and returns the blow that lands in them.
    pub(super) fn step_swing(
        &self,
        zombie: &Actor,
        brain: &mut ZombieBrain,
        prey: Option<&ZombiePrey>,
        ticks: u32,
    ) -> Option<ZombieAttack> {
        let before = brain.swing_ticks;
        if before == 0 {
            // A zombie steps to where its prey was at the last think, so it trails one who flees by a stride.
            let stride = prey.map_or(0.0, |prey| {
                let away = (prey.feet - zombie.position).normalize_or_zero();
                prey.velocity.dot(away).max(0.0) * ticks as f32 * TICK_SECONDS
            });
            let range = (SWING_RANGE + stride).min(HIT_RANGE);
            if self.attack_target(zombie, brain, prey, range).is_some() {
                brain.swing_ticks = 1;
            }
            return None;
        }
        brain.swing_ticks = if before + ticks < SWING_TICKS { before + ticks } else { 0 };
        if before >= HIT_TICKS || brain.swing_ticks < HIT_TICKS {
            return None;
        }
        let target = self.attack_target(zombie, brain, prey, HIT_RANGE)?;
        let def = self.content.zombies.of(zombie.zombie_kind()?);
        let amount = match target {
            BlowTarget::Damageable(DamageTarget::Player(_) | DamageTarget::Vehicle(_)) => zombie
                .creature_def(self.content)
                .and_then(|it| it.settings.damage)
                .unwrap_or(def.damage),
            _ => def.piece_damage,
        };
        let damage = DamageInfo {
            amount: amount * self.difficulty.severity_factor(),
            cause: DamageCause::Zombie,
            direction: yaw_rotation(zombie.yaw) * Vec3::NEG_Z,
        };
        // A course is run against the clock, and its zombies only strike.
        let grab_seconds = if self.is_side_on() { 0.0 } else { def.grab_seconds };
        Some(ZombieAttack::Blow { target, damage, grab_seconds })
    }
}
