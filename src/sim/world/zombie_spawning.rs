//! Where zombies come from: each site keeps its number, and hordes set out by night.

use glam::{Vec2, Vec3};

use super::loot::loot_item;
use super::night::{DAWN, DUSK};
use super::zombie_attacks::SWING_TICKS;
use super::{DroppedItemRecord, World};
use crate::base::{Aabb, PlayerId, TICKS_PER_SECOND, TimeOfDay, yaw_rotation};
use crate::content::map::ZombiePopulation;
use crate::sim::building::EnclosureQuery;
use crate::sim::motion::CORPSE_LENGTH;
use crate::sim::zombie::{ZombieBrain, ZombieGoal, ZombieOrigin, ZombieRecord};
use crate::sim::{
    Actor, ActorId, ActorKind, CapsuleMover, GameEvent, RequestRefusal, SpawnKind, Stance,
    ZombieKind,
};

/// When each sets out, and how many it has on a player's first night.
const WAVES: [(TimeOfDay, f32); 3] =
    [(DUSK, 4.0), (TimeOfDay::at(23, 30), 7.0), (TimeOfDay::at(2, 30), 10.0)];
/// What each night that was survived adds, and how many of them count.
const GROWTH: (f32, u16) = (2.0, 8);
/// Metres from a player: where a horde starts, and within which no other zombie appears.
const HORDE_DISTANCE: f32 = 55.0;
const MIN_SPAWN_DISTANCE: f32 = 30.0;
/// Players this near each other share a horde.
const NEIGHBOURS: f32 = 30.0;
/// No more appear by themselves past this many.
pub const MAX_ZOMBIES: usize = 600;
/// A site gets one back in this many ticks.
const REFILL_TICKS: u32 = 120 * TICKS_PER_SECOND;
const DROP_TICKS: u32 = 5 * 60 * TICKS_PER_SECOND;
const DROP_TABLE: &str = "zombie";
const SPAWN_ATTEMPTS: usize = 12;

impl World {
    pub fn spawn_zombie(
        &mut self,
        breed: ZombieKind,
        feet: Vec3,
        origin: ZombieOrigin,
    ) -> Result<ActorId, RequestRefusal> {
        let id = self.add_actor(Actor::spawned(SpawnKind::Zombie(breed), feet, 180.0))?;
        self.zombie_ai.brains.insert(id, ZombieBrain::new(origin, feet, id.number()));
        Ok(id)
    }

    /// On dry, open ground within `radius` of `center`, and away from everybody.
    fn spawn_zombie_near(
        &mut self,
        breed: ZombieKind,
        center: Vec2,
        radius: f32,
        origin: ZombieOrigin,
    ) -> Option<ActorId> {
        let places = [(); SPAWN_ATTEMPTS]
            .map(|()| self.space.layout.terrain.on_ground(center + self.rng.in_disc() * radius));
        let feet = places.into_iter().find(|&feet| {
            let space = &self.space;
            let column = Aabb { min: feet - 2.0, max: feet + 8.0 };
            space.water_depth(feet) == 0.0
                && space.clamp_to_map(feet) == feet
                && !space.layout.map.is_in_safezone(feet)
                && space.body_fits(feet + Vec3::Y * 0.05, Stance::Stand.capsule_height())
                && space.pieces_in(column).next().is_none()
                && self.distance_to_players(feet) > MIN_SPAWN_DISTANCE
                && !EnclosureQuery::around(feet, space, |_| true).contains(feet)
        });
        let id = self
            .spawn_zombie(
                breed,
                feet.filter(|_| self.zombie_ai.brains.len() < MAX_ZOMBIES)?,
                origin,
            )
            .ok()?;
        self.actors[id].yaw = self.rng.unit() * 360.0;
        Some(id)
    }

