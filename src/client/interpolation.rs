use std::collections::{BTreeMap, VecDeque};

use glam::{Vec3, Vec3Swizzles};

use smallvec::SmallVec;

use crate::base::{TICK_SECONDS, Tick};
use crate::net::{EntityState, NetId, TICKS_PER_SNAPSHOT};
use crate::sim::{Actor, BlockingBody, CollisionSpace, Gait, PlayerCommand};

/// Longer than anything is ever shown behind.
const MAX_SAMPLES: usize = 16;
/// In ticks: for what was in the newest snapshot, and for a zombie that is heard of seldom.
const MAX_EXTRAPOLATION_TICKS: f64 = 3.0;
const MAX_DEAD_RECKONING_TICKS: u32 = 24;

#[derive(Default)]
struct EntityHistory {
    /// Oldest first, and never empty.
    samples: VecDeque<(Tick, EntityState)>,
    /// For how many ticks it may be shown going on as it was.
    dead_reckoning_ticks: f64,
}

/// The last few things heard of each thing.
#[derive(Default)]
pub struct InterpolationBuffer(BTreeMap<NetId, EntityHistory>);

/// Works out the gait of one that was at `before`, `ticks` ago. Returns for how long it can go on before it meets a solid.
fn update_zombie_gait(
    zombie: &mut Actor,
    before: &Actor,
    ticks: u32,
    space: &CollisionSpace,
) -> f64 {
    let way = zombie.position - before.position;
    let is_walking = zombie.gait.speed > 0.0;
    let metres = way.xz().length();
    let seconds = ticks.max(1) as f32 * TICK_SECONDS;
    // Places come coarsely, so one step says little about the speed.
    let speed =
        before.gait.speed + (metres / seconds - before.gait.speed) * (4.0 * seconds).min(1.0);
    zombie.gait = Gait {
        speed: speed * f32::from(is_walking),
        walked: (before.gait.walked + metres) % Gait::WRAP_DISTANCE,
        ..zombie.gait
    };
    let waist = zombie.position + Vec3::Y;
    let is_free = || space.has_line_of_sight(waist, waist + way + way.normalize_or_zero() * 0.4);
    if is_walking && ticks > TICKS_PER_SNAPSHOT && is_free() {
        ticks.min(MAX_DEAD_RECKONING_TICKS).into()
    } else {
        0.0
    }
}

impl InterpolationBuffer {
    pub fn remove(&mut self, tag: NetId) {
        self.0.remove(&tag);
    }

    pub fn add(
        &mut self,
        tag: NetId,
        tick: Tick,
        mut sighting: EntityState,
        stood_still: bool,
        space: &CollisionSpace,
    ) {
        let EntityHistory { samples, dead_reckoning_ticks: reckoning } =
            self.0.entry(tag).or_default();
        match samples.back().copied() {
            Some((_, last)) if !sighting.is_continuous_with(&last) => samples.clear(),
            Some((at, last)) if stood_still && tick.since(at) > TICKS_PER_SNAPSHOT => {
                samples.push_back((Tick(tick.0 - TICKS_PER_SNAPSHOT), last));
            }
            _ => {}
        }
        *reckoning = match (&mut sighting, samples.back()) {
            (EntityState::Actor(_, it), Some((at, EntityState::Actor(_, before))))
                if it.breed().is_some() =>
            {
                update_zombie_gait(it, before, tick.since(*at), space)
            }
            _ => 0.0,
        };
        samples.drain(..(samples.len() + 1).saturating_sub(MAX_SAMPLES));
        samples.push_back((tick, sighting));
    }

    pub fn newest(&self, tag: NetId) -> Option<EntityState> {
        Some(self.0.get(&tag)?.samples.back()?.1)
    }

    /// The bodies near `feet` that `command` meets. It never guesses ahead, since the server could not do the same.
    pub fn bodies_around(
        &self,
        feet: Vec3,
        command: &PlayerCommand,
    ) -> SmallVec<[BlockingBody; 16]> {
        let time = |sample: &(Tick, EntityState)| f64::from(sample.0.0);
        let seen = command.view_time.ticks();
        let near = self.0.values().filter_map(|EntityHistory { samples, .. }| {
            let later = samples.partition_point(|it| time(it) < seen);
            let to = samples.get(later).or(samples.back())?;
            let body = match &to.1 {
                it if it.position().distance(feet) >= BlockingBody::RANGE => None,
                EntityState::Player(_, figure) => BlockingBody::of_player(figure),
                EntityState::Actor(_, actor) => BlockingBody::of_actor(actor),
                EntityState::DroppedItem(..) | EntityState::Vehicle(..) => None,
            }?;
            let from = &samples[later.saturating_sub(1)];
            let ticks = to.0.since(from.0);
            let share = (seen - time(from)) / f64::from(ticks.max(1));
            Some(body.rewound(from.1.position(), ticks, share.clamp(0.0, 1.0) as f32, command.lag))
        });
        near.filter(|body| body.can_block_step_from(feet)).collect()
    }

    /// Those of the `kind`, as they were at `tick`. What is newer than that shows at once.
    /// Past the `newest` snapshot, what was moving in it goes on a little way.
    pub fn sample(
        &self,
        tick: f64,
        newest: Tick,
        kind: impl Fn(NetId) -> bool,
    ) -> impl Iterator<Item = EntityState> {
        self.0.iter().filter(move |(tag, _)| kind(**tag)).map(
            move |(_, EntityHistory { samples, dead_reckoning_ticks: reckoning })| {
                let time = |sample: &(Tick, EntityState)| f64::from(sample.0.0);
                let later = samples.partition_point(|it| time(it) < tick).min(samples.len() - 1);
                let from = &samples[later.saturating_sub(1)];
                let to = &samples[later];
                let furthest = time(to)
                    + reckoning.max(if to.0 == newest { MAX_EXTRAPOLATION_TICKS } else { 0.0 });
                match (tick.min(furthest) - time(from)) / (time(to) - time(from)) {
                    share if later == 0 || share == 1.0 || !share.is_finite() => to.1,
                    share => from.1.lerp(to.1, share as f32),
                }
            },
        )
    }
}
