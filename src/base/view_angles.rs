//! View angles, in degrees. Y is up, north is −Z and east is +X.

use std::ops::{Add, RangeInclusive, Sub};

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// A change of view in degrees: `x` turns right and `y` turns down.
pub type ViewDelta = Vec2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ViewAngles {
    /// Yaw is a compass bearing: 0 is north and 90 is east.
    pub yaw: f32,
    /// A pitch of 0 is straight up, 90 is level and 180 is straight down.
    pub pitch: f32,
}

/// Returns the rotation that turns something facing north to face the bearing `yaw`.
pub fn yaw_rotation(yaw: f32) -> Quat {
    // `libm` gives the same result on every machine, so walls and trees stand the same way everywhere.
    let (sin, cos) = libm::sincosf(-yaw.to_radians() / 2.0);
    Quat::from_xyzw(0.0, sin, 0.0, cos)
}

/// Wraps an angle into the range from −180 up to 180 degrees.
pub fn wrap_degrees(degrees: f32) -> f32 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}

impl ViewAngles {
    pub const NORTH: Self = Self { yaw: 0.0, pitch: 90.0 };
    pub const FULL_PITCH_RANGE: RangeInclusive<f32> = 0.0..=180.0;

    /// `direction` may have any length.
    pub fn from_direction(direction: Vec3) -> Self {
        let Vec3 { x, y, z } = direction;
        let yaw = libm::atan2f(x, -z);
        let pitch = libm::atan2f(libm::hypotf(x, z), y);
        Self { yaw: yaw.to_degrees(), pitch: pitch.to_degrees() }.clamped(Self::FULL_PITCH_RANGE)
    }

    /// Wraps yaw, keeps pitch within `pitches`, and resets an angle that is not finite.
    pub fn clamped(self, pitches: RangeInclusive<f32>) -> Self {
        let finite_or = |angle: f32, reset: f32| if angle.is_finite() { angle } else { reset };
        Self {
            // A tiny negative angle rounds up to 360 in the first remainder.
            yaw: finite_or(self.yaw, Self::NORTH.yaw).rem_euclid(360.0) % 360.0,
            pitch: finite_or(self.pitch, Self::NORTH.pitch).clamp(*pitches.start(), *pitches.end()),
        }
    }

    pub fn rotation(self) -> Quat {
        yaw_rotation(self.yaw) * Quat::from_rotation_x((90.0 - self.pitch).to_radians())
    }

    pub fn forward(self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }
}

impl Add<ViewDelta> for ViewAngles {
    type Output = Self;

    fn add(self, turn: ViewDelta) -> Self {
        Self { yaw: self.yaw + turn.x, pitch: self.pitch + turn.y }
    }
}

impl Sub for ViewAngles {
    type Output = ViewDelta;

    /// Yaw takes the short way round from `from` to `self`.
    fn sub(self, from: Self) -> ViewDelta {
        ViewDelta::new(wrap_degrees(self.yaw - from.yaw), self.pitch - from.pitch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yaw_is_a_compass_bearing_and_pitch_starts_overhead() {
        let facing = |yaw, pitch| ViewAngles { yaw, pitch }.forward();
        assert!(facing(0.0, 90.0).abs_diff_eq(Vec3::NEG_Z, 1e-6));
        assert!(facing(90.0, 90.0).abs_diff_eq(Vec3::X, 1e-6));
        assert!(facing(0.0, 0.0).abs_diff_eq(Vec3::Y, 1e-6));
    }

    #[test]
    fn limits_wrap_yaw_clamp_pitch_and_reset_what_is_not_finite() {
        let limited = |yaw, pitch| ViewAngles { yaw, pitch }.clamped(20.0..=160.0);
        assert_eq!(limited(-90.0, 5.0), ViewAngles { yaw: 270.0, pitch: 20.0 });
        assert_eq!(limited(-1e-9, 90.0), ViewAngles::NORTH);
        assert_eq!(limited(f32::NAN, f32::INFINITY), ViewAngles::NORTH);
    }
}
