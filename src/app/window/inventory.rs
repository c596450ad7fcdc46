//! Passes a player's keys to their inventory screen, and its requests to the server.

use super::GameWindow;
use crate::settings::{BindableAction, InputKey};

impl GameWindow {
    pub(super) fn set_inventory(&mut self, seat: usize, is_open: bool) {
        let player = &self.game.session.players[seat];
        self.game.frontend.ui.huds[seat].inventory.set_open(is_open, &player.client);
        self.chime(if is_open { "zip" } else { "menu_move" });
    }

    pub(super) fn use_inventory(&mut self, seat: usize, key: InputKey, down: bool) {
        let bound = self.game.session.settings.bindings.actions_for(key).next().filter(|_| down);
        match bound {
            Some(BindableAction::Inventory) => return self.set_inventory(seat, false),
            Some(
                it @ (BindableAction::Screenshot
                | BindableAction::Fullscreen
                | BindableAction::Console),
            ) => {
                return self.run_shortcut(seat, it);
            }
            _ => {}
        }
        let screen = &mut self.game.frontend.ui.huds[seat].inventory;
        let client = &mut self.game.session.players[seat].client;
        let is_shifted = self.modifiers.shift_key() || self.modifiers.control_key();
        let request =
            if down { screen.press(key, is_shifted, client) } else { screen.release(key, client) };
        if let Some(request) = request {
            client.send_request(request);
            self.chime("menu_move");
        }
    }

    fn chime(&mut self, sound: &'static str) {
        if let Some(speaker) = &mut self.game.frontend.audio {
            speaker.play_ui_sound(sound, self.game.session.client());
        }
    }
}
