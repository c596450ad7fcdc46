use strum::{EnumString, VariantNames};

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
    Fire,
    Aim,
    Reload,
    Use,
    HoldBreath,
    Vision,
}

impl Action {
    /// The four directions are no buttons: they become analogue movement.
    pub(super) fn button(self) -> Option<Button> {
        Some(match self {
            Self::Forward | Self::Back | Self::Left | Self::Right => return None,
            Self::Jump => Button::Jump,
            Self::Sprint => Button::Sprint,
            Self::Crouch => Button::Crouch,
            Self::Prone => Button::Prone,
            Self::Fire => Button::Fire,
            Self::Aim => Button::Aim,
            Self::Reload => Button::Reload,
            Self::Use => Button::Use,
            Self::HoldBreath => Button::HoldBreath,
            Self::Vision => Button::Vision,
        })
    }
}
