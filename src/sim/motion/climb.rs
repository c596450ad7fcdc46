//! Ladders. Pushing toward one climbs it and pushing away descends, so walking off its top goes down it.

use glam::Vec3;

use super::{Effort, Intent, Motion, Support, approach};
use crate::base::TICK_SECONDS;
use crate::content::model::Ladder;
use crate::sim::{Space, Stance};

/// From the line that a climber's feet follow, in metres.
const GRAB_DISTANCE: f32 = 0.55;
/// Metres a second. A faster fall cannot be caught.
const FASTEST_CATCH: f32 = 12.0;
/// A push must be within 60° of a ladder's way to take hold of it.
const LEAST_AIM: f32 = 0.5;
/// Metres below the top. Within the first, a push inward walks on; within the second, one outward
/// takes hold.
const TOP_STEP: f32 = 0.5;
const TOP_RUNGS: f32 = 1.5;
/// How far above the top the feet rise before they step in.
const CLEARANCE: f32 = 0.05;
/// Metres a second, away from the ladder and up.
const PUSH_OFF: f32 = 3.5;

/// Level, from the climber toward the ladder.
fn inward(ladder: &Ladder) -> Vec3 {
    (ladder.top - ladder.foot).with_y(0.0).normalize_or_zero()
}

fn is_taken(ladder: &Ladder, feet: Vec3, push: Vec3) -> bool {
    if feet.distance(ladder.foot.with_y(feet.y)) > GRAB_DISTANCE {
        return false;
    }
    let aim = push.normalize_or_zero().dot(inward(ladder));
    let from_below = ladder.foot.y - TOP_STEP..ladder.top.y - TOP_STEP;
    let from_above =
        (ladder.top.y - TOP_RUNGS).max(ladder.foot.y + 2.0 * TOP_STEP)..ladder.top.y + TOP_STEP;
    (aim > LEAST_AIM && from_below.contains(&feet.y))
        || (aim < -LEAST_AIM && from_above.contains(&feet.y))
}

impl Motion {
    pub(super) fn grab_ladder(&mut self, intent: &Intent, space: &Space) {
        let has_a_chance = match self.support {
            Support::Ladder(_) => false,
            Support::Air => (-FASTEST_CATCH..=0.0).contains(&self.drive.y),
            _ => true,
        };
        let ladders = &space.layout.fittings.ladders;
        let push = intent.level_push();
        if has_a_chance
            && let Some(index) = ladders.iter().position(|it| is_taken(it, self.position, push))
            && self.has_room_for(Stance::Climb, space)
        {
            self.support = Support::Ladder(index);
            self.drive = Vec3::ZERO;
        }
    }

    pub(super) fn climb(&mut self, index: usize, intent: &Intent, space: &Space) -> Effort {
        let Some(ladder) = space.layout.fittings.ladders.get(index) else {
            self.let_go();
            return Effort::default();
        };
        if intent.presses_jump() {
            self.let_go();
            self.drive = (Vec3::Y - inward(ladder)) * PUSH_OFF;
            return Effort::default();
        }
        let push = intent.level_push();
        let aim = (push.normalize_or_zero().dot(inward(ladder)) / LEAST_AIM).clamp(-1.0, 1.0);
        let speed = Stance::Climb.speed() * intent.speed_factor;
        self.drive = approach(self.drive, Vec3::Y * aim * push.length() * speed);
        if self.drive.y > 0.0 && self.position.y >= ladder.top.y + CLEARANCE {
            self.step_in(ladder, space);
        } else if self.drive.y != 0.0 {
            self.take_rungs(ladder, space);
        }
        Effort::default()
    }

    fn take_rungs(&mut self, ladder: &Ladder, space: &Space) {
        let to_line = ladder.foot.with_y(self.position.y) - self.position;
        let velocity =
            (to_line / TICK_SECONDS).clamp_length_max(Stance::Climb.speed()) + self.drive;
        let moved = self.walker(space).fly(self.position, velocity * TICK_SECONDS);
        self.position = moved.feet;
        let stands = moved.on_ground
            && moved.feet.y < ladder.top.y - TOP_STEP
            && to_line.length() < CLEARANCE;
        let is_down = stands || moved.feet.y <= ladder.foot.y || self.is_out_of_depth(space);
        if self.drive.y < 0.0 && is_down {
            self.let_go();
        }
    }

    /// From the head of the ladder onto the floor beside it.
    fn step_in(&mut self, ladder: &Ladder, space: &Space) {
        let velocity = inward(ladder) * self.drive.y;
        let moved = self.walker(space).stride(self.position, velocity * TICK_SECONDS);
        self.position = moved.feet;
        if moved.on_ground {
            self.support = Support::Ground { ticks_until_jump: 0 };
            self.drive = velocity;
        } else if (self.position - ladder.top).dot(velocity) >= 0.0 {
            self.support = Support::Air;
            self.drive = velocity;
        }
    }
}
