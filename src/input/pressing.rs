//! What a bound key does to the controls: holds an action, or toggles it.

use super::{Action, Controls, Source};
use crate::settings::{Control, Grip, Input, Key, Settings};

impl Controls {
    /// Passes on a key going down or up, and returns its controls that are no actions, for the host to run.
    pub fn key(&mut self, settings: &Settings, key: Key, down: bool) -> Vec<Control> {
        if !down {
            self.release_all(|source| source == Source::Key(key));
            return Vec::new();
        }
        if let Some(action) = on_a_course(key).filter(|_| self.is_sidelong) {
            self.press(Source::Key(key), action);
            return Vec::new();
        }
        let mut shortcuts = Vec::new();
        for control in settings.bindings.controls(key) {
            match Action::of(control) {
                Some(action) => self.begin(key, action, self.grip(key, action, &settings.input)),
                None => shortcuts.push(control),
            }
        }
        shortcuts
    }

    fn grip(&self, key: Key, action: Action, input: &Input) -> Grip {
        match action {
            Action::Aim | Action::Sprint if self.is_building => Grip::Hold,
            // The thumb that would hold them is the one that looks about.
            Action::Crouch | Action::Prone if key.is_on_pad() && !self.is_sidelong => Grip::Toggle,
            _ => grip(action, input),
        }
    }

    fn begin(&mut self, key: Key, action: Action, grip: Grip) {
        for ended in ends(action).iter() {
            self.release(Source::Toggle, *ended);
        }
        match grip {
            Grip::Hold => self.press(Source::Key(key), action),
            Grip::Toggle if self.holds(Source::Toggle, action) => {
                self.release(Source::Toggle, action)
            }
            Grip::Toggle => self.press(Source::Toggle, action),
        }
    }
}

/// The d-pad's own goggles move to LT, since nobody aims there.
fn on_a_course(key: Key) -> Option<Action> {
    Some(match key {
        Key::ArrowLeft | Key::PadLeft => Action::Left,
        Key::ArrowRight | Key::PadRight => Action::Right,
        Key::ArrowUp | Key::PadUp => Action::Forward,
        Key::ArrowDown | Key::PadDown => Action::Back,
        Key::PadLT => Action::Vision,
        _ => return None,
    })
}

fn grip(action: Action, input: &Input) -> Grip {
    match action {
        Action::Aim => input.aim,
        Action::Sprint => input.sprint,
        Action::Crouch => input.crouch,
        Action::Prone => input.prone,
        Action::LeanLeft | Action::LeanRight => input.lean,
        Action::HoldBreath => input.hold_breath,
        _ => Grip::Hold,
    }
}

/// The toggles that would stand in the way of `action`, or outstay it.
fn ends(action: Action) -> &'static [Action] {
    use Action::*;
    match action {
        Aim => &[Sprint, HoldBreath],
        Sprint => &[Aim, Crouch, Prone, HoldBreath, LeanLeft, LeanRight],
        LeanLeft => &[Sprint, LeanRight],
        LeanRight => &[Sprint, LeanLeft],
        Crouch => &[Sprint, Prone],
        Prone => &[Sprint, Crouch],
        Jump => &[Crouch, Prone],
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Button;
    use crate::sim::testing::Bench;

    /// What is still held a tick after each of `keys` was tapped.
    fn held_after(changes: &[(&str, &str)], keys: &[Key]) -> [bool; 3] {
        let mut settings = Settings::default();
        let mut controls = Controls::default();
        let pawn = Bench::empty().pawn;
        for (key, value) in changes.iter() {
            settings.set(key, value).unwrap();
        }
        for &key in keys {
            controls.key(&settings, key, true);
            controls.key(&settings, key, false);
        }
        controls.command(&pawn);
        let held = controls.command(&pawn).held;
        [Button::Crouch, Button::Prone, Button::Aim].map(|button| held.has(button))
    }

    #[test]
    fn a_toggle_lasts_until_the_next_press_or_another_stance() {
        let toggles = [("input.crouch", "toggle"), ("input.prone", "toggle")];
        assert_eq!(held_after(&[], &[Key::KeyC]), [false; 3]);
        assert_eq!(held_after(&toggles, &[Key::KeyC, Key::MouseRight]), [true, false, false]);
        assert_eq!(held_after(&toggles, &[Key::KeyC, Key::PadB]), [false; 3]);
        assert_eq!(held_after(&toggles, &[Key::KeyC, Key::KeyZ]), [false, true, false]);
        assert_eq!(held_after(&toggles, &[Key::KeyZ, Key::Space]), [false; 3]);
    }

    #[test]
    fn on_a_course_the_arrows_wasd_the_d_pad_and_the_stick_all_move_at_once() {
        let settings = Settings::default();
        let pawn = Bench::empty().pawn;
        let mut controls = Controls::default();
        controls.is_sidelong = true;
        let moves = [Key::ArrowRight, Key::KeyD, Key::PadRight, Key::PadDown].map(|key| {
            controls.key(&settings, key, true);
            controls.command(&pawn).movement.to_array()
        });
        assert_eq!(moves, [[1.0, 0.0], [1.0, 0.0], [1.0, 0.0], [1.0, -1.0]]);
        controls.release_devices();
        controls.move_stick.x = -0.5;
        assert_eq!(controls.command(&pawn).movement.x, -0.5);
    }

    #[test]
    fn a_rebound_action_answers_to_its_new_key_alone() {
        let changes = [("input.aim", "toggle"), ("bindings.aim", "KeyQ")];
        assert_eq!(held_after(&changes, &[Key::MouseRight]), [false; 3]);
        assert_eq!(held_after(&changes, &[Key::KeyQ]), [false, false, true]);
    }
}
