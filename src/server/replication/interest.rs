//! Interest management: which entities one player is sent, and with what priority.

use glam::Vec3;

use crate::content::Content;
use crate::net::{NetId, PackedEntities, PackedEntity, SendPriority};
use crate::sim::Pawn;

/// The naked eye sees this many metres. A person is then under three pixels high at 1080 lines.
pub const SIGHT_RANGE: f32 = 420.0;
const SMALL_ENTITY_SIGHT_RANGE: f32 = 100.0;
/// An entity that the client knows is kept this much further out, so that none flickers at the edge.
const HYSTERESIS: f32 = 1.1;
/// The tangent of a scope's cone is this over its zoom, which holds a wide screen, plus a margin
/// for turning.
const SCOPE_CONE_TANGENT: f32 = 2.5;
const SCOPE_CONE_MARGIN: f32 = 0.1;
/// The weight for nearness falls from 1 to a half at this many metres.
const HALF_WEIGHT_DISTANCE: f32 = 15.0;
/// An entity has this weight at any distance, and the weight for nearness is added to it.
const BASE_WEIGHT: f32 = 0.4;
/// These multiply the weight of an entity that is behind the viewer, or is not a player.
const BEHIND_WEIGHT: f32 = 0.6;
const NON_PLAYER_WEIGHT: f32 = 0.35;
/// This many of the nearest players and zombies go in every snapshot.
const ALWAYS_SENT_COUNT: usize = 32;

pub struct InterestFilter {
    viewer: NetId,
    pub eye: Vec3,
    forward: Vec3,
    /// The magnification of a raised sight, or else 1.
    zoom: f32,
    /// A viewer with a free camera could be looking from anywhere.
    sees_all: bool,
    /// A bit for the `NetId` of each player who is sent at any distance: the viewer's group, who show on
    /// the map, and anybody whose lens glints at them.
    always_relevant: u128,
    /// The squared distance within which the nearest `ALWAYS_SENT_COUNT` are.
    always_sent_range_squared: f32,
    pub zombies_in_sight: usize,
}

fn zoom_of(pawn: &Pawn, content: &Content) -> f32 {
    if pawn.aim.alpha > 0.0 { pawn.sight_zoom(content) } else { 1.0 }
}

/// The distance in metres beyond which a player is sent nobody, in any direction.
pub fn sight_range(pawn: &Pawn, content: &Content) -> f32 {
    SIGHT_RANGE * HYSTERESIS * zoom_of(pawn, content)
}

impl InterestFilter {
    pub fn new(
        viewer: NetId,
        pawn: &Pawn,
        sees_all: bool,
        always_relevant: u128,
        entities: &PackedEntities,
        content: &Content,
    ) -> Self {
        let eye = pawn.motion.eye();
        // The viewer is one of the crowd, and so is counted on top.
        let (always_sent_range_squared, zombies_in_sight) =
            entities.crowd_around(eye, ALWAYS_SENT_COUNT + 1, SIGHT_RANGE);
        Self {
            viewer,
            eye,
            forward: pawn.facing() * Vec3::NEG_Z,
            zoom: zoom_of(pawn, content),
            sees_all,
            always_relevant,
            always_sent_range_squared,
            zombies_in_sight,
        }
    }

    /// Returns `None` for an entity that the client is not to have. `is_known` says whether it has
    /// that entity now.
    pub fn priority(
        &self,
        net_id: NetId,
        entity: &PackedEntity,
        is_known: bool,
    ) -> Option<SendPriority> {
        let offset = entity.position - self.eye;
        let distance = offset.length();
        let depth = offset.dot(self.forward);
        let slack = if is_known { HYSTERESIS } else { 1.0 };
        let is_magnified = self.zoom > 1.0 && self.is_in_scope(offset, depth, slack);
        let apparent_distance = if is_magnified { distance / self.zoom } else { distance };
        let range = if entity.is_small { SMALL_ENTITY_SIGHT_RANGE } else { SIGHT_RANGE };
        let is_wanted = net_id.is_player() && self.always_relevant >> net_id.0 & 1 == 1;
        let is_relevant = self.sees_all || is_wanted || apparent_distance <= range * slack;
        if net_id == self.viewer || !is_relevant {
            return None;
        }
        // A player who is about to come round a corner cannot wait their turn.
        let is_appearing = net_id.is_player() && !is_known;
        let is_near = entity.is_active && offset.length_squared() <= self.always_sent_range_squared;
        if is_appearing || is_near {
            return Some(SendPriority::Always);
        }
        let kind = if net_id.is_player() { 1.0 } else { NON_PLAYER_WEIGHT };
        let side = if depth < 0.0 && distance > HALF_WEIGHT_DISTANCE { BEHIND_WEIGHT } else { 1.0 };
        let nearness = HALF_WEIGHT_DISTANCE / (HALF_WEIGHT_DISTANCE + apparent_distance);
        Some(SendPriority::Weighted(kind * side * (BASE_WEIGHT + nearness)))
    }

    /// Returns how far off `point` seems, if it is in a raised scope.
    pub fn magnified_distance(&self, point: Vec3) -> Option<f32> {
        let offset = point - self.eye;
        let is_magnified =
            self.zoom > 1.0 && self.is_in_scope(offset, offset.dot(self.forward), 1.0);
        is_magnified.then(|| offset.length() / self.zoom)
    }

    fn is_in_scope(&self, offset: Vec3, depth: f32, slack: f32) -> bool {
        let tangent = SCOPE_CONE_TANGENT / self.zoom + SCOPE_CONE_MARGIN;
        offset.distance(self.forward * depth) <= depth * tangent * slack
    }
}
