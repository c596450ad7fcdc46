//! Where everyone was a moment ago, so that a shot meets what its shooter saw.
//!
//! It is recorded on the ticks that snapshots are sent, and read between them as a client draws
//! between them. Only hit zones go back in time: no collider moves.

use std::collections::VecDeque;

use super::World;
use crate::base::{FineTick, PlayerId, TICKS_PER_SECOND, Tick};
use crate::sim::{Actor, ActorId, Figure, Hit, Ray, Target, Vehicle, VehicleId, trace};

/// 350 ms. Whoever lags more has to lead their targets.
const LONGEST_REWIND: u32 = 350 * TICKS_PER_SECOND / 1000;

/// Metres. No part of a zombie was further than this from where its feet are now.
const ZOMBIE_LEEWAY: f32 = 6.0;

/// Its lists are in the order of their ids.
#[derive(Default)]
struct Record {
    tick: Tick,
    players: Vec<(PlayerId, Figure)>,
    actors: Vec<(u32, (ActorId, Actor))>,
    vehicles: Vec<(VehicleId, Vehicle)>,
}

#[derive(Default)]
pub struct Past {
    now: Tick,
    /// Oldest first.
    records: VecDeque<Record>,
    /// The record before the time that is looked at, and how far that is toward the next.
    looked_at: Option<(usize, f32)>,
}

impl Past {
    /// With `None`, or a time after the last record, it looks at the present.
    pub fn look_back(&mut self, seen: Option<FineTick>) {
        let earliest = f64::from(self.now.0) - f64::from(LONGEST_REWIND);
        self.looked_at = seen.filter(|seen| *seen != FineTick::ZERO).and_then(|seen| {
            let time = seen.ticks().max(earliest);
            let later = self.records.partition_point(|it| f64::from(it.tick.0) < time).max(1);
            let (to, from) = (self.records.get(later)?.tick, self.records[later - 1].tick);
            let share = (time - f64::from(from.0)) / f64::from(to.since(from).max(1));
            Some((later - 1, share.max(0.0) as f32))
        });
    }

    pub fn vehicle(&self, id: VehicleId) -> Option<Vehicle> {
        self.find(|record| &record.vehicles, id, Vehicle::lerp)
    }

    /// What `list` had for `id` at the time looked at, if it had it then.
    fn find<Id: Copy + Ord, T: Copy>(
        &self,
        list: impl Fn(&Record) -> &Vec<(Id, T)>,
        id: Id,
        mix: impl Fn(T, T, f32) -> T,
    ) -> Option<T> {
        let (earlier, share) = self.looked_at?;
        let within = |record: usize| {
            let list = list(self.records.get(record)?);
            Some(list[list.binary_search_by_key(&id, |(id, _)| *id).ok()?].1)
        };
        Some(mix(within(earlier)?, within(earlier + 1)?, share))
    }
}

impl World {
    /// At the end of each tick, with whether clients are shown it.
    pub fn remember(&mut self, tick: Tick, is_shown: bool) {
        let Past { now, records, looked_at } = &mut self.past;
        (*now, *looked_at) = (tick.after(1), None);
        if is_shown {
            let is_spent =
                records.get(1).is_some_and(|next| tick.since(next.tick) > LONGEST_REWIND);
            let mut record = records.pop_front_if(|_| is_spent).unwrap_or_default();
            record.tick = tick;
            record.players.clear();
            record.players.extend(self.players.iter().map(|(id, it)| (*id, Figure::of(&it.pawn))));
            record.actors.clear();
            record.actors.extend(self.actors.iter().map(|(id, it)| (id.number(), (id, *it))));
            record.vehicles.clear();
            record.vehicles.extend(self.garage.all.iter().map(|(id, it)| (*id, it.vehicle)));
            records.push_back(record);
        }
    }

    /// What a bullet of `by`'s meets. Whoever has since died is not met, and whoever has since
    /// teleported is met only where they are.
    pub fn trace(&self, by: PlayerId, ray: Ray, range: f32) -> Option<(Hit, Option<Target>)> {
        let others = self.players.iter().filter(|(id, it)| **id != by && it.pawn.vitals.is_alive());
        let figures = others.map(|(&id, player)| {
            let then = self.past.find(|record| &record.players, id, Figure::lerp);
            let then = then.filter(|then| then.teleports == player.pawn.teleports);
            (id, then.unwrap_or_else(|| Figure::of(&player.pawn)))
        });
        let is_near = |(_, it): &(ActorId, &Actor)| {
            let along = (it.position - ray.origin).dot(ray.direction).max(0.0);
            it.breed().is_none()
                || it.position.distance_squared(ray.at(along)) < ZOMBIE_LEEWAY.powi(2)
        };
        let actors = self.actors.iter().filter(is_near).map(|(id, actor)| {
            let mix =
                |(id, from): (ActorId, Actor), (_, to), share: f32| (id, from.lerp(to, share));
            let then = self.past.find(|record| &record.actors, id.number(), mix);
            then.filter(|(then, _)| *then == id).unwrap_or((id, *actor))
        });
        let aboard = self.players.get(&by).and_then(|it| Some(it.pawn.ride?.seat.vehicle));
        trace(&self.space, actors, figures, aboard, ray, range)
    }
}
