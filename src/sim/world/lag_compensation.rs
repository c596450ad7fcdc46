//! Lag compensation: where everyone was a moment ago, so that a shot hits what its shooter saw.
//!
//! A frame is recorded on each tick that sends snapshots, and frames are interpolated as a client
//! interpolates snapshots. No collider moves: a bullet is told which cover was elsewhere, and where.

use std::collections::VecDeque;

use glam::Vec3;
use smallvec::SmallVec;

use super::{Actors, Player, Players, Vehicles};
use crate::base::{FractionalTick, PlayerId, TICK_SECONDS, TICKS_PER_SECOND, Tick};
use crate::sim::building::PieceId;
use crate::sim::space::{CoverHit, PlacedPieceShape, RewoundCover};
use crate::sim::{
    Actor, ActorId, BlockingBody, CollisionSpace, PlayerAnimator, PlayerCommand, PlayerFigure, Ray,
    Vehicle, VehicleId,
};

/// The limit is 350 ms. Whoever lags more has to lead their targets.
const MAX_REWIND_TICKS: u32 = 350 * TICKS_PER_SECOND / 1000;
/// No part of a rewound walker is further than this many metres from where their feet are now.
pub const WALKER_LEEWAY: f32 = 6.0;
/// A client shows a piece as soon as it arrives, which is up to this many ticks before the people of its tick.
const PIECE_LEAD_TICKS: f64 = 6.0;
/// When many pieces change at once, as in a collapse, only this many of the newest changes are undone for a shot.
const MAX_PIECE_CHANGES: usize = 32;

struct PieceChange {
    tick: Tick,
    id: PieceId,
    shape_before: Option<PlacedPieceShape>,
}

/// The lists of players, actors and vehicles are sorted by id.
#[derive(Default)]
struct RewindFrame {
    tick: Tick,
    players: Vec<(PlayerId, PlayerFigure)>,
    animators: Vec<(PlayerId, PlayerAnimator)>,
    actors: Vec<(u32, (ActorId, Actor))>,
    vehicles: Vec<(VehicleId, Vehicle)>,
    /// The bodies are sorted by X, so that those near a position are found quickly.
    bodies: Vec<RewindBody>,
}

struct RewindBody {
    /// A zombie's owner is `NOBODY`.
    owner: PlayerId,
    body: BlockingBody,
    /// Where the body's feet were in the frame before.
    earlier_feet: Vec3,
}

impl RewindBody {
    fn new(owner: PlayerId, body: BlockingBody, earlier: Option<BlockingBody>) -> Self {
        Self { owner, body, earlier_feet: earlier.unwrap_or(body).feet }
    }
}

fn find_by_id<Id: Copy + Ord, T: Copy>(list: &[(Id, T)], id: Id) -> Option<T> {
    let index = list.binary_search_by_key(&id, |(id, _)| *id).ok()?;
    Some(list[index].1)
}

/// Brings a player's animator from `frame` up to `figure`, which is of the tick `time`.
fn animator_after(
    frame: Option<&RewindFrame>,
    id: PlayerId,
    figure: &PlayerFigure,
    time: f64,
    space: &CollisionSpace,
) -> PlayerAnimator {
    let earlier = frame.and_then(|frame| Some((frame.tick, find_by_id(&frame.animators, id)?)));
    let Some((tick, mut animator)) = earlier else { return PlayerAnimator::settled(figure, space) };
    animator.follow(figure, (time - f64::from(tick.0)) as f32 * TICK_SECONDS, space);
    animator
}

impl RewindFrame {
    fn list_bodies(&mut self, previous: Option<&Self>) {
        self.bodies.clear();
        for (id, figure) in &self.players {
            let Some(body) = BlockingBody::of_player(figure) else { continue };
            let earlier = previous
                .and_then(|frame| find_by_id(&frame.players, *id))
                .filter(|earlier| earlier.teleports == figure.teleports)
                .and_then(|earlier| BlockingBody::of_player(&earlier));
            self.bodies.push(RewindBody::new(*id, body, earlier));
        }
        for (number, (id, actor)) in &self.actors {
            let Some(body) = BlockingBody::of_actor(actor) else { continue };
            let earlier = previous
                .and_then(|frame| find_by_id(&frame.actors, *number))
                .filter(|(earlier_id, _)| earlier_id == id)
                .and_then(|(_, earlier)| BlockingBody::of_actor(&earlier));
            self.bodies.push(RewindBody::new(PlayerId::NOBODY, body, earlier));
        }
        self.bodies.sort_unstable_by(|a, b| a.body.feet.x.total_cmp(&b.body.feet.x));
    }
}

