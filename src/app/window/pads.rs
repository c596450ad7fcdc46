//! Passes each gamepad to its player, and seats those who join.

use super::Playing;
use crate::console::MOST_SEATS;
use crate::input::{PadNews, Seating};
use crate::ui::Device;

impl Playing {
    /// A pad reports to every program, so without the focus its events are read and dropped.
    pub(super) fn poll_gamepads(&mut self, seconds: f32) {
        let seats = self.game.session.wanted_seats;
        let has_focus = self.pointer.has_focus();
        let can_grow = has_focus && seats < MOST_SEATS && !self.game.stage.ui.menu.is_title();
        self.gamepads.couch.advance(seconds);
        let news = self.gamepads.poll(Seating { seats, can_grow });
        if !has_focus {
            return;
        }
        for &item in &news {
            match item {
                PadNews::Key { seat, key, is_down } => self.press(seat, key, is_down),
                PadNews::Joins { seat } => self.game.session.wanted_seats = seats.max(seat + 1),
            }
        }
        let repeated =
            self.repeater.advance(self.gamepads.couch.direction(None), !news.is_empty(), seconds);
        let session = &mut self.game.session;
        let stage = &mut self.game.stage;
        let owner = if stage.ui.menu.is_open() { stage.menu_seat } else { 0 };
        stage.ui.device = if self.gamepads.couch.pad_of(owner).is_some() {
            Device::Gamepad
        } else {
            Device::Keyboard
        };
        for (number, seat) in session.seats.iter_mut().enumerate() {
            stage.ui.visors[number].lacks_a_pad = self.gamepads.couch.pad_of(number).is_none();
            if std::mem::take(&mut stage.have_recoiled[number]) {
                self.gamepads.rumble(number, session.settings.input.rumble);
            }
            let inventory = &mut stage.ui.visors[number].inventory;
            let held = self.gamepads.couch.direction(Some(number));
            let repeated = self.repeaters[number].advance(
                held,
                news.iter().any(|it| it.seat() == number),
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
                self.gamepads.couch.steer(number, &mut seat.controls, &session.settings.input);
            }
        }
        if let Some(nav) = repeated.filter(|_| stage.ui.menu.is_open()) {
            self.use_menu(|menu, facts| menu.navigate(nav, facts));
        }
    }
}
