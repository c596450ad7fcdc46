//! Text from the keyboard, for the chat and for the menu's fields.

use winit::event::KeyEvent;
use winit::keyboard::{Key, KeyCode, NamedKey};

use super::Playing;
use crate::net::{LONGEST_CHAT, Request};
use crate::ui::Draft;

/// By its letter, or on a layout with no Latin ones by its place.
pub fn is_letter(event: &KeyEvent, letter: &str, code: KeyCode) -> bool {
    match &event.logical_key {
        Key::Character(typed) if typed.is_ascii() => typed.eq_ignore_ascii_case(letter),
        _ => event.physical_key == code,
    }
}

impl Playing {
    /// Returns whether `event` was part of typing.
    pub(super) fn type_text(&mut self, event: &KeyEvent) -> bool {
        // AltGr is Ctrl with Alt on Windows, and types letters.
        let is_chord = (self.modifiers.control_key() && !self.modifiers.alt_key())
            || self.modifiers.super_key();
        let ui = &mut self.game.stage.ui;
        let is_chat = ui.draft.is_some();
        let chat = ui.draft.as_mut().map(|draft| (&mut draft.text, LONGEST_CHAT));
        let Some((text, longest)) = chat.or(ui.menu.typed()).filter(|_| event.state.is_pressed())
        else {
            return false;
        };
        let typed = match &event.logical_key {
            Key::Named(NamedKey::Backspace) => {
                let kept = text.char_indices().next_back().filter(|_| !is_chord);
                text.truncate(kept.map_or(0, |(end, _)| end));
                None
            }
            Key::Named(key) if *key != NamedKey::Space => {
                self.steer_chat(*key, event.repeat);
                return is_chat;
            }
            _ if is_chord => {
                is_letter(event, "v", KeyCode::KeyV).then(|| self.egui.clipboard_text()).flatten()
            }
            _ => event.text.as_deref().map(String::from),
        };
        let room = longest.saturating_sub(text.chars().count());
        text.extend(
            typed.unwrap_or_default().chars().filter(|letter| !letter.is_control()).take(room),
        );
        true
    }

    fn steer_chat(&mut self, key: NamedKey, is_repeat: bool) {
        let (draft, client) =
            (&mut self.game.stage.ui.draft, &mut self.game.session.seats[0].client);
        match key {
            _ if is_repeat => {}
            NamedKey::Tab => {
                draft.iter_mut().for_each(|it| it.to_team ^= client.team_of(client.id()).is_some())
            }
            NamedKey::Escape => *draft = None,
            NamedKey::Enter => draft
                .take()
                .into_iter()
                .for_each(|Draft { text, to_team }| client.ask(Request::Say { text, to_team })),
            _ => {}
        }
    }
}
