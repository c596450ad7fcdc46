//! Writing to something that may stop taking what it is given: a pipe, a terminal or a disk.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A reader that takes nothing for this long is not waited for.
const STALL_TIMEOUT: Duration = Duration::from_millis(500);
/// The writer is seen to be getting on after each part of this size.
const CHUNK_BYTES: usize = 64 << 10;

#[derive(Default)]
struct WriteQueue {
    /// Each with how many were dropped just after it.
    entries: VecDeque<(Vec<u8>, usize)>,
    bytes: usize,
    /// When the write that is under way began.
    writing_since: Option<Instant>,
}

/// Entries are written in order by a thread of its own. Past a limit they are dropped whole, so
/// giving it one never waits.
#[derive(Clone)]
pub struct BackgroundWriter {
    shared: Arc<(Mutex<WriteQueue>, Condvar)>,
    max_bytes: usize,
}

impl BackgroundWriter {
    /// `tell_of_gap` is called with the sink and a count, at each place where entries were dropped.
    pub fn start<Sink: Write + Send + 'static>(
        mut sink: Sink,
        max_bytes: usize,
        tell_of_gap: fn(&mut Sink, usize),
    ) -> io::Result<Self> {
        let outlet = Self { shared: Arc::default(), max_bytes };
        let writer = outlet.clone();
        std::thread::Builder::new().name("outlet".to_owned()).spawn(move || {
            loop {
                let (entry, dropped) = writer.next_entry();
                for part in entry.chunks(CHUNK_BYTES) {
                    writer.lock_queue().writing_since = Some(Instant::now());
                    sink.write_all(part).ok();
                }
                if dropped > 0 {
                    tell_of_gap(&mut sink, dropped);
                }
            }
        })?;
        Ok(outlet)
    }

    fn lock_queue(&self) -> MutexGuard<'_, WriteQueue> {
        self.shared.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next_entry(&self) -> (Vec<u8>, usize) {
        let mut queue = self.lock_queue();
        queue.writing_since = None;
        self.shared.1.notify_all();
        loop {
            if let Some(next) = queue.entries.pop_front() {
                queue.bytes -= next.0.len();
                queue.writing_since = Some(Instant::now());
                return next;
            }
            queue = self.shared.1.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
    }

    pub fn send(&self, entry: Vec<u8>) {
        let mut queue = self.lock_queue();
        if queue.bytes < self.max_bytes {
            queue.bytes += entry.len();
            queue.entries.push_back((entry, 0));
            self.shared.1.notify_all();
        } else if let Some((_, dropped)) = queue.entries.back_mut() {
            *dropped += 1;
        }
    }

    /// Waits until all has been written, unless the reader has stopped.
    pub fn wait_until_written(&self) {
        let mut queue = self.lock_queue();
        while !queue.entries.is_empty() || queue.writing_since.is_some() {
            let waited = queue.writing_since.map_or(Duration::ZERO, |since| since.elapsed());
            let Some(left) = STALL_TIMEOUT.checked_sub(waited) else { return };
            queue =
                self.shared.1.wait_timeout(queue, left).unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

/// Each write is one entry.
impl Write for BackgroundWriter {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        self.send(entry.to_vec());
        Ok(entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};

    use super::*;

    #[test]
    fn what_nobody_reads_is_dropped_whole_and_counted() {
        const LINES: usize = 100_000;
        let (reader, writer) = io::pipe().unwrap();
        let tell = |pipe: &mut io::PipeWriter, count| writeln!(pipe, "-{count}").unwrap();
        let outlet = BackgroundWriter::start(writer, 1000, tell).unwrap();
        for number in 0..LINES {
            outlet.send(format!("{number}\n").into_bytes());
        }
        let mut next = 0;
        let mut gaps = 0;
        let mut lines = BufReader::new(reader).lines().map(Result::unwrap);
        while next < LINES {
            let line = lines.next().unwrap();
            if let Some(count) = line.strip_prefix('-') {
                next += count.parse::<usize>().unwrap();
                gaps += 1;
            } else {
                assert_eq!(line, next.to_string());
                next += 1;
            }
        }
        assert!(next == LINES && gaps > 0);
    }
}
