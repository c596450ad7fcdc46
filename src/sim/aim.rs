//! Raising the sight, and all that moves the aim besides the player's hand: sway and recoil.

use serde::{Deserialize, Serialize};

use super::Stance;
use super::skill::SkillMastery;
use crate::base::{TICK_SECONDS, ViewDelta, ease, ease_factor, move_toward};

const SWAY_DEGREES: f32 = 1.25;
/// Pitch swings slower than yaw, which draws a figure and not a line.
const SWAY_PITCH_RATE: f32 = 0.75;
const SWAY_EASING: f32 = 4.0;
const RECOIL_RETURN_EASING: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AimState {
    /// 0 at the hip and 1 with the sight fully up.
    pub alpha: f32,
    /// What is held has come down this far against a wall, from 0 to 1.
    pub lowered: f32,
    /// Recoil and folded sway. It stays added to the player's own angles.
    pub offset: ViewDelta,
    /// The part of the recoil that is still to come back.
    pub unrecovered_recoil: ViewDelta,
    /// Zero unless the sight is coming or staying up.
    pub sway: ViewDelta,
    /// Seconds. It stands still while the breath is held.
    sway_clock: f32,
}

/// What the player is looking through, and how.
pub struct AimDownSights {
    pub zoom: f32,
    pub stance: Stance,
    pub lungs: SkillMastery,
    pub holds_breath: bool,
}

impl AimState {
    pub fn step(&mut self, raised: Option<AimDownSights>, raise_seconds: f32) {
        self.alpha =
            move_toward(self.alpha, f32::from(raised.is_some()), TICK_SECONDS / raise_seconds);
        match raised {
            Some(raised) => self.update_sway(&raised),
            None => self.fold_sway(),
        }
        let returned = self.unrecovered_recoil * ease_factor(RECOIL_RETURN_EASING, TICK_SECONDS);
        self.unrecovered_recoil -= returned;
        self.offset -= returned;
        self.offset.x %= 360.0;
    }

    /// `recovery` is the share of each axis that comes back.
    pub fn add_recoil(&mut self, turn: ViewDelta, recovery: ViewDelta) {
        self.offset += turn;
        self.unrecovered_recoil += turn * recovery;
    }

    /// Drops the sight at once, as when the gun leaves the hands.
    pub fn lower(&mut self) {
        self.alpha = 0.0;
        self.fold_sway();
    }

    fn update_sway(&mut self, raised: &AimDownSights) {
        if !raised.holds_breath {
            self.sway_clock += TICK_SECONDS;
        }
        let amplitude = SWAY_DEGREES
            * (1.0 - 1.0 / raised.zoom)
            * raised.stance.sway_factor()
            * raised.lungs.reduces_by(0.5);
        let swing = ViewDelta::new(
            libm::sinf(self.sway_clock),
            libm::sinf(SWAY_PITCH_RATE * self.sway_clock),
        );
        self.sway = ease(self.sway, swing * amplitude, SWAY_EASING, TICK_SECONDS);
    }

    /// Keeps the view where the sway left it. The next sway starts from there.
    fn fold_sway(&mut self) {
        self.offset += std::mem::take(&mut self.sway);
        self.sway_clock = 0.0;
    }
}
