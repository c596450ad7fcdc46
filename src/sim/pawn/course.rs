//! The part of a step for somebody on a course: movement in one plane, checkpoints, stakes and the chase.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Pawn;
use crate::base::{TICK_SECONDS, ViewAngles, ViewDelta};
use crate::content::map::{CourseBlockKind, CourseDef};
use crate::sim::{CommandButton, DamageCause, DamageInfo, FULL_HEALTH, PlayerCommand, Stance};

/// Of a stick, past which it counts as held up or down.
const TILT: f32 = 0.45;
/// Degrees from level of a shot while up or down is held.
const AIM_SLANT: f32 = 35.0;
/// Metres from a checkpoint, along and up.
const CHECKPOINT_REACH: Vec2 = Vec2::new(1.5, 5.0);
/// Metres a second that the keys add to an auto-run, or take from it.
const CHASE_LEEWAY: f32 = 2.5;

/// One attempt at a course.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CourseRun {
    /// The last that was reached.
    pub checkpoint: u8,
    /// From the first step. It goes on through a death.
    pub ticks: u32,
    pub is_finished: bool,
    /// A checkpoint was left out, which takes a teleport. It sets no record.
    pub has_skipped: bool,
    /// The X that the view has scrolled to, in the chase.
    pub scroll: Option<f32>,
    /// What is held: right and up.
    pub push: Vec2,
}

impl CourseRun {
    /// Metres to each side of the scroll, which a screen of 4:3 still shows. The boss has the west one.
    pub const HALF_VIEW: f32 = 10.0;

    pub fn auto_speed(&self, course: &CourseDef) -> f32 {
        course.chase.as_ref().filter(|_| self.scroll.is_some()).map_or(0.0, |it| it.speed)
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
    /// What `command` asks of a body that can only go east and west.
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
        let (yaw, forward) = match self.motion.stance {
            Stance::Climb => (90.0, (east + push.y).clamp(-1.0, 1.0)),
            _ if east == 0.0 => (self.input_look.yaw, 0.0),
            _ => (if east > 0.0 { 90.0 } else { 270.0 }, east.abs()),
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
        let held =
            kept.into_iter().filter(|it| command.held.has(*it)).chain([CommandButton::Sprint]);
        PlayerCommand {
            look: ViewAngles { yaw, pitch: 90.0 + slant * AIM_SLANT },
            movement: Vec2::Y * forward,
            held: held.chain(crouches.then_some(CommandButton::Crouch)).collect(),
            pressed: kept.into_iter().filter(|it| command.pressed.has(*it)).collect(),
            ..*command
        }
    }

    /// After moving. Returns what kills them.
    pub(super) fn step_course(&mut self, course: &CourseDef) -> Option<DamageInfo> {
        let run = self.course_run.as_mut()?;
        let feet = &mut self.motion.position;
        feet.z = 0.0;
        self.aim.offset = ViewDelta::ZERO;
        self.vitals.stamina = 1.0;
        self.vitals.broken_ticks = 0;
        run.ticks = run
            .ticks
            .saturating_add(u32::from(!run.is_finished && (run.ticks > 0 || run.push.x != 0.0)));
        let all = &course.checkpoints.0;
        let is_at = |it: &Vec2| (*it - feet.xy()).abs().cmple(CHECKPOINT_REACH).all();
        if let Some(index) = all.iter().rposition(is_at).filter(|it| *it > run.checkpoint.into()) {
            run.has_skipped |= index > usize::from(run.checkpoint) + 1;
            run.checkpoint = index as u8;
            run.is_finished = index + 1 == all.len();
            self.vitals.health = FULL_HEALTH;
        }
        run.scroll = course.chase.as_ref().and_then(|chase| {
            let begun =
                chase.x.contains(feet.x).then_some(feet.x).filter(|it| *it < chase.x.0 + 1.0);
            Some(run.scroll.or(begun)? + chase.speed * TICK_SECONDS).filter(|it| *it < chase.x.1)
        });
        feet.x = run.scroll.map_or(feet.x, |it| feet.x.min(it + CourseRun::HALF_VIEW));
        let is_caught = run.scroll.is_some_and(|it| feet.x < it - CourseRun::HALF_VIEW);
        let is_impaled = course.blocks.iter().any(|it| {
            it.kind == CourseBlockKind::Stakes && it.bounds().contains(*feet + Vec3::Y * 0.1)
        });
        let cause = if is_caught { DamageCause::Zombie } else { DamageCause::Fall };
        (is_caught || is_impaled).then_some(DamageInfo {
            amount: FULL_HEALTH,
            cause,
            direction: Vec3::Y,
        })
    }
}
