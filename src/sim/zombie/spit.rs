//! A spitter's glob. Its flight follows from how it left, so a client flies the same one from an event.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::TICK_SECONDS;

/// A glob falls at this many metres a second squared, which makes a lob that can be seen and dodged.
const GRAVITY: f32 = 9.0;
/// It takes a second for each this many metres to its target, but never under the least time.
const PACE: f32 = 18.0;
const MIN_SECONDS: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpitGlob {
    pub position: Vec3,
    pub velocity: Vec3,
}

impl SpitGlob {
    /// One that has met nothing is gone once it falls this fast, in metres a second.
    const MAX_FALLING_SPEED: f32 = 40.0;

    pub fn lobbed(from: Vec3, to: Vec3) -> Self {
        let seconds = (from.distance(to) / PACE).max(MIN_SECONDS);
        Self { position: from, velocity: (to - from) / seconds + Vec3::Y * GRAVITY * seconds / 2.0 }
    }

    #[must_use]
    pub fn after(self, seconds: f32) -> Self {
        let gained = Vec3::NEG_Y * GRAVITY * seconds;
        Self {
            position: self.position + (self.velocity + gained / 2.0) * seconds,
            velocity: self.velocity + gained,
        }
    }

    /// Returns the glob a tick later, or `None` if it is spent.
    pub fn stepped(self) -> Option<Self> {
        (self.velocity.y > -Self::MAX_FALLING_SPEED).then(|| self.after(TICK_SECONDS))
    }
}
