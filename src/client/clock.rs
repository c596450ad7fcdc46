//! Which of the server's moments is shown.
//!
//! It stays just far enough behind the newest snapshot that there is nearly always a later one to
//! draw toward, and changes that distance too slowly to be seen.

use std::collections::VecDeque;
use std::time::Duration;

use crate::base::{TICKS_PER_SECOND, Tick};

const WINDOW_TICKS: usize = 2 * TICKS_PER_SECOND as usize;
/// Of those, this many of the worst are put up with, rather than lagging for their sake.
const IGNORED_OUTLIERS: usize = 2;
/// Ticks for each tick: others then move up to 5% too fast or too slowly.
const MAX_DRIFT: f64 = 0.05;
/// Further off than this many ticks, as after a stall, it jumps.
const SNAP_TICKS: f64 = 20.0;
/// In a crowd, a player may be in only every other snapshot.
const CROWD_TICKS: f64 = 2.0;
/// A longer gap between snapshots is an outage, which says nothing of how late the next ones will be.
const MAX_JITTER: Duration = Duration::from_millis(150);

pub struct InterpolationClock {
    /// How far the client's own count was ahead of the newest snapshot, on each recent tick.
    leads: VecDeque<f64>,
    /// From the client's own count back to what is shown.
    delay: f64,
    /// The newest snapshot, and how many of `leads` were taken while waiting for a later one.
    newest: Tick,
    waited: usize,
}

impl InterpolationClock {
    /// With the snapshots coming evenly, from `server` on.
    pub fn new(own: Tick, server: Tick) -> Self {
        Self::ahead_by(f64::from(own.0) - f64::from(server.0))
    }

    fn ahead_by(lead: f64) -> Self {
        Self {
            leads: VecDeque::from([lead + 1.0; IGNORED_OUTLIERS + 1]),
            delay: lead + 2.0,
            newest: Tick(0),
            waited: 0,
        }
    }

    /// Once a tick, after receiving.
    pub fn tick(&mut self, own: Tick, newest: Tick, is_crowded: bool, silence: Duration) {
        if silence > MAX_JITTER {
            let kept = self.leads.len().saturating_sub(std::mem::take(&mut self.waited));
            self.leads.truncate(kept.max(IGNORED_OUTLIERS + 1));
            return;
        }
        let lead = f64::from(own.0) - f64::from(newest.0) + f64::from(is_crowded) * CROWD_TICKS;
        if (lead - self.delay).abs() > SNAP_TICKS {
            *self = Self::ahead_by(lead);
        }
        self.leads.drain(..(self.leads.len() + 1).saturating_sub(WINDOW_TICKS));
        self.leads.push_back(lead);
        self.waited = if newest == self.newest { self.waited + 1 } else { 0 };
        self.newest = newest;
        let mut worst = [f64::MIN; IGNORED_OUTLIERS + 1];
        for &lead in &self.leads {
            worst[0] = worst[0].max(lead);
            worst.sort_by(f64::total_cmp);
        }
        // Running out of snapshots shows more than lagging does, so it falls back faster than it catches up.
        self.delay += (worst[0] + 1.0 - self.delay).clamp(-MAX_DRIFT, 2.0 * MAX_DRIFT);
    }

    /// In the server's ticks.
    pub fn interpolation_tick(&self, own: Tick, blend: f32) -> f64 {
        f64::from(own.0) - self.delay + f64::from(blend)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outage_of_any_length_never_turns_it_back_and_leaves_it_no_further_behind() {
        for outage_ticks in [12, 18, 22, 60, 600] {
            let mut clock = InterpolationClock::new(Tick(0), Tick(0));
            let mut newest = 0;
            let mut shown = Vec::new();
            let last = 200 + outage_ticks + 60;
            for own in 1..=last {
                if own % 2 == 0 && !(200..200 + outage_ticks).contains(&own) {
                    newest = own;
                }
                let silence = Duration::from_secs(1) * (own - newest) / TICKS_PER_SECOND;
                clock.tick(Tick(own), Tick(newest), false, silence);
                shown.push(clock.interpolation_tick(Tick(own), 0.0));
            }
            assert!(shown.is_sorted(), "{outage_ticks}");
            let behind = f64::from(last) - shown[shown.len() - 1];
            assert!(behind < 2.1, "{behind} ticks behind after {outage_ticks}");
        }
    }
}
