//! Where zombies come from: each site keeps its number, and hordes set out by night.

use glam::{Vec2, Vec3};

use super::caches::found;
use super::mauling::SWING;
use super::night::{DAWN, DUSK};
use super::{Lying, World};
use crate::base::{Bounds, PlayerId, TICKS_PER_SECOND, TimeOfDay, heading};
use crate::content::map::Den;
use crate::sim::building::Enclosure;
use crate::sim::motion::CORPSE_LENGTH;
use crate::sim::zombie::{Mind, Origin, Purpose, ZombieRecord};
use crate::sim::{Actor, ActorId, ActorKind, Breed, Event, Refusal, Spawnable, Stance, Walker};

/// When each sets out, and how many it has on a player's first night.
const WAVES: [(TimeOfDay, f32); 3] =
    [(DUSK, 4.0), (TimeOfDay::at(23, 30), 7.0), (TimeOfDay::at(2, 30), 10.0)];
/// What each night that was survived adds, and how many of them count.
const GROWTH: (f32, u16) = (2.0, 8);
/// Metres from a player: where a horde starts, and within which no other zombie appears.
const HORDE_DISTANCE: f32 = 55.0;
const PRIVACY: f32 = 30.0;
/// Players this near each other share a horde.
const NEIGHBOURS: f32 = 30.0;
/// No more appear by themselves past this many.
pub const MOST_ZOMBIES: usize = 600;
/// A site gets one back in this many ticks.
const REFILL_TICKS: u32 = 120 * TICKS_PER_SECOND;
const DROP_TICKS: u32 = 5 * 60 * TICKS_PER_SECOND;
const DROP_TABLE: &str = "zombie";
const TRIES: usize = 12;

impl World {
    pub fn raise(&mut self, breed: Breed, feet: Vec3, origin: Origin) -> Result<ActorId, Refusal> {
        let id = self.add_actor(Actor::spawned(Spawnable::Zombie(breed), feet, 180.0))?;
        self.horde.minds.insert(id, Mind::new(origin, feet, id.number()));
        Ok(id)
    }

    /// On dry, open ground within `radius` of `center`, and away from everybody.
    fn raise_near(
        &mut self,
        breed: Breed,
        center: Vec2,
        radius: f32,
        origin: Origin,
    ) -> Option<ActorId> {
        let places = [(); TRIES]
            .map(|()| self.space.layout.terrain.on_ground(center + self.rng.in_disc() * radius));
        let feet = places.into_iter().find(|&feet| {
            let space = &self.space;
            let column = Bounds { min: feet - 2.0, max: feet + 8.0 };
            space.water_depth(feet) == 0.0
                && space.within_bounds(feet) == feet
                && !space.layout.map.is_safe(feet)
                && space.body_fits(feet + Vec3::Y * 0.05, Stance::Stand.capsule_height())
                && space.pieces_in(column).next().is_none()
                && self.distance_to_players(feet) > PRIVACY
                && !Enclosure::around(feet, space, |_| true).contains(feet)
        });
        let id = self
            .raise(breed, feet.filter(|_| self.horde.minds.len() < MOST_ZOMBIES)?, origin)
            .ok()?;
        self.actors[id].yaw = self.rng.unit() * 360.0;
        Some(id)
    }

    /// Once a tick. `before` is the time a tick ago.
    pub(super) fn tend_outbreak(&mut self, before: TimeOfDay) {
        self.count_shelter(before);
        let has_struck = |time: TimeOfDay| before < time && time <= self.time;
        let wave = WAVES.iter().position(|(time, _)| has_struck(*time));
        if has_struck(DAWN) {
            self.end_the_night();
        }
        let were_filled = std::mem::replace(&mut self.horde.has_filled_sites, self.rules.zombies);
        if self.rules.zombies && (!were_filled || self.age % REFILL_TICKS == 1) {
            for site in 0..self.space.layout.map.sites.len() {
                self.refill(site, if were_filled { 1 } else { usize::MAX });
            }
        }
        if let Some(wave) = wave.filter(|_| self.rules.zombies && self.space.layout.map.survival) {
            self.send_hordes(wave);
        }
        if self.age % TICKS_PER_SECOND == 1 {
            let is_spent = |(id, mind): &(ActorId, &Mind)| match mind.origin {
                Origin::Placed => false,
                _ if !self.rules.zombies => true,
                Origin::Straggler => self
                    .actors
                    .get(*id)
                    .is_some_and(|it| self.distance_to_players(it.position) > HORDE_DISTANCE),
                Origin::Den(_) | Origin::Horde(_) => false,
            };
            let spent: Vec<_> =
                self.horde.minds.iter().filter(is_spent).map(|(id, _)| id).collect();
            self.actors.retain(|id, it| !spent.contains(&id) && !it.has_rotted());
        }
    }

    /// Adds up to `count` of those that the site lacks.
    fn refill(&mut self, index: usize, count: usize) {
        let layout = self.space.layout.clone();
        let site = &layout.map.sites[index];
        let origin = Origin::Den(index);
        let Den { walkers, runners, brutes } = site.zombies;
        let mut missing = Vec::new();
        for (breed, count) in
            [(Breed::Walker, walkers), (Breed::Runner, runners), (Breed::Brute, brutes)]
        {
            let wanted = (f32::from(count) * self.rules.difficulty.harshness()).round() as usize;
            let kept = self.horde.minds.iter().filter(|(id, it)| {
                it.origin == origin
                    && self.actors.get(*id).is_some_and(|it| it.breed() == Some(breed))
            });
            missing.extend(std::iter::repeat_n(breed, wanted.saturating_sub(kept.count())));
        }
        for breed in missing.into_iter().take(count) {
            self.raise_near(breed, site.at, site.radius * 0.8, origin);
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
            if !self.space.layout.map.is_safe(feet) {
                self.send_horde(by, (size * self.rules.difficulty.harshness()).round() as usize);
            }
        }
    }

