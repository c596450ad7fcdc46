//! What a player is told of events that they cannot see: the sound, from roughly the right place.

use glam::Vec3;

use super::PlayerVisibility;
use crate::base::PlayerId;
use crate::content::Content;
use crate::net::NetId;
use crate::server::replication::NEAR_MISS_RANGE;
use crate::sim::building::{PieceLayer, RoomId};
use crate::sim::{GameEvent, OverheardSound, TraceHit};

/// A hidden sound is placed at the middle of a grid cell. Each pair is a cell's width, and the
/// distance from the listener up to which it is used, in metres.
const GRIDS: [(f32, f32); 3] = [(4.0, 32.0), (16.0, 128.0), (32.0, f32::MAX)];

/// Who made an event, and where.
#[derive(Clone, Copy)]
pub struct EventOrigin {
    pub player: Option<NetId>,
    pub at: Vec3,
    /// The closed room that it happened in, or for a bullet that it was fired in.
    pub room: Option<RoomId>,
}

impl PlayerVisibility {
    /// Snaps a position to the grid, so that it says little of where somebody hidden is.
    pub(super) fn quantize(&self, at: Vec3) -> Vec3 {
        let distance = at.distance(self.listener_position);
        let (side, _) = GRIDS.into_iter().find(|(_, range)| distance < *range).unwrap_or(GRIDS[0]);
        // A cell is flatter than a cube, so that a sound stays on its storey.
        let cell = Vec3::new(side, side / 2.0, side);
        ((at / cell).floor() + 0.5) * cell
    }

    fn is_shut_out_of(&self, origin: EventOrigin) -> bool {
        origin.room.is_some() && origin.room != self.room
    }

    /// Whether what comes from `origin` may only be heard.
    pub fn conceals(&self, origin: EventOrigin) -> bool {
        match origin.player {
            Some(net_id) if self.is_friend(net_id) => false,
            Some(net_id) if self.hides_player(net_id) => true,
            _ => !self.sees_all && self.is_shut_out_of(origin),
        }
    }

    /// Reduces a concealed event to what can be heard of it. Only a death still names a player.
    pub fn audible_part(
        &self,
        event: &GameEvent,
        origin: EventOrigin,
        content: &Content,
    ) -> Option<GameEvent> {
        let by = PlayerId::NOBODY;
        let is_indoors = self.is_shut_out_of(origin);
        let is_near =
            |point: Vec3| !is_indoors && point.distance(self.listener_position) < NEAR_MISS_RANGE;
        let sound = match *event {
            GameEvent::Died { .. } | GameEvent::BulletPassed { .. } => return Some(event.clone()),
            GameEvent::BulletTrace { gun, from, to, .. } => {
                return is_near(to).then(|| GameEvent::BulletTrace {
                    by,
                    gun,
                    from: self.quantize(from),
                    to,
                });
            }
            GameEvent::Hit { hit, .. } => {
                return is_near(hit.point).then_some(GameEvent::Hit {
                    by,
                    hit: TraceHit { distance: 0.0, ..hit },
                    seconds: 0.0,
                });
            }
            GameEvent::Exploded { at, radius, shake, .. } if !is_indoors => {
                return Some(GameEvent::Exploded { by, at, radius, shake });
            }
            GameEvent::Harvested { prop, at, is_felled, .. } => {
                return Some(GameEvent::Harvested { by, prop, at: self.quantize(at), is_felled });
            }
            GameEvent::Sounded { at, ref sound, carries, .. } => {
                return Some(GameEvent::Sounded {
                    by,
                    at: self.quantize(at),
                    sound: sound.clone(),
                    carries,
                });
            }
            GameEvent::VehicleSounded { at, what, .. } => {
                return Some(GameEvent::VehicleSounded { by, at: self.quantize(at), what });
            }
            // What happens to a base's shell, or to a piece out of doors, is there for all to see.
            GameEvent::PieceChanged { at, kind, action, .. } => {
                let layer = PieceLayer::of(content.piece(kind)?.role);
                if !is_indoors || !matches!(layer, PieceLayer::Furniture | PieceLayer::Stairs) {
                    return Some(GameEvent::PieceChanged { by, at, kind, action });
                }
                OverheardSound::Work(kind, action)
            }
            GameEvent::Exploded { .. } => OverheardSound::Blast,
            GameEvent::Fired { gun, suppressor, .. } => {
                OverheardSound::Shot(suppressor.unwrap_or(gun))
            }
            GameEvent::BeganReload { gun, .. } => OverheardSound::Reload(gun),
            GameEvent::Gestured { kind, with, .. } => OverheardSound::Gesture(kind, with),
            GameEvent::Hurt { .. } => OverheardSound::Cry,
            GameEvent::Splashed { .. } => OverheardSound::Splash,
            GameEvent::Bounced { .. } => OverheardSound::Bounce,
            GameEvent::PickedUp { .. }
            | GameEvent::Dropped { .. }
            | GameEvent::ChangedHeldItem { .. } => OverheardSound::Rustle,
            GameEvent::Killed { .. }
            | GameEvent::BulletLaunched { .. }
            | GameEvent::AdjustedGun { .. }
            | GameEvent::PulledLever { .. }
            | GameEvent::BatteryRanOut { .. }
            | GameEvent::DryFired { .. }
            | GameEvent::ChangedFireMode { .. }
            | GameEvent::ChangedPerspective { .. }
            | GameEvent::Respawned { .. }
            | GameEvent::Spilled { .. }
            | GameEvent::Refused { .. }
            | GameEvent::ChangedGarment { .. }
            | GameEvent::GarmentDamaged { .. }
            | GameEvent::Toggled { .. }
            | GameEvent::SwitchedVision { .. }
            | GameEvent::Gathered { .. }
            | GameEvent::Crafted { .. }
            | GameEvent::Drank { .. }
            | GameEvent::EarnedXp { .. }
            | GameEvent::LearnedSkill { .. }
            | GameEvent::LostSkill { .. }
            | GameEvent::ReachedGoal { .. }
            | GameEvent::Searched { .. }
            | GameEvent::Fitted { .. }
            | GameEvent::Spat { .. }
            | GameEvent::HordeSent { .. }
            | GameEvent::Heard { .. } => return None,
        };
        Some(GameEvent::Heard { at: self.quantize(origin.at), sound })
    }
}