    /// Once a tick. `before` is the time a tick ago.
    pub(super) fn update_zombie_spawning(&mut self, before: TimeOfDay) {
        self.count_shelter(before);
        let has_struck = |time: TimeOfDay| before < time && time <= self.time;
        let wave = WAVES.iter().position(|(time, _)| has_struck(*time));
        if has_struck(DAWN) {
            self.end_night();
        }
        let were_filled =
            std::mem::replace(&mut self.zombie_ai.has_filled_sites, self.rules.zombies);
        if self.rules.zombies && (!were_filled || self.age % REFILL_TICKS == 1) {
            for site in 0..self.space.layout.map.sites.len() {
                self.refill_site(site, if were_filled { 1 } else { usize::MAX });
            }
        }
        if let Some(wave) = wave.filter(|_| self.rules.zombies && self.space.layout.map.survival) {
            self.send_hordes(wave);
        }
        if self.age % TICKS_PER_SECOND == 1 {
            let is_spent = |(id, mind): &(ActorId, &ZombieBrain)| match mind.origin {
                ZombieOrigin::Placed => false,
                _ if !self.rules.zombies => true,
                ZombieOrigin::Straggler => self
                    .actors
                    .get(*id)
                    .is_some_and(|it| self.distance_to_players(it.position) > HORDE_DISTANCE),
                ZombieOrigin::Site(_) | ZombieOrigin::Horde(_) => false,
            };
            let spent: Vec<_> =
                self.zombie_ai.brains.iter().filter(is_spent).map(|(id, _)| id).collect();
            self.actors.retain(|id, it| !spent.contains(&id) && !it.is_corpse_expired());
        }
    }

    /// Adds up to `count` of those that the site lacks.
    fn refill_site(&mut self, index: usize, count: usize) {
        let layout = self.space.layout.clone();
        let site = &layout.map.sites[index];
        let origin = ZombieOrigin::Site(index);
        let ZombiePopulation { walkers, runners, brutes } = site.zombies;
        let mut missing = Vec::new();
        for (breed, count) in [
            (ZombieKind::Walker, walkers),
            (ZombieKind::Runner, runners),
            (ZombieKind::Brute, brutes),
        ] {
            let wanted =
                (f32::from(count) * self.rules.difficulty.severity_factor()).round() as usize;
            let kept = self.zombie_ai.brains.iter().filter(|(id, it)| {
                it.origin == origin
                    && self.actors.get(*id).is_some_and(|it| it.breed() == Some(breed))
            });
            missing.extend(std::iter::repeat_n(breed, wanted.saturating_sub(kept.count())));
        }
        for breed in missing.into_iter().take(count) {
            self.spawn_zombie_near(breed, site.at, site.radius * 0.8, origin);
        }
    }

    fn send_hordes(&mut self, wave: usize) {
        let living = self.players.values().filter(|it| it.pawn.vitals.is_alive());
        let players: Vec<_> =
            living.map(|it| (it.pawn.id, it.pawn.motion.position, it.career.nights)).collect();
        for (index, &(by, feet, nights)) in players.iter().enumerate() {
            let has_company =
                players[..index].iter().any(|(_, other, _)| other.distance(feet) < NEIGHBOURS);
            let size = (WAVES[wave].1 + GROWTH.0 * f32::from(nights.min(GROWTH.1)))
                * if has_company { 0.5 } else { 1.0 };
            if !self.space.layout.map.is_in_safezone(feet) {
                self.send_horde(
                    by,
                    (size * self.rules.difficulty.severity_factor()).round() as usize,
                );
            }
        }
    }

    pub fn room_for_zombies(&self) -> usize {
        MAX_ZOMBIES.saturating_sub(self.zombie_ai.brains.len())
    }

    /// From one side. Every fourth is a runner, and every tenth a brute. Returns how many came.
    pub fn send_horde(&mut self, by: PlayerId, size: usize) -> Option<usize> {
        let feet = self.players.get(&by)?.pawn.motion.position;
        let first = self.rng.unit() * 360.0;
        let start = |bearing: f32| feet + yaw_rotation(bearing) * Vec3::NEG_Z * HORDE_DISTANCE;
        let is_dry = |bearing: &f32| {
            self.space
                .water_depth(start(*bearing).with_y(self.space.terrain_under(start(*bearing)).0))
                == 0.0
        };
        let bearing = (0..8u8).map(|turn| (first + 45.0 * f32::from(turn)) % 360.0).find(is_dry)?;
        let before = self.zombie_ai.brains.len();
        for number in 1..=size {
            let breed = match number {
                _ if number % 10 == 0 => ZombieKind::Brute,
                _ if number % 4 == 0 => ZombieKind::Runner,
                _ => ZombieKind::Walker,
            };
            self.spawn_zombie_near(
                breed,
                Vec2::new(start(bearing).x, start(bearing).z),
                8.0 + (size as f32).sqrt(),
                ZombieOrigin::Horde(by),
            );
        }
        self.events.push(GameEvent::HordeSent { by, bearing });
        Some(self.zombie_ai.brains.len() - before)
    }

    /// A horde does not follow its prey into another life.
    pub(super) fn call_off_horde(&mut self, prey: Option<PlayerId>) {
        let is_hunting = |it: &&mut ZombieBrain| matches!(it.origin, ZombieOrigin::Horde(id) if prey.is_none_or(|prey| prey == id));
        for it in self.zombie_ai.brains.values_mut().filter(is_hunting) {
            it.origin = ZombieOrigin::Straggler;
        }
    }

