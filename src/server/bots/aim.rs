//! A bot's hands on its gun. It is slow to react, trails what moves, and never holds quite still.

use glam::Vec3;

use crate::base::{Rng, TICK_SECONDS, ViewAngles, ViewDelta, ease, ease_factor};
use crate::content::{FireMode, GunDef};
use crate::sim::{CommandButton, Pawn};

/// Degrees a second.
const MAX_TURN_SPEED: f32 = 420.0;
const TURN_EASING: f32 = 11.0;
const TRACKING_EASING: f32 = 9.0;
/// How far off the aim is at first sight, and how far it wanders for good, in degrees.
const FIRST_ERROR: f32 = 7.0;
const LASTING_ERROR: f32 = 2.2;
const ERROR_EASING: f32 = 2.5;
const WANDER_INTERVAL_TICKS: u32 = 25;
/// The least and the most, in ticks.
const REACTION_TICKS: [f32; 2] = [20.0, 38.0];
const BURST_TICKS: [f32; 2] = [12.0, 26.0];
const PAUSE_TICKS: [f32; 2] = [14.0, 30.0];
const TRIGGER_INTERVAL_TICKS: u32 = 19;
/// It holds its fire while it is more than this many degrees from where it means to aim.
const MAX_FIRING_ERROR: f32 = 6.0;

#[derive(Default)]
pub struct BotAim {
    /// Where it thinks its target is. It has one just while that is in sight.
    tracked_position: Option<Vec3>,
    error: ViewDelta,
    error_goal: ViewDelta,
    /// Until it next starts or stops firing.
    ticks_left: u32,
    is_firing: bool,
    clock: u32,
}

fn random_ticks([least, most]: [f32; 2], rng: &mut Rng) -> u32 {
    rng.between(least, most) as u32
}

/// The hand's angles, a tick nearer to making the pawn face `goal`.
pub fn turn_toward(goal: ViewAngles, pawn: &Pawn) -> ViewAngles {
    let turn = (goal - pawn.look()) * ease_factor(TURN_EASING, TICK_SECONDS);
    (pawn.input_look + turn.clamp_length_max(MAX_TURN_SPEED * TICK_SECONDS))
        .clamped(f32::MIN..=f32::MAX)
}

impl BotAim {
    pub fn lose_sight(&mut self) {
        self.tracked_position = None;
    }

    /// One tick with `target` in sight. Returns where it means to face.
    pub fn track(&mut self, target: Vec3, pawn: &Pawn, rng: &mut Rng) -> ViewAngles {
        if self.tracked_position.is_none() {
            self.error = rng.in_disc() * FIRST_ERROR;
            self.is_firing = false;
            self.ticks_left = random_ticks(REACTION_TICKS, rng);
        }
        self.clock += 1;
        if self.clock.is_multiple_of(WANDER_INTERVAL_TICKS) {
            self.error_goal = rng.in_disc() * LASTING_ERROR;
        }
        self.error = ease(self.error, self.error_goal, ERROR_EASING, TICK_SECONDS);
        let believed =
            ease(self.tracked_position.unwrap_or(target), target, TRACKING_EASING, TICK_SECONDS);
        self.tracked_position = Some(believed);
        self.ticks_left = self.ticks_left.saturating_sub(1);
        if self.ticks_left == 0 {
            self.is_firing = !self.is_firing;
            self.ticks_left =
                random_ticks(if self.is_firing { BURST_TICKS } else { PAUSE_TICKS }, rng);
        }
        ViewAngles::from_direction(believed - pawn.motion.eye()) + self.error
    }

    /// The trigger, if it is held, and if it is pulled afresh.
    pub fn trigger(
        &self,
        goal: ViewAngles,
        pawn: &Pawn,
        gun: Option<&GunDef>,
    ) -> [Option<CommandButton>; 2] {
        let fires = self.tracked_position.is_some()
            && self.is_firing
            && (goal - pawn.look()).length() < MAX_FIRING_ERROR;
        let mode = gun.zip(pawn.weapon()).map(|(gun, weapon)| gun.fire_mode(weapon.state.selector));
        let pulls =
            mode != Some(FireMode::Auto) && self.clock.is_multiple_of(TRIGGER_INTERVAL_TICKS);
        [fires, fires && pulls].map(|is_so| is_so.then_some(CommandButton::Fire))
    }
}
