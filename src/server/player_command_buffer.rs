//! The jitter buffer for a client's commands.
//!
//! Commands arrive in bursts and run at one a tick, so that others see an even walk. A late one
//! lengthens the queue for those behind it, and any length that turns out not to be needed is
//! worked off.

use std::collections::VecDeque;

use crate::base::{TICKS_PER_SECOND, TokenBucket};
use crate::sim::PlayerCommand;

/// A client earns one command a tick, and may save up this many to catch up after a stall.
const MAX_CATCH_UP_COMMANDS: f32 = 15.0;
/// No command is made to wait behind more than this many, as long as the rate limit allows.
const MAX_BUFFERED: usize = 6;
const MAX_QUEUE_LENGTH: usize = 32;
/// The queue is measured over this many ticks. Any length that it had all that time is surplus.
const WATCH_TICKS: u32 = 2 * TICKS_PER_SECOND;
const MAX_STARVED_TICKS: u32 = TICKS_PER_SECOND;

pub struct PlayerCommandBuffer {
    /// The sequence number of the last command that ran.
    pub acknowledged: u32,
    queue: VecDeque<PlayerCommand>,
    rate_limit: TokenBucket,
    /// The number of commands that may still run in this tick.
    due: usize,
    ticks_watched: u32,
    /// The fewest and the most commands that have waited behind the next, in the ticks watched.
    min_waiting: usize,
    max_waiting: usize,
    ticks_starved: u32,
}

impl Default for PlayerCommandBuffer {
    fn default() -> Self {
        Self {
            acknowledged: 0,
            queue: VecDeque::new(),
            rate_limit: TokenBucket::new(TICKS_PER_SECOND as f32, MAX_CATCH_UP_COMMANDS),
            due: 0,
            ticks_watched: 0,
            min_waiting: usize::MAX,
            max_waiting: 0,
            ticks_starved: 0,
        }
    }
}

impl PlayerCommandBuffer {
    /// Queues a command in order of sequence number. A repeat is ignored.
    pub fn insert(&mut self, command: PlayerCommand) {
        if command.sequence > self.acknowledged
            && let Err(index) =
                self.queue.binary_search_by_key(&command.sequence, |queued| queued.sequence)
        {
            self.queue.insert(index, command);
            self.skip(self.queue.len().saturating_sub(MAX_QUEUE_LENGTH));
        }
    }

    /// Decides how many commands run in this tick. Call it after the tick's inserts.
    pub fn schedule(&mut self) {
        self.rate_limit.refill();
        self.ticks_starved =
            if self.queue.is_empty() { self.ticks_starved.saturating_add(1) } else { 0 };
        let waiting = self.queue.len().saturating_sub(1);
        self.min_waiting = self.min_waiting.min(waiting);
        self.max_waiting = self.max_waiting.max(waiting);
        self.due = 1 + waiting.saturating_sub(MAX_BUFFERED);
        self.ticks_watched += 1;
        if self.ticks_watched == WATCH_TICKS {
            // A link with any jitter keeps one command in reserve.
            let spare = usize::from(self.max_waiting > self.min_waiting);
            self.due = self.due.max(1 + self.min_waiting.saturating_sub(spare));
            // Commands beyond the rate limit are dropped, or they would delay all that follow.
            self.skip((1 + self.min_waiting).saturating_sub(self.rate_limit.available() as usize));
            self.ticks_watched = 0;
            self.min_waiting = usize::MAX;
            self.max_waiting = 0;
        }
    }

    fn skip(&mut self, count: usize) {
        let mut skipped = self.queue.drain(..count.min(self.queue.len()));
        if let Some(last) = skipped.next_back() {
            self.acknowledged = last.sequence;
        }
    }

    pub fn next(&mut self) -> Option<PlayerCommand> {
        self.due = self.due.checked_sub(1)?;
        let command = self.queue.pop_front_if(|_| self.rate_limit.try_take())?;
        self.acknowledged = command.sequence;
        Some(command)
    }

    /// Whether the client has gone quiet. One that has sent no command yet is loading the map.
    pub fn is_starved(&self) -> bool {
        self.acknowledged > 0 && self.ticks_starved > MAX_STARVED_TICKS
    }
}
