//! Which events each client is sent. A remote client gets the essential ones reliably, and as many
//! of the others as fit in its snapshot, nearest first.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::ReplicationContext;
use super::interest::{InterestFilter, SIGHT_RANGE};
use crate::base::PlayerId;
use crate::content::Content;
use crate::net::{PackedPellet, Snapshot, SnapshotEncoder, encoded_size};
use crate::server::visibility::{EventOrigin, PlayerVisibility, ServerVisibilityCuller};
use crate::sim::GameEvent;

/// Reloading, wounds and the like are heard no further than this many metres.
const EARSHOT: f32 = 40.0;
/// A pellet that lands within this many metres matters as much as one fired from there.
pub const NEAR_MISS_RANGE: f32 = 12.0;
/// Any other event takes about three times the bytes of a shot, so it counts as that much further.
const NON_SHOT_DISTANCE_FACTOR: f32 = 3.0;
/// No group of events takes fewer bytes than this.
const MIN_GROUP_BYTES: usize = 6;

/// Whether every client must get the event, however little room there is.
fn is_essential(event: &GameEvent) -> bool {
    matches!(
        event,
        GameEvent::Died { .. }
            | GameEvent::Exploded { .. }
            | GameEvent::Sounded { carries: true, .. }
    )
}

/// The events since the last snapshot, each with where it came from.
#[derive(Default)]
pub struct EventBatch<'a> {
    events: &'a [GameEvent],
    /// There is one origin for each event.
    origins: Vec<Option<EventOrigin>>,
    /// The index of this tick's first event. Local clients already have those before it.
    first_new: usize,
}

impl<'a> EventBatch<'a> {
    pub fn new(
        events: &'a [GameEvent],
        first_new: usize,
        visibility: &ServerVisibilityCuller,
        context: &mut ReplicationContext,
    ) -> Self {
        let origin_of = |event| visibility.origin_of(event, context.players, context.world);
        Self { events, origins: events.iter().map(origin_of).collect(), first_new }
    }

    /// The events that a client is sent reliably. One that it cannot see is reduced to its sound.
    pub fn reliable_for(
        &self,
        id: PlayerId,
        is_remote: bool,
        view: &PlayerVisibility,
        content: &Content,
    ) -> Vec<GameEvent> {
        let first = if is_remote { 0 } else { self.first_new };
        let mut reliable = Vec::new();
        for (event, origin) in self.events.iter().zip(&self.origins).skip(first) {
            let is_own = event.by() == id;
            let was_predicted = is_own && event.is_predicted();
            let is_optional = is_remote && !is_own && !is_essential(event);
            if was_predicted || is_optional || (event.is_private() && !is_own) {
                continue;
            }
            match *origin {
                Some(origin) if view.conceals(origin) => {
                    reliable.extend(view.audible_part(event, origin, content));
                }
                _ => reliable.push(event.clone()),
            }
        }
        reliable
    }
}

/// One shot with all its pellets, or one other event. It is sent whole or not at all.
struct AtomicEventGroup {
    by: PlayerId,
    at: Vec3,
    /// Indices into the batch. Other players' events may lie among them.
    events: Range<usize>,
    shots: Vec<PackedPellet>,
    kind: EventGroupKind,
}

#[derive(Clone, Copy, PartialEq)]
enum EventGroupKind {
    InstantShot,
    FlyingShot,
    /// A flying bullet's hit comes apart from its shot, and can be seen through a scope.
    Strike,
    Other,
}

impl AtomicEventGroup {
    /// The distance by which groups are ranked for a listener, or `None` if it is out of earshot.
    fn apparent_distance(&self, listener: &InterestFilter) -> Option<f32> {
        let distance = self.at.distance(listener.eye);
        let end = self.shots.first().map_or(self.at, PackedPellet::end);
        let nearest_point = match self.kind {
            EventGroupKind::InstantShot => end,
            EventGroupKind::FlyingShot => {
                let direction = (end - self.at).normalize_or_zero();
                self.at + direction * (listener.eye - self.at).dot(direction).max(0.0)
            }
            EventGroupKind::Strike if distance >= EARSHOT => {
                return listener
                    .magnified_distance(self.at)
                    .map(|it| NON_SHOT_DISTANCE_FACTOR * it);
            }
            EventGroupKind::Strike | EventGroupKind::Other => {
                return (distance < EARSHOT).then_some(NON_SHOT_DISTANCE_FACTOR * distance);
            }
        };
        let miss = nearest_point.distance(listener.eye);
        Some(if miss < NEAR_MISS_RANGE { distance.min(miss) } else { distance })
    }
}

