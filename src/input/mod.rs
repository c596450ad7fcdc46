//! From keys, mice and gamepads to actions, and from actions to one `Command` a tick.

mod action;
mod controls;
#[cfg(feature = "client")]
mod couch;
#[cfg(feature = "client")]
pub mod desk;
#[cfg(feature = "client")]
mod gamepad;
#[cfg(feature = "client")]
mod mouse;
#[cfg(feature = "client")]
mod nav;
#[cfg(feature = "client")]
mod pad;
mod pressing;

pub use action::Action;
pub use controls::{Controls, Source};
#[cfg(feature = "client")]
pub use couch::{PadNews, Seating};
#[cfg(feature = "client")]
pub use gamepad::Gamepads;
#[cfg(feature = "client")]
pub use mouse::EchoFilter;
#[cfg(feature = "client")]
pub use nav::{Nav, Repeater};
