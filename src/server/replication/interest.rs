//! What one player is told of, and how urgently.

use glam::Vec3;

use crate::content::Content;
use crate::net::{NetId, PackedEntities, PackedEntity, SendPriority};
use crate::sim::Pawn;

/// Metres, to the naked eye. A person is then under three pixels high at 1080 lines.
pub const SIGHT_RANGE: f32 = 420.0;
const SMALL_ENTITY_SIGHT_RANGE: f32 = 100.0;
/// What is known stays so this much further out, so that nothing flickers at the edge.
const HYSTERESIS: f32 = 1.1;
/// A scope's cone has a tangent of the first over its zoom, and the second for turning. It holds a wide screen.
const CONE: [f32; 2] = [2.5, 0.1];
/// At this many metres, nearness is worth half.
const HALF_WEIGHT_DISTANCE: f32 = 15.0;
/// Of things at any distance, against 1 for nearness.
const BASE_WEIGHT: f32 = 0.4;
const BEHIND_WEIGHT: f32 = 0.6;
const NON_PLAYER_WEIGHT: f32 = 0.35;
/// This many players and zombies go in every snapshot.
const ALWAYS_SENT_COUNT: usize = 32;

pub struct InterestFilter {
    own: NetId,
    eye: Vec3,
    forward: Vec3,
    /// Of a raised sight, and else 1.
    zoom: f32,
    /// With a free camera, they could be looking from anywhere.
    sees_all: bool,
    /// A bit for the tag of each in their group, who show on the map.
    pub mates: u128,
    /// The square of the distance within which the `NEAREST` are.
    always_sent_range_squared: f32,
    /// In sight.
    pub zombies_in_sight: usize,
}

fn zoom_of(pawn: &Pawn, content: &Content) -> f32 {
    pawn.sight(content).filter(|_| pawn.aim.alpha > 0.0).map_or(1.0, |sight| sight.zoom)
}

/// The metres beyond which they are told of nobody, in any direction.
pub fn sight_range(pawn: &Pawn, content: &Content) -> f32 {
    SIGHT_RANGE * HYSTERESIS * zoom_of(pawn, content)
}

impl InterestFilter {
    pub fn new(
        own: NetId,
        pawn: &Pawn,
        sees_all: bool,
        census: &PackedEntities,
        content: &Content,
    ) -> Self {
        let zoom = zoom_of(pawn, content);
        // They are among them themself.
        let (circle, zombies) =
            census.crowd_around(pawn.motion.eye(), ALWAYS_SENT_COUNT + 1, SIGHT_RANGE);
        Self {
            own,
            eye: pawn.motion.eye(),
            forward: pawn.facing() * Vec3::NEG_Z,
            zoom,
            sees_all,
            mates: 0,
            always_sent_range_squared: circle,
            zombies_in_sight: zombies,
        }
    }

    pub fn priority(
        &self,
        tag: NetId,
        thing: &PackedEntity,
        is_known: bool,
    ) -> Option<SendPriority> {
        let way = thing.position - self.eye;
        let distance = way.length();
        let ahead = way.dot(self.forward);
        let slack = if is_known { HYSTERESIS } else { 1.0 };
        let is_in_scope = || {
            way.distance(self.forward * ahead) <= ahead * (CONE[0] / self.zoom + CONE[1]) * slack
        };
        let apparent =
            if self.zoom > 1.0 && is_in_scope() { distance / self.zoom } else { distance };
        let sight = if thing.is_small { SMALL_ENTITY_SIGHT_RANGE } else { SIGHT_RANGE };
        let is_a_mate = tag.is_player() && self.mates >> tag.0 & 1 == 1;
        (tag != self.own && (self.sees_all || is_a_mate || apparent <= sight * slack)).then(|| {
            // Somebody who is about to come round a corner cannot wait their turn.
            let is_appearing = tag.is_player() && !is_known;
            if is_appearing
                || (thing.is_active && way.length_squared() <= self.always_sent_range_squared)
            {
                return SendPriority::Always;
            }
            let kind = if tag.is_player() { 1.0 } else { NON_PLAYER_WEIGHT };
            let side =
                if ahead < 0.0 && distance > HALF_WEIGHT_DISTANCE { BEHIND_WEIGHT } else { 1.0 };
            SendPriority::Weighted(
                kind * side
                    * (BASE_WEIGHT + HALF_WEIGHT_DISTANCE / (HALF_WEIGHT_DISTANCE + apparent)),
            )
        })
    }
}
