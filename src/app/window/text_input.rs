//! Text from the keyboard and the IME, for the chat and for the menu's fields.

use winit::event::{Ime, KeyEvent};
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey};

use crate::client::Client;
use crate::net::{MAX_CHAT_CHARS, PlayerRequest};
use crate::ui::{ChatDraft, GameUi};

#[derive(Default)]
pub struct TextInput {
    /// The end of the text being typed, which the IME may yet replace.
    composition: String,
}

impl TextInput {
    pub fn on_ime(&mut self, event: &Ime, ui: &mut GameUi) {
        match edited_text(ui) {
            Some((text, max_chars)) => compose(text, max_chars, &mut self.composition, event),
            None => self.composition.clear(),
        }
    }

    /// Returns whether `event` was used for typing. A finished line of chat goes to `client`.
    pub fn on_key(
        event: &KeyEvent,
        modifiers: ModifiersState,
        clipboard: &mut egui_winit::State,
        ui: &mut GameUi,
        client: &mut Client,
    ) -> bool {
        if !event.state.is_pressed() {
            return false;
        }
        // AltGr is Ctrl with Alt on Windows, and types letters.
        let is_chord = (modifiers.control_key() && !modifiers.alt_key()) || modifiers.super_key();
        let is_chat = ui.chat_draft.is_some();
        let Some((text, max_chars)) = edited_text(ui) else { return false };
        match &event.logical_key {
            Key::Named(NamedKey::Backspace) if is_chord => text.clear(),
            Key::Named(NamedKey::Backspace) => {
                text.pop();
            }
            Key::Named(key) if *key != NamedKey::Space => {
                if !event.repeat {
                    on_chat_key(*key, &mut ui.chat_draft, client);
                }
                return is_chat;
            }
            _ if is_chord => {
                if is_letter(event, "v", KeyCode::KeyV) {
                    append(text, max_chars, &clipboard.clipboard_text().unwrap_or_default());
                }
            }
            _ => {
                append(text, max_chars, event.text.as_deref().unwrap_or_default());
            }
        }
        true
    }
}

/// Matches a key by its letter, or by its position on a layout that has no Latin letters.
pub fn is_letter(event: &KeyEvent, letter: &str, code: KeyCode) -> bool {
    match &event.logical_key {
        Key::Character(typed) if typed.is_ascii() => typed.eq_ignore_ascii_case(letter),
        _ => event.physical_key == code,
    }
}

/// Returns the text that is being typed, and the most characters that it may have.
fn edited_text(ui: &mut GameUi) -> Option<(&mut String, usize)> {
    match &mut ui.chat_draft {
        Some(draft) => Some((&mut draft.text, MAX_CHAT_CHARS)),
        None => ui.menu.edited_text(),
    }
}

/// Adds what fits of `typed`, and returns that.
fn append(text: &mut String, max_chars: usize, typed: &str) -> String {
    let room = max_chars.saturating_sub(text.chars().count());
    let added: String = typed.chars().filter(|letter| !letter.is_control()).take(room).collect();
    text.push_str(&added);
    added
}

/// The `composition` stands at the end of `text` until the IME replaces it, or commits its result.
fn compose(text: &mut String, max_chars: usize, composition: &mut String, event: &Ime) {
    let before = std::mem::take(composition);
    text.truncate(text.strip_suffix(&before).unwrap_or(text).len());
    match event {
        Ime::Preedit(typed, _) => *composition = append(text, max_chars, typed),
        Ime::Commit(typed) => {
            append(text, max_chars, typed);
        }
        Ime::Enabled | Ime::Disabled => {}
    }
}

fn on_chat_key(key: NamedKey, draft: &mut Option<ChatDraft>, client: &mut Client) {
    match key {
        NamedKey::Tab => {
            if let Some(draft) = draft
                && client.team_of(client.id()).is_some()
            {
                draft.to_team = !draft.to_team;
            }
        }
        NamedKey::Escape => *draft = None,
        NamedKey::Enter => {
            if let Some(ChatDraft { text, to_team }) = draft.take() {
                client.send_request(PlayerRequest::Say { text, to_team });
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_composition_shows_as_it_is_typed_and_only_its_result_stays() {
        let mut text = "a".to_owned();
        let mut composition = String::new();
        let preedit = |text: &str| Ime::Preedit(text.to_owned(), None);
        let commit = |text: &str| Ime::Commit(text.to_owned());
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
