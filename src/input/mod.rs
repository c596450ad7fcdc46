//! From keys, mice and gamepads to actions, and from actions to one `Command` a tick.

mod action;
#[cfg(feature = "client")]
pub mod bindings;
mod controls;
#[cfg(feature = "client")]
mod gamepad;
#[cfg(feature = "client")]
mod mouse;

pub use action::Action;
pub use controls::{Controls, Source};
#[cfg(feature = "client")]
pub use gamepad::Gamepads;
#[cfg(feature = "client")]
pub use mouse::EchoFilter;
