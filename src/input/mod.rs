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

pub use action::InputAction;
pub use controls::{InputSource, PlayerInput};
#[cfg(feature = "client")]
pub use couch::{LocalPlayerPadEvent, SplitScreenCapacity};
#[cfg(feature = "client")]
pub use gamepad::Gamepads;
#[cfg(feature = "client")]
pub use mouse::MouseEchoFilter;
#[cfg(feature = "client")]
pub use nav::{MenuInput, MenuInputRepeater};
