//! The system's ways of asking the game to end, which it does as if it had been told to quit.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

use super::platform::QuitSignals;

/// As a shell reports a program that was interrupted.
const INTERRUPTED: i32 = 130;

static HAS_COME: AtomicBool = AtomicBool::new(false);

pub fn ask_to_quit() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}

fn hear() {
    HAS_COME.store(true, Ordering::Relaxed);
}

/// A third ends the process at once. A second does not, since a wrapper may pass on one that came to both.
pub fn watch() -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let mut signals = runtime.block_on(async { QuitSignals::new(hear) })?;
    std::thread::spawn(move || {
        for _ in 0..3 {
            runtime.block_on(signals.next());
            hear();
        }
        std::process::exit(INTERRUPTED)
    });
    Ok(())
}
