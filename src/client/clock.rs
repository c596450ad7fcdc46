//! The adaptive interpolation delay, which decides the server tick at which entities are drawn.
//!
//! The clock stays just far enough behind the newest snapshot that there is nearly always a later one
//! to interpolate toward, and changes that delay too slowly to be seen.

use std::collections::VecDeque;
use std::time::Duration;

use crate::base::{TICKS_PER_SECOND, Tick};

/// The delay covers the worst lateness of this many recent ticks.
const WINDOW_TICKS: usize = 2 * TICKS_PER_SECOND as usize;
/// This many of the worst ticks in the window are ignored, since covering them would add lag.
const IGNORED_OUTLIERS: usize = 2;
/// The delay shrinks by at most this many ticks each tick, so entities move at most 5% too fast.
const MAX_DRIFT: f64 = 0.05;
/// The clock jumps when it is further off than this, as it is after a stall.
const SNAP_TICKS: f64 = 20.0;
/// In a crowd, a player may be in only every other snapshot.
const CROWD_TICKS: f64 = 2.0;
/// A longer gap between snapshots is an outage, which says nothing of how late the next ones will be.
const MAX_JITTER: Duration = Duration::from_millis(150);

pub struct InterpolationClock {
    /// How far the client's own count was ahead of the newest snapshot, on each recent tick.
    leads: VecDeque<f64>,
    /// The ticks from the client's own tick back to the server tick that is drawn.
    delay: f64,
    /// The tick of the newest snapshot.
    newest: Tick,
    /// How many of `leads` were taken while waiting for a snapshot after `newest`.
    waited: usize,
}

impl InterpolationClock {
    /// Starts a clock that assumes that snapshots will arrive evenly from the tick `server` on.
    pub fn new(client: Tick, server: Tick) -> Self {
        Self::ahead_by(f64::from(client.0) - f64::from(server.0))
    }

    fn ahead_by(lead: f64) -> Self {
        Self {
            leads: VecDeque::from([lead + 1.0; IGNORED_OUTLIERS + 1]),
            delay: lead + 2.0,
            newest: Tick(0),
            waited: 0,
        }
    }

    /// Call this once a tick, after receiving.
    pub fn tick(&mut self, client: Tick, newest: Tick, is_crowded: bool, silence: Duration) {
        if silence > MAX_JITTER {
            // The leads that were taken as the outage began are no measure of jitter.
            let kept = self.leads.len().saturating_sub(self.waited);
            self.waited = 0;
            self.leads.truncate(kept.max(IGNORED_OUTLIERS + 1));
            return;
        }
        let margin = if is_crowded { CROWD_TICKS } else { 0.0 };
        let lead = f64::from(client.0) - f64::from(newest.0) + margin;
        if (lead - self.delay).abs() > SNAP_TICKS {
            *self = Self::ahead_by(lead);
        }
        if self.leads.len() == WINDOW_TICKS {
            self.leads.pop_front();
        }
        self.leads.push_back(lead);
        self.waited = if newest == self.newest { self.waited + 1 } else { 0 };
        self.newest = newest;
        // Running out of snapshots shows more than lag does, so the delay grows faster than it shrinks.
        self.delay += (self.worst_lead() + 1.0 - self.delay).clamp(-MAX_DRIFT, 2.0 * MAX_DRIFT);
    }

    /// Returns the largest recent lead, leaving out the outliers.
    fn worst_lead(&self) -> f64 {
        // `largest` stays sorted, so its first lead is the one just below the outliers.
        let mut largest = [f64::MIN; IGNORED_OUTLIERS + 1];
        for &lead in &self.leads {
            largest[0] = largest[0].max(lead);
            largest.sort_by(f64::total_cmp);
        }
        largest[0]
    }

    /// Returns the server tick to draw, with its fraction.
    pub fn interpolation_tick(&self, client: Tick, blend: f32) -> f64 {
        f64::from(client.0) - self.delay + f64::from(blend)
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
            for client in 1..=last {
                if client % 2 == 0 && !(200..200 + outage_ticks).contains(&client) {
                    newest = client;
                }
                let silence = Duration::from_secs(1) * (client - newest) / TICKS_PER_SECOND;
                clock.tick(Tick(client), Tick(newest), false, silence);
                shown.push(clock.interpolation_tick(Tick(client), 0.0));
            }
            assert!(shown.is_sorted(), "{outage_ticks}");
            let behind = f64::from(last) - shown[shown.len() - 1];
            assert!(behind < 2.1, "{behind} ticks behind after {outage_ticks}");
        }
    }
}
