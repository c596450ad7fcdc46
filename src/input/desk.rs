//! The window's keys and mouse buttons, as the settings name them.

use winit::event::MouseButton;
use winit::keyboard::PhysicalKey;

use crate::settings::Key;

pub fn key(physical: PhysicalKey) -> Option<Key> {
    let PhysicalKey::Code(code) = physical else { return None };
    // Both take their names from the same standard.
    format!("{code:?}").parse().ok()
}

pub fn button(button: MouseButton) -> Option<Key> {
    Some(match button {
        MouseButton::Left => Key::MouseLeft,
        MouseButton::Right => Key::MouseRight,
        MouseButton::Middle => Key::MouseMiddle,
        MouseButton::Back => Key::MouseBack,
        MouseButton::Forward => Key::MouseForward,
        MouseButton::Other(_) => return None,
    })
}

#[cfg(test)]
mod tests {
    use winit::keyboard::KeyCode as Code;

    use super::*;

    #[test]
    fn each_family_of_keys_has_the_same_names_on_both_sides() {
        let codes = [Code::KeyW, Code::Digit7, Code::F10, Code::ShiftLeft, Code::Numpad4, Code::Fn];
        let keys = [Key::KeyW, Key::Digit7, Key::F10, Key::ShiftLeft, Key::Numpad4].map(Some);
        assert_eq!(codes.map(|code| key(code.into()))[..], [&keys[..], &[None]].concat());
    }
}
