//! Entity interpolation: remote entities are drawn between the states that snapshots gave them.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec3;
use smallvec::SmallVec;

use crate::base::{TICK_SECONDS, Tick};
use crate::net::{EntityState, NetId, TICKS_PER_SNAPSHOT};
use crate::sim::{Actor, BlockingBody, CollisionSpace, Gait, PlayerCommand};

/// This many samples cover more time than any interpolation delay.
const MAX_SAMPLES: usize = 16;
/// An entity that was in the newest snapshot may be extrapolated this far past it.
const MAX_EXTRAPOLATION_TICKS: f64 = 3.0;
/// A zombie that is seldom updated may be shown walking on for this long.
const MAX_DEAD_RECKONING_TICKS: u32 = 24;

#[derive(Clone, Copy)]
struct EntitySample {
    tick: Tick,
    state: EntityState,
}

impl EntitySample {
    fn time(&self) -> f64 {
        f64::from(self.tick.0)
    }
}

#[derive(Default)]
struct EntityHistory {
    /// The samples are in order, oldest first. There is always at least one.
    samples: VecDeque<EntitySample>,
    /// The entity may be extrapolated this far past its last sample.
    dead_reckoning_ticks: f64,
}

impl EntityHistory {
    fn push(&mut self, mut sample: EntitySample, stood_still: bool, space: &CollisionSpace) {
        if let Some(&last) = self.samples.back() {
            if !sample.state.is_continuous_with(&last.state) {
                self.samples.clear();
            } else if stood_still && sample.tick.since(last.tick) > TICKS_PER_SNAPSHOT {
                // The move began within the last snapshot, so it must not be spread over the whole gap.
                let tick = Tick(sample.tick.0 - TICKS_PER_SNAPSHOT);
                self.samples.push_back(EntitySample { tick, state: last.state });
            }
        }
        self.dead_reckoning_ticks = 0.0;
        if let Some(last) = self.samples.back()
            && let EntityState::Actor(_, before) = &last.state
            && let EntityState::Actor(_, actor) = &mut sample.state
            && actor.roams()
        {
            let ticks = sample.tick.since(last.tick);
            self.dead_reckoning_ticks = dead_reckoning_ticks(actor, before, ticks, space);
            actor.gait = estimate_gait(actor, before, ticks);
        }
        while self.samples.len() >= MAX_SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back(sample);
    }

    /// Returns the index of the first sample at or after `tick`. It is one of the last few, so a search
    /// from the end touches less memory than a binary one.
    fn first_sample_from(&self, tick: f64) -> usize {
        self.samples.iter().rposition(|sample| sample.time() < tick).map_or(0, |index| index + 1)
    }

    /// Returns the samples on either side of `tick`. Before the first sample, both are the first.
    /// After the last, they are the last two.
    fn samples_around(&self, tick: f64) -> (&EntitySample, &EntitySample) {
        let later = self.first_sample_from(tick).min(self.samples.len() - 1);
        (&self.samples[later.saturating_sub(1)], &self.samples[later])
    }

    fn sample(&self, tick: f64, snapshot_tick: Tick) -> EntityState {
        let (from, to) = self.samples_around(tick);
        let extrapolation = if to.tick == snapshot_tick { MAX_EXTRAPOLATION_TICKS } else { 0.0 };
        let furthest = to.time() + self.dead_reckoning_ticks.max(extrapolation);
        let blend = (tick.min(furthest) - from.time()) / (to.time() - from.time());
        // The blend is not finite if both samples are of the same tick.
        let is_between = blend != 1.0 && blend.is_finite();
        let mut state = if is_between { from.state.lerp(to.state, blend as f32) } else { to.state };
        // A zombie's phase runs with the clock, even while nothing of it is sent.
        if let (EntityState::Actor(_, actor), EntityState::Actor(_, later)) =
            (&mut state, &to.state)
        {
            let cycles = (tick - to.time()) * f64::from(later.cycles_per_tick());
            actor.gait.phase =
                (f64::from(later.gait.phase) + cycles).rem_euclid(Gait::WRAP_CYCLES.into()) as f32;
        }
        state
    }

