//! Events, sorted for clients whose links cannot carry them all.

use std::ops::Range;

use glam::Vec3;

use super::interest::SIGHT_RANGE;
use crate::base::PlayerId;
use crate::content::Content;
use crate::net::{PackedShot, Snapshot, SnapshotEncoder, encoded_size};
use crate::server::Server;
use crate::server::visibility::{EventOrigin, PlayerVisibility};
use crate::sim::GameEvent;

/// Metres. Reloading, wounds and the like are heard no further.
const EARSHOT: f32 = 40.0;
/// A pellet that lands this near matters as much as one fired from there.
pub const NEAR_MISS: f32 = 12.0;

/// No story takes fewer bytes.
const MIN_GROUP_BYTES: usize = 6;

/// Whether `player` must get it, however little room there is.
pub fn is_essential_for(event: &GameEvent, player: PlayerId) -> bool {
    matches!(event, GameEvent::Died { .. } | GameEvent::Exploded { .. }) || event.by() == player
}

/// Its doer has seen it already.
pub fn is_predicted_by(event: &GameEvent, player: PlayerId) -> bool {
    event.is_predicted() && event.by() == player
}

/// One shot with all its pellets, or one other event.
struct EventGroup {
    by: PlayerId,
    at: Vec3,
    events: Range<usize>,
    shots: Vec<PackedShot>,
}

/// What may be missed.
pub struct OptionalEvents<'a> {
    events: &'a [GameEvent],
    /// One for each event.
    sources: &'a [Option<EventOrigin>],
    content: &'a Content,
    groups: Vec<EventGroup>,
}

impl Server {
    pub(in crate::server) fn news<'a>(
        &self,
        events: &'a [GameEvent],
        sources: &'a [Option<EventOrigin>],
        content: &'a Content,
    ) -> OptionalEvents<'a> {
        let mut stories = Vec::<EventGroup>::new();
        for (place, event) in events.iter().enumerate() {
            let by = event.by();
            let tag = self.members.get(&by).map(|member| member.net_id);
            let volley = stories.iter_mut().rfind(|story| story.by == by);
            let volley = volley
                .filter(|story| matches!(events[story.events.start], GameEvent::Fired { .. }));
            match (event, volley) {
                (GameEvent::BulletTrace { to, .. }, Some(volley)) => {
                    volley.shots.extend(tag.map(|tag| PackedShot::new(tag, *to)));
                    volley.events.end = place + 1;
                }
                (GameEvent::Hit { hit, .. }, Some(volley)) if volley.events.end == place => {
                    if let Some(shot) = volley.shots.last_mut() {
                        shot.set_hit(*hit);
                    }
                    volley.events.end = place + 1;
                }
                (GameEvent::Died { .. } | GameEvent::Exploded { .. }, _) => {}
                _ if event.is_private() => {}
                _ => {
                    let at = event
                        .position()
                        .or_else(|| Some(self.world.players.get(&by)?.pawn.motion.position));
                    stories.extend(at.map(|at| EventGroup {
                        by,
                        at,
                        events: place..place + 1,
                        shots: Vec::new(),
                    }));
                }
            }
        }
        OptionalEvents { events, sources, content, groups: stories }
    }
}

impl EventGroup {
    /// How far from `ears` it is, or seems.
    fn apparent_distance(&self, ears: Vec3) -> Option<f32> {
        let distance = self.at.distance(ears);
        match self.shots.first().map(|shot| shot.end().distance(ears)) {
            Some(miss) if miss < NEAR_MISS => Some(distance.min(miss)),
            Some(_) => Some(distance),
            // They take three times a shot's room.
            None => (distance < EARSHOT).then_some(3.0 * distance),
        }
    }
}

impl OptionalEvents<'_> {
    /// Adds what can be heard of `story` if it fits in `room` bytes, and returns how many it took.
    fn add_audible(
        &self,
        story: &EventGroup,
        remoteness: f32,
        view: &PlayerVisibility,
        room: usize,
        snapshot: &mut Snapshot,
    ) -> usize {
        let own = story.events.clone().filter(|place| self.events[*place].by() == story.by);
        let heard = own.filter_map(|place| {
            view.audible_part(&self.events[place], self.sources[place]?, self.content)
        });
        let before = snapshot.events.len();
        snapshot.events.extend(heard.filter(|_| remoteness < SIGHT_RANGE));
        let size = snapshot.events[before..].iter().map(encoded_size).sum();
        if size > room {
            snapshot.events.truncate(before);
            return 0;
        }
        size
    }

    /// Adds the nearest to `snapshot`, in up to `room` bytes.
    pub fn add_nearest(
        &self,
        listener: PlayerId,
        ears: Vec3,
        view: &PlayerVisibility,
        encoder: &SnapshotEncoder,
        mut room: usize,
        snapshot: &mut Snapshot,
    ) {
        let others = self.groups.iter().filter(|story| story.by != listener);
        let mut near: Vec<_> =
            others.filter_map(|story| Some((story.apparent_distance(ears)?, story))).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (remoteness, story) in near {
            if room < MIN_GROUP_BYTES {
                break;
            }
            if self.sources[story.events.start].is_some_and(|source| view.conceals(source)) {
                room -= self.add_audible(story, remoteness, view, room, snapshot);
                continue;
            }
            let is_shooter_known =
                story.shots.first().is_some_and(|shot| encoder.has_baseline(shot.shooter));
            let in_full =
                || self.events[story.events.clone()].iter().filter(|event| event.by() == story.by);
            let size = match is_shooter_known {
                true => encoded_size(&story.shots),
                false if story.shots.is_empty() || remoteness < NEAR_MISS => {
                    in_full().map(encoded_size).sum()
                }
                false => continue,
            };
            let Some(left) = room.checked_sub(size) else { continue };
            room = left;
            if is_shooter_known {
                snapshot.shots.extend(&story.shots);
            } else {
                snapshot.events.extend(in_full().cloned());
            }
        }
    }
}