    pub(super) fn zombie_records(&self) -> Vec<ZombieRecord> {
        let records = self.zombie_ai.brains.iter().filter_map(|(id, mind)| {
            let &Actor { kind, position, yaw, gait, tilt, tilt_speed, .. } = self.actors.get(id)?;
            let ActorKind::Zombie { breed, health, ticks_down: 0 } = kind else { return None };
            let ZombieBrain {
                goal: purpose,
                origin,
                home,
                patience_ticks: patience,
                phase,
                swing_ticks: swing,
                ..
            } = *mind;
            Some(ZombieRecord {
                breed,
                position,
                yaw,
                gait,
                tilt,
                tilt_speed,
                health,
                origin,
                home,
                goal: purpose,
                patience_ticks: patience,
                swing_ticks: swing,
                phase,
                is_blocked: mind.locomotion.is_blocked,
                step_end: mind.locomotion.step_end.unwrap_or(position),
                ticks_to_think: mind.next_think_tick.saturating_sub(self.age),
            })
        });
        records.collect()
    }

    /// One that no longer has a place on the map is left out.
    pub(super) fn restore_zombie(&mut self, record: ZombieRecord) -> Option<()> {
        let ZombieRecord {
            breed,
            position,
            goal: purpose,
            origin,
            home,
            patience_ticks: patience,
            swing_ticks: swing,
            ..
        } = record;
        let is_buried = position.y < self.space.terrain_under(position).0 - 0.1;
        let id = self.spawn_zombie(breed, Some(position).filter(|_| !is_buried)?, origin).ok()?;
        let health = record.health.clamp(f32::MIN_POSITIVE, breed.stats().health);
        let zombie = &mut self.actors[id];
        zombie.kind = ActorKind::Zombie { breed, health, ticks_down: 0 };
        zombie.yaw = record.yaw;
        zombie.is_alerted = purpose != ZombieGoal::Wander;
        zombie.gait = record.gait;
        zombie.tilt = record.tilt;
        zombie.tilt_speed = record.tilt_speed;
        zombie.swing = (swing as f32 / SWING_TICKS[1] as f32).min(1.0);
        let ticks = record.ticks_to_think.min(TICKS_PER_SECOND);
        let mut mind = ZombieBrain {
            goal: purpose,
            patience_ticks: patience,
            swing_ticks: swing.min(SWING_TICKS[1]),
            next_think_tick: self.age + ticks,
            ..ZombieBrain::new(origin, home, record.phase % u32::from(u16::MAX))
        };
        mind.locomotion.is_blocked = record.is_blocked;
        if ticks > 0 {
            mind.locomotion.step_per_tick = (record.step_end - position) / ticks as f32;
            mind.locomotion.step_end = Some(record.step_end);
        }
        self.zombie_ai.brains.insert(id, mind);
        Some(())
    }

    /// It falls backward, so a wall behind it moves it forward.
    fn lay_corpse(&mut self, id: ActorId) {
        let walker = CapsuleMover {
            space: &self.space,
            height: Stance::Prone.capsule_height(),
            bodies: &[],
        };
        let corpse = &mut self.actors[id];
        let ahead = yaw_rotation(corpse.yaw) * Vec3::NEG_Z;
        let shuffle = walker.shuffle_to_lie(corpse.position, ahead, CORPSE_LENGTH);
        if shuffle != Vec3::ZERO {
            corpse.position = walker.ground_move(corpse.position, shuffle).feet;
        }
    }

    /// For one that has just been killed.
    pub(super) fn on_zombie_killed(&mut self, id: ActorId, by: Option<PlayerId>) -> Option<()> {
        let zombie = self.actors[id];
        let content = self.content.clone();
        let xp = zombie.breed()?.stats().xp;
        self.lay_corpse(id);
        if let Some(by) = by {
            self.award_xp(by, xp);
        }
        if !self.space.layout.map.survival {
            return None;
        }
        let loot_factor = self.rules.difficulty.loot_factor();
        let item = loot_item(content.roll_loot(DROP_TABLE, loot_factor, &mut self.rng)?);
        let lying = DroppedItemRecord {
            ticks_left: DROP_TICKS,
            ..DroppedItemRecord::fresh(item, zombie.center())
        };
        self.add_dropped_item(lying, Vec3::Y * 2.0);
        Some(())
    }
}