    /// Returns the entity as an obstacle for `command`, if it is a body near `feet`.
    fn blocking_body(&self, feet: Vec3, command: &PlayerCommand) -> Option<BlockingBody> {
        let view_time = command.view_time.ticks();
        let later = self.first_sample_from(view_time);
        let to = self.samples.get(later).or(self.samples.back())?;
        if to.state.position().distance(feet) >= BlockingBody::RANGE {
            return None;
        }
        let body = match &to.state {
            EntityState::Player(_, figure) => BlockingBody::of_player(figure)?,
            EntityState::Actor(_, actor) => BlockingBody::of_actor(actor)?,
            EntityState::DroppedItem(..) | EntityState::Vehicle(..) => return None,
        };
        let from = &self.samples[later.saturating_sub(1)];
        let ticks = to.tick.since(from.tick);
        let blend = (view_time - from.time()) / f64::from(ticks.max(1));
        Some(body.rewound(from.state.position(), ticks, blend.clamp(0.0, 1.0) as f32, command.lag))
    }
}

/// Works out a zombie's velocity from how far it has come since `before`, which was `ticks` ago.
/// Snapshots say only whether it is walking.
fn estimate_gait(zombie: &Actor, before: &Actor, ticks: u32) -> Gait {
    let is_walking = zombie.gait.speed > 0.0;
    let seconds = ticks.max(1) as f32 * TICK_SECONDS;
    let measured = (zombie.position - before.position).with_y(0.0) / seconds;
    // Positions are quantised coarsely, so the velocity is smoothed over several steps.
    let velocity = before.gait.velocity().lerp(measured, (5.0 * seconds).min(1.0));
    Gait {
        speed: if is_walking { velocity.length() } else { 0.0 },
        heading: Gait::heading_of(velocity),
        ..zombie.gait
    }
}

/// Returns for how long a zombie may be shown walking on. That is zero if a solid is in its way.
fn dead_reckoning_ticks(zombie: &Actor, before: &Actor, ticks: u32, space: &CollisionSpace) -> f64 {
    let is_walking = zombie.gait.speed > 0.0;
    if !is_walking || ticks <= TICKS_PER_SNAPSHOT {
        return 0.0;
    }
    let step = zombie.position - before.position;
    let waist = zombie.position + Vec3::Y;
    if !space.has_line_of_sight(waist, waist + step + step.normalize_or_zero() * 0.4) {
        return 0.0;
    }
    ticks.min(MAX_DEAD_RECKONING_TICKS).into()
}

/// The last few states of every entity that the client knows.
#[derive(Default)]
pub struct InterpolationBuffer(BTreeMap<NetId, EntityHistory>);

impl InterpolationBuffer {
    pub fn remove(&mut self, net_id: NetId) {
        self.0.remove(&net_id);
    }

    pub fn add(
        &mut self,
        net_id: NetId,
        tick: Tick,
        state: EntityState,
        stood_still: bool,
        space: &CollisionSpace,
    ) {
        self.0.entry(net_id).or_default().push(EntitySample { tick, state }, stood_still, space);
    }

    pub fn newest(&self, net_id: NetId) -> Option<EntityState> {
        Some(self.0.get(&net_id)?.samples.back()?.state)
    }

    /// Returns the bodies near `feet` that `command` collides with. They are never extrapolated,
    /// because the server's lag compensation could not do the same.
    pub fn bodies_around(
        &self,
        feet: Vec3,
        command: &PlayerCommand,
    ) -> SmallVec<[BlockingBody; 16]> {
        self.0
            .values()
            .filter_map(|history| history.blocking_body(feet, command))
            .filter(|body| body.can_block_step_from(feet))
            .collect()
    }

    /// Returns the wanted entities as they were at `tick`. An entity that is newer than that shows
    /// at once. Past the newest snapshot, those that were moving in it are extrapolated a little.
    pub fn sample(
        &self,
        tick: f64,
        snapshot_tick: Tick,
        is_wanted: impl Fn(NetId) -> bool,
    ) -> impl Iterator<Item = EntityState> {
        self.0
            .iter()
            .filter(move |(net_id, _)| is_wanted(**net_id))
            .map(move |(_, history)| history.sample(tick, snapshot_tick))
    }
}
