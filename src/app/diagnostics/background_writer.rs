//! Non-blocking writes to a sink that may stall: a pipe, a terminal or a disk.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::base::trace::{self, SpanKind};

/// A sink that accepts nothing for this long has stalled, and is not waited for.
const STALL_TIMEOUT: Duration = Duration::from_millis(500);
/// A long entry is written in chunks of this size, so that a slow sink is not taken for a stalled one.
const CHUNK_BYTES: usize = 64 << 10;

#[derive(Default)]
struct WriteQueue {
    /// Each entry, with the number of entries that were dropped just after it.
    entries: VecDeque<(Vec<u8>, usize)>,
    bytes: usize,
    /// The moment at which the write under way began.
    writing_since: Option<Instant>,
}

/// Writes entries in order on its own thread. Once the queue is full, entries are dropped whole, so
/// `send` never blocks.
#[derive(Clone)]
pub struct BackgroundWriter {
    queue: Arc<Mutex<WriteQueue>>,
    queue_changed: Arc<Condvar>,
    max_bytes: usize,
}

impl BackgroundWriter {
    /// `on_dropped` is called with the sink and a count, at each place where entries were dropped.
    pub fn start<Sink: Write + Send + 'static>(
        mut sink: Sink,
        max_bytes: usize,
        on_dropped: fn(&mut Sink, usize),
    ) -> io::Result<Self> {
        let handle = Self { queue: Arc::default(), queue_changed: Arc::default(), max_bytes };
        let writer = handle.clone();
        trace::spawn("writer", move || {
            loop {
                let (entry, dropped) = writer.next_entry();
                let _span = trace::span(SpanKind::Log);
                for chunk in entry.chunks(CHUNK_BYTES) {
                    writer.lock_queue().writing_since = Some(Instant::now());
                    sink.write_all(chunk).ok();
                }
                if dropped > 0 {
                    on_dropped(&mut sink, dropped);
                }
            }
        })?;
        Ok(handle)
    }

    fn lock_queue(&self) -> MutexGuard<'_, WriteQueue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next_entry(&self) -> (Vec<u8>, usize) {
        let mut queue = self.lock_queue();
        queue.writing_since = None;
        self.queue_changed.notify_all();
        loop {
            if let Some((entry, dropped)) = queue.entries.pop_front() {
                queue.bytes -= entry.len();
                queue.writing_since = Some(Instant::now());
                return (entry, dropped);
            }
            queue = self.queue_changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
    }

    pub fn send(&self, entry: Vec<u8>) {
        let mut queue = self.lock_queue();
        if queue.bytes < self.max_bytes {
            queue.bytes += entry.len();
            queue.entries.push_back((entry, 0));
            self.queue_changed.notify_all();
        } else if let Some((_, dropped)) = queue.entries.back_mut() {
            *dropped += 1;
        }
    }

    /// Waits until the queue has been written, unless the sink has stalled.
    pub fn wait_until_written(&self) {
        let mut queue = self.lock_queue();
        while !queue.entries.is_empty() || queue.writing_since.is_some() {
            let waited = queue.writing_since.map_or(Duration::ZERO, |since| since.elapsed());
            let Some(left) = STALL_TIMEOUT.checked_sub(waited) else { return };
            let woken = self.queue_changed.wait_timeout(queue, left);
            queue = woken.unwrap_or_else(PoisonError::into_inner).0;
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
        let on_dropped = |pipe: &mut io::PipeWriter, count| writeln!(pipe, "-{count}").unwrap();
        let handle = BackgroundWriter::start(writer, 1000, on_dropped).unwrap();
        for number in 0..LINES {
            handle.send(format!("{number}\n").into_bytes());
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
