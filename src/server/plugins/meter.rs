//! What a plugin may use, and stopping a call that uses more.
//!
//! Time is processor time, so a busy machine switches no plugin off.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use super::bridge::lock;
use crate::base::{TICKS_PER_SECOND, TokenBucket};

const MAX_STEPS_PER_TICK: u64 = 500_000;
/// A budget earns this much processor time in each tick, and can save up to the maximum.
const MS_PER_TICK: f32 = 4.0;
const MAX_SAVED_MS: f32 = 50.0;
/// Commands save up less once one has passed a limit, since a player can type it again and again.
const MAX_SAVED_ON_PROBATION_MS: f32 = 16.0;
/// A script's top level gets more, since it runs only at a start or a `reload`.
const MAX_START_MS: f32 = 1000.0;
const MAX_MEBIBYTES: i64 = 256;
/// The processor's clock and the memory take system calls, so they are read only this often.
const TIME_BETWEEN_READINGS: Duration = Duration::from_millis(1);

#[derive(Clone, Copy)]
pub struct PluginBudget {
    /// The steps taken in this tick.
    steps: u64,
    milliseconds: TokenBucket,
}

impl PluginBudget {
    pub const FULL: Self = Self::new(MAX_SAVED_MS);
    pub const STARTUP: Self = Self::new(MAX_START_MS);

    const fn new(saved_ms: f32) -> Self {
        Self {
            steps: 0,
            milliseconds: TokenBucket::new(MS_PER_TICK * TICKS_PER_SECOND as f32, saved_ms),
        }
    }

    /// The budget for commands after one has passed a limit. It starts empty.
    pub fn on_probation() -> Self {
        let mut budget = Self::new(MAX_SAVED_ON_PROBATION_MS);
        budget.milliseconds.charge(MAX_SAVED_ON_PROBATION_MS);
        budget
    }

    pub fn begin_tick(&mut self) {
        self.steps = 0;
        self.milliseconds.refill();
    }
}

/// Why a call was stopped.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum PluginLimitError {
    #[error("it took over {MAX_STEPS_PER_TICK} steps in one tick; look for a loop that never ends")]
    Steps,
    #[error(
        "it used up its time, which is {MS_PER_TICK} ms a tick and up to {MAX_SAVED_MS} ms at once; look for a loop that never ends, or spread its steps over timers"
    )]
    Time,
    #[error("it holds over {MAX_MEBIBYTES} MiB of memory")]
    Memory,
}

/// Measures one plugin's calls. Its thread and the server's share this, and never run at once.
pub struct PluginMeter(Mutex<PluginUsage>);

struct PluginUsage {
    /// The budget of the call under way.
    budget: PluginBudget,
    /// The last line that the script ran in this call.
    line: Option<usize>,
    last_read_at: Instant,
    /// The processor time that the plugin's thread had used at the last reading.
    thread_time: Duration,
    /// The process's memory at the last reading in this call.
    resident_bytes: Option<i64>,
    /// The bytes by which the process has grown while this plugin ran. This finds what closures
    /// hold, which the engine cannot measure.
    memory_growth: i64,
}

impl PluginUsage {
    fn charge_time(&mut self, time: Duration) {
        self.budget.milliseconds.charge(time.as_secs_f32() * 1000.0);
    }

    /// Call this only on the plugin's thread, whose clock it reads.
    fn read_clock(&mut self) {
        let before = std::mem::replace(&mut self.thread_time, ThreadTime::now().as_duration());
        self.charge_time(self.thread_time.saturating_sub(before));
        self.last_read_at = Instant::now();
    }

    fn read_memory(&mut self) {
        let resident = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as i64);
        let before = self.resident_bytes.replace(resident).unwrap_or(resident);
        self.memory_growth = (self.memory_growth + resident - before).max(0);
    }
}

impl Default for PluginMeter {
    fn default() -> Self {
        Self(Mutex::new(PluginUsage {
            budget: PluginBudget::FULL,
            line: None,
            last_read_at: Instant::now(),
            thread_time: Duration::ZERO,
            resident_bytes: None,
            memory_growth: 0,
        }))
    }
}

impl PluginMeter {
    pub fn begin_call(&self, budget: PluginBudget) {
        let mut usage = lock(&self.0);
        usage.budget = budget;
        usage.line = None;
        usage.resident_bytes = None;
        usage.last_read_at = Instant::now();
    }

    /// Call this on the plugin's thread.
    pub fn end_call(&self) {
        lock(&self.0).read_clock();
    }

    /// What is left of the last call's budget.
    pub fn budget(&self) -> PluginBudget {
        lock(&self.0).budget
    }

    pub fn charge(&self, steps: u64) {
        lock(&self.0).budget.steps += steps;
    }

    /// Runs `work` on the server's thread, and charges its time to the plugin.
    pub fn time(&self, work: impl FnOnce()) {
        let began = ThreadTime::now();
        work();
        lock(&self.0).charge_time(began.elapsed());
    }

    pub fn line(&self) -> Option<usize> {
        lock(&self.0).line
    }

    pub fn reach_line(&self, line: usize) {
        lock(&self.0).line = Some(line);
    }

    /// Counts a step, on the plugin's thread. Returns why the script must stop, if it must.
    pub fn step(&self) -> Option<PluginLimitError> {
        let mut usage = lock(&self.0);
        usage.budget.steps += 1;
        if usage.last_read_at.elapsed() >= TIME_BETWEEN_READINGS {
            usage.read_clock();
            usage.read_memory();
        }
        if usage.memory_growth >> 20 > MAX_MEBIBYTES {
            Some(PluginLimitError::Memory)
        } else if usage.budget.steps > MAX_STEPS_PER_TICK {
            Some(PluginLimitError::Steps)
        } else if usage.budget.milliseconds.available() == 0.0 {
            Some(PluginLimitError::Time)
        } else {
            None
        }
    }
}
