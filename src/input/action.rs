use strum::{EnumString, VariantNames};

use crate::settings::Control;
use crate::sim::Button;

/// Something that a player does in the world, whichever device they do it with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Action {
    Forward,
    Back,
    Left,
    Right,
    Jump,
    Sprint,
    Crouch,
    Prone,
    LeanLeft,
    LeanRight,
    Fire,
    Aim,
    Reload,
    FireMode,
    Melee,
    Use,
    HoldBreath,
    Vision,
    Perspective,
    RollLeft,
    RollRight,
    PitchUp,
    PitchDown,
    /// Shows the scoreboard while it lasts.
    Scores,
}

impl Action {
    /// The other controls are shortcuts, which run once for each press.
    pub(super) fn of(control: Control) -> Option<Self> {
        Some(match control {
            Control::Forward => Self::Forward,
            Control::Back => Self::Back,
            Control::Left => Self::Left,
            Control::Right => Self::Right,
            Control::Jump => Self::Jump,
            Control::Sprint => Self::Sprint,
            Control::Crouch => Self::Crouch,
            Control::Prone => Self::Prone,
            Control::Fire => Self::Fire,
            Control::Aim => Self::Aim,
            Control::Reload => Self::Reload,
            Control::LeanLeft => Self::LeanLeft,
            Control::LeanRight => Self::LeanRight,
            Control::FireMode => Self::FireMode,
            Control::Melee => Self::Melee,
            Control::Use => Self::Use,
            Control::HoldBreath => Self::HoldBreath,
            Control::Vision => Self::Vision,
            Control::Perspective => Self::Perspective,
            Control::RollLeft => Self::RollLeft,
            Control::RollRight => Self::RollRight,
            Control::PitchUp => Self::PitchUp,
            Control::PitchDown => Self::PitchDown,
            Control::Scores => Self::Scores,
            _ => return None,
        })
    }

    /// The four directions become analogue movement, and the scoreboard is nothing to the server.
    pub(super) fn button(self) -> Option<Button> {
        Some(match self {
            Self::Forward | Self::Back | Self::Left | Self::Right | Self::Scores => return None,
            Self::Jump => Button::Jump,
            Self::Sprint => Button::Sprint,
            Self::Crouch => Button::Crouch,
            Self::Prone => Button::Prone,
            Self::Fire => Button::Fire,
            Self::Aim => Button::Aim,
            Self::Reload => Button::Reload,
            Self::LeanLeft => Button::LeanLeft,
            Self::LeanRight => Button::LeanRight,
            Self::FireMode => Button::FireMode,
            Self::Melee => Button::Melee,
            Self::Use => Button::Use,
            Self::HoldBreath => Button::HoldBreath,
            Self::Vision => Button::Vision,
            Self::Perspective => Button::Perspective,
            Self::RollLeft => Button::RollLeft,
            Self::RollRight => Button::RollRight,
            Self::PitchUp => Button::PitchUp,
            Self::PitchDown => Button::PitchDown,
        })
    }
}
