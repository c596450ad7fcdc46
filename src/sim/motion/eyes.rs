//! The position of the eyes: their height, which ducks under a ceiling, and leaning.

use glam::Vec3;

use super::{MoveIntent, MovementState};
use crate::base::{TICK_SECONDS, ease, yaw_rotation};
use crate::sim::space::BODY_RADIUS;
use crate::sim::{CollisionSpace, Ray, Stance};

pub const HEIGHT_EASING: f32 = 4.0;
/// A ball of this radius is cast up until its centre is this high, and the eyes stay below that centre.
const HEAD_RADIUS: f32 = 0.25;
const MAX_CAST_HEIGHT: f32 = 1.5;

/// A full lean rolls the upper body by this many degrees.
pub const LEAN_DEGREES: f32 = 20.0;
/// A full lean moves the eyes aside and down by these metres.
const LEAN_REACH: f32 = 0.4;
const LEAN_DROP: f32 = 0.04;
const LEAN_EASING: f32 = 10.0;
const LEAN_SNAP: f32 = 0.002;
/// This is less than `HEAD_RADIUS`, so that a ceiling which the eyes duck under does not bar a lean.
const LEANING_HEAD_RADIUS: f32 = 0.2;

impl MovementState {
    pub fn eye(&self) -> Vec3 {
        self.upright_eye() + self.lean_offset
    }

    /// Returns where the eyes would be without any lean.
    pub fn upright_eye(&self) -> Vec3 {
        self.position + Vec3::Y * self.eye_height
    }

    /// Moves the eyes one tick nearer to their stance's height.
    pub fn ease_eye_height(&mut self) {
        self.eye_height =
            ease(self.eye_height, self.stance.eye_height(), HEIGHT_EASING, TICK_SECONDS);
    }

    pub(super) fn update_eyes(&mut self, intent: &MoveIntent, space: &CollisionSpace) {
        let highest = self.max_eye_height(space).unwrap_or(f32::MAX);
        self.ease_eye_height();
        self.eye_height = self.eye_height.min(highest);

        let right = yaw_rotation(intent.look.yaw) * Vec3::X;
        let may_lean = matches!(self.stance, Stance::Stand | Stance::Crouch);
        let side = intent.command.lean();
        let is_free = may_lean && side != 0.0 && self.room_to_lean(right * side, space) == 1.0;
        let target = if is_free { side } else { 0.0 };
        let lean = ease(self.lean, target, LEAN_EASING, TICK_SECONDS);
        self.lean = if (lean - target).abs() < LEAN_SNAP { target } else { lean };
        // Turning toward a wall must not swing the head through it while the lean eases back.
        if self.lean != 0.0 && self.lean * target <= 0.0 {
            let room = self.room_to_lean(right * self.lean.signum(), space);
            self.lean = self.lean.clamp(-room, room);
        }
        self.lean_offset = right * self.lean * LEAN_REACH - Vec3::Y * self.lean.abs() * LEAN_DROP;
    }

    /// Returns the limit that a low ceiling sets, if there is one.
    fn max_eye_height(&self, space: &CollisionSpace) -> Option<f32> {
        // The capsule holds the ball wherever it holds the cast, so nothing can be met there.
        let clear = self.stance.capsule_height() - BODY_RADIUS;
        if clear >= MAX_CAST_HEIGHT {
            return None;
        }
        let up = Ray { origin: self.position + Vec3::Y * clear, direction: Vec3::Y };
        // Eyes that are still on their way down must duck under a beam too.
        let range = MAX_CAST_HEIGHT.max(self.eye_height) - clear;
        Some(clear + space.sweep_ball(HEAD_RADIUS, up, range)?.distance)
    }

    /// Returns the share of a full lean toward `side` that the head has room for.
    fn room_to_lean(&self, side: Vec3, space: &CollisionSpace) -> f32 {
        let aside = Ray { origin: self.upright_eye(), direction: side };
        let hit = space.sweep_ball(LEANING_HEAD_RADIUS, aside, LEAN_REACH);
        hit.map_or(1.0, |hit| hit.distance / LEAN_REACH)
    }
}
