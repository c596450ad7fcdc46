//! The part of a step for somebody on a course: movement in one plane, checkpoints, stakes and the chase.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Pawn;
use crate::base::{TICK_SECONDS, ViewAngles, ViewDelta};
use crate::content::map::{CourseBlockKind, CourseDef};
use crate::sim::{CommandButton, DamageCause, DamageInfo, FULL_HEALTH, PlayerCommand, Stance};

/// A stick that is pushed past this share counts as held up or down.
const TILT: f32 = 0.45;
/// A shot goes this many degrees from level while up or down is held.
const AIM_SLANT: f32 = 35.0;
/// A checkpoint is reached within these metres, along and up.
const CHECKPOINT_REACH: Vec2 = Vec2::new(1.5, 5.0);
/// The keys add this many metres a second to an auto-run, or take them from it.
const CHASE_LEEWAY: f32 = 2.5;

/// One attempt at a course.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CourseRun {
    /// This is the index of the last checkpoint reached.
    pub checkpoint: u8,
    /// The clock starts at the first step, and goes on through a death.
    pub ticks: u32,
    pub is_finished: bool,
    /// A checkpoint was left out, which takes a teleport. Such a run sets no record.
    pub has_skipped: bool,
    /// In the chase, the view has scrolled to this X.
    pub scroll: Option<f32>,
    /// The player is pushing this far right and up.
    pub push: Vec2,
}

impl CourseRun {
    /// A 4:3 screen still shows this many metres to each side of the scroll. The boss is at the west edge.
    pub const HALF_VIEW: f32 = 10.0;

    pub fn auto_speed(&self, course: &CourseDef) -> f32 {
        match &course.chase {
            Some(chase) if self.scroll.is_some() => chase.speed,
            _ => 0.0,
        }
    }
}

/// Stretches a stick's circle to the keys' square. No thumb pushes exactly up or down, so nearly will do.
fn circle_to_square(push: Vec2) -> Vec2 {
    const UPRIGHT: f32 = 0.35;
    let push = push * push.length() / push.abs().max_element().max(f32::EPSILON);
    let east = if push.x.abs() < UPRIGHT * push.y.abs() { 0.0 } else { push.x };
    push.with_x(east).clamp(Vec2::NEG_ONE, Vec2::ONE)
}

impl Pawn {
    /// Translates `command` for a body that can only go east and west.
    pub(super) fn course_command(
        &mut self,
        command: &PlayerCommand,
        course: &CourseDef,
    ) -> PlayerCommand {
        let Some(run) = &mut self.course_run else { return *command };
        let push = circle_to_square(command.direction());
        let is_up = push.y > TILT;
        let is_down = push.y < -TILT;
        run.push = push;
        let east = match run.auto_speed(course) {
            0.0 => push.x,
            speed => (speed + push.x * CHASE_LEEWAY) / Stance::Sprint.speed(),
        };
        let (yaw, forward) = if self.motion.stance == Stance::Climb {
            (90.0, (east + push.y).clamp(-1.0, 1.0))
        } else if east == 0.0 {
            (self.input_look.yaw, 0.0)
        } else if east > 0.0 {
            (90.0, east)
        } else {
            (270.0, east.abs())
        };
        let slant = f32::from(is_down && !self.motion.on_ground()) - f32::from(is_up);
        let crouches =
            command.held.has(CommandButton::Crouch) || (is_down && self.motion.on_ground());
        let kept = [
            CommandButton::Jump,
            CommandButton::Fire,
            CommandButton::Reload,
            CommandButton::Melee,
            CommandButton::FireMode,
        ];
        let held = kept
            .into_iter()
            .filter(|button| command.held.has(*button))
            .chain([CommandButton::Sprint]);
        PlayerCommand {
            look: ViewAngles { yaw, pitch: 90.0 + slant * AIM_SLANT },
            movement: Vec2::Y * forward,
            held: held.chain(crouches.then_some(CommandButton::Crouch)).collect(),
            pressed: kept.into_iter().filter(|button| command.pressed.has(*button)).collect(),
            ..*command
        }
    }

    /// Applies the course's rules after moving, and returns the damage that kills the runner, if any.
    pub(super) fn step_course(&mut self, course: &CourseDef) -> Option<DamageInfo> {
        let run = self.course_run.as_mut()?;
        let feet = &mut self.motion.position;
        feet.z = 0.0;
        self.aim.offset = ViewDelta::ZERO;
        self.vitals.stamina = 1.0;
        self.vitals.broken_ticks = 0;
        let has_started = run.ticks > 0 || run.push.x != 0.0;
        if has_started && !run.is_finished {
            run.ticks = run.ticks.saturating_add(1);
        }
        let checkpoints = &course.checkpoints.0;
        let is_at =
            |checkpoint: &Vec2| (*checkpoint - feet.xy()).abs().cmple(CHECKPOINT_REACH).all();
        if let Some(index) = checkpoints.iter().rposition(is_at)
            && index > usize::from(run.checkpoint)
        {
            run.has_skipped |= index > usize::from(run.checkpoint) + 1;
            run.checkpoint = index as u8;
            run.is_finished = index + 1 == checkpoints.len();
            self.vitals.health = FULL_HEALTH;
        }
        run.scroll = course.chase.as_ref().and_then(|chase| {
            let is_at_start = chase.x.contains(feet.x) && feet.x < chase.x.0 + 1.0;
            let before = run.scroll.or(is_at_start.then_some(feet.x))?;
            let scroll = before + chase.speed * TICK_SECONDS;
            (scroll < chase.x.1).then_some(scroll)
        });
        if let Some(scroll) = run.scroll {
            feet.x = feet.x.min(scroll + CourseRun::HALF_VIEW);
        }
        let is_caught = run.scroll.is_some_and(|scroll| feet.x < scroll - CourseRun::HALF_VIEW);
        let is_impaled = course.blocks.iter().any(|block| {
            block.kind == CourseBlockKind::Stakes && block.bounds().contains(*feet + Vec3::Y * 0.1)
        });
        let cause = if is_caught { DamageCause::Zombie } else { DamageCause::Fall };
        (is_caught || is_impaled).then_some(DamageInfo {
            amount: FULL_HEALTH,
            cause,
            direction: Vec3::Y,
        })
    }
}
