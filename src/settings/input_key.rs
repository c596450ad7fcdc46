use strum::{Display, EnumString, VariantArray, VariantNames};

/// Anything that can be pressed. A keyboard's keys go by position and not by letter, under the
/// names of the W3C's `code` values: `KeyW` is the one that says W on a US keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[derive(Display, EnumString, VariantNames, VariantArray)]
#[strum(ascii_case_insensitive)]
#[rustfmt::skip]
pub enum InputKey {
    KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM,
    KeyN, KeyO, KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ,
    Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    Backquote, Minus, Equal, BracketLeft, BracketRight, Backslash, Semicolon, Quote,
    Comma, Period, Slash, IntlBackslash, IntlRo, IntlYen,
    Escape, Tab, CapsLock, Space, Enter, Backspace, ContextMenu,
    ShiftLeft, ShiftRight, ControlLeft, ControlRight, AltLeft, AltRight,
    Insert, Delete, Home, End, PageUp, PageDown, PrintScreen, ScrollLock, Pause,
    ArrowUp, ArrowDown, ArrowLeft, ArrowRight,
    Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9,
    NumpadAdd, NumpadSubtract, NumpadMultiply, NumpadDivide, NumpadDecimal, NumpadEnter,
    MouseLeft, MouseRight, MouseMiddle, MouseBack, MouseForward, WheelUp, WheelDown,
    PadA, PadB, PadX, PadY, PadLB, PadRB, PadLT, PadRT, PadLS, PadRS,
    PadUp, PadDown, PadLeft, PadRight, PadBack, PadStart,
    PadLBA, PadLBB, PadLBX, PadLBY, PadLBRB, PadLBLS, PadLBRS, PadLBUp, PadLBDown, PadLBBack,
}

impl InputKey {
    pub fn is_gamepad(self) -> bool {
        self >= Self::PadA
    }

    /// Returns the chord that a gamepad's button makes with LB. The triggers, and left and right, stay
    /// themselves, so that one can fire and lean while holding one's breath.
    #[must_use]
    pub fn with_lb(self) -> Self {
        match self {
            Self::PadA => Self::PadLBA,
            Self::PadB => Self::PadLBB,
            Self::PadX => Self::PadLBX,
            Self::PadY => Self::PadLBY,
            Self::PadRB => Self::PadLBRB,
            Self::PadLS => Self::PadLBLS,
            Self::PadRS => Self::PadLBRS,
            Self::PadUp => Self::PadLBUp,
            Self::PadDown => Self::PadLBDown,
            Self::PadBack => Self::PadLBBack,
            other => other,
        }
    }

    /// Such a key can never be bound, so that the menu can always be reached.
    pub fn opens_menu(self) -> bool {
        matches!(self, Self::Escape | Self::PadStart)
    }
}
