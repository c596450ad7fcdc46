//! From keys, mice and gamepads to actions, and from actions to one `Command` a tick.

mod action;
mod controls;
#[cfg(feature = "client")]
pub mod desk;
#[cfg(feature = "client")]
mod gamepad;
#[cfg(feature = "client")]
mod mouse;
#[cfg(feature = "client")]
mod nav;
mod pressing;

pub use action::Action;
pub use controls::{Controls, Source};
#[cfg(feature = "client")]
pub use gamepad::Gamepads;
#[cfg(feature = "client")]
pub use mouse::EchoFilter;
#[cfg(feature = "client")]
pub use nav::{Nav, Repeater};
