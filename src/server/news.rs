//! Events, sorted for clients whose links cannot carry them all.

use std::ops::Range;

use glam::Vec3;

use super::Server;
use super::interest::SIGHT;
use super::visibility::{Source, View};
use crate::base::PlayerId;
use crate::content::Content;
use crate::net::{Encoder, Shot, Snapshot, size_of_encoded};
use crate::sim::Event;

/// Metres. Reloading, wounds and the like are heard no further.
const EARSHOT: f32 = 40.0;
/// A pellet that lands this near matters as much as one fired from there.
pub const NEAR_MISS: f32 = 12.0;

/// No story takes fewer bytes.
const SHORTEST_STORY: usize = 6;

/// Whether `player` must get it, however little room there is.
pub fn concerns(event: &Event, player: PlayerId) -> bool {
    matches!(event, Event::Died { .. } | Event::Exploded { .. }) || event.by() == player
}

/// Its doer has seen it already.
pub fn is_stale_for(event: &Event, player: PlayerId) -> bool {
    event.is_predicted() && event.by() == player
}

/// One shot with all its pellets, or one other event.
struct Story {
    by: PlayerId,
    at: Vec3,
    events: Range<usize>,
    shots: Vec<Shot>,
}

/// What may be missed.
pub struct News<'a> {
    events: &'a [Event],
    /// One for each event.
    sources: &'a [Option<Source>],
    content: &'a Content,
    stories: Vec<Story>,
}

impl Server {
    pub(super) fn news<'a>(
        &self,
        events: &'a [Event],
        sources: &'a [Option<Source>],
        content: &'a Content,
    ) -> News<'a> {
        let mut stories = Vec::<Story>::new();
        for (place, event) in events.iter().enumerate() {
            let by = event.by();
            let tag = self.members.get(&by).map(|member| member.tag);
            let volley = stories.iter_mut().rfind(|story| story.by == by);
            let volley =
                volley.filter(|story| matches!(events[story.events.start], Event::Fired { .. }));
            match (event, volley) {
                (Event::Flew { to, .. }, Some(volley)) => {
                    volley.shots.extend(tag.map(|tag| Shot::new(tag, *to)));
                    volley.events.end = place + 1;
                }
                (Event::Hit { hit, .. }, Some(volley)) if volley.events.end == place => {
                    if let Some(shot) = volley.shots.last_mut() {
                        shot.strike(*hit);
                    }
                    volley.events.end = place + 1;
                }
                (Event::Died { .. } | Event::Exploded { .. }, _) => {}
                _ if event.is_private() => {}
                _ => {
                    let at = event
                        .place()
                        .or_else(|| Some(self.world.players.get(&by)?.pawn.motion.position));
                    stories.extend(at.map(|at| Story {
                        by,
                        at,
                        events: place..place + 1,
                        shots: Vec::new(),
                    }));
                }
            }
        }
        News { events, sources, content, stories }
    }
}

impl Story {
    /// How far from `ears` it is, or seems.
    fn remoteness(&self, ears: Vec3) -> Option<f32> {
        let distance = self.at.distance(ears);
        match self.shots.first().map(|shot| shot.end().distance(ears)) {
            Some(miss) if miss < NEAR_MISS => Some(distance.min(miss)),
            Some(_) => Some(distance),
            // They take three times a shot's room.
            None => (distance < EARSHOT).then_some(3.0 * distance),
        }
    }
}

impl News<'_> {
    /// Adds what can be heard of `story` if it fits in `room` bytes, and returns how many it took.
    fn overhear(
        &self,
        story: &Story,
        remoteness: f32,
        view: &View,
        room: usize,
        snapshot: &mut Snapshot,
    ) -> usize {
        let own = story.events.clone().filter(|place| self.events[*place].by() == story.by);
        let heard = own.filter_map(|place| {
            view.overhear(&self.events[place], self.sources[place]?, self.content)
        });
        let before = snapshot.events.len();
        snapshot.events.extend(heard.filter(|_| remoteness < SIGHT));
        let size = snapshot.events[before..].iter().map(size_of_encoded).sum();
        if size > room {
            snapshot.events.truncate(before);
            return 0;
        }
        size
    }

    /// Adds the nearest to `snapshot`, in up to `room` bytes.
    pub fn tell(
        &self,
        listener: PlayerId,
        ears: Vec3,
        view: &View,
        encoder: &Encoder,
        mut room: usize,
        snapshot: &mut Snapshot,
    ) {
        let others = self.stories.iter().filter(|story| story.by != listener);
        let mut near: Vec<_> =
            others.filter_map(|story| Some((story.remoteness(ears)?, story))).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (remoteness, story) in near {
            if room < SHORTEST_STORY {
                break;
            }
            if self.sources[story.events.start].is_some_and(|source| view.conceals(source)) {
                room -= self.overhear(story, remoteness, view, room, snapshot);
                continue;
            }
            let is_shooter_known =
                story.shots.first().is_some_and(|shot| encoder.knows(shot.shooter));
            let in_full =
                || self.events[story.events.clone()].iter().filter(|event| event.by() == story.by);
            let size = match is_shooter_known {
                true => size_of_encoded(&story.shots),
                false if story.shots.is_empty() || remoteness < NEAR_MISS => {
                    in_full().map(size_of_encoded).sum()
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
