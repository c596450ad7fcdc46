//! What a player is told of events that they cannot see: the sound, from roughly the right place.

use glam::Vec3;

use super::View;
use crate::base::PlayerId;
use crate::content::Content;
use crate::net::Tag;
use crate::server::news::NEAR_MISS;
use crate::sim::building::{Layer, RoomId};
use crate::sim::{Event, Hit, Overheard};

/// A place is given as the middle of a cube, whose side is the first within the second, in metres.
const GRIDS: [(f32, f32); 3] = [(4.0, 32.0), (16.0, 128.0), (32.0, f32::MAX)];

/// Who made an event, and where.
#[derive(Clone, Copy)]
pub struct Source {
    pub doer: Option<Tag>,
    pub at: Vec3,
    /// The closed room that it happened in, or for a bullet that it was fired in.
    pub room: Option<RoomId>,
}

impl View {
    pub(super) fn coarse(&self, at: Vec3) -> Vec3 {
        let distance = at.distance(self.ears);
        let (side, _) = GRIDS.into_iter().find(|(_, range)| distance < *range).unwrap_or(GRIDS[0]);
        // It is flatter than a cube, so that a sound stays on its storey.
        let cell = Vec3::new(side, side / 2.0, side);
        ((at / cell).floor() + 0.5) * cell
    }

    fn is_shut_out_of(&self, source: Source) -> bool {
        source.room.is_some() && source.room != self.room
    }

    /// Whether what comes from `source` may only be heard.
    pub fn conceals(&self, source: Source) -> bool {
        match source.doer {
            Some(tag) if self.is_friend(tag) => false,
            Some(tag) if self.hides_player(tag) => true,
            _ => !self.sees_all && self.is_shut_out_of(source),
        }
    }

    /// What is left of an event that is concealed. It names nobody.
    pub fn overhear(&self, event: &Event, source: Source, content: &Content) -> Option<Event> {
        let by = PlayerId::NOBODY;
        let is_indoors = self.is_shut_out_of(source);
        let is_near = |point: Vec3| !is_indoors && point.distance(self.ears) < NEAR_MISS;
        let sound = match *event {
            Event::Died { .. } => return Some(event.clone()),
            Event::Flew { gun, from, to, .. } => {
                return is_near(to).then(|| Event::Flew { by, gun, from: self.coarse(from), to });
            }
            Event::Hit { hit, .. } => {
                return is_near(hit.point)
                    .then_some(Event::Hit { by, hit: Hit { distance: 0.0, ..hit } });
            }
            Event::Exploded { at, radius, shake, .. } if !is_indoors => {
                return Some(Event::Exploded { by, at, radius, shake });
            }
            Event::Harvested { prop, at, is_felled, .. } => {
                return Some(Event::Harvested { by, prop, at: self.coarse(at), is_felled });
            }
            Event::Motored { at, what, .. } => {
                return Some(Event::Motored { by, at: self.coarse(at), what });
            }
            // What happens to a base's shell, or to a piece out of doors, is there for all to see.
            Event::Worked { at, kind, work, .. } => {
                match Layer::of(content.buildable(kind)?.role) {
                    Layer::Furniture | Layer::Flight if is_indoors => Overheard::Work(kind, work),
                    _ => return Some(Event::Worked { by, at, kind, work }),
                }
            }
            Event::Exploded { .. } => Overheard::Blast,
            Event::Fired { gun, .. } => Overheard::Shot(gun),
            Event::BeganReload { gun, .. } => Overheard::Reload(gun),
            Event::Gestured { kind, with, .. } => Overheard::Gesture(kind, with),
            Event::Hurt { .. } => Overheard::Cry,
            Event::Plunged { .. } => Overheard::Plunge,
            Event::Bounced { .. } => Overheard::Bounce,
            Event::Took { .. } | Event::Dropped { .. } | Event::Handled { .. } => Overheard::Rustle,
            _ => return None,
        };
        Some(Event::Heard { at: self.coarse(source.at), sound })
    }
}
