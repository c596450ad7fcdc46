//! Translated text, and the names of the player's keys.

use crate::content::StringTable;
use crate::settings::{BindableAction, InputKey, KeyBinding, KeyBindings};

/// The device whose buttons the hints name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InputDeviceKind {
    #[default]
    Keyboard,
    Gamepad,
}

/// Translates text, and names keys for the device in use.
#[derive(Clone, Copy)]
pub struct Localizer<'a> {
    pub language: &'a StringTable,
    pub bindings: &'a KeyBindings,
    pub device: InputDeviceKind,
}

impl<'a> Localizer<'a> {
    pub fn key_name(&self, key: InputKey) -> String {
        let code = key.to_string();
        let plain = || ["Key", "Digit", "Pad"].iter().find_map(|kind| code.strip_prefix(kind));
        self.language.find(&format!("key.{code}")).or_else(plain).unwrap_or(&code).to_owned()
    }

    /// Returns the name of the key that is bound to `action` on the device in use, if there is one.
    pub fn binding_name(&self, action: BindableAction) -> Option<String> {
        let (keyboard, pad) = self.bindings[action].0.split_at(KeyBinding::PAD_SLOT);
        let slots = if self.device == InputDeviceKind::Gamepad { pad } else { keyboard };
        let key = *slots.iter().flatten().next()?;
        if action.needs_shift() && !key.is_gamepad() {
            Some(format!("{}+{}", self.key_name(InputKey::ShiftLeft), self.key_name(key)))
        } else {
            Some(self.key_name(key))
        }
    }

    /// Turns rows of actions and language keys into key names and text. A row is left out if the
    /// device in use has no key for one of its actions.
    pub fn key_hints(&self, rows: &[(&[BindableAction], &'a str)]) -> Vec<(String, &'a str)> {
        let bound = rows.iter().filter_map(|(actions, text)| {
            let names: Option<Vec<String>> =
                actions.iter().map(|action| self.binding_name(*action)).collect();
            Some((names?.join(" "), self.language.text(text)))
        });
        bound.collect()
    }

    /// Names a key that cannot be rebound.
    pub fn fixed_key_name(&self, keyboard: InputKey, gamepad: InputKey) -> String {
        self.key_name(if self.device == InputDeviceKind::Gamepad { gamepad } else { keyboard })
    }
}
