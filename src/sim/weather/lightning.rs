//! Lightning is a function of the weather's clock, so every player sees the same strikes with no message.

use super::Weather;
use crate::base::{Rng, TICKS_PER_SECOND};

/// Each slot of this many ticks has at most one strike, in its first half.
const SLOT_TICKS: u32 = 8 * TICKS_PER_SECOND;
/// At a storm's height, this share of the slots has a strike.
const STRIKE_CHANCE: f32 = 0.75;
/// A strike is between these many metres away.
const DISTANCES: [f32; 2] = [500.0, 1300.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LightningStrike {
    /// The ticks since it struck.
    pub age: u32,
    /// The compass bearing on which it is seen.
    pub bearing: f32,
    /// The distance is in metres, and is the same for everybody.
    pub distance: f32,
    /// The number gives the bolt its shape.
    pub number: u32,
}

impl Weather {
    /// Returns the latest strike for at least four seconds, which is until its thunder has come.
    pub fn lightning(&self) -> Option<LightningStrike> {
        let number = self.ticks / SLOT_TICKS;
        let mut rng = Rng::keyed(&[u64::from(SLOT_TICKS), u64::from(number)]);
        let strikes = rng.unit() < self.conditions.storm * STRIKE_CHANCE;
        let start = (rng.unit() * SLOT_TICKS as f32 / 2.0) as u32;
        let age = (self.ticks % SLOT_TICKS).checked_sub(start).filter(|_| strikes)?;
        let (bearing, distance) = (rng.unit() * 360.0, rng.between(DISTANCES[0], DISTANCES[1]));
        Some(LightningStrike { age, bearing, distance, number })
    }
}