/// The events of a batch that a remote client may miss.
pub struct OptionalEvents<'a> {
    batch: &'a EventBatch<'a>,
    content: Arc<Content>,
    groups: Vec<AtomicEventGroup>,
}

impl<'a> OptionalEvents<'a> {
    pub fn new(batch: &'a EventBatch<'a>, context: &ReplicationContext) -> Self {
        let events = batch.events;
        let mut groups = Vec::<AtomicEventGroup>::new();
        for (index, event) in events.iter().enumerate() {
            let by = event.by();
            // A pellet's trace and its hit join the group of the shot that fired it.
            let last_group = groups
                .iter_mut()
                .rfind(|group| group.by == by && group.kind != EventGroupKind::Strike);
            let volley = last_group
                .filter(|group| matches!(events[group.events.start], GameEvent::Fired { .. }));
            match (event, volley) {
                (
                    GameEvent::BulletTrace { to, .. }
                    | GameEvent::BulletLaunched { toward: to, .. },
                    Some(volley),
                ) => {
                    if let Some(shooter) = context.players.get(by) {
                        volley.shots.push(PackedPellet::new(shooter.net_id, *to));
                    }
                    let is_instant = matches!(event, GameEvent::BulletTrace { .. });
                    volley.kind = if is_instant {
                        EventGroupKind::InstantShot
                    } else {
                        EventGroupKind::FlyingShot
                    };
                    volley.events.end = index + 1;
                }
                (GameEvent::Hit { hit, .. }, Some(volley))
                    if volley.events.end == index && volley.kind == EventGroupKind::InstantShot =>
                {
                    if let Some(shot) = volley.shots.last_mut() {
                        shot.set_hit(*hit);
                    }
                    volley.events.end = index + 1;
                }
                _ if is_essential(event) || event.is_private() => {}
                _ => {
                    let feet = || Some(context.world.players.get(&by)?.pawn.motion.position);
                    if let Some(at) = event.position().or_else(feet) {
                        let events = index..index + 1;
                        let is_strike = matches!(event, GameEvent::Hit { .. });
                        let kind =
                            if is_strike { EventGroupKind::Strike } else { EventGroupKind::Other };
                        groups.push(AtomicEventGroup { by, at, events, shots: Vec::new(), kind });
                    }
                }
            }
        }
        Self { batch, content: context.world.content.clone(), groups }
    }

    /// Adds the groups that are nearest to a listener to `snapshot`, in up to `room` bytes.
    pub fn add_nearest(
        &self,
        listener: PlayerId,
        interest: &InterestFilter,
        view: &PlayerVisibility,
        encoder: &SnapshotEncoder,
        mut room: usize,
        snapshot: &mut Snapshot,
    ) {
        let others = self.groups.iter().filter(|group| group.by != listener);
        let mut near: Vec<_> =
            others.filter_map(|group| Some((group.apparent_distance(interest)?, group))).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (distance, group) in near {
            if room < MIN_GROUP_BYTES {
                break;
            }
            let origin = self.batch.origins[group.events.start];
            if origin.is_some_and(|origin| view.conceals(origin)) {
                if distance < SIGHT_RANGE {
                    let sounds = self.events_of(group).filter_map(|(event, origin)| {
                        view.audible_part(event, origin?, &self.content)
                    });
                    add_if_room(sounds, &mut room, snapshot);
                }
            } else if group.shots.first().is_some_and(|shot| encoder.has_baseline(shot.shooter)) {
                // The client knows the shooter, so it can rebuild the events from packed shots.
                if let Some(left) = room.checked_sub(encoded_size(&group.shots)) {
                    room = left;
                    snapshot.shots.extend(&group.shots);
                }
            } else if group.shots.is_empty() || distance < NEAR_MISS_RANGE {
                let events = self.events_of(group).map(|(event, _)| event.clone());
                add_if_room(events, &mut room, snapshot);
            }
        }
    }

    fn events_of(
        &self,
        group: &AtomicEventGroup,
    ) -> impl Iterator<Item = (&GameEvent, Option<EventOrigin>)> {
        let with_origin = |index: usize| (&self.batch.events[index], self.batch.origins[index]);
        group.events.clone().map(with_origin).filter(|(event, _)| event.by() == group.by)
    }
}

/// Adds all of `events` to `snapshot` if they fit in `room` bytes, and otherwise none.
fn add_if_room(events: impl Iterator<Item = GameEvent>, room: &mut usize, snapshot: &mut Snapshot) {
    let before = snapshot.events.len();
    snapshot.events.extend(events);
    let size: usize = snapshot.events[before..].iter().map(encoded_size).sum();
    if size <= *room {
        *room -= size;
    } else {
        snapshot.events.truncate(before);
    }
}
