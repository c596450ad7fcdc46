//! A bot's hands on its gun. It is slow to react, trails what moves, and never holds quite still.

use glam::Vec3;

use crate::base::{Look, Rng, TICK_SECONDS, Turn, ease, ease_share};
use crate::content::{FireMode, Gun};
use crate::sim::{Button, Pawn};

/// Degrees a second.
const FASTEST_TURN: f32 = 420.0;
const TURN_EASING: f32 = 11.0;
const TRACKING_EASING: f32 = 9.0;
/// How far off the aim is at first sight, and how far it wanders for good, in degrees.
const FIRST_ERROR: f32 = 7.0;
const LASTING_ERROR: f32 = 2.2;
const ERROR_EASING: f32 = 2.5;
const TICKS_A_WANDER: u32 = 25;
/// The least and the most, in ticks.
const REACTION: [f32; 2] = [20.0, 38.0];
const BURST: [f32; 2] = [12.0, 26.0];
const PAUSE: [f32; 2] = [14.0, 30.0];
const TICKS_A_PULL: u32 = 19;
/// It holds its fire while it is more than this many degrees from where it means to aim.
const WIDEST_FIRE: f32 = 6.0;

#[derive(Default)]
pub struct Marksmanship {
    /// Where it thinks its target is. It has one just while that is in sight.
    believed: Option<Vec3>,
    error: Turn,
    error_goal: Turn,
    /// Until it next starts or stops firing.
    ticks_left: u32,
    is_firing: bool,
    clock: u32,
}

fn some_of([least, most]: [f32; 2], rng: &mut Rng) -> u32 {
    rng.between(least, most) as u32
}

/// The hand's angles, a tick nearer to making the pawn face `goal`.
pub fn turn_toward(goal: Look, pawn: &Pawn) -> Look {
    let turn = (goal - pawn.look()) * ease_share(TURN_EASING, TICK_SECONDS);
    (pawn.hand + turn.clamp_length_max(FASTEST_TURN * TICK_SECONDS)).limited(f32::MIN..=f32::MAX)
}

impl Marksmanship {
    pub fn lose_sight(&mut self) {
        self.believed = None;
    }

    /// One tick with `target` in sight. Returns where it means to face.
    pub fn track(&mut self, target: Vec3, pawn: &Pawn, rng: &mut Rng) -> Look {
        if self.believed.is_none() {
            self.error = rng.in_disc() * FIRST_ERROR;
            self.is_firing = false;
            self.ticks_left = some_of(REACTION, rng);
        }
        self.clock += 1;
        if self.clock.is_multiple_of(TICKS_A_WANDER) {
            self.error_goal = rng.in_disc() * LASTING_ERROR;
        }
        self.error = ease(self.error, self.error_goal, ERROR_EASING, TICK_SECONDS);
        let believed = ease(self.believed.unwrap_or(target), target, TRACKING_EASING, TICK_SECONDS);
        self.believed = Some(believed);
        self.ticks_left = self.ticks_left.saturating_sub(1);
        if self.ticks_left == 0 {
            self.is_firing = !self.is_firing;
            self.ticks_left = some_of(if self.is_firing { BURST } else { PAUSE }, rng);
        }
        Look::along(believed - pawn.motion.eye()) + self.error
    }

    /// The trigger, if it is held, and if it is pulled afresh.
    pub fn trigger(&self, goal: Look, pawn: &Pawn, gun: Option<&Gun>) -> [Option<Button>; 2] {
        let fires = self.believed.is_some()
            && self.is_firing
            && (goal - pawn.look()).length() < WIDEST_FIRE;
        let mode = gun.zip(pawn.weapon()).map(|(gun, weapon)| gun.fire_mode(weapon.state.selector));
        let pulls = mode != Some(FireMode::Auto) && self.clock.is_multiple_of(TICKS_A_PULL);
        [fires, fires && pulls].map(|is_so| is_so.then_some(Button::Fire))
    }
}
