//! One local player's input state, from which each tick's command is built.

use glam::Vec2;

use super::InputAction;
use crate::base::{ViewAngles, ViewDelta};
use crate::settings::InputKey;
use crate::sim::{Pawn, PlayerCommand};

/// Up to this many degrees of mouse steering wait for later ticks, so that a flick or a slow frame
/// is not cut short.
const MAX_STEERING: f32 = 24.0;

/// The source that holds an action down. With several sources, the action lasts until all have let
/// go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionHoldSource {
    Script,
    Key(InputKey),
    /// An earlier press holds the action until the next press.
    Toggle,
}

/// One local player's look angles, sticks and held actions.
#[derive(Debug)]
pub struct LocalInputState {
    /// The look angles, before recoil and sway.
    pub look: ViewAngles,
    /// The movement stick has X right and Y forward, each from −1 to 1.
    pub move_stick: Vec2,
    /// The look stick has X right and Y down, each from −1 to 1.
    pub look_stick: Vec2,
    /// On the course, the arrows and the D-pad move the player too.
    pub is_side_scrolling: bool,
    /// While building, aim and sprint rotate the ghost by a step for each press, so they never
    /// toggle.
    pub is_building: bool,
    /// A sight is up, or on its way, so its actions come first on any key that they share.
    pub is_sighting: bool,
    /// Aircraft steering that has not been sent yet.
    steering: ViewDelta,
    held: Vec<(ActionHoldSource, InputAction)>,
    /// The actions pressed since the last command, so that a press shorter than a tick still
    /// counts.
    latched: Vec<InputAction>,
    /// A toggled sprint ends when the player stops.
    was_moving: bool,
}

impl Default for LocalInputState {
    fn default() -> Self {
        Self {
            look: ViewAngles::NORTH,
            move_stick: Vec2::ZERO,
            look_stick: Vec2::ZERO,
            is_side_scrolling: false,
            is_building: false,
            is_sighting: false,
            steering: ViewDelta::ZERO,
            held: Vec::new(),
            latched: Vec::new(),
            was_moving: false,
        }
    }
}

impl LocalInputState {
    pub(super) fn is_held_by(&self, source: ActionHoldSource, action: InputAction) -> bool {
        self.held.contains(&(source, action))
    }

    pub fn is_down(&self, action: InputAction) -> bool {
        self.held.iter().any(|(_, held)| *held == action)
    }

    pub fn press(&mut self, source: ActionHoldSource, action: InputAction) {
        if !self.is_held_by(source, action) {
            self.held.push((source, action));
            self.latch(action);
        }
    }

    /// Holds `action` for the next tick only.
    pub fn latch(&mut self, action: InputAction) {
        self.latched.push(action);
    }

    /// Forgets any press of `action` since the last command.
    pub fn unlatch(&mut self, action: InputAction) {
        self.latched.retain(|latched| *latched != action);
    }

    pub fn release(&mut self, source: ActionHoldSource, action: InputAction) {
        self.held.retain(|held| *held != (source, action));
    }

    pub fn release_all(&mut self, from: impl Fn(ActionHoldSource) -> bool) {
        self.held.retain(|(source, _)| !from(*source));
    }

    /// Lets go of every key and stick, as when the window loses focus.
    pub fn release_devices(&mut self) {
        self.release_all(|source| matches!(source, ActionHoldSource::Key(_)));
        self.move_stick = Vec2::ZERO;
        self.look_stick = Vec2::ZERO;
    }

    pub fn turn(&mut self, turn: ViewDelta, pawn: &Pawn) {
        if turn != ViewDelta::ZERO {
            self.face(self.look + pawn.aim.offset + turn, pawn);
        }
    }

    pub fn steer(&mut self, turn: ViewDelta) {
        self.steering = (self.steering + turn).clamp_length_max(MAX_STEERING);
    }

    /// Sets the look angles so that the pawn, with its recoil, faces `look` or as near as its
    /// stance allows.
    pub fn face(&mut self, look: ViewAngles, pawn: &Pawn) {
        if pawn.vitals.is_alive() {
            self.look = pawn.clamp_look(look) + -pawn.aim.offset;
        }
    }

    /// Builds the command for the next tick. The client gives it its sequence number.
    pub fn next_command(&mut self, pawn: &Pawn) -> PlayerCommand {
        // Recoil past straight up must not leave an angle that the mouse has to wind back.
        let look = self.look + pawn.aim.offset;
        if pawn.clamp_look(look) != look.clamped(f32::MIN..=f32::MAX) {
            self.face(look, pawn);
        }
        let down = || self.held.iter().map(|(_, action)| action).chain(&self.latched).copied();
        let amount = |action: InputAction| f32::from(down().any(|held| held == action));
        let keys = Vec2::new(
            amount(InputAction::Right) - amount(InputAction::Left),
            amount(InputAction::Forward) - amount(InputAction::Back),
        );
        let held = down().filter_map(InputAction::button).collect();
        let pressed = self.latched.drain(..).filter_map(InputAction::button).collect();
        let movement = keys + self.move_stick;
        let is_moving = movement != Vec2::ZERO;
        if self.was_moving && !is_moving {
            self.release(ActionHoldSource::Toggle, InputAction::Sprint);
        }
        self.was_moving = is_moving;
        let steer =
            (self.steering * PlayerCommand::STEERING_STEPS).to_array().map(|steps| steps as i8);
        let command = PlayerCommand {
            look: self.look,
            movement,
            steer,
            held,
            pressed,
            ..PlayerCommand::IDLE
        };
        self.steering -= command.steering();
        command
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::CommandButton;
    use crate::sim::testing::{PawnFixture, holding, tapping};

    #[test]
    fn a_press_shorter_than_a_tick_counts_once_and_two_keys_share_an_action() {
        let mut input = LocalInputState::default();
        let pawn = PawnFixture::empty().pawn;
        input.press(ActionHoldSource::Key(InputKey::Space), InputAction::Jump);
        input.release(ActionHoldSource::Key(InputKey::Space), InputAction::Jump);
        assert_eq!(
            [input.next_command(&pawn), input.next_command(&pawn)],
            [tapping(CommandButton::Jump), PlayerCommand::IDLE]
        );

        for key in [InputKey::KeyC, InputKey::PadB] {
            input.press(ActionHoldSource::Key(key), InputAction::Crouch);
        }
        input.next_command(&pawn);
        input.release(ActionHoldSource::Key(InputKey::KeyC), InputAction::Crouch);
        assert_eq!(input.next_command(&pawn), holding(&[CommandButton::Crouch]));
    }
}
