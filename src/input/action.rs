//! The actions that a player holds down, and the command buttons that they map to.

use strum::{EnumString, VariantNames};

use crate::settings::BindableAction;
use crate::sim::CommandButton;

/// Something that a player does in the world, whichever device they do it with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum InputAction {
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
    ZoomIn,
    ZoomOut,
    ZeroUp,
    ZeroDown,
    ClickUp,
    ClickDown,
    ClickLeft,
    ClickRight,
    Palette,
    Lamp,
    RangeCard,
    /// The scoreboard shows while this is held.
    Scores,
}

impl InputAction {
    /// Returns `None` for the bindings that are shortcuts, which run once for each press.
    pub(super) fn from_control(control: BindableAction) -> Option<Self> {
        Some(match control {
            BindableAction::Forward => Self::Forward,
            BindableAction::Back => Self::Back,
            BindableAction::Left => Self::Left,
            BindableAction::Right => Self::Right,
            BindableAction::Jump => Self::Jump,
            BindableAction::Sprint => Self::Sprint,
            BindableAction::Crouch => Self::Crouch,
            BindableAction::Prone => Self::Prone,
            BindableAction::Fire => Self::Fire,
            BindableAction::Aim => Self::Aim,
            BindableAction::Reload => Self::Reload,
            BindableAction::LeanLeft => Self::LeanLeft,
            BindableAction::LeanRight => Self::LeanRight,
            BindableAction::FireMode => Self::FireMode,
            BindableAction::Melee => Self::Melee,
            BindableAction::Use => Self::Use,
            BindableAction::HoldBreath => Self::HoldBreath,
            BindableAction::Vision => Self::Vision,
            BindableAction::Perspective => Self::Perspective,
            BindableAction::RollLeft => Self::RollLeft,
            BindableAction::RollRight => Self::RollRight,
            BindableAction::PitchUp => Self::PitchUp,
            BindableAction::PitchDown => Self::PitchDown,
            BindableAction::ZoomIn => Self::ZoomIn,
            BindableAction::ZoomOut => Self::ZoomOut,
            BindableAction::ZeroUp => Self::ZeroUp,
            BindableAction::ZeroDown => Self::ZeroDown,
            BindableAction::ClickUp => Self::ClickUp,
            BindableAction::ClickDown => Self::ClickDown,
            BindableAction::ClickLeft => Self::ClickLeft,
            BindableAction::ClickRight => Self::ClickRight,
            BindableAction::Palette => Self::Palette,
            BindableAction::Lamp => Self::Lamp,
            BindableAction::RangeCard => Self::RangeCard,
            BindableAction::Scores => Self::Scores,
            _ => return None,
        })
    }

    /// The four directions become analogue movement, and the server never hears of the scoreboard or the card.
    pub(super) fn button(self) -> Option<CommandButton> {
        Some(match self {
            Self::Forward
            | Self::Back
            | Self::Left
            | Self::Right
            | Self::Scores
            | Self::RangeCard => return None,
            Self::Jump => CommandButton::Jump,
            Self::Sprint => CommandButton::Sprint,
            Self::Crouch => CommandButton::Crouch,
            Self::Prone => CommandButton::Prone,
            Self::Fire => CommandButton::Fire,
            Self::Aim => CommandButton::Aim,
            Self::Reload => CommandButton::Reload,
            Self::LeanLeft => CommandButton::LeanLeft,
            Self::LeanRight => CommandButton::LeanRight,
            Self::FireMode => CommandButton::FireMode,
            Self::Melee => CommandButton::Melee,
            Self::Use => CommandButton::Use,
            Self::HoldBreath => CommandButton::HoldBreath,
            Self::Vision => CommandButton::Vision,
            Self::Perspective => CommandButton::Perspective,
            Self::RollLeft => CommandButton::RollLeft,
            Self::RollRight => CommandButton::RollRight,
            Self::PitchUp => CommandButton::PitchUp,
            Self::PitchDown => CommandButton::PitchDown,
            Self::ZoomIn => CommandButton::ZoomIn,
            Self::ZoomOut => CommandButton::ZoomOut,
            Self::ZeroUp => CommandButton::ZeroUp,
            Self::ZeroDown => CommandButton::ZeroDown,
            Self::ClickUp => CommandButton::ClickUp,
            Self::ClickDown => CommandButton::ClickDown,
            Self::ClickLeft => CommandButton::ClickLeft,
            Self::ClickRight => CommandButton::ClickRight,
            Self::Palette => CommandButton::Palette,
            Self::Lamp => CommandButton::Lamp,
        })
    }
}