/// A time between two frames.
#[derive(Clone, Copy)]
struct RewindPoint {
    /// The index of the frame before that time.
    earlier: usize,
    /// How far the time is toward the next frame. Past 1, it is extrapolated.
    share: f32,
}

#[derive(Default)]
pub struct LagCompensation {
    now: Tick,
    /// The oldest frame is first.
    frames: VecDeque<RewindFrame>,
    /// With `None`, queries see the present.
    rewound_to: Option<RewindPoint>,
    /// This is the time that `rewound_to` stands for, in ticks.
    rewound_time: Option<f64>,
    /// The oldest change is first.
    piece_changes: VecDeque<PieceChange>,
}

impl LagCompensation {
    /// Runs at the end of each tick, and returns queries to the present.
    pub fn end_tick(&mut self, tick: Tick) {
        self.now = tick.after(1);
        self.rewind_to(None);
        let is_spent = |change: &mut PieceChange| tick.since(change.tick) > MAX_REWIND_TICKS;
        while self.piece_changes.pop_front_if(is_spent).is_some() {}
    }

    /// Call this before a piece is built, swung, moved or removed.
    pub fn before_piece_changes(&mut self, id: PieceId, space: &CollisionSpace) {
        if self.piece_changes.len() == MAX_PIECE_CHANGES {
            self.piece_changes.pop_front();
        }
        let shape_before = space.piece_shape(id).cloned();
        self.piece_changes.push_back(PieceChange { tick: self.now, id, shape_before });
    }

    /// Finds the first cover along `ray`, as it was at the rewound time.
    pub fn first_cover(
        &self,
        space: &CollisionSpace,
        ray: Ray,
        range: f32,
        aboard: Option<VehicleId>,
    ) -> Option<CoverHit> {
        let seen_until = self.rewound_time.map_or(f64::MAX, |time| time + PIECE_LEAD_TICKS);
        let mut pieces = SmallVec::<[(PieceId, Option<&PlacedPieceShape>); 8]>::new();
        for change in &self.piece_changes {
            let is_first = pieces.iter().all(|(id, _)| *id != change.id);
            if f64::from(change.tick.0) > seen_until && is_first {
                pieces.push((change.id, change.shape_before.as_ref()));
            }
        }
        let rewound = RewoundCover { pieces: &pieces, vehicle: &|id| self.rewound_vehicle(id) };
        space.first_cover(ray, range, aboard, rewound)
    }

    /// Returns how far in the past queries look.
    pub fn ticks_behind(&self) -> f32 {
        self.rewound_time.map_or(0.0, |time| (f64::from(self.now.0) - time) as f32)
    }

    /// Unlike a client's view, a bullet's time may be later than the last frame, from which it is then extrapolated.
    pub fn rewind_by(&mut self, ticks: f32) {
        let time = f64::from(self.now.0) - f64::from(ticks);
        self.rewind_to((ticks > 0.0).then(|| FractionalTick::from_ticks(time)));
        if self.rewound_to.is_none()
            && ticks > 0.0
            && let Some(earlier) = self.frames.len().checked_sub(2)
        {
            self.rewound_to = Some(self.point_after(earlier, time));
        }
    }

    /// Runs on each tick that sends snapshots. It reuses the oldest frame's memory.
    pub fn record_frame(
        &mut self,
        tick: Tick,
        players: &Players,
        actors: &Actors,
        vehicles: &Vehicles,
        space: &CollisionSpace,
    ) {
        let is_oldest_spent =
            self.frames.get(1).is_some_and(|next| tick.since(next.tick) > MAX_REWIND_TICKS);
        let mut frame = self.frames.pop_front_if(|_| is_oldest_spent).unwrap_or_default();
        frame.tick = tick;
        frame.players.clear();
        frame
            .players
            .extend(players.iter().map(|(id, player)| (*id, PlayerFigure::of(&player.pawn))));
        frame.animators.clear();
        frame.animators.extend(frame.players.iter().map(|(id, figure)| {
            (*id, animator_after(self.frames.back(), *id, figure, f64::from(tick.0), space))
        }));
        frame.actors.clear();
        frame.actors.extend(actors.iter().map(|(id, actor)| (id.number(), (id, *actor))));
        frame.vehicles.clear();
        frame.vehicles.extend(vehicles.all.iter().map(|(id, entry)| (*id, entry.vehicle)));
        frame.list_bodies(self.frames.back());
        self.frames.push_back(frame);
    }

    /// `None`, or a time after the last frame, is the present.
    pub fn rewind_to(&mut self, view_time: Option<FractionalTick>) {
        self.rewound_to = view_time.and_then(|time| self.locate(time));
        self.rewound_time = self.rewound_to.and(view_time).map(|time| self.within_limit(time));
    }

