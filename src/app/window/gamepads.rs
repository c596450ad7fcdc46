//! Passes each gamepad to its player, and seats those who join.

use super::GameWindow;
use crate::console::MAX_LOCAL_PLAYERS;
use crate::input::{LocalPlayerPadEvent, SplitScreenCapacity};
use crate::ui::InputDeviceKind;

impl GameWindow {
    /// A pad reports to every program, so without the focus its events are read and dropped.
    pub(super) fn poll_gamepads(&mut self, seconds: f32) {
        let seats = self.game.session.wanted_players;
        let has_focus = self.pointer.has_focus();
        let can_grow =
            has_focus && seats < MAX_LOCAL_PLAYERS && !self.game.frontend.ui.menu.is_title();
        self.gamepads.assignments.update(seconds);
        let news =
            self.gamepads.poll(SplitScreenCapacity { players: seats, can_add_player: can_grow });
        if !has_focus {
            return;
        }
        for &item in &news {
            match item {
                LocalPlayerPadEvent::Key { player: seat, key, is_down } => {
                    self.press(seat, key, is_down)
                }
                LocalPlayerPadEvent::Joined { player: seat } => {
                    self.game.session.wanted_players = seats.max(seat + 1)
                }
            }
        }
        let repeated = self.repeater.update(
            self.gamepads.assignments.held_direction(None),
            !news.is_empty(),
            seconds,
        );
        let session = &mut self.game.session;
        let stage = &mut self.game.frontend;
        let owner = if stage.ui.menu.is_open() { stage.menu_seat } else { 0 };
        stage.ui.device = if self.gamepads.assignments.pad_of(owner).is_some() {
            InputDeviceKind::Gamepad
        } else {
            InputDeviceKind::Keyboard
        };
        for (number, seat) in session.players.iter_mut().enumerate() {
            stage.ui.huds[number].needs_gamepad =
                self.gamepads.assignments.pad_of(number).is_none();
            if std::mem::take(&mut stage.has_fired[number]) {
                self.gamepads.rumble(number, session.settings.input.rumble);
            }
            let inventory = &mut stage.ui.huds[number].inventory;
            let held = self.gamepads.assignments.held_direction(Some(number));
            let repeated = self.repeaters[number].update(
                held,
                news.iter().any(|it| it.player() == number),
                seconds,
            );
            if stage.ui.menu.is_open() {
                continue;
            }
            if inventory.is_open() {
                if let Some(nav) = repeated {
                    inventory.navigate(nav, &seat.client);
                }
            } else {
                self.gamepads.assignments.apply_sticks(
                    number,
                    &mut seat.controls,
                    &session.settings.input,
                );
            }
        }
        if let Some(nav) = repeated.filter(|_| stage.ui.menu.is_open()) {
            self.use_menu(|menu, facts| menu.navigate(nav, facts));
        }
    }
}
