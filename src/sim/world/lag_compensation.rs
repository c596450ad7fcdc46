//! Where everyone was a moment ago, so that a shot meets what its shooter saw.
//!
//! It is recorded on the ticks that snapshots are sent, and read between them as a client draws
//! between them. Only hit zones and blocking bodies go back in time: no collider moves.

use std::collections::VecDeque;

use glam::Vec3;
use smallvec::SmallVec;

use super::World;
use crate::base::{FractionalTick, PlayerId, TICKS_PER_SECOND, Tick};
use crate::sim::{
    Actor, ActorId, BlockingBody, DamageTarget, PlayerCommand, PlayerFigure, Ray, TraceHit,
    Vehicle, VehicleId, trace,
};

/// 350 ms. Whoever lags more has to lead their targets.
const MAX_REWIND_TICKS: u32 = 350 * TICKS_PER_SECOND / 1000;

/// Metres. No part of a zombie was further than this from where its feet are now.
const ZOMBIE_LEEWAY: f32 = 6.0;

/// Its lists are in the order of their ids.
#[derive(Default)]
struct RewindFrame {
    tick: Tick,
    players: Vec<(PlayerId, PlayerFigure)>,
    actors: Vec<(u32, (ActorId, Actor))>,
    vehicles: Vec<(VehicleId, Vehicle)>,
    /// This one is in the order of X, so that those near a place are found quickly.
    bodies: Vec<RewindBody>,
}

struct RewindBody {
    /// A zombie's is `NOBODY`.
    owner: PlayerId,
    body: BlockingBody,
    /// Where its feet were in the record before.
    earlier: Vec3,
}

fn find_by_id<Id: Copy + Ord, T: Copy>(list: &[(Id, T)], id: Id) -> Option<T> {
    Some(list[list.binary_search_by_key(&id, |(id, _)| *id).ok()?].1)
}

impl RewindFrame {
    fn list_bodies(&mut self, before: Option<&Self>) {
        let moved = |owner: PlayerId, body: BlockingBody, earlier: Option<BlockingBody>| {
            RewindBody { owner, body, earlier: earlier.unwrap_or(body).feet }
        };
        let players = self.players.iter().filter_map(|(id, now)| {
            let then = before.and_then(|it| find_by_id(&it.players, *id));
            let then = then.filter(|then| then.teleports == now.teleports);
            let earlier = then.as_ref().and_then(BlockingBody::of_player);
            Some(moved(*id, BlockingBody::of_player(now)?, earlier))
        });
        let zombies = self.actors.iter().filter_map(|(number, (id, now))| {
            let then = before.and_then(|it| find_by_id(&it.actors, *number));
            let earlier =
                then.filter(|it| it.0 == *id).and_then(|it| BlockingBody::of_actor(&it.1));
            Some(moved(PlayerId::NOBODY, BlockingBody::of_actor(now)?, earlier))
        });
        self.bodies.clear();
        self.bodies.extend(players.chain(zombies));
        self.bodies.sort_unstable_by(|a, b| a.body.feet.x.total_cmp(&b.body.feet.x));
    }
}

#[derive(Default)]
pub struct LagCompensation {
    now: Tick,
    /// Oldest first.
    frames: VecDeque<RewindFrame>,
    /// The record before the time that is looked at, and how far that is toward the next.
    rewound_to: Option<(usize, f32)>,
}

impl LagCompensation {
    /// With `None`, or a time after the last record, it looks at the present.
    pub fn rewind_to(&mut self, seen: Option<FractionalTick>) {
        self.rewound_to = seen.and_then(|seen| self.locate(seen));
    }

    /// The record before `seen`, and how far that is toward the next.
    fn locate(&self, seen: FractionalTick) -> Option<(usize, f32)> {
        if seen == FractionalTick::ZERO {
            return None;
        }
        let earliest = f64::from(self.now.0) - f64::from(MAX_REWIND_TICKS);
        let time = seen.ticks().max(earliest);
        let later = self.frames.partition_point(|it| f64::from(it.tick.0) < time).max(1);
        let to = self.frames.get(later)?.tick;
        let from = self.frames[later - 1].tick;
        let share = (time - f64::from(from.0)) / f64::from(to.since(from).max(1));
        Some((later - 1, share.max(0.0) as f32))
    }

    pub fn vehicle(&self, id: VehicleId) -> Option<Vehicle> {
        self.find(|record| &record.vehicles, id, Vehicle::lerp)
    }

