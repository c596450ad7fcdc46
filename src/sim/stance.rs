//! A player's stances, and the speed, heights and view limits of each.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use strum::{EnumString, FromRepr, IntoStaticStr};

use super::CommandButton;
use crate::content::FiringPosture;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString, FromRepr, IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
pub enum Stance {
    Stand,
    Sprint,
    Crouch,
    Prone,
    Climb,
    Swim,
    Drive,
    /// The player is in any seat but the driver's.
    Sit,
}

impl Stance {
    /// Returns the top speed in metres a second.
    pub fn speed(self) -> f32 {
        match self {
            Self::Stand => 4.5,
            Self::Sprint => 7.0,
            Self::Crouch => 2.5,
            Self::Prone => 1.5,
            Self::Climb => 2.25,
            Self::Swim => 3.0,
            Self::Drive | Self::Sit => 0.0,
        }
    }

    pub fn posture(self) -> FiringPosture {
        match self {
            Self::Stand | Self::Sprint | Self::Climb | Self::Swim | Self::Drive | Self::Sit => {
                FiringPosture::Standing
            }
            Self::Crouch => FiringPosture::Crouching,
            Self::Prone => FiringPosture::Prone,
        }
    }

    pub fn capsule_height(self) -> f32 {
        self.by_posture(2.0, 1.2, 0.8)
    }

    pub fn eye_height(self) -> f32 {
        if self.is_seated() { 1.6 } else { self.by_posture(1.75, 1.2, 0.35) }
    }

    /// Returns the height of the third-person camera's pivot, when it looks over the shoulder.
    pub fn camera_height(self) -> f32 {
        if self.is_seated() { 0.7 } else { self.by_posture(1.05, 0.95, 0.3) }
    }

    /// Returns the button that must be held to stay in this stance.
    pub fn button(self) -> Option<CommandButton> {
        self.by_posture(None, Some(CommandButton::Crouch), Some(CommandButton::Prone))
    }

    /// Pitches are in degrees from straight up.
    pub fn pitch_range(self) -> RangeInclusive<f32> {
        match self {
            Self::Climb => 45.0..=100.0,
            Self::Swim => 45.0..=135.0,
            Self::Drive | Self::Sit => 60.0..=120.0,
            Self::Stand | Self::Sprint => 0.0..=180.0,
            Self::Crouch => 20.0..=160.0,
            Self::Prone => 60.0..=120.0,
        }
    }

    /// Whether the stance takes the hands. `Pawn::has_free_hands` makes an exception of a passenger.
    pub fn needs_both_hands(self) -> bool {
        matches!(self, Self::Climb | Self::Swim) || self.is_seated()
    }

    pub fn is_seated(self) -> bool {
        matches!(self, Self::Drive | Self::Sit)
    }

    pub fn sway_factor(self) -> f32 {
        self.by_posture(1.0, 0.85, 0.7)
    }

    fn by_posture<T>(self, standing: T, crouching: T, prone: T) -> T {
        match self.posture() {
            FiringPosture::Standing => standing,
            FiringPosture::Crouching => crouching,
            FiringPosture::Prone => prone,
        }
    }
}
