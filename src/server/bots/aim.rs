//! A bot's aim and trigger finger. It is slow to react, trails what moves, and never holds quite still.

use glam::Vec3;

use crate::base::{Rng, TICK_SECONDS, ViewAngles, ViewDelta, ease, ease_factor};
use crate::content::{FireMode, GunDef};
use crate::sim::Pawn;

/// A bot turns at most this many degrees a second.
const MAX_TURN_SPEED: f32 = 420.0;
const TURN_EASING: f32 = 11.0;
const TRACKING_EASING: f32 = 9.0;
/// The aim is this many degrees off at first sight.
const FIRST_ERROR: f32 = 7.0;
const ERROR_EASING: f32 = 2.5;
const WANDER_INTERVAL_TICKS: u32 = 25;
/// Each of these times is drawn from its range.
const REACTION_TICKS: [f32; 2] = [20.0, 38.0];
const BURST_TICKS: [f32; 2] = [12.0, 26.0];
const PAUSE_TICKS: [f32; 2] = [14.0, 30.0];
/// A gun that is not automatic has its trigger pulled this often.
const TRIGGER_INTERVAL_TICKS: u32 = 19;
/// A bot holds its fire while it is more than this many degrees from where it means to aim.
const MAX_FIRING_ERROR: f32 = 6.0;

#[derive(Default)]
pub struct BotAim {
    /// The aim wanders by this many degrees for good.
    lasting_error: f32,
    /// The pauses between bursts are longer by their own length for each this many metres to the target.
    deliberation_metres: f32,
    /// Where the bot thinks that its target is, while one is in sight.
    tracked_position: Option<Vec3>,
    error: ViewDelta,
    error_goal: ViewDelta,
    /// The ticks until the bot next starts or stops firing.
    ticks_left: u32,
    is_firing: bool,
    clock: u32,
}

fn random_ticks([min, max]: [f32; 2], rng: &mut Rng) -> u32 {
    rng.between(min, max) as u32
}

/// Returns the input angles that bring the pawn one tick nearer to facing `goal`.
pub fn turn_toward(goal: ViewAngles, pawn: &Pawn) -> ViewAngles {
    let turn = (goal - pawn.look()) * ease_factor(TURN_EASING, TICK_SECONDS);
    (pawn.input_look + turn.clamp_length_max(MAX_TURN_SPEED * TICK_SECONDS))
        .clamped(f32::MIN..=f32::MAX)
}

impl BotAim {
    pub fn new(lasting_error: f32, deliberation_metres: f32) -> Self {
        Self { lasting_error, deliberation_metres, ..Self::default() }
    }

    pub fn lose_sight(&mut self) {
        self.tracked_position = None;
    }

    /// Runs one tick with `target` in sight, and returns where the bot means to face.
    pub fn track(&mut self, target: Vec3, pawn: &Pawn, rng: &mut Rng) -> ViewAngles {
        if self.tracked_position.is_none() {
            self.error = rng.in_disc() * FIRST_ERROR;
            self.is_firing = false;
            self.ticks_left = random_ticks(REACTION_TICKS, rng);
        }
        self.clock += 1;
        if self.clock.is_multiple_of(WANDER_INTERVAL_TICKS) {
            self.error_goal = rng.in_disc() * self.lasting_error;
        }
        self.error = ease(self.error, self.error_goal, ERROR_EASING, TICK_SECONDS);
        let tracked =
            ease(self.tracked_position.unwrap_or(target), target, TRACKING_EASING, TICK_SECONDS);
        self.tracked_position = Some(tracked);
        self.ticks_left = self.ticks_left.saturating_sub(1);
        if self.ticks_left == 0 {
            self.is_firing = !self.is_firing;
            let deliberation = 1.0 + target.distance(pawn.motion.eye()) / self.deliberation_metres;
            let pause_ticks = PAUSE_TICKS.map(|ticks| ticks * deliberation);
            self.ticks_left =
                random_ticks(if self.is_firing { BURST_TICKS } else { pause_ticks }, rng);
        }
        ViewAngles::from_direction(tracked - pawn.motion.eye()) + self.error
    }

    /// Whether the bot is in a burst, and near enough to facing `goal`.
    pub fn holds_trigger(&self, goal: ViewAngles, pawn: &Pawn) -> bool {
        self.tracked_position.is_some()
            && self.is_firing
            && (goal - pawn.look()).length() < MAX_FIRING_ERROR
    }

    /// Whether a held trigger is to be pulled afresh on this tick.
    pub fn is_pull_due(&self, pawn: &Pawn, gun: Option<&GunDef>) -> bool {
        let mode = gun.zip(pawn.weapon()).map(|(gun, weapon)| gun.fire_mode(weapon.state.selector));
        mode != Some(FireMode::Auto) && self.clock.is_multiple_of(TRIGGER_INTERVAL_TICKS)
    }
}
