//! Leg room for a lying body. Its capsule holds only the head, and the legs stretch out behind.

use glam::Vec3;

use super::{CapsuleMover, MovementState};
use crate::base::{TICK_SECONDS, yaw_rotation};
use crate::sim::Stance;

/// The toes of somebody prone are this many metres from the capsule's middle.
const PRONE_LENGTH: f32 = 1.65;
/// The head of a corpse is this many metres from the capsule's middle.
const CORPSE_LENGTH: f32 = 1.95;
/// A body that has swung its legs into a wall is pushed out at this many metres a second.
const SHUFFLE_SPEED: f32 = 9.0;

impl MovementState {
    /// Whether the legs fit behind, or would after moving forward.
    pub(super) fn has_room_to_lie(&self, yaw: f32, mover: CapsuleMover) -> bool {
        let mover = CapsuleMover { height: Stance::Prone.capsule_height(), bodies: &[], ..mover };
        let shuffle = mover.shuffle_to_lie(self.position, ahead(yaw), PRONE_LENGTH);
        shuffle == Vec3::ZERO || !mover.is_blocked(self.position, shuffle)
    }

    /// Moves a lying body forward until its legs are out of any solid, but never off a ledge.
    pub(super) fn make_room_to_lie(&mut self, yaw: f32, is_dead: bool, mover: CapsuleMover) {
        let length = if self.stance == Stance::Prone {
            PRONE_LENGTH
        } else if is_dead {
            CORPSE_LENGTH
        } else {
            return;
        };
        let shuffle = mover.shuffle_to_lie(self.position, ahead(yaw), length);
        if self.on_ground() && shuffle != Vec3::ZERO {
            let stride = shuffle.clamp_length_max(SHUFFLE_SPEED * TICK_SECONDS);
            let moved = mover.ground_move(self.position, stride);
            if moved.on_ground {
                self.position = moved.feet;
            }
        }
    }
}

fn ahead(yaw: f32) -> Vec3 {
    yaw_rotation(yaw) * Vec3::NEG_Z
}
