//! The thread that drives a socket, so that a connection outlives a frame or a tick that stalls.

use std::io;
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::runtime::Runtime;

/// A closing connection gets this long to tell its peer.
const CLOSE_GRACE: Duration = Duration::from_millis(15);

/// A thread that runs one async task. Dropping it waits for the task to end.
pub struct NetworkThread(Option<JoinHandle<()>>);

impl NetworkThread {
    pub fn runtime() -> io::Result<Runtime> {
        tokio::runtime::Builder::new_current_thread().enable_io().enable_time().build()
    }

    pub fn start(
        runtime: Runtime,
        task: impl Future<Output = ()> + Send + 'static,
    ) -> io::Result<Self> {
        let thread = std::thread::Builder::new().name("network".to_owned()).spawn(move || {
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
