//! Translated text, and the names of the player's keys.

use std::fmt::Write;

use crate::base::{ShortText, short_text};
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
    pub fn key_name(&self, key: InputKey) -> ShortText {
        let code = short_text!("{key}");
        let plain = || ["Key", "Digit", "Pad"].iter().find_map(|kind| code.strip_prefix(kind));
        self.language.find(&short_text!("key.{code}")).or_else(plain).unwrap_or(&code).into()
    }

    /// Returns the name of the key that is bound to `action` on the device in use, if there is one.
    pub fn binding_name(&self, action: BindableAction) -> Option<ShortText> {
        let (keyboard, pad) = self.bindings[action].0.split_at(KeyBinding::PAD_SLOT);
        let slots = if self.device == InputDeviceKind::Gamepad { pad } else { keyboard };
        let key = *slots.iter().flatten().next()?;
        if action.needs_shift() && !key.is_gamepad() {
            Some(short_text!("{}+{}", self.key_name(InputKey::ShiftLeft), self.key_name(key)))
        } else {
            Some(self.key_name(key))
        }
    }

    /// Turns rows of actions and language keys into key names and text. A row is left out if the
    /// device in use has no key for one of its actions.
    pub fn key_hints(
        self,
        rows: &[(&[BindableAction], &'a str)],
    ) -> impl Iterator<Item = (ShortText, &'a str)> {
        rows.iter().filter_map(move |(actions, text)| {
            let mut names = ShortText::new();
            for action in *actions {
                let gap = if names.is_empty() { "" } else { " " };
                write!(names, "{gap}{}", self.binding_name(*action)?).ok()?;
            }
            Some((names, self.language.text(text)))
        })
    }

    /// Names a key that cannot be rebound.
    pub fn fixed_key_name(&self, keyboard: InputKey, gamepad: InputKey) -> ShortText {
        self.key_name(if self.device == InputDeviceKind::Gamepad { gamepad } else { keyboard })
    }
}