    fn within_limit(&self, view_time: FractionalTick) -> f64 {
        view_time.ticks().max(f64::from(self.now.0) - f64::from(MAX_REWIND_TICKS))
    }

    fn locate(&self, view_time: FractionalTick) -> Option<RewindPoint> {
        if view_time == FractionalTick::ZERO {
            return None;
        }
        let time = self.within_limit(view_time);
        let later = self.frames.partition_point(|frame| f64::from(frame.tick.0) < time).max(1);
        (later < self.frames.len()).then(|| self.point_after(later - 1, time))
    }

    fn point_after(&self, earlier: usize, time: f64) -> RewindPoint {
        let [from, to] = [earlier, earlier + 1].map(|index| self.frames[index].tick);
        let share = (time - f64::from(from.0)) / f64::from(to.since(from).max(1));
        RewindPoint { earlier, share: share.max(0.0) as f32 }
    }

    /// Interpolates what `list` had for `id` at the rewound time, if both frames have it.
    fn sample<Id: Copy + Ord, T: Copy>(
        &self,
        list: impl Fn(&RewindFrame) -> &Vec<(Id, T)>,
        id: Id,
        lerp: impl Fn(T, T, f32) -> T,
    ) -> Option<T> {
        let RewindPoint { earlier, share } = self.rewound_to?;
        let in_frame = |index: usize| find_by_id(list(self.frames.get(index)?), id);
        Some(lerp(in_frame(earlier)?, in_frame(earlier + 1)?, share))
    }

    /// Returns the animator of a `figure` that `rewound_player` has given.
    pub fn animator(
        &self,
        id: PlayerId,
        figure: &PlayerFigure,
        space: &CollisionSpace,
    ) -> PlayerAnimator {
        let Some(RewindPoint { earlier, share }) = self.rewound_to else {
            return animator_after(self.frames.back(), id, figure, f64::from(self.now.0), space);
        };
        let [from, to] = [earlier, earlier + 1].map(|index| self.frames[index].tick);
        let time = f64::from(from.0) + f64::from(to.since(from)) * f64::from(share);
        animator_after(self.frames.get(earlier), id, figure, time, space)
    }

    pub fn rewound_vehicle(&self, id: VehicleId) -> Option<Vehicle> {
        self.sample(|frame| &frame.vehicles, id, Vehicle::lerp)
    }

    /// Whoever has since teleported is only where they are now.
    pub fn rewound_player(&self, player: &Player) -> (PlayerId, PlayerFigure) {
        let pawn = &player.pawn;
        let rewound = self.sample(|frame| &frame.players, pawn.id, PlayerFigure::lerp);
        let rewound = rewound.filter(|figure| figure.teleports == pawn.teleports);
        (pawn.id, rewound.unwrap_or_else(|| PlayerFigure::of(pawn)))
    }

    pub fn rewound_actor(&self, id: ActorId, actor: &Actor) -> (ActorId, Actor) {
        let lerp = |(id, from): (ActorId, Actor), (_, to), share: f32| (id, from.lerp(to, share));
        let rewound = self.sample(|frame| &frame.actors, id.number(), lerp);
        rewound.filter(|(rewound_id, _)| *rewound_id == id).unwrap_or((id, *actor))
    }

    /// The bodies near `by`, as they were drawn when `command` was given.
    pub fn bodies_around(
        &self,
        players: &Players,
        actors: &Actors,
        by: PlayerId,
        command: &PlayerCommand,
    ) -> SmallVec<[BlockingBody; 16]> {
        let Some(walker) = players.get(&by).filter(|player| player.pawn.ride.is_none()) else {
            return SmallVec::new();
        };
        let feet = walker.feet();
        let range = BlockingBody::RANGE;
        let is_near = |position: Vec3| position.distance_squared(feet) < range * range;
        let Some(RewindPoint { earlier, share }) = self.locate(command.view_time) else {
            let others =
                players.values().filter(|other| other.pawn.id != by && is_near(other.feet()));
            let others = others.filter_map(|other| BlockingBody::of_player(&other.figure()));
            let actors = actors.values().filter(|actor| is_near(actor.position));
            return others.chain(actors.filter_map(BlockingBody::of_actor)).collect();
        };
        let RewindFrame { tick, bodies, .. } = &self.frames[earlier + 1];
        let ticks = tick.since(self.frames[earlier].tick);
        let first = bodies.partition_point(|other| other.body.feet.x < feet.x - range);
        bodies[first..]
            .iter()
            .take_while(|other| other.body.feet.x < feet.x + range)
            .filter(|other| other.owner != by && is_near(other.body.feet))
            .map(|other| other.body.rewound(other.earlier_feet, ticks, share, command.lag))
            .filter(|body| body.can_block_step_from(feet))
            .collect()
    }
}
