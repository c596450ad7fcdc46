use glam::Vec2;

use crate::base::{Rng, TICK_SECONDS, ease, smoothstep};

const INVERSION_CHANCE: f32 = 0.25;
const ONSET_EASING: f32 = 1.2;
/// The picture clears over this many last seconds, and is itself again as the look is.
const CLEARING_SECONDS: f32 = 3.0;

#[derive(Debug, Default)]
pub struct Hallucination {
    /// While it lasts: 1 or −1 for each axis of the look.
    signs: Option<Vec2>,
    onset: f32,
    clearing: f32,
}

impl Hallucination {
    /// `rng` is drawn from only as one starts.
    pub fn update(&mut self, seconds: f32, ticks_left: u32, mut rng: Rng) {
        let mut sign = || if rng.unit() < INVERSION_CHANCE { -1.0 } else { 1.0 };
        self.signs =
            (ticks_left > 0).then(|| self.signs.unwrap_or_else(|| Vec2::new(sign(), sign())));
        self.onset =
            if ticks_left > 0 { ease(self.onset, 1.0, ONSET_EASING, seconds) } else { 0.0 };
        self.clearing = smoothstep(0.0, CLEARING_SECONDS, ticks_left as f32 * TICK_SECONDS);
    }

    /// What look input is multiplied by.
    pub fn signs(&self) -> Vec2 {
        self.signs.unwrap_or(Vec2::ONE)
    }

    /// From 0 to 1: how far the picture is distorted.
    pub fn strength(&self) -> f32 {
        self.onset * self.clearing
    }
}
