//! The thread that drives a socket, so that a connection outlives a frame or a tick that stalls.

use std::cell::Cell;
use std::io;
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::runtime::Runtime;

use crate::base::trace::{self, OpenSpan, SpanKind};

/// A closing connection gets this long to tell its peer.
const CLOSE_GRACE: Duration = Duration::from_millis(15);

/// A thread that runs one async task. Dropping it waits for the task to end.
pub struct NetworkThread(Option<JoinHandle<()>>);

impl NetworkThread {
    pub fn runtime() -> io::Result<Runtime> {
        thread_local! {
            /// The runtime works from when it is woken until it next sleeps.
            static AWAKE: Cell<Option<OpenSpan>> = const { Cell::new(None) };
        }
        let mut builder = tokio::runtime::Builder::new_current_thread();
        builder.on_thread_unpark(|| AWAKE.set(Some(trace::span(SpanKind::Packets))));
        builder.on_thread_park(|| AWAKE.set(None));
        builder.enable_io().enable_time().build()
    }

    pub fn start(
        runtime: Runtime,
        task: impl Future<Output = ()> + Send + 'static,
    ) -> io::Result<Self> {
        let thread = trace::spawn("network", move || {
            runtime.block_on(async {
                task.await;
                tokio::time::sleep(CLOSE_GRACE).await;
            });
            // A DNS lookup that is still running must not delay the exit.
            runtime.shutdown_background();
        })?;
        Ok(Self(Some(thread)))
    }
}

impl Drop for NetworkThread {
    fn drop(&mut self) {
        if let Some(thread) = self.0.take() {
            thread.join().ok();
        }
    }
}
