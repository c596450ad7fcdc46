use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::base::{FractionalTick, ViewAngles};

/// All that a player does in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerCommand {
    pub sequence: u32,
    /// Absolute, and before recoil and sway, which the pawn adds.
    pub look: ViewAngles,
    /// Right and forward, each from −1 to 1.
    pub movement: Vec2,
    /// For an aircraft: roll to the right and nose down, in `STEERING_STEPS` to a degree of the mouse.
    pub steer: [i8; 2],
    /// Down at any moment of the tick.
    pub held: ButtonSet,
    /// Went down since the last command.
    pub pressed: ButtonSet,
    /// The time that the player's picture of everyone else showed. Zero is the present.
    pub view_time: FractionalTick,
    /// The client's guess at the ticks from `seen` until the server runs this.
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

    /// In degrees of the mouse.
    pub fn steering(&self) -> Vec2 {
        Vec2::from(self.steer.map(f32::from)) / Self::STEERING_STEPS
    }

    /// −1 to the left, 1 to the right, or 0.
    pub fn lean(&self) -> f32 {
        f32::from(self.held.has(CommandButton::LeanRight))
            - f32::from(self.held.has(CommandButton::LeanLeft))
    }

    /// No longer than 1, so that diagonals are no faster, whatever came over the wire.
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
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ButtonSet(u32);

impl ButtonSet {
    pub fn has(self, button: CommandButton) -> bool {
        self.0 & (1 << button as u32) != 0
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
