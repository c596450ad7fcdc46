//! A player's input for one tick, as the client sends it and both sides run it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::base::{FractionalTick, ViewAngles};

/// All that a player does in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerCommand {
    pub sequence: u32,
    /// The angles are absolute, and leave out recoil and sway, which the pawn adds.
    pub look: ViewAngles,
    /// The axes are right and forward, each from −1 to 1.
    pub movement: Vec2,
    /// An aircraft rolls right and noses down by these, in `STEERING_STEPS` to a degree of the mouse.
    pub steer: [i8; 2],
    /// These buttons were down at some moment of the tick.
    pub held: ButtonSet,
    /// These buttons have gone down since the last command.
    pub pressed: ButtonSet,
    /// The client was drawing everyone else at this time, to which lag compensation rewinds.
    /// Zero means the present.
    pub view_time: FractionalTick,
    /// The client expects this many ticks from `view_time` until the server runs the command.
    pub lag: u8,
}

impl PlayerCommand {
    pub const STEERING_STEPS: f32 = 30.0;
    pub const IDLE: Self = Self {
        sequence: 0,
        look: ViewAngles::NORTH,
        movement: Vec2::ZERO,
        steer: [0; 2],
        held: ButtonSet(0),
        pressed: ButtonSet(0),
        view_time: FractionalTick::ZERO,
        lag: 0,
    };

    /// Returns the steering in degrees of the mouse.
    pub fn steering(&self) -> Vec2 {
        Vec2::from(self.steer.map(f32::from)) / Self::STEERING_STEPS
    }

    /// Returns −1 for a lean to the left, 1 for one to the right, or 0.
    pub fn lean(&self) -> f32 {
        self.held.axis(CommandButton::LeanLeft, CommandButton::LeanRight).into()
    }

    /// The result is never longer than 1, whatever came over the wire, so diagonals are no faster.
    pub fn direction(&self) -> Vec2 {
        if self.movement.is_finite() {
            self.movement.clamp(Vec2::NEG_ONE, Vec2::ONE).clamp_length_max(1.0)
        } else {
            Vec2::ZERO
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommandButton {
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
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ButtonSet(u32);

impl ButtonSet {
    pub fn has(self, button: CommandButton) -> bool {
        self.0 & (1 << button as u32) != 0
    }

    /// Returns −1, 0 or 1.
    pub fn axis(self, negative: CommandButton, positive: CommandButton) -> i8 {
        i8::from(self.has(positive)) - i8::from(self.has(negative))
    }

    #[must_use]
    pub fn without(self, button: CommandButton) -> Self {
        Self(self.0 & !(1 << button as u32))
    }
}

impl FromIterator<CommandButton> for ButtonSet {
    fn from_iter<I: IntoIterator<Item = CommandButton>>(buttons: I) -> Self {
        Self(buttons.into_iter().fold(0, |bits, button| bits | (1 << button as u32)))
    }
}
