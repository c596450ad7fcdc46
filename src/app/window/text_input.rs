//! Text from the keyboard and the IME, for the chat and for the menu's fields.

use winit::event::{Ime, KeyEvent};
use winit::keyboard::{Key, KeyCode, NamedKey};

use super::GameWindow;
use crate::net::{MAX_CHAT_CHARS, PlayerRequest};
use crate::ui::{ChatDraft, GameUi};

/// By its letter, or on a layout with no Latin ones by its place.
pub fn is_letter(event: &KeyEvent, letter: &str, code: KeyCode) -> bool {
    match &event.logical_key {
        Key::Character(typed) if typed.is_ascii() => typed.eq_ignore_ascii_case(letter),
        _ => event.physical_key == code,
    }
}

/// The text that is being typed, and the most letters that it may have.
fn field(ui: &mut GameUi) -> Option<(&mut String, usize)> {
    ui.chat_draft.as_mut().map(|draft| (&mut draft.text, MAX_CHAT_CHARS)).or(ui.menu.edited_text())
}

/// Adds what fits of `typed`, and returns that.
fn append(text: &mut String, max_letters: usize, typed: &str) -> String {
    let room = max_letters.saturating_sub(text.chars().count());
    let added: String = typed.chars().filter(|letter| !letter.is_control()).take(room).collect();
    text.push_str(&added);
    added
}

/// The `composition` stands at the end of `text` until the IME replaces it with another, or with its result.
fn compose(text: &mut String, max_letters: usize, composition: &mut String, event: &Ime) {
    let before = std::mem::take(composition);
    text.truncate(text.strip_suffix(&before).unwrap_or(text).len());
    match event {
        Ime::Preedit(typed, _) => *composition = append(text, max_letters, typed),
        Ime::Commit(typed) => drop(append(text, max_letters, typed)),
        Ime::Enabled | Ime::Disabled => {}
    }
}

impl GameWindow {
    pub(super) fn compose(&mut self, event: &Ime) {
        match field(&mut self.game.frontend.ui) {
            Some((text, max_letters)) => compose(text, max_letters, &mut self.composition, event),
            None => self.composition.clear(),
        }
    }

    /// Returns whether `event` was part of typing.
    pub(super) fn type_text(&mut self, event: &KeyEvent) -> bool {
        // AltGr is Ctrl with Alt on Windows, and types letters.
        let is_chord = (self.modifiers.control_key() && !self.modifiers.alt_key())
            || self.modifiers.super_key();
        let ui = &mut self.game.frontend.ui;
        let is_chat = ui.chat_draft.is_some();
        let Some((text, longest)) = field(ui).filter(|_| event.state.is_pressed()) else {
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
        append(text, longest, &typed.unwrap_or_default());
        true
    }

    fn steer_chat(&mut self, key: NamedKey, is_repeat: bool) {
        let draft = &mut self.game.frontend.ui.chat_draft;
        let client = &mut self.game.session.players[0].client;
        match key {
            _ if is_repeat => {}
            NamedKey::Tab => {
                for it in draft.iter_mut() {
                    it.to_team ^= client.team_of(client.id()).is_some();
                }
            }
            NamedKey::Escape => *draft = None,
            NamedKey::Enter => draft.take().into_iter().for_each(|ChatDraft { text, to_team }| {
                client.send_request(PlayerRequest::Say { text, to_team })
            }),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_composition_shows_as_it_is_typed_and_only_its_result_stays() {
        let mut text = "a".to_owned();
        let mut composition = String::new();
        let preedit = |it: &str| Ime::Preedit(it.to_owned(), None);
        let commit = |it: &str| Ime::Commit(it.to_owned());
        let steps = [
            (preedit("´"), "a´"),
            (commit("é"), "aé"),
            (preedit("にほんご"), "aéにほん"),
            (preedit(""), "aé"),
            (commit("日本"), "aé日本"),
            (preedit("x"), "aé日本x"),
            (Ime::Disabled, "aé日本"),
        ];
        for (event, expected) in steps {
            compose(&mut text, 5, &mut composition, &event);
            assert_eq!(text, expected);
        }
    }
}
