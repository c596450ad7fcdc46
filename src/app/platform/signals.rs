//! Termination signals. They only set a flag, so the game saves and ends as it does on `quit`.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

use super::QuitSignals;

/// A shell reports this code for a program that was interrupted.
const INTERRUPTED_EXIT_CODE: i32 = 130;

static IS_QUIT_REQUESTED: AtomicBool = AtomicBool::new(false);

pub fn is_quit_requested() -> bool {
    IS_QUIT_REQUESTED.load(Ordering::Relaxed)
}

fn request_quit() {
    IS_QUIT_REQUESTED.store(true, Ordering::Relaxed);
}

/// The third signal ends the process at once. The second does not, since a wrapper may forward a
/// signal that the game has also received.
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