    pub fn room_for_zombies(&self) -> usize {
        MOST_ZOMBIES.saturating_sub(self.horde.minds.len())
    }

    /// From one side. Every fourth is a runner, and every tenth a brute. Returns how many came.
    pub fn send_horde(&mut self, by: PlayerId, size: usize) -> Option<usize> {
        let feet = self.players.get(&by)?.pawn.motion.position;
        let first = self.rng.unit() * 360.0;
        let start = |bearing: f32| feet + heading(bearing) * Vec3::NEG_Z * HORDE_DISTANCE;
        let is_dry = |bearing: &f32| {
            self.space
                .water_depth(start(*bearing).with_y(self.space.terrain_under(start(*bearing)).0))
                == 0.0
        };
        let bearing = (0..8u8).map(|turn| (first + 45.0 * f32::from(turn)) % 360.0).find(is_dry)?;
        let before = self.horde.minds.len();
        for number in 1..=size {
            let breed = match number {
                _ if number % 10 == 0 => Breed::Brute,
                _ if number % 4 == 0 => Breed::Runner,
                _ => Breed::Walker,
            };
            self.raise_near(
                breed,
                Vec2::new(start(bearing).x, start(bearing).z),
                8.0 + (size as f32).sqrt(),
                Origin::Horde(by),
            );
        }
        self.events.push(Event::Hunted { by, bearing });
        Some(self.horde.minds.len() - before)
    }

    /// A horde does not follow its prey into another life.
    pub(super) fn call_off(&mut self, prey: Option<PlayerId>) {
        let is_hunting = |it: &&mut Mind| matches!(it.origin, Origin::Horde(id) if prey.is_none_or(|prey| prey == id));
        for it in self.horde.minds.values_mut().filter(is_hunting) {
            it.origin = Origin::Straggler;
        }
    }

    pub(super) fn zombie_records(&self) -> Vec<ZombieRecord> {
        let records = self.horde.minds.iter().filter_map(|(id, mind)| {
            let &Actor { kind, position, yaw, gait, tilt, tilt_speed, .. } = self.actors.get(id)?;
            let ActorKind::Zombie { breed, health, ticks_down: 0 } = kind else { return None };
            let Mind { purpose, origin, home, patience, phase, swing, .. } = *mind;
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
                purpose,
                patience,
                swing,
                phase,
                is_blocked: mind.legs.is_blocked,
                bound_for: mind.legs.bound_for.unwrap_or(position),
                ticks_to_thought: mind.wakes_at.saturating_sub(self.age),
            })
        });
        records.collect()
    }

    /// One that no longer has a place on the map is left out.
    pub(super) fn restore_zombie(&mut self, record: ZombieRecord) -> Option<()> {
        let ZombieRecord { breed, position, purpose, origin, home, patience, swing, .. } = record;
        let is_buried = position.y < self.space.terrain_under(position).0 - 0.1;
        let id = self.raise(breed, Some(position).filter(|_| !is_buried)?, origin).ok()?;
        let health = record.health.clamp(f32::MIN_POSITIVE, breed.build().health);
        let zombie = &mut self.actors[id];
        zombie.kind = ActorKind::Zombie { breed, health, ticks_down: 0 };
        zombie.yaw = record.yaw;
        zombie.is_roused = purpose != Purpose::Wander;
        zombie.gait = record.gait;
        zombie.tilt = record.tilt;
        zombie.tilt_speed = record.tilt_speed;
        zombie.swing = (swing as f32 / SWING[1] as f32).min(1.0);
        let ticks = record.ticks_to_thought.min(TICKS_PER_SECOND);
        let mut mind = Mind {
            purpose,
            patience,
            swing: swing.min(SWING[1]),
            wakes_at: self.age + ticks,
            ..Mind::new(origin, home, record.phase % u32::from(u16::MAX))
        };
        mind.legs.is_blocked = record.is_blocked;
        if ticks > 0 {
            mind.legs.glide = (record.bound_for - position) / ticks as f32;
            mind.legs.bound_for = Some(record.bound_for);
        }
        self.horde.minds.insert(id, mind);
        Some(())
    }

    /// It falls backward, so a wall behind it moves it forward.
    fn lay_corpse(&mut self, id: ActorId) {
        let walker =
            Walker { space: &self.space, height: Stance::Prone.capsule_height(), bodies: &[] };
        let corpse = &mut self.actors[id];
        let ahead = heading(corpse.yaw) * Vec3::NEG_Z;
        let shuffle = walker.shuffle_to_lie(corpse.position, ahead, CORPSE_LENGTH);
        if shuffle != Vec3::ZERO {
            corpse.position = walker.stride(corpse.position, shuffle).feet;
        }
    }

    /// For one that has just been killed.
    pub(super) fn reap(&mut self, id: ActorId, by: Option<PlayerId>) -> Option<()> {
        let zombie = self.actors[id];
        let content = self.content.clone();
        let xp = zombie.breed()?.build().xp;
        self.lay_corpse(id);
        if let Some(by) = by {
            self.award(by, xp);
        }
        let table = content.loot.get(DROP_TABLE).filter(|_| self.space.layout.map.survival)?;
        let item = found(table.roll(self.rules.difficulty.plenty(), &mut self.rng, &content)?);
        let lying = Lying { ticks_left: DROP_TICKS, ..Lying::fresh(item, zombie.center()) };
        self.lay(lying, Vec3::Y * 2.0);
        Some(())
    }
}
