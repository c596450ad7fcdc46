//! How the interface words things: the language, and the names of the player's keys.

use crate::content::StringTable;
use crate::settings::{BindableAction, InputKey, KeyBinding, KeyBindings};

/// Whose buttons the hints name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InputDeviceKind {
    #[default]
    Keyboard,
    Gamepad,
}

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

    /// The key of `control` on the device in use, if it has one there.
    pub fn binding_name(&self, control: BindableAction) -> Option<String> {
        let (desk, pad) = self.bindings[control].0.split_at(KeyBinding::PAD_SLOT);
        let slots = if self.device == InputDeviceKind::Gamepad { pad } else { desk };
        let key = *slots.iter().flatten().next()?;
        Some(match control.needs_shift() && !key.is_gamepad() {
            true => format!("{}+{}", self.key_name(InputKey::ShiftLeft), self.key_name(key)),
            false => self.key_name(key),
        })
    }

    /// For each row of controls and the key of a text: their keys' names, and the text. Those that
    /// the device in use has no key for are left out.
    pub fn key_hints(&self, rows: &[(&[BindableAction], &'a str)]) -> Vec<(String, &'a str)> {
        let bound = rows.iter().filter_map(|(controls, text)| {
            let names: Option<Vec<String>> =
                controls.iter().map(|it| self.binding_name(*it)).collect();
            Some((names?.join(" "), self.language.text(text)))
        });
        bound.collect()
    }

    /// For a key that cannot be rebound.
    pub fn fixed_key_name(&self, keyboard: InputKey, gamepad: InputKey) -> String {
        self.key_name(if self.device == InputDeviceKind::Gamepad { gamepad } else { keyboard })
    }
}
