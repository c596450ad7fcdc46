use gilrs::{Axis, Button, EventType, Gilrs};
use glam::Vec2;

use super::bindings::{self, Shortcut};
use super::{Controls, Source};

/// The share of a stick's travel that counts as released.
const DEAD_ZONE: f32 = 0.12;

/// Every connected pad drives the one player.
pub struct Gamepads {
    /// `None` where the system offers no gamepad support.
    devices: Option<Gilrs>,
    state: PadState,
}

/// What a pad event says, without the parts that only a real device can make.
#[derive(Clone, Copy, Debug)]
enum PadEvent {
    Button(Button, bool),
    Axis(Axis, f32),
    Unplugged,
}

#[derive(Default)]
struct PadState {
    /// Raw, with Y up.
    left: Vec2,
    right: Vec2,
    is_in_use: bool,
}

impl Gamepads {
    /// Also returns a line for the player about what was found.
    pub fn open() -> (Self, String) {
        let (devices, report) = match Gilrs::new() {
            Ok(devices) => {
                let report = match devices.gamepads().next() {
                    Some((_, pad)) => format!("gamepad: {}", pad.name()),
                    None => "no gamepad found; plug one in at any time".to_owned(),
                };
                (Some(devices), report)
            }
            Err(error) => {
                (None, format!("no gamepad support ({error}); keyboard and mouse still work"))
            }
        };
        (Self { devices, state: PadState::default() }, report)
    }

    /// Whether a pad was touched more recently than the keyboard.
    pub fn are_in_use(&self) -> bool {
        self.state.is_in_use
    }

    pub fn yield_to_keyboard(&mut self) {
        self.state.is_in_use = false;
    }

    pub fn poll(&mut self, controls: &mut Controls) -> Vec<Shortcut> {
        let mut shortcuts = Vec::new();
        while let Some(event) = self.devices.as_mut().and_then(Gilrs::next_event) {
            let change = match event.event {
                EventType::ButtonPressed(button, _) => PadEvent::Button(button, true),
                EventType::ButtonReleased(button, _) => PadEvent::Button(button, false),
                EventType::AxisChanged(axis, value, _) => PadEvent::Axis(axis, value),
                EventType::Disconnected => PadEvent::Unplugged,
                _ => continue,
            };
            shortcuts.extend(self.state.apply(controls, event.id.into(), change));
        }
        shortcuts
    }
}

impl PadState {
    fn apply(&mut self, controls: &mut Controls, pad: usize, event: PadEvent) -> Option<Shortcut> {
        match event {
            PadEvent::Button(button, down) => {
                self.is_in_use = true;
                return bindings::pad(controls, pad, button, down);
            }
            PadEvent::Axis(Axis::LeftStickX, value) => self.left.x = value,
            PadEvent::Axis(Axis::LeftStickY, value) => self.left.y = value,
            PadEvent::Axis(Axis::RightStickX, value) => self.right.x = value,
            PadEvent::Axis(Axis::RightStickY, value) => self.right.y = value,
            PadEvent::Axis(..) => {}
            PadEvent::Unplugged => {
                *self = Self::default();
                controls.release_all(|source| source == Source::Pad(pad));
            }
        }
        controls.move_stick = live(self.left);
        // Squared, for fine aim near the centre.
        let look = live(self.right);
        controls.look_stick = Vec2::new(look.x, -look.y) * look.length();
        self.is_in_use |= controls.move_stick != Vec2::ZERO || look != Vec2::ZERO;
        None
    }
}

fn live(stick: Vec2) -> Vec2 {
    if stick.length() > DEAD_ZONE { stick.clamp_length_max(1.0) } else { Vec2::ZERO }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::testing::Bench;
    use crate::sim::{self, Command};

    fn command_after(events: &[PadEvent]) -> Command {
        let (mut state, mut controls) = (PadState::default(), Controls::default());
        let pawn = Bench::empty().pawn;
        for event in events {
            state.apply(&mut controls, 0, *event);
        }
        controls.command(&pawn);
        controls.command(&pawn)
    }

    #[test]
    fn half_a_push_is_half_the_movement_and_a_resting_stick_is_exactly_zero() {
        let pushed = |value| command_after(&[PadEvent::Axis(Axis::LeftStickY, value)]).movement;
        assert_eq!(pushed(0.5), Vec2::new(0.0, 0.5));
        assert_eq!(pushed(0.08), Vec2::ZERO);
    }

    #[test]
    fn unplugging_a_pad_lets_go_of_all_that_it_held() {
        let holding =
            [PadEvent::Button(Button::RightTrigger2, true), PadEvent::Axis(Axis::LeftStickX, 1.0)];
        assert!(command_after(&holding).held.has(sim::Button::Fire));
        assert_eq!(command_after(&[holding[0], holding[1], PadEvent::Unplugged]), Command::IDLE);
    }

    #[test]
    fn the_right_stick_pushed_up_looks_up() {
        let mut controls = Controls::default();
        PadState::default().apply(&mut controls, 0, PadEvent::Axis(Axis::RightStickY, 1.0));
        assert_eq!(controls.look_stick, Vec2::NEG_Y);
    }
}
