//! How the interface words things: the language, and the names of the player's keys.

use crate::content::Language;
use crate::settings::{Binding, Bindings, Control, Key};

/// Whose buttons the hints name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    #[default]
    Keyboard,
    Gamepad,
}

#[derive(Clone, Copy)]
pub struct Voice<'a> {
    pub language: &'a Language,
    pub bindings: &'a Bindings,
    pub device: Device,
}

impl<'a> Voice<'a> {
    pub fn key_name(&self, key: Key) -> String {
        let code = key.to_string();
        let plain = || ["Key", "Digit", "Pad"].iter().find_map(|kind| code.strip_prefix(kind));
        self.language.find(&format!("key.{code}")).or_else(plain).unwrap_or(&code).to_owned()
    }

    /// The key of `control` on the device in use, if it has one there.
    pub fn hint(&self, control: Control) -> Option<String> {
        let (desk, pad) = self.bindings[control].0.split_at(Binding::PAD_SLOT);
        let slots = if self.device == Device::Gamepad { pad } else { desk };
        let key = *slots.iter().flatten().next()?;
        Some(match control.needs_shift() && !key.is_on_pad() {
            true => format!("{}+{}", self.key_name(Key::ShiftLeft), self.key_name(key)),
            false => self.key_name(key),
        })
    }

    /// For each row of controls and the key of a text: their keys' names, and the text. Those that
    /// the device in use has no key for are left out.
    pub fn hints(&self, rows: &[(&[Control], &'a str)]) -> Vec<(String, &'a str)> {
        let bound = rows.iter().filter_map(|(controls, text)| {
            let names: Option<Vec<String>> = controls.iter().map(|it| self.hint(*it)).collect();
            Some((names?.join(" "), self.language.say(text)))
        });
        bound.collect()
    }

    /// For a key that cannot be rebound.
    pub fn either(&self, keyboard: Key, gamepad: Key) -> String {
        self.key_name(if self.device == Device::Gamepad { gamepad } else { keyboard })
    }
}
