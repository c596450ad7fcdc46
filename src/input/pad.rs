//! One gamepad's buttons and sticks.

use gilrs::{Axis, Button};
use glam::Vec2;

use super::{Controls, Nav};
use crate::settings::{Input, Key};

/// What a pad event says, without the parts that only a real device can make.
#[derive(Clone, Copy, Debug)]
pub enum PadEvent {
    Button(Button, bool),
    Axis(Axis, f32),
    Unplugged,
}

#[derive(Default)]
pub struct PadState {
    /// Raw, with Y up.
    left: Vec2,
    right: Vec2,
    down: Vec<Key>,
}

impl PadState {
    pub fn apply(&mut self, event: PadEvent, presses: &mut Vec<(Key, bool)>) {
        match event {
            PadEvent::Button(button, down) => {
                let Some(key) = key_of(button) else { return };
                // A button comes up as what it went down as, whatever LB has done since.
                let is_shifted = self.down.contains(&if down { Key::PadLB } else { key.with_lb() });
                let key = if is_shifted { key.with_lb() } else { key };
                self.down.retain(|other| *other != key);
                self.down.extend(down.then_some(key));
                presses.push((key, down));
            }
            PadEvent::Axis(Axis::LeftStickX, value) => self.left.x = value,
            PadEvent::Axis(Axis::LeftStickY, value) => self.left.y = value,
            PadEvent::Axis(Axis::RightStickX, value) => self.right.x = value,
            PadEvent::Axis(Axis::RightStickY, value) => self.right.y = value,
            PadEvent::Axis(..) => {}
            PadEvent::Unplugged => {
                presses.extend(std::mem::take(self).down.into_iter().map(|key| (key, false)));
            }
        }
    }

    pub fn is_touched(&self) -> bool {
        !self.down.is_empty() || Nav::of_stick(self.left).or(Nav::of_stick(self.right)).is_some()
    }

    /// Where the D-pad or the left stick is held.
    pub fn direction(&self) -> Option<Nav> {
        let mut held = self.down.iter().filter_map(|key| Nav::of(*key));
        held.rfind(|nav| nav.is_direction()).or(Nav::of_stick(self.left))
    }

    pub fn steer(&self, controls: &mut Controls, settings: &Input) {
        controls.move_stick = live(self.left, settings.move_dead_zone);
        // Squared, for fine aim near the centre.
        let look = live(self.right, settings.look_dead_zone);
        controls.look_stick = Vec2::new(look.x, -look.y) * look.length();
    }
}

fn live(stick: Vec2, dead_zone: f32) -> Vec2 {
    if stick.length() > dead_zone { stick.clamp_length_max(1.0) } else { Vec2::ZERO }
}

fn key_of(button: Button) -> Option<Key> {
    Some(match button {
        Button::South => Key::PadA,
        Button::East => Key::PadB,
        Button::West => Key::PadX,
        Button::North => Key::PadY,
        Button::LeftTrigger => Key::PadLB,
        Button::RightTrigger => Key::PadRB,
        Button::LeftTrigger2 => Key::PadLT,
        Button::RightTrigger2 => Key::PadRT,
        Button::LeftThumb => Key::PadLS,
        Button::RightThumb => Key::PadRS,
        Button::DPadUp => Key::PadUp,
        Button::DPadDown => Key::PadDown,
        Button::DPadLeft => Key::PadLeft,
        Button::DPadRight => Key::PadRight,
        Button::Select => Key::PadBack,
        Button::Start => Key::PadStart,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Settings;
    use crate::sim::testing::Bench;
    use crate::sim::{self, Command};

    fn controls_after(settings: &Settings, events: &[PadEvent]) -> Controls {
        let mut state = PadState::default();
        let mut controls = Controls::default();
        let mut presses = Vec::new();
        for event in events.iter() {
            state.apply(*event, &mut presses);
        }
        for (key, down) in presses {
            drop(controls.key(settings, key, down));
        }
        state.steer(&mut controls, &settings.input);
        controls
    }

    fn command_after(events: &[PadEvent]) -> Command {
        let mut controls = controls_after(&Settings::default(), events);
        let pawn = Bench::empty().pawn;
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
    fn a_button_pressed_with_lb_is_another_until_it_comes_up() {
        let [lb, b] =
            [Button::LeftTrigger, Button::East].map(|it| move |down| PadEvent::Button(it, down));
        let stances = |events: &[PadEvent]| {
            let held = command_after(events).held;
            [sim::Button::Crouch, sim::Button::Prone].map(|button| held.has(button))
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
            controls_after(&settings, &[PadEvent::Axis(Axis::RightStickY, value)]).look_stick
        };
        assert_eq!([look(0.39), look(1.0)], [Vec2::ZERO, Vec2::NEG_Y]);
    }
}
