//! Room for a body that lies. Its capsule holds only the head, and the legs stretch out behind.

use glam::Vec3;

use super::{CapsuleMover, MovementState};
use crate::base::{TICK_SECONDS, yaw_rotation};
use crate::sim::Stance;

/// Metres from the capsule's middle to the toes of somebody prone, and to the head of the dead.
const PRONE_LENGTH: f32 = 1.65;
pub const CORPSE_LENGTH: f32 = 1.95;
/// Metres a second at which a wall moves a body along that has swung its legs at it.
const SHUFFLE_SPEED: f32 = 9.0;

impl MovementState {
    /// Whether the legs fit behind, or would after moving forward.
    pub(super) fn has_room_to_lie(&self, yaw: f32, walker: CapsuleMover) -> bool {
        let walker = CapsuleMover { height: Stance::Prone.capsule_height(), bodies: &[], ..walker };
        let shuffle = walker.shuffle_to_lie(self.position, ahead(yaw), PRONE_LENGTH);
        shuffle == Vec3::ZERO || !walker.is_blocked(self.position, shuffle)
    }

    /// Moves a lying body forward until its legs are out of any solid, but never off a ledge.
    pub(super) fn make_room_to_lie(&mut self, yaw: f32, is_dead: bool, walker: CapsuleMover) {
        let length = match self.stance {
            Stance::Prone => PRONE_LENGTH,
            _ if is_dead => CORPSE_LENGTH,
            _ => return,
        };
        let shuffle = walker.shuffle_to_lie(self.position, ahead(yaw), length);
        if self.on_ground() && shuffle != Vec3::ZERO {
            let stride = shuffle.clamp_length_max(SHUFFLE_SPEED * TICK_SECONDS);
            let moved = walker.ground_move(self.position, stride);
            if moved.on_ground {
                self.position = moved.feet;
            }
        }
    }
}

fn ahead(yaw: f32) -> Vec3 {
    yaw_rotation(yaw) * Vec3::NEG_Z
}
