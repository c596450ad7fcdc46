//! Converts winit's keys and mouse buttons to the keys that bindings name.

use winit::event::MouseButton;
use winit::keyboard::PhysicalKey;

use crate::settings::InputKey;

pub fn from_physical_key(physical: PhysicalKey) -> Option<InputKey> {
    let PhysicalKey::Code(code) = physical else { return None };
    // Both enums take their names from the W3C's `code` values.
    format!("{code:?}").parse().ok()
}

pub fn from_mouse_button(button: MouseButton) -> Option<InputKey> {
    Some(match button {
        MouseButton::Left => InputKey::MouseLeft,
        MouseButton::Right => InputKey::MouseRight,
        MouseButton::Middle => InputKey::MouseMiddle,
        MouseButton::Back => InputKey::MouseBack,
        MouseButton::Forward => InputKey::MouseForward,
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
        let keys = [
            InputKey::KeyW,
            InputKey::Digit7,
            InputKey::F10,
            InputKey::ShiftLeft,
            InputKey::Numpad4,
        ]
        .map(Some);
        assert_eq!(
            codes.map(|code| from_physical_key(code.into()))[..],
            [&keys[..], &[None]].concat()
        );
    }
}
