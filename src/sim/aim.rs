//! Aiming down sights, and the sway and recoil that are added to the player's own view angles.

use serde::{Deserialize, Serialize};

use super::Stance;
use super::skill::SkillMastery;
use crate::base::{TICK_SECONDS, ViewDelta, ease, ease_factor, move_toward};

const SWAY_DEGREES: f32 = 1.25;
/// Pitch swings slower than yaw, so the sway draws a Lissajous figure and not a line.
const SWAY_PITCH_RATE: f32 = 0.75;
const SWAY_EASING: f32 = 4.0;
const RECOIL_RETURN_EASING: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AimState {
    /// This is 0 at the hip, and 1 with the sight fully up.
    pub alpha: f32,
    /// The held item is lowered this far against a wall, from 0 to 1.
    pub lowered: f32,
    /// Recoil and past sway add up here, and stay added to the player's own angles.
    pub offset: ViewDelta,
    /// This part of the recoil has yet to come back.
    pub unrecovered_recoil: ViewDelta,
    /// The sway is zero unless the player is aiming down the sight.
    pub sway: ViewDelta,
    /// The sway's phase is in seconds, and stands still while the breath is held.
    sway_clock: f32,
}

/// The inputs that shape the sway while a player aims.
pub struct AimSwayInputs {
    pub zoom: f32,
    /// This multiplies the sway, and is 1 for a gun.
    pub shakiness: f32,
    pub stance: Stance,
    pub lungs: SkillMastery,
    pub holds_breath: bool,
}

impl AimState {
    pub fn step(&mut self, aiming: Option<AimSwayInputs>, raise_seconds: f32) {
        self.alpha =
            move_toward(self.alpha, f32::from(aiming.is_some()), TICK_SECONDS / raise_seconds);
        match aiming {
            Some(aiming) => self.update_sway(&aiming),
            None => self.fold_sway(),
        }
        let returned = self.unrecovered_recoil * ease_factor(RECOIL_RETURN_EASING, TICK_SECONDS);
        self.unrecovered_recoil -= returned;
        self.offset -= returned;
        self.offset.x %= 360.0;
    }

    /// Turns the view for good, without the player's input.
    pub fn turn(&mut self, turn: ViewDelta) {
        self.offset += turn;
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

    fn update_sway(&mut self, aiming: &AimSwayInputs) {
        if !aiming.holds_breath {
            self.sway_clock += TICK_SECONDS;
        }
        let amplitude = SWAY_DEGREES
            * (1.0 - 1.0 / aiming.zoom)
            * aiming.shakiness
            * aiming.stance.sway_factor()
            * aiming.lungs.reduces_by(0.5);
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
