//! Lowering the held item against a wall, so that no barrel pokes through one.

use glam::Vec3;

use super::{Pawn, StepContext};
use crate::base::{TICK_SECONDS, move_toward, yaw_rotation};
use crate::content::Content;

/// The grip is at most this many metres from the eyes, along the aim.
pub const ARM_LENGTH: f32 = 0.5;
/// A bayonet or a suppressor makes a gun up to this many metres longer.
const EXTENSION: f32 = 0.25;
/// With no more room than this many metres, the item is all the way down.
const MIN_ROOM: f32 = 0.45;
/// A gun at the hip is these metres to the side of the eyes and below them.
const HIP_ASIDE: f32 = 0.27;
const HIP_DROP: f32 = 0.35;
/// No sight comes up on a gun that must come down further, which is within about 0.7 m of a wall.
const MAX_AIMED_LOWERING: f32 = 0.8;
/// The item comes down at once, and takes this long to come back up.
const RAISING_SECONDS: f32 = 0.25;

impl Pawn {
    /// Returns the metres from the eyes to the far end of the held item.
    fn held_length(&self, content: &Content) -> Option<f32> {
        let model = content.models.get(&content.item(self.in_hand.guid()?)?.model)?;
        let attachments = self.in_hand.attachments();
        let extension = attachments.bayonet.or(attachments.suppressor).map_or(0.0, |_| EXTENSION);
        Some(ARM_LENGTH + (model.point("grip").z - model.bounds.min.z).max(0.0) + extension)
    }

    /// Returns how far the item must come down, from 0 to 1, to clear what is ahead of all of `origins`.
    fn lowering_from(&self, origins: &[Vec3], context: StepContext) -> Option<f32> {
        let length = self.held_length(context.content)?;
        let room = context.space.room_ahead(origins, self.look().forward(), length)?;
        // An item that turns about its grip draws back by the cosine of the angle.
        let share = ((room - MIN_ROOM) / (length - MIN_ROOM)).clamp(0.0, 1.0);
        Some(libm::acosf(share) / std::f32::consts::FRAC_PI_2)
    }

    pub(super) fn has_room_to_aim(&self, context: StepContext) -> bool {
        self.ride.is_some()
            || self
                .lowering_from(&[self.motion.eye()], context)
                .is_none_or(|lowering| lowering < MAX_AIMED_LOWERING)
    }

    /// Returns where the line of the barrel passes the body: at the hip, or at the eyes when aiming.
    fn grip(&self) -> Vec3 {
        let side = if self.is_left_handed { -HIP_ASIDE } else { HIP_ASIDE };
        let drop = HIP_DROP.min(self.motion.eye_height / 3.0);
        let to_hip = yaw_rotation(self.look().yaw) * Vec3::new(side, -drop, 0.0);
        self.motion.eye() + to_hip * (1.0 - self.aim.alpha)
    }

    /// Call this once a tick, after moving.
    pub(super) fn update_weapon_lowering(&mut self, context: StepContext) {
        let is_in_hand = self.in_hand.guid().is_some() && !self.motion.stance.needs_both_hands();
        let needed = if is_in_hand {
            self.lowering_from(&[self.motion.eye(), self.grip()], context)
        } else {
            None
        };
        let raised = move_toward(self.aim.lowered, 0.0, TICK_SECONDS / RAISING_SECONDS);
        self.aim.lowered = raised.max(needed.unwrap_or(0.0));
    }
}
