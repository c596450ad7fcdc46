//! SIGINT, SIGTERM and a closing terminal, which ask the game to end as if it had been told to quit.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

/// As a shell reports a program that was interrupted.
const INTERRUPTED: i32 = 130;

static HAS_COME: AtomicBool = AtomicBool::new(false);

pub fn ask_to_quit() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}

/// A third ends the process at once. A second does not, since a wrapper may pass on one that came to both.
pub fn watch() -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let mut signals = runtime.block_on(async { Signals::new() })?;
    std::thread::spawn(move || {
        for _ in 0..3 {
            runtime.block_on(signals.next());
            HAS_COME.store(true, Ordering::Relaxed);
        }
        std::process::exit(INTERRUPTED)
    });
    Ok(())
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 3]);

#[cfg(unix)]
impl Signals {
    fn new() -> std::io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        // `nohup` takes standard error off the terminal, and a hangup must then stay ignored.
        let third = if std::io::IsTerminal::is_terminal(&std::io::stderr()) {
            SignalKind::hangup()
        } else {
            SignalKind::terminate()
        };
        Ok(Self([
            signal(SignalKind::interrupt())?,
            signal(SignalKind::terminate())?,
            signal(third)?,
        ]))
    }

    async fn next(&mut self) {
        let [interrupt, terminate, hangup] = &mut self.0;
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {}, _ = hangup.recv() => {} }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn new() -> std::io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) {
        self.0.recv().await;
    }
}
