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

impl Voice<'_> {
    pub fn key_name(&self, key: Key) -> String {
        let code = key.to_string();
        let plain = || ["Key", "Digit", "Pad"].iter().find_map(|kind| code.strip_prefix(kind));
        self.language.find(&format!("key.{code}")).or_else(plain).unwrap_or(&code).to_owned()
    }

    /// The key of `control` on the device in use, if it has one there.
    pub fn hint(&self, control: Control) -> Option<String> {
        let (desk, pad) = self.bindings[control].0.split_at(Binding::PAD_SLOT);
        let slots = if self.device == Device::Gamepad { pad } else { desk };
        slots.iter().flatten().next().map(|key| self.key_name(*key))
    }

    /// For a key that cannot be rebound.
    pub fn either(&self, keyboard: Key, gamepad: Key) -> String {
        self.key_name(if self.device == Device::Gamepad { gamepad } else { keyboard })
    }
}
