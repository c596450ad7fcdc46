//! One gamepad's buttons and sticks.

use gilrs::{Axis, Button};
use glam::Vec2;

use super::{LocalInputState, MenuInput};
use crate::settings::{InputKey, InputSettings};

/// A gilrs event without the parts that only a real device can make, so that tests can build one.
#[derive(Clone, Copy, Debug)]
pub enum GamepadEvent {
    Button(Button, bool),
    Axis(Axis, f32),
    Unplugged,
}

#[derive(Default)]
pub struct GamepadState {
    /// The sticks are raw, with Y up and no dead zone.
    left_stick: Vec2,
    right_stick: Vec2,
    down: Vec<InputKey>,
}

impl GamepadState {
    pub fn apply(&mut self, event: GamepadEvent, presses: &mut Vec<(InputKey, bool)>) {
        match event {
            GamepadEvent::Button(button, down) => {
                let Some(key) = key_of(button) else { return };
                // A button is released as the key that it was pressed as, whatever LB has done
                // since.
                let shifted_if_down = if down { InputKey::PadLB } else { key.with_lb() };
                let is_shifted = self.down.contains(&shifted_if_down);
                let key = if is_shifted { key.with_lb() } else { key };
                self.down.retain(|other| *other != key);
                if down {
                    self.down.push(key);
                }
                presses.push((key, down));
            }
            GamepadEvent::Axis(Axis::LeftStickX, value) => self.left_stick.x = value,
            GamepadEvent::Axis(Axis::LeftStickY, value) => self.left_stick.y = value,
            GamepadEvent::Axis(Axis::RightStickX, value) => self.right_stick.x = value,
            GamepadEvent::Axis(Axis::RightStickY, value) => self.right_stick.y = value,
            GamepadEvent::Axis(..) => {}
            GamepadEvent::Unplugged => {
                presses.extend(std::mem::take(self).down.into_iter().map(|key| (key, false)));
            }
        }
    }

    pub fn is_active(&self) -> bool {
        !self.down.is_empty()
            || MenuInput::from_stick(self.left_stick).is_some()
            || MenuInput::from_stick(self.right_stick).is_some()
    }

    /// Returns the direction in which the D-pad or the left stick is held.
    pub fn held_direction(&self) -> Option<MenuInput> {
        let mut held = self.down.iter().filter_map(|key| MenuInput::from_key(*key));
        held.rfind(|input| input.is_direction()).or(MenuInput::from_stick(self.left_stick))
    }

    pub fn apply_sticks(&self, input: &mut LocalInputState, settings: &InputSettings) {
        input.move_stick = apply_dead_zone(self.left_stick, settings.move_dead_zone);
        // The response is squared, for fine aim near the centre.
        let look = apply_dead_zone(self.right_stick, settings.look_dead_zone);
        input.look_stick = Vec2::new(look.x, -look.y) * look.length();
    }
}

fn apply_dead_zone(stick: Vec2, dead_zone: f32) -> Vec2 {
    if stick.length() > dead_zone { stick.clamp_length_max(1.0) } else { Vec2::ZERO }
}

fn key_of(button: Button) -> Option<InputKey> {
    Some(match button {
        Button::South => InputKey::PadA,
        Button::East => InputKey::PadB,
        Button::West => InputKey::PadX,
        Button::North => InputKey::PadY,
        Button::LeftTrigger => InputKey::PadLB,
        Button::RightTrigger => InputKey::PadRB,
        Button::LeftTrigger2 => InputKey::PadLT,
        Button::RightTrigger2 => InputKey::PadRT,
        Button::LeftThumb => InputKey::PadLS,
        Button::RightThumb => InputKey::PadRS,
        Button::DPadUp => InputKey::PadUp,
        Button::DPadDown => InputKey::PadDown,
        Button::DPadLeft => InputKey::PadLeft,
        Button::DPadRight => InputKey::PadRight,
        Button::Select => InputKey::PadBack,
        Button::Start => InputKey::PadStart,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Settings;
    use crate::sim::testing::PawnFixture;
    use crate::sim::{self, PlayerCommand};

    fn controls_after(settings: &Settings, events: &[GamepadEvent]) -> LocalInputState {
        let mut state = GamepadState::default();
        let mut input = LocalInputState::default();
        let mut presses = Vec::new();
        for event in events.iter() {
            state.apply(*event, &mut presses);
        }
        for (key, down) in presses {
            drop(input.on_key(settings, key, down));
        }
        state.apply_sticks(&mut input, &settings.input);
        input
    }

    fn command_after(events: &[GamepadEvent]) -> PlayerCommand {
        let mut input = controls_after(&Settings::default(), events);
        let pawn = PawnFixture::empty().pawn;
        input.next_command(&pawn);
        input.next_command(&pawn)
    }

    #[test]
    fn half_a_push_is_half_the_movement_and_a_resting_stick_is_exactly_zero() {
        let pushed = |value| command_after(&[GamepadEvent::Axis(Axis::LeftStickY, value)]).movement;
        assert_eq!(pushed(0.5), Vec2::new(0.0, 0.5));
        assert_eq!(pushed(0.08), Vec2::ZERO);
    }

    #[test]
    fn unplugging_a_pad_lets_go_of_all_that_it_held() {
        let holding = [
            GamepadEvent::Button(Button::RightTrigger2, true),
            GamepadEvent::Axis(Axis::LeftStickX, 1.0),
        ];
        assert!(command_after(&holding).held.has(sim::CommandButton::Fire));
        assert_eq!(
            command_after(&[holding[0], holding[1], GamepadEvent::Unplugged]),
            PlayerCommand::IDLE
        );
    }

    #[test]
    fn a_button_pressed_with_lb_is_another_until_it_comes_up() {
        let [lb, b] = [Button::LeftTrigger, Button::East]
            .map(|button| move |down| GamepadEvent::Button(button, down));
        let stances = |events: &[GamepadEvent]| {
            let held = command_after(events).held;
            [sim::CommandButton::Crouch, sim::CommandButton::Prone].map(|button| held.has(button))
        };
        assert_eq!(stances(&[b(true), lb(true)]), [true, false]);
        assert_eq!(stances(&[lb(true), b(true), lb(false)]), [false, true]);
        // On a pad they are toggles.
        assert_eq!(stances(&[lb(true), b(true), lb(false), b(false)]), [false, true]);
        assert_eq!(stances(&[b(true), lb(true), b(false), lb(false), b(true)]), [false; 2]);
    }

    #[test]
    fn the_right_stick_looks_up_once_it_is_past_its_own_dead_zone() {
        let mut settings = Settings::default();
        settings.input.look_dead_zone = 0.4;
        let look = |value| {
            controls_after(&settings, &[GamepadEvent::Axis(Axis::RightStickY, value)]).look_stick
        };
        assert_eq!([look(0.39), look(1.0)], [Vec2::ZERO, Vec2::NEG_Y]);
    }
}
