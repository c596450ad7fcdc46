//! Runs all work on a world's file on a thread of its own, so that no tick waits for the disk.

use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::JoinHandle;

use anyhow::{Result, anyhow};

use super::WorldFileHandle;
use crate::base::trace::{self, SpanKind};

const STOPPED: &str = "the thread that saves has stopped";

type SaveJob = Box<dyn FnOnce(&mut WorldFileHandle) + Send>;

/// A handle to the result of one job.
pub struct SaveJobHandle<T>(Receiver<Result<T>>);

impl<T> SaveJobHandle<T> {
    pub fn poll(&self) -> Option<Result<T>> {
        match self.0.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(anyhow!(STOPPED))),
        }
    }

    pub fn wait(&self) -> Result<T> {
        let _span = trace::span(SpanKind::Save);
        self.0.recv().unwrap_or_else(|_| Err(anyhow!(STOPPED)))
    }
}

/// The thread runs jobs in the order that they were submitted. Dropping it waits for them all.
pub struct SaveThread {
    jobs: Option<Sender<SaveJob>>,
    notice_sender: Sender<String>,
    notices: Receiver<String>,
    thread: Option<JoinHandle<()>>,
}

/// Linux may run a thread that it wakes at once, on the waker's core, which would put a whole save into
/// the tick. A batch thread waits its turn, and still gets its fair share.
#[cfg(target_os = "linux")]
fn use_batch_scheduling() {
    use thread_priority::{NormalThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy};
    let policy = ThreadSchedulePolicy::Normal(NormalThreadSchedulePolicy::Batch);
    let thread = thread_priority::thread_native_id();
    thread_priority::set_thread_priority_and_policy(
        thread,
        ThreadPriority::Os(Default::default()),
        policy,
    )
    .ok();
}

impl SaveThread {
    pub fn start(mut file: WorldFileHandle) -> Result<Self> {
        let (jobs, queue) = channel::<SaveJob>();
        let work = move || {
            #[cfg(target_os = "linux")]
            use_batch_scheduling();
            for job in queue {
                let _span = trace::span(SpanKind::Save);
                job(&mut file);
            }
        };
        let thread = trace::spawn("saver", work)?;
        let (notice_sender, notices) = channel();
        Ok(Self { jobs: Some(jobs), notice_sender, notices, thread: Some(thread) })
    }

    /// Queues a job, and returns at once.
    pub fn submit<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut WorldFileHandle) -> Result<T> + Send + 'static,
    ) -> SaveJobHandle<T> {
        let (reply, result) = channel();
        let notices = self.notice_sender.clone();
        let job = Box::new(move |file: &mut WorldFileHandle| {
            let outcome = job(file);
            for notice in file.notices.drain(..) {
                notices.send(notice).ok();
            }
            reply.send(outcome).ok();
        });
        // If the thread has stopped, the handle reports it.
        if let Some(jobs) = &self.jobs {
            jobs.send(job).ok();
        }
        SaveJobHandle(result)
    }

    /// Drains the notices for the host that finished jobs have left.
    pub fn notices(&self) -> impl Iterator<Item = String> {
        self.notices.try_iter()
    }
}

impl Drop for SaveThread {
    fn drop(&mut self) {
        // Closing the queue ends the thread once it has run every job.
        self.jobs = None;
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}
