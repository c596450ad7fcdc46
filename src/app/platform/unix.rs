//! Linux and macOS, which need little of what Windows does.

use std::io::{self, IsTerminal};

use nix::sys::signal::{SIGHUP, SIGXFSZ, SigSet};
use tokio::signal::unix::{Signal, SignalKind, signal};

use super::CommandOutputTarget;

/// Must be called before any thread starts, since threads inherit the signal mask.
pub fn prepare_process(_: CommandOutputTarget) {
    // With this blocked, a write past the file size limit fails instead of ending the process.
    SigSet::from(SIGXFSZ).thread_block().ok();
}

/// Does nothing, since the error is on standard error and in the log already.
pub fn show_fatal_error(_: &str) {}

/// Listens for SIGINT, SIGTERM and SIGHUP.
pub struct QuitSignals([Signal; 3]);

impl QuitSignals {
    /// `_on_log_off` is not needed, since a session ends with SIGTERM here.
    pub fn new(_on_log_off: fn()) -> io::Result<Self> {
        let hangup = if is_under_nohup() { SignalKind::terminate() } else { SignalKind::hangup() };
        Ok(Self([
            signal(SignalKind::interrupt())?,
            signal(SignalKind::terminate())?,
            signal(hangup)?,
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

/// Whether the process was started with SIGHUP ignored, in which case it must stay ignored.
fn is_under_nohup() -> bool {
    // Asking `sigaction` needs `unsafe`, and only Linux has `/proc`. Elsewhere the sign is that `nohup`
    // takes standard error off the terminal.
    let Ok(status) = std::fs::read_to_string("/proc/self/status") else {
        return !io::stderr().is_terminal();
    };
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = ignored.and_then(|hex| u64::from_str_radix(hex.trim(), 16).ok()).unwrap_or(0);
    mask & (1 << (SIGHUP as i32 - 1)) != 0
}

/// winit lets the pointer go by itself here.
pub fn free_pointer() {}

pub fn can_list_video_modes(_monitor: &str) -> bool {
    true
}

pub fn accepts_video_mode(_monitor: &str, _size: [u32; 2], _hertz: u32) -> bool {
    true
}
