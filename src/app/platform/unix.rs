//! Linux and macOS, which need little of what Windows does.

use std::io::{self, IsTerminal};

use nix::sys::signal::{SIGXFSZ, SigSet};
use tokio::signal::unix::{Signal, SignalKind, signal};

use super::Interface;

/// Call it before any thread starts.
pub fn prepare_process(_: Interface) {
    // Past a limit on the size of files, a write then fails, where it would have ended the process.
    SigSet::from(SIGXFSZ).thread_block().ok();
}

/// The error is on standard error and in the log already.
pub fn show_fatal_error(_: &str) {}

/// SIGINT, SIGTERM and a closing terminal.
pub struct QuitSignals([Signal; 3]);

impl QuitSignals {
    /// `_on_log_off` is not needed, since a session ends with SIGTERM here.
    pub fn new(_on_log_off: fn()) -> io::Result<Self> {
        // `nohup` takes standard error off the terminal, and a hangup must then stay ignored.
        let third =
            if io::stderr().is_terminal() { SignalKind::hangup() } else { SignalKind::terminate() };
        Ok(Self([
            signal(SignalKind::interrupt())?,
            signal(SignalKind::terminate())?,
            signal(third)?,
        ]))
    }

    pub async fn next(&mut self) {
        let [interrupt, terminate, hangup] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    }
}

/// winit lets the pointer go by itself here.
pub fn free_pointer() {}

pub fn can_list_video_modes(_monitor: &str) -> bool {
    true
}

pub fn accepts_video_mode(_monitor: &str, _size: [u32; 2], _hertz: u32) -> bool {
    true
}