    /// What `list` had for `id` at the time looked at, if it had it then.
    fn find<Id: Copy + Ord, T: Copy>(
        &self,
        list: impl Fn(&RewindFrame) -> &Vec<(Id, T)>,
        id: Id,
        mix: impl Fn(T, T, f32) -> T,
    ) -> Option<T> {
        let (earlier, share) = self.rewound_to?;
        let within = |record: usize| find_by_id(list(self.frames.get(record)?), id);
        Some(mix(within(earlier)?, within(earlier + 1)?, share))
    }
}

impl World {
    /// At the end of each tick, with whether clients are shown it.
    pub fn record_rewind_frame(&mut self, tick: Tick, is_shown: bool) {
        let LagCompensation { now, frames: records, rewound_to: looked_at } =
            &mut self.lag_compensation;
        *now = tick.after(1);
        *looked_at = None;
        if is_shown {
            let is_spent =
                records.get(1).is_some_and(|next| tick.since(next.tick) > MAX_REWIND_TICKS);
            let mut record = records.pop_front_if(|_| is_spent).unwrap_or_default();
            record.tick = tick;
            record.players.clear();
            record
                .players
                .extend(self.players.iter().map(|(id, it)| (*id, PlayerFigure::of(&it.pawn))));
            record.actors.clear();
            record.actors.extend(self.actors.iter().map(|(id, it)| (id.number(), (id, *it))));
            record.vehicles.clear();
            record.vehicles.extend(self.vehicles.all.iter().map(|(id, it)| (*id, it.vehicle)));
            record.list_bodies(records.back());
            records.push_back(record);
        }
    }

    /// The bodies near `by`, as they were drawn when `command` was given.
    pub(super) fn bodies_around(
        &self,
        by: PlayerId,
        command: &PlayerCommand,
    ) -> SmallVec<[BlockingBody; 16]> {
        let walker = self.players.get(&by).filter(|it| it.pawn.ride.is_none());
        let Some(feet) = walker.map(|it| it.pawn.motion.position) else { return SmallVec::new() };
        let range = BlockingBody::RANGE;
        let is_near = |at: Vec3| at.distance_squared(feet) < range * range;
        let Some((earlier, share)) = self.lag_compensation.locate(command.view_time) else {
            let others = self.players.values().filter(|it| it.pawn.id != by);
            let players = others.filter(|it| is_near(it.pawn.motion.position));
            let players = players.filter_map(|it| BlockingBody::of_player(&it.figure()));
            let actors = self.actors.values().filter(|it| is_near(it.position));
            return players.chain(actors.filter_map(BlockingBody::of_actor)).collect();
        };
        let RewindFrame { tick, bodies, .. } = &self.lag_compensation.frames[earlier + 1];
        let ticks = tick.since(self.lag_compensation.frames[earlier].tick);
        let first = bodies.partition_point(|it| it.body.feet.x < feet.x - range);
        let strip = bodies[first..].iter().take_while(|it| it.body.feet.x < feet.x + range);
        let near = strip.filter(|it| it.owner != by && is_near(it.body.feet));
        let rewound = near.map(|it| it.body.rewound(it.earlier, ticks, share, command.lag));
        rewound.filter(|body| body.can_block_step_from(feet)).collect()
    }

    /// What a bullet of `by`'s meets. Whoever has since died is not met, and whoever has since
    /// teleported is met only where they are.
    pub fn trace(
        &self,
        by: PlayerId,
        ray: Ray,
        range: f32,
    ) -> Option<(TraceHit, Option<DamageTarget>)> {
        let others = self.players.iter().filter(|(id, it)| **id != by && it.pawn.vitals.is_alive());
        let figures = others.map(|(&id, player)| {
            let then = self.lag_compensation.find(|record| &record.players, id, PlayerFigure::lerp);
            let then = then.filter(|then| then.teleports == player.pawn.teleports);
            (id, then.unwrap_or_else(|| PlayerFigure::of(&player.pawn)))
        });
        let is_near = |(_, it): &(ActorId, &Actor)| {
            let along = (it.position - ray.origin).dot(ray.direction).max(0.0);
            it.breed().is_none()
                || it.position.distance_squared(ray.at(along)) < ZOMBIE_LEEWAY.powi(2)
        };
        let actors = self.actors.iter().filter(is_near).map(|(id, actor)| {
            let mix =
                |(id, from): (ActorId, Actor), (_, to), share: f32| (id, from.lerp(to, share));
            let then = self.lag_compensation.find(|record| &record.actors, id.number(), mix);
            then.filter(|(then, _)| *then == id).unwrap_or((id, *actor))
        });
        let aboard = self.players.get(&by).and_then(|it| Some(it.pawn.ride?.seat.vehicle));
        trace(&self.space, actors, figures, aboard, ray, range)
    }
}
