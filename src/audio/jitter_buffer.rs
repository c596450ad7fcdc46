//! Puts each tick on its own sample.
//!
//! Ticks are evenly spaced in the game's time, but they run when a frame starts and are picked up
//! when the device asks for sound. Played on arrival, automatic fire would limp. So it is played
//! at one offset from its place in the game's time: the least that recent ticks arrived by.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use crate::base::TICKS_PER_SECOND;

const WINDOW_TICKS: u64 = 2 * TICKS_PER_SECOND as u64;
/// This many of the latest arrivals are played late, so that a hitch does not delay all that follows.
const IGNORED_OUTLIERS: usize = 2;
/// This leaves room for an arrival that is a little later than any so far.
const MARGIN_SECONDS: f64 = 0.0005;
/// Sounds within this many ticks of each other are one series, during which the offset never shrinks.
const SERIES_TICKS: u64 = 20;
/// No sound waits longer than this many seconds, however slow the frames.
const MAX_DELAY_SECONDS: f64 = 0.1;

pub struct AudioJitterBuffer {
    sample_rate: f64,
    /// For each recent arrival, its oldest tick, and the offset in seconds that would just have played that.
    arrivals: VecDeque<(u64, f64)>,
    /// Seconds from a tick's time in the game to its time in the device's stream.
    offset: f64,
    /// The tick of the last sound that was scheduled.
    last_scheduled: Option<u64>,
}

fn seconds_of(tick: u64) -> f64 {
    tick as f64 / f64::from(TICKS_PER_SECOND)
}

impl AudioJitterBuffer {
    pub fn new(sample_rate: u32) -> Self {
        let arrivals = VecDeque::with_capacity(WINDOW_TICKS as usize + 1);
        Self { sample_rate: sample_rate.into(), arrivals, offset: 0.0, last_scheduled: None }
    }

    /// Updates the offset for `ticks`, which have arrived together. `frame` is the next to be mixed.
    pub fn observe(&mut self, ticks: RangeInclusive<u64>, frame: u64) {
        let (first, last) = ticks.into_inner();
        let now = frame as f64 / self.sample_rate;
        self.arrivals.retain(|(tick, _)| tick + WINDOW_TICKS > first);
        self.arrivals.push_back((first, now - seconds_of(first)));

        let mut latest = [f64::MIN; IGNORED_OUTLIERS + 1];
        for &(_, offset) in &self.arrivals {
            latest[0] = latest[0].max(offset);
            latest.sort_unstable_by(f64::total_cmp);
        }
        let needed =
            latest[IGNORED_OUTLIERS.saturating_sub(self.arrivals.len() - 1)] + MARGIN_SECONDS;
        let is_in_a_series = self.last_scheduled.is_some_and(|tick| first <= tick + SERIES_TICKS);
        let wanted = if is_in_a_series { needed.max(self.offset) } else { needed };
        self.offset = wanted.min(now - seconds_of(last) + MAX_DELAY_SECONDS);
    }

    /// Returns how many frames after `frame` a sound of `tick` starts. One that is overdue starts at once.
    pub fn schedule(&mut self, tick: u64, frame: u64) -> usize {
        self.last_scheduled = Some(tick);
        let start = (seconds_of(tick) + self.offset) * self.sample_rate;
        (start.round() as u64).saturating_sub(frame) as usize
    }
}
