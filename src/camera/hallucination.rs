//! The hallucination that berries cause: a distorted picture, and look axes that may be inverted.

use glam::Vec2;

use crate::base::{Rng, TICK_SECONDS, ease, smoothstep};

const INVERSION_CHANCE: f32 = 0.25;
const FADE_IN_EASING: f32 = 1.2;
/// The distortion fades over the last seconds, so that it ends just as the look returns to normal.
const FADE_OUT_SECONDS: f32 = 3.0;

#[derive(Debug, Default)]
pub struct HallucinationState {
    /// During a hallucination, each look axis is multiplied by 1 or −1.
    look_signs: Option<Vec2>,
    fade_in: f32,
    fade_out: f32,
}

impl HallucinationState {
    /// `rng` is used only when a hallucination starts.
    pub fn update(&mut self, seconds: f32, ticks_left: u32, mut rng: Rng) {
        let mut sign = || if rng.unit() < INVERSION_CHANCE { -1.0 } else { 1.0 };
        if ticks_left > 0 {
            self.look_signs.get_or_insert_with(|| Vec2::new(sign(), sign()));
            self.fade_in = ease(self.fade_in, 1.0, FADE_IN_EASING, seconds);
        } else {
            self.look_signs = None;
            self.fade_in = 0.0;
        }
        self.fade_out = smoothstep(0.0, FADE_OUT_SECONDS, ticks_left as f32 * TICK_SECONDS);
    }

    /// Returns the factor for each axis of look input.
    pub fn look_signs(&self) -> Vec2 {
        self.look_signs.unwrap_or(Vec2::ONE)
    }

    /// Returns how much the picture is distorted, from 0 to 1.
    pub fn strength(&self) -> f32 {
        self.fade_in * self.fade_out
    }
}
