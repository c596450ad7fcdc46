//! Raising the sight, and all that moves the aim besides the player's hand: sway and recoil.

use serde::{Deserialize, Serialize};

use super::Stance;
use super::skill::Mastery;
use crate::base::{TICK_SECONDS, Turn, ease, ease_share, move_toward};

const SWAY_DEGREES: f32 = 1.25;
/// Pitch swings slower than yaw, which draws a figure and not a line.
const SWAY_PITCH_RATE: f32 = 0.75;
const SWAY_EASING: f32 = 4.0;
const RECOIL_RETURN_EASING: f32 = 4.0;
const BREATH_SECONDS: f32 = 8.0;
const BREATH_RECOVERY_SECONDS: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    /// 0 at the hip and 1 with the sight fully up.
    pub alpha: f32,
    /// Recoil and folded sway. It stays added to the player's own angles.
    pub offset: Turn,
    /// The part of the recoil that is still to come back.
    owed: Turn,
    /// Zero unless the sight is coming or staying up.
    pub sway: Turn,
    /// Seconds. It stands still while the breath is held.
    sway_clock: f32,
    /// From 1, full, to 0.
    pub breath: f32,
    /// Breath ran out, and none can be held until the button is let go.
    winded: bool,
}

/// What the player is looking through, and how.
pub struct Raised {
    pub zoom: f32,
    pub stance: Stance,
    pub lungs: Mastery,
}

impl Default for Aim {
    fn default() -> Self {
        let zero = Turn::ZERO;
        Self {
            alpha: 0.0,
            offset: zero,
            owed: zero,
            sway: zero,
            sway_clock: 0.0,
            breath: 1.0,
            winded: false,
        }
    }
}

impl Aim {
    pub fn step(&mut self, raised: Option<Raised>, raise_seconds: f32, holds_breath: bool) {
        self.alpha =
            move_toward(self.alpha, f32::from(raised.is_some()), TICK_SECONDS / raise_seconds);
        let steady = self.breathe(holds_breath && raised.is_some());
        match raised {
            Some(raised) => self.drift(&raised, steady),
            None => self.fold_sway(),
        }
        let returned = self.owed * ease_share(RECOIL_RETURN_EASING, TICK_SECONDS);
        self.owed -= returned;
        self.offset -= returned;
        self.offset.x %= 360.0;
    }

    /// `recovery` is the share of each axis that comes back.
    pub fn recoil(&mut self, turn: Turn, recovery: Turn) {
        self.offset += turn;
        self.owed += turn * recovery;
    }

    /// Drops the sight at once, as when the gun leaves the hands.
    pub fn lower(&mut self) {
        self.alpha = 0.0;
        self.fold_sway();
    }

    /// Whether the breath is being held.
    fn breathe(&mut self, wants_to_hold: bool) -> bool {
        self.winded = wants_to_hold && (self.winded || self.breath == 0.0);
        let holds = wants_to_hold && !self.winded;
        self.breath = match holds {
            true => move_toward(self.breath, 0.0, TICK_SECONDS / BREATH_SECONDS),
            false => move_toward(self.breath, 1.0, TICK_SECONDS / BREATH_RECOVERY_SECONDS),
        };
        holds
    }

    fn drift(&mut self, raised: &Raised, steady: bool) {
        if !steady {
            self.sway_clock += TICK_SECONDS;
        }
        let amplitude = SWAY_DEGREES
            * (1.0 - 1.0 / raised.zoom)
            * raised.stance.sway_factor()
            * raised.lungs.reduces_by(0.5);
        let swing =
            Turn::new(libm::sinf(self.sway_clock), libm::sinf(SWAY_PITCH_RATE * self.sway_clock));
        self.sway = ease(self.sway, swing * amplitude, SWAY_EASING, TICK_SECONDS);
    }

    /// Keeps the view where the sway left it. The next sway starts from there.
    fn fold_sway(&mut self) {
        self.offset += std::mem::take(&mut self.sway);
        self.sway_clock = 0.0;
    }
}
