use glam::Vec2;

use crate::base::{Rng, TICK_SECONDS, ease, smoothstep};

const INVERSION_CHANCE: f32 = 0.25;
const ONSET_EASING: f32 = 1.2;
/// The picture clears over this many last seconds, and is itself again as the look is.
const FADE_OUT_SECONDS: f32 = 3.0;

#[derive(Debug, Default)]
pub struct HallucinationState {
    /// While it lasts: 1 or −1 for each axis of the look.
    look_signs: Option<Vec2>,
    fade_in: f32,
    fade_out: f32,
}

impl HallucinationState {
    /// `rng` is drawn from only as one starts.
    pub fn update(&mut self, seconds: f32, ticks_left: u32, mut rng: Rng) {
        let mut sign = || if rng.unit() < INVERSION_CHANCE { -1.0 } else { 1.0 };
        self.look_signs =
            (ticks_left > 0).then(|| self.look_signs.unwrap_or_else(|| Vec2::new(sign(), sign())));
        self.fade_in =
            if ticks_left > 0 { ease(self.fade_in, 1.0, ONSET_EASING, seconds) } else { 0.0 };
        self.fade_out = smoothstep(0.0, FADE_OUT_SECONDS, ticks_left as f32 * TICK_SECONDS);
    }

    /// What look input is multiplied by.
    pub fn look_signs(&self) -> Vec2 {
        self.look_signs.unwrap_or(Vec2::ONE)
    }

    /// From 0 to 1: how far the picture is distorted.
    pub fn strength(&self) -> f32 {
        self.fade_in * self.fade_out
    }
}
