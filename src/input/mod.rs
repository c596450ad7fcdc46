//! Turns keys, mice and gamepads into actions, and actions into one `PlayerCommand` a tick.

mod action;
#[cfg(feature = "client")]
mod gamepad;
#[cfg(feature = "client")]
mod gamepad_assignments;
#[cfg(feature = "client")]
mod gamepad_state;
mod key_handling;
#[cfg(feature = "client")]
mod menu_input;
#[cfg(feature = "client")]
mod mouse_echo;
mod player_input;
#[cfg(feature = "client")]
pub mod window_keys;

pub use action::InputAction;
#[cfg(feature = "client")]
pub use gamepad::Gamepads;
#[cfg(feature = "client")]
pub use gamepad_assignments::{LocalPlayerPadEvent, LocalPlayerSlots};
#[cfg(feature = "client")]
pub use menu_input::{MenuInput, MenuInputRepeater};
#[cfg(feature = "client")]
pub use mouse_echo::MouseEchoFilter;
pub use player_input::{ActionHoldSource, LocalInputState};
