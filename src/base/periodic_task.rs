use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;

use super::trace::{self, SpanKind};

const INTERVAL: Duration = Duration::from_secs(1);

type TaskFn = Mutex<dyn FnMut() -> Result<()> + Send>;

/// Work that is done every second on a thread of its own, and once more when it is dropped.
///
/// It suits writing a file if that has changed: no tick waits for it, and a failure is tried again.
pub struct PeriodicTask {
    work: Arc<TaskFn>,
    failures: Receiver<String>,
    /// Dropping this sender ends the thread.
    _stop: Sender<()>,
}

fn run_task(work: &TaskFn) -> Result<()> {
    let _span = trace::span(SpanKind::Save);
    work.lock().unwrap_or_else(PoisonError::into_inner)()
}

impl PeriodicTask {
    pub fn start(work: impl FnMut() -> Result<()> + Send + 'static) -> Result<Self> {
        let work: Arc<TaskFn> = Arc::new(Mutex::new(work));
        let (stop, stopped) = channel();
        let (report, failures) = channel();
        let shared = work.clone();
        trace::spawn("chore", move || {
            let mut was_failing = false;
            while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let outcome = run_task(&shared);
                if let Err(error) = &outcome
                    && !was_failing
                {
                    report.send(format!("{error:#}; it will be tried again")).ok();
                }
                was_failing = outcome.is_err();
            }
        })?;
        Ok(Self { work, failures, _stop: stop })
    }

    pub fn run_now(&self) -> Result<()> {
        run_task(&self.work)
    }

    /// Drains the error messages. Consecutive failures are reported once.
    pub fn failures(&self) -> impl Iterator<Item = String> {
        self.failures.try_iter()
    }
}

impl Drop for PeriodicTask {
    fn drop(&mut self) {
        self.run_now().ok();
    }
}
