//! Menu navigation, which is the same with any device.

use glam::Vec2;

use crate::settings::InputKey;

/// A held direction starts to repeat after the delay, and then repeats at the period, in seconds.
const REPEAT_DELAY: f32 = 0.4;
const REPEAT_PERIOD: f32 = 0.08;
const STICK_THRESHOLD: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MenuInput {
    Up,
    Down,
    Left,
    Right,
    Accept,
    Back,
    /// Clears a binding, or resets an option.
    Clear,
    NextTab,
    PreviousTab,
}

impl MenuInput {
    /// These keys are fixed, so that no binding can lock a player out of the menus.
    pub fn from_key(key: InputKey) -> Option<Self> {
        use InputKey::*;
        Some(match key {
            ArrowUp | KeyW | PadUp => Self::Up,
            ArrowDown | KeyS | PadDown => Self::Down,
            ArrowLeft | KeyA | PadLeft => Self::Left,
            ArrowRight | KeyD | PadRight => Self::Right,
            Enter | NumpadEnter | Space | PadA => Self::Accept,
            Escape | MouseBack | PadB | PadStart => Self::Back,
            Delete | Backspace | PadX => Self::Clear,
            Tab | KeyE | PageDown | PadRB => Self::NextTab,
            KeyQ | PageUp | PadLB => Self::PreviousTab,
            _ => return None,
        })
    }

    pub fn is_direction(self) -> bool {
        matches!(self, Self::Up | Self::Down | Self::Left | Self::Right)
    }

    /// `stick` has Y up.
    pub(super) fn from_stick(stick: Vec2) -> Option<Self> {
        let horizontal = if stick.x > 0.0 { Self::Right } else { Self::Left };
        let vertical = if stick.y > 0.0 { Self::Up } else { Self::Down };
        let direction = if stick.x.abs() > stick.y.abs() { horizontal } else { vertical };
        (stick.length() > STICK_THRESHOLD).then_some(direction)
    }
}

/// Repeats a gamepad's held direction, as a keyboard does by itself.
#[derive(Default)]
pub struct MenuInputRepeater {
    held: Option<MenuInput>,
    seconds_left: f32,
}

impl MenuInputRepeater {
    /// Returns the step to take this frame. `has_acted` says that the press which began the hold
    /// has already been taken as a step.
    pub fn update(
        &mut self,
        held: Option<MenuInput>,
        has_acted: bool,
        seconds: f32,
    ) -> Option<MenuInput> {
        if self.held != held || has_acted {
            self.held = held;
            self.seconds_left = REPEAT_DELAY;
            return if has_acted { None } else { held };
        }
        self.seconds_left -= seconds;
        if held.is_none() || self.seconds_left > 0.0 {
            return None;
        }
        self.seconds_left = REPEAT_PERIOD;
        held
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_stick_steps_once_and_after_a_pause_repeats() {
        let mut repeater = MenuInputRepeater::default();
        let held = MenuInput::from_stick(Vec2::new(0.3, -0.9));
        let steps = [0.0, 0.3, 0.15, 0.05, 0.05].map(|dt| repeater.update(held, false, dt));
        assert_eq!(
            steps,
            [Some(MenuInput::Down), None, Some(MenuInput::Down), None, Some(MenuInput::Down)]
        );
        assert_eq!(MenuInput::from_stick(Vec2::X * 0.5), None);
    }
}
