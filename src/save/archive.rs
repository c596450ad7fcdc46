//! Writes a world on a thread of its own, so that no tick waits for the disk.

use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Saved, WorldFile};
use crate::sim::{Arena, MapRecord};

const TIME_A_BACKUP: Duration = Duration::from_secs(5 * 60);
const STOPPED: &str = "the thread that saves has stopped";

type Outcome = Result<(), String>;

/// Tells how one save went.
pub struct Receipt(Receiver<Outcome>);

impl Receipt {
    pub fn poll(&self) -> Option<Outcome> {
        match self.0.try_recv() {
            Err(TryRecvError::Empty) => None,
            heard => Some(heard.unwrap_or(Err(STOPPED.to_owned()))),
        }
    }

    pub fn wait(&self) -> Outcome {
        self.0.recv().unwrap_or(Err(STOPPED.to_owned()))
    }
}

struct Job {
    arena: Arena,
    map: MapRecord,
    reply: Sender<Outcome>,
}

/// Dropping it waits for the last save, and for a backup of that.
pub struct Archive {
    /// Of the arenas that are not being played.
    pub shelf: Saved,
    jobs: Option<Sender<Job>>,
    thread: Option<JoinHandle<()>>,
}

impl Archive {
    pub fn start(file: WorldFile, saved: Saved) -> Result<Self> {
        let ((jobs, queue), shelf) = (channel(), saved.clone());
        let thread = std::thread::Builder::new()
            .name("saver".to_owned())
            .spawn(move || work(&file, saved, &queue))?;
        Ok(Self { shelf, jobs: Some(jobs), thread: Some(thread) })
    }

    /// Returns at once.
    pub fn save(&self, arena: Arena, map: MapRecord) -> Receipt {
        let (reply, receipt) = channel();
        // If the thread has gone, the receipt says so.
        self.jobs.as_ref().and_then(|jobs| jobs.send(Job { arena, map, reply }).ok());
        Receipt(receipt)
    }
}

impl Drop for Archive {
    fn drop(&mut self) {
        self.jobs = None;
        self.thread.take().map(JoinHandle::join);
    }
}

/// Saves that pile up behind a slow disk become one. A backup that fails is tried again after the next save.
fn work(file: &WorldFile, mut saved: Saved, queue: &Receiver<Job>) {
    let (mut backed_up, mut is_ahead_of_backup) = (None::<Instant>, false);
    while let Ok(first) = queue.recv() {
        let mut replies = Vec::new();
        for Job { arena, map, reply } in [first].into_iter().chain(queue.try_iter()) {
            saved.update(arena, map);
            replies.push(reply);
        }
        let outcome = file.write(&saved).map_err(|error| format!("{error:#}"));
        is_ahead_of_backup = outcome.is_ok();
        if is_ahead_of_backup
            && backed_up.is_none_or(|at| at.elapsed() >= TIME_A_BACKUP)
            && file.back_up().is_ok()
        {
            (backed_up, is_ahead_of_backup) = (Some(Instant::now()), false);
        }
        replies.iter().for_each(|reply| drop(reply.send(outcome.clone())));
    }
    if is_ahead_of_backup {
        file.back_up().ok();
    }
}
