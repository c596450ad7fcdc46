//! What differs between operating systems and no library hides. Each function exists on all of them.

pub mod signals;
#[cfg(not(windows))]
mod unix;
#[cfg(feature = "client")]
pub mod window;
#[cfg(windows)]
mod windows;

#[cfg(not(windows))]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// Where the user sees a command's output and its errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommandOutputTarget {
    Window,
    Terminal,
}
