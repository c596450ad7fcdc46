//! Passes a player's keys to their inventory screen, and its requests to the server.

use super::Playing;
use crate::settings::{Control, Key};

impl Playing {
    pub(super) fn set_inventory(&mut self, seat: usize, is_open: bool) {
        let player = &self.game.session.seats[seat];
        self.game.stage.ui.visors[seat].inventory.set_open(is_open, &player.client);
        self.chime(if is_open { "zip" } else { "menu_move" });
    }

    pub(super) fn use_inventory(&mut self, seat: usize, key: Key, down: bool) {
        let bound = self.game.session.settings.bindings.controls(key).next().filter(|_| down);
        match bound {
            Some(Control::Inventory) => return self.set_inventory(seat, false),
            Some(it @ (Control::Screenshot | Control::Fullscreen | Control::Console)) => {
                return self.run_shortcut(seat, it);
            }
            _ => {}
        }
        let screen = &mut self.game.stage.ui.visors[seat].inventory;
        let client = &mut self.game.session.seats[seat].client;
        let is_shifted = self.modifiers.shift_key() || self.modifiers.control_key();
        let request =
            if down { screen.press(key, is_shifted, client) } else { screen.release(key, client) };
        if let Some(request) = request {
            client.ask(request);
            self.chime("menu_move");
        }
    }

    fn chime(&mut self, sound: &'static str) {
        if let Some(speaker) = &mut self.game.stage.speaker {
            speaker.chime(sound, self.game.session.client());
        }
    }
}
