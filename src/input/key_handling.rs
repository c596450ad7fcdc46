//! Turns bound keys into held or toggled actions.

use super::{ActionHoldSource, InputAction, LocalInputState};
use crate::settings::{BindableAction, HoldOrToggle, InputKey, InputSettings, Settings};

impl LocalInputState {
    /// Handles a key going down or up. Returns the shortcuts that are bound to it, for the caller
    /// to run.
    pub fn on_key(
        &mut self,
        settings: &Settings,
        key: InputKey,
        down: bool,
    ) -> Vec<BindableAction> {
        if !down {
            self.release_all(|source| source == ActionHoldSource::Key(key));
            return Vec::new();
        }
        if self.is_side_scrolling
            && let Some(action) = side_scrolling_action(key)
        {
            self.press(ActionHoldSource::Key(key), action);
            return Vec::new();
        }
        let mut shortcuts = Vec::new();
        let is_sighting = self.is_sighting;
        let bound = || settings.bindings.active_actions(key, is_sighting);
        let is_taken = bound().any(|control| !control.yields_shared_key());
        for control in bound().filter(|control| !(is_taken && control.yields_shared_key())) {
            match InputAction::from_control(control) {
                Some(action) => {
                    self.begin_action(key, action, self.hold_mode(key, action, &settings.input))
                }
                None => shortcuts.push(control),
            }
        }
        shortcuts
    }

    fn hold_mode(&self, key: InputKey, action: InputAction, input: &InputSettings) -> HoldOrToggle {
        match action {
            InputAction::Aim | InputAction::Sprint if self.is_building => HoldOrToggle::Hold,
            // These always toggle on a pad, because the thumb that would hold them works the look
            // stick.
            InputAction::Crouch | InputAction::Prone
                if key.is_gamepad() && !self.is_side_scrolling =>
            {
                HoldOrToggle::Toggle
            }
            InputAction::RangeCard => HoldOrToggle::Toggle,
            _ => configured_hold_mode(action, input),
        }
    }

    fn begin_action(&mut self, key: InputKey, action: InputAction, mode: HoldOrToggle) {
        for &ended in toggles_ended_by(action) {
            self.release(ActionHoldSource::Toggle, ended);
        }
        match mode {
            HoldOrToggle::Hold => self.press(ActionHoldSource::Key(key), action),
            HoldOrToggle::Toggle if self.is_held_by(ActionHoldSource::Toggle, action) => {
                self.release(ActionHoldSource::Toggle, action)
            }
            HoldOrToggle::Toggle => self.press(ActionHoldSource::Toggle, action),
        }
    }
}

/// On the course the D-pad moves the player, so its goggles button moves to LT, since nobody aims
/// there.
fn side_scrolling_action(key: InputKey) -> Option<InputAction> {
    Some(match key {
        InputKey::ArrowLeft | InputKey::PadLeft => InputAction::Left,
        InputKey::ArrowRight | InputKey::PadRight => InputAction::Right,
        InputKey::ArrowUp | InputKey::PadUp => InputAction::Forward,
        InputKey::ArrowDown | InputKey::PadDown => InputAction::Back,
        InputKey::PadLT => InputAction::Vision,
        _ => return None,
    })
}

fn configured_hold_mode(action: InputAction, input: &InputSettings) -> HoldOrToggle {
    match action {
        InputAction::Aim => input.aim,
        InputAction::Sprint => input.sprint,
        InputAction::Crouch => input.crouch,
        InputAction::Prone => input.prone,
        InputAction::LeanLeft | InputAction::LeanRight => input.lean,
        InputAction::HoldBreath => input.hold_breath,
        _ => HoldOrToggle::Hold,
    }
}

/// Returns the toggles that starting `action` switches off, because they would block or outlast it.
fn toggles_ended_by(action: InputAction) -> &'static [InputAction] {
    use InputAction::*;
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
    use crate::sim::CommandButton;
    use crate::sim::testing::PawnFixture;

    /// Taps each of `keys`, and returns whether crouch, prone and aim are still held a tick later.
    fn held_after(changes: &[(&str, &str)], keys: &[InputKey]) -> [bool; 3] {
        let mut settings = Settings::default();
        let mut input = LocalInputState::default();
        let pawn = PawnFixture::empty().pawn;
        for (key, value) in changes.iter() {
            settings.set(key, value).unwrap();
        }
        for &key in keys {
            input.on_key(&settings, key, true);
            input.on_key(&settings, key, false);
        }
        input.next_command(&pawn);
        let held = input.next_command(&pawn).held;
        [CommandButton::Crouch, CommandButton::Prone, CommandButton::Aim]
            .map(|button| held.has(button))
    }

    #[test]
    fn a_key_that_a_player_has_bound_neither_opens_the_inspector_nor_keeps_the_recording() {
        use BindableAction::{Inspector, KeepRecording, Map, Screenshot};
        let shortcuts = |settings: &Settings| {
            [InputKey::End, InputKey::Home]
                .map(|key| LocalInputState::default().on_key(settings, key, true))
        };
        let mut settings = Settings::default();
        assert_eq!(shortcuts(&settings), [vec![KeepRecording], vec![Inspector]]);
        for (action, key) in [("reload", "End"), ("map", "Home"), ("screenshot", "Home")] {
            settings.set(&format!("bindings.{action}"), key).unwrap();
        }
        assert_eq!(shortcuts(&settings), [vec![], vec![Map, Screenshot]]);
    }

    #[test]
    fn a_toggle_lasts_until_the_next_press_or_another_stance() {
        let toggles = [("input.crouch", "toggle"), ("input.prone", "toggle")];
        assert_eq!(held_after(&[], &[InputKey::KeyC]), [false; 3]);
        assert_eq!(
            held_after(&toggles, &[InputKey::KeyC, InputKey::MouseRight]),
            [true, false, false]
        );
        assert_eq!(held_after(&toggles, &[InputKey::KeyC, InputKey::PadB]), [false; 3]);
        assert_eq!(held_after(&toggles, &[InputKey::KeyC, InputKey::KeyZ]), [false, true, false]);
        assert_eq!(held_after(&toggles, &[InputKey::KeyZ, InputKey::Space]), [false; 3]);
    }

    #[test]
    fn on_a_course_the_arrows_wasd_the_d_pad_and_the_stick_all_move_at_once() {
        let settings = Settings::default();
        let pawn = PawnFixture::empty().pawn;
        let mut input = LocalInputState::default();
        input.is_side_scrolling = true;
        let moves = [InputKey::ArrowRight, InputKey::KeyD, InputKey::PadRight, InputKey::PadDown]
            .map(|key| {
                input.on_key(&settings, key, true);
                input.next_command(&pawn).movement.to_array()
            });
        assert_eq!(moves, [[1.0, 0.0], [1.0, 0.0], [1.0, 0.0], [1.0, -1.0]]);
        input.release_devices();
        input.move_stick.x = -0.5;
        assert_eq!(input.next_command(&pawn).movement.x, -0.5);
    }

    #[test]
    fn a_rebound_action_answers_to_its_new_key_alone() {
        let changes = [("input.aim", "toggle"), ("bindings.aim", "KeyQ")];
        assert_eq!(held_after(&changes, &[InputKey::MouseRight]), [false; 3]);
        assert_eq!(held_after(&changes, &[InputKey::KeyQ]), [false, false, true]);
    }
}
