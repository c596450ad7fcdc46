//! The clock of the walk cycle. It is part of the replicated state, so every machine sees the same foot down.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec3};
use serde::{Deserialize, Serialize};

use crate::base::{TICK_SECONDS, wrap_degrees, yaw_rotation};
use crate::sim::Stance;

/// Anything slower than this many metres a second takes no steps.
const MIN_STEPPING_SPEED: f32 = 0.2;
/// Somebody who stands still shuffles their feet when they have turned by this many degrees.
const SHUFFLE_DEGREES: f32 = 30.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gait {
    /// The speed is in metres a second.
    pub speed: f32,
    /// The compass bearing of the movement, in degrees.
    pub heading: f32,
    /// This counts cycles of two steps. The right foot comes down on each whole number.
    pub phase: f32,
    pub medium: MovementMedium,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::FromRepr)]
pub enum MovementMedium {
    #[default]
    Ground,
    Air,
    Ladder,
    Water,
}

impl Gait {
    /// The phase wraps after this many cycles, to keep its precision.
    pub const WRAP_CYCLES: f32 = 16.0;

    /// Returns the compass bearing of `velocity`, which is 0 at rest.
    pub fn heading_of(velocity: Vec3) -> f32 {
        // Negating a zero would turn it to face south.
        libm::atan2f(velocity.x, 0.0 - velocity.z).to_degrees()
    }

    #[must_use]
    pub fn lerp(self, later: Self, share: f32) -> Self {
        let phase = self.phase + (later.phase - self.phase).rem_euclid(Self::WRAP_CYCLES) * share;
        let turn = wrap_degrees(later.heading - self.heading);
        // Somebody who stands has no heading to turn from or to.
        let turned = if self.speed > 0.0 && later.speed > 0.0 {
            share.min(1.0)
        } else {
            f32::from(later.speed > 0.0)
        };
        let speed = self.speed.lerp(later.speed, share).max(0.0);
        Self {
            speed,
            heading: self.heading + turn * turned,
            phase: phase % Self::WRAP_CYCLES,
            ..later
        }
    }

    /// The velocity is level.
    pub fn velocity(self) -> Vec3 {
        yaw_rotation(self.heading) * Vec3::NEG_Z * self.speed
    }

    /// Counts the feet that have come down so far, or a swimmer's strokes. The count wraps with the phase.
    pub fn footfalls(self) -> u32 {
        (self.phase * if self.medium == MovementMedium::Water { 1.0 } else { 2.0 }) as u32
    }

    /// Returns the sine and the cosine of the phase.
    pub fn cycle(self) -> (f32, f32) {
        (self.phase * TAU).sin_cos()
    }
}

impl Stance {
    /// Returns a player's cycles a second at `speed`.
    pub fn cadence(self, speed: f32) -> f32 {
        match self {
            Self::Stand | Self::Sprint => 1.1 + 0.09 * speed,
            Self::Crouch => 1.1 + 0.22 * speed,
            Self::Prone => 0.7 * speed,
            Self::Climb => 0.7 * speed,
            Self::Swim => 0.45 + 0.12 * speed,
            Self::Drive | Self::Sit => 0.0,
        }
    }
}

/// Runs a player's phase. It goes on for two steps after a stop or a turn, which bring the feet together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StepClock {
    pub phase: f32,
    steps_owed: u8,
    /// The player faced this way when they last had a reason to step.
    settled_yaw: f32,
}

impl StepClock {
    /// Runs one tick.
    pub fn step(&mut self, stance: Stance, speed: f32, yaw: f32) {
        let has_turned = wrap_degrees(yaw - self.settled_yaw).abs() > SHUFFLE_DEGREES;
        if speed > MIN_STEPPING_SPEED || has_turned || stance == Stance::Swim {
            self.steps_owed = 2;
            self.settled_yaw = yaw;
        }
        if self.steps_owed == 0 {
            return;
        }
        let next_footfall = (self.phase * 2.0 + 1.0).floor() / 2.0;
        self.phase += stance.cadence(speed) * TICK_SECONDS;
        if self.phase >= next_footfall {
            self.steps_owed -= 1;
        }
        if self.steps_owed == 0 {
            self.phase = next_footfall;
        }
        self.phase %= Gait::WRAP_CYCLES;
    }
}
