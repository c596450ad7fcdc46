//! The system's ways of asking the game to end, which it does as if it had been told to quit.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

use super::QuitSignals;

/// As a shell reports a program that was interrupted.
const INTERRUPTED_EXIT_CODE: i32 = 130;

static IS_QUIT_REQUESTED: AtomicBool = AtomicBool::new(false);

pub fn is_quit_requested() -> bool {
    IS_QUIT_REQUESTED.load(Ordering::Relaxed)
}

fn request_quit() {
    IS_QUIT_REQUESTED.store(true, Ordering::Relaxed);
}

/// A third ends the process at once. A second does not, since a wrapper may pass on one that came to both.
pub fn install_handlers() -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let mut signals = runtime.block_on(async { QuitSignals::new(request_quit) })?;
    std::thread::spawn(move || {
        for _ in 0..3 {
            runtime.block_on(signals.next());
            request_quit();
        }
        std::process::exit(INTERRUPTED_EXIT_CODE)
    });
    Ok(())
}
