//! Ladders. Pushing toward one climbs it and pushing away descends, so walking off its top goes down it.

use glam::Vec3;

use super::{MoveIntent, MoveResult, MovementState, MovementSupport, approach};
use crate::base::TICK_SECONDS;
use crate::content::model::Ladder;
use crate::sim::{CollisionSpace, Stance};

/// A ladder can be grabbed within this many metres of the line that a climber's feet follow.
const GRAB_DISTANCE: f32 = 0.55;
/// A fall faster than this many metres a second cannot be caught.
const MAX_CATCH_SPEED: f32 = 12.0;
/// A push must be within 60° of the direction to a ladder to take hold of it.
const MIN_ALIGNMENT: f32 = 0.5;
/// Within this many metres of the top, a push inward walks on and does not take hold.
const TOP_STEP: f32 = 0.5;
/// Within this many metres of the top, a push outward takes hold.
const TOP_RUNGS: f32 = 1.5;
/// The feet rise this many metres above the top before they step off.
const CLEARANCE: f32 = 0.05;
/// Jumping off gives this many metres a second, both away from the ladder and up.
const PUSH_OFF: f32 = 3.5;

/// Returns the level direction from the climber toward the ladder.
fn inward(ladder: &Ladder) -> Vec3 {
    (ladder.top - ladder.foot).with_y(0.0).normalize_or_zero()
}

fn can_grab(ladder: &Ladder, feet: Vec3, push: Vec3) -> bool {
    if feet.distance(ladder.foot.with_y(feet.y)) > GRAB_DISTANCE {
        return false;
    }
    let alignment = push.normalize_or_zero().dot(inward(ladder));
    let from_below = ladder.foot.y - TOP_STEP..ladder.top.y - TOP_STEP;
    let from_above =
        (ladder.top.y - TOP_RUNGS).max(ladder.foot.y + 2.0 * TOP_STEP)..ladder.top.y + TOP_STEP;
    (alignment > MIN_ALIGNMENT && from_below.contains(&feet.y))
        || (alignment < -MIN_ALIGNMENT && from_above.contains(&feet.y))
}

impl MovementState {
    pub(super) fn grab_ladder(&mut self, intent: &MoveIntent, space: &CollisionSpace) {
        let may_grab = match self.support {
            MovementSupport::Ladder(_) => false,
            MovementSupport::Air => (-MAX_CATCH_SPEED..=0.0).contains(&self.wish_velocity.y),
            MovementSupport::Ground { .. }
            | MovementSupport::Leaving { .. }
            | MovementSupport::Water => true,
        };
        let ladders = &space.layout.attachments.ladders;
        let push = intent.level_wish_direction();
        if may_grab
            && let Some(index) =
                ladders.iter().position(|ladder| can_grab(ladder, self.position, push))
            && self.has_room_for(Stance::Climb, space)
        {
            self.support = MovementSupport::Ladder(index);
            self.wish_velocity = Vec3::ZERO;
        }
    }

    pub(super) fn climb(
        &mut self,
        index: usize,
        intent: &MoveIntent,
        space: &CollisionSpace,
    ) -> MoveResult {
        let Some(ladder) = space.layout.attachments.ladders.get(index) else {
            self.release_ladder();
            return MoveResult::default();
        };
        if intent.presses_jump() {
            self.release_ladder();
            self.wish_velocity = (Vec3::Y - inward(ladder)) * PUSH_OFF;
            return MoveResult::default();
        }
        let push = intent.level_wish_direction();
        let alignment =
            (push.normalize_or_zero().dot(inward(ladder)) / MIN_ALIGNMENT).clamp(-1.0, 1.0);
        let speed = Stance::Climb.speed() * intent.speed_factor;
        self.wish_velocity =
            approach(self.wish_velocity, Vec3::Y * alignment * push.length() * speed);
        if self.wish_velocity.y > 0.0 && self.position.y >= ladder.top.y + CLEARANCE {
            self.step_off_ladder(ladder, space);
        } else if self.wish_velocity.y != 0.0 {
            self.move_along_ladder(ladder, space);
        }
        MoveResult::default()
    }

    fn move_along_ladder(&mut self, ladder: &Ladder, space: &CollisionSpace) {
        let to_line = ladder.foot.with_y(self.position.y) - self.position;
        let velocity =
            (to_line / TICK_SECONDS).clamp_length_max(Stance::Climb.speed()) + self.wish_velocity;
        let moved = self.mover(space).air_move(self.position, velocity * TICK_SECONDS);
        self.position = moved.feet;
        let stands = moved.on_ground
            && moved.feet.y < ladder.top.y - TOP_STEP
            && to_line.length() < CLEARANCE;
        let is_down = stands || moved.feet.y <= ladder.foot.y || self.is_out_of_depth(space);
        if self.wish_velocity.y < 0.0 && is_down {
            self.release_ladder();
        }
    }

    /// Moves from the head of the ladder onto the floor beside it.
    fn step_off_ladder(&mut self, ladder: &Ladder, space: &CollisionSpace) {
        let velocity = inward(ladder) * self.wish_velocity.y;
        let moved = self.mover(space).ground_move(self.position, velocity * TICK_SECONDS);
        self.position = moved.feet;
        if moved.on_ground {
            self.support = MovementSupport::Ground { ticks_until_jump: 0 };
            self.wish_velocity = velocity;
        } else if (self.position - ladder.top).dot(velocity) >= 0.0 {
            self.support = MovementSupport::Air;
            self.wish_velocity = velocity;
        }
    }
}
