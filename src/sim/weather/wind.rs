//! The one wind that moves trees, grass, flags, smoke, rain and clouds.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::within;
use crate::base::{TICK_SECONDS, move_toward};

/// The speed changes by this many metres a second, and the bearing by this many degrees, in each second.
const ACCELERATION: f32 = 0.12;
const VEER_RATE: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wind {
    /// The speed is in metres a second.
    pub speed: f32,
    /// The wind blows from this compass bearing.
    pub bearing: f32,
}

impl Wind {
    pub const MAX_SPEED: f32 = 40.0;
    /// The bearing is the prevailing one.
    pub const STILL: Self = Self { speed: 0.0, bearing: 295.0 };

    pub fn new(speed: f32, bearing: f32) -> Self {
        let bearing = within(bearing.rem_euclid(360.0), 360.0);
        Self { speed: within(speed, Self::MAX_SPEED), bearing }
    }

    /// Returns the unit vector along X and Z that points downwind.
    pub fn direction(self) -> Vec2 {
        let (east, north) = libm::sincosf(self.bearing.to_radians());
        Vec2::new(-east, north)
    }

    pub fn velocity(self) -> Vec2 {
        self.direction() * self.speed
    }

    pub fn velocity_3d(self) -> Vec3 {
        let velocity = self.velocity();
        Vec3::new(velocity.x, 0.0, velocity.y)
    }

    pub(super) fn after_tick(self, wanted: Self) -> Self {
        let turn = (wanted.bearing - self.bearing + 180.0).rem_euclid(360.0) - 180.0;
        let is_there = turn.abs() <= VEER_RATE * TICK_SECONDS;
        let turned = self.bearing + turn.signum() * VEER_RATE * TICK_SECONDS;
        let speed = move_toward(self.speed, wanted.speed, ACCELERATION * TICK_SECONDS);
        Self::new(speed, if is_there { wanted.bearing } else { turned })
    }
}
