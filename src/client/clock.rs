//! Which of the server's moments is shown.
//!
//! It stays just far enough behind the newest snapshot that there is nearly always a later one to
//! draw toward, and changes that distance too slowly to be seen.

use std::collections::VecDeque;

use crate::base::{TICKS_PER_SECOND, Tick};

const WATCHED_TICKS: usize = 2 * TICKS_PER_SECOND as usize;
/// Of those, this many of the worst are put up with, rather than lagging for their sake.
const TOLERATED: usize = 2;
/// Ticks for each tick: others then move up to 5% too fast or too slowly.
const DRIFT: f64 = 0.05;
/// Further off than this many ticks, as after a stall, it jumps.
const JUMP: f64 = 20.0;
/// In a crowd, a player may be in only every other snapshot.
const CROWD_TICKS: f64 = 2.0;

pub struct Clock {
    /// How far the client's own count was ahead of the newest snapshot, on each recent tick.
    leads: VecDeque<f64>,
    /// From the client's own count back to what is shown.
    delay: f64,
}

impl Clock {
    /// With the snapshots coming evenly, from `server` on.
    pub fn new(own: Tick, server: Tick) -> Self {
        Self::ahead_by(f64::from(own.0) - f64::from(server.0))
    }

    fn ahead_by(lead: f64) -> Self {
        Self { leads: VecDeque::from([lead + 1.0; TOLERATED + 1]), delay: lead + 2.0 }
    }

    /// Once a tick, after receiving.
    pub fn tick(&mut self, own: Tick, newest: Tick, is_crowded: bool) {
        let lead = f64::from(own.0) - f64::from(newest.0) + f64::from(is_crowded) * CROWD_TICKS;
        if (lead - self.delay).abs() > JUMP {
            *self = Self::ahead_by(lead);
        }
        self.leads.drain(..(self.leads.len() + 1).saturating_sub(WATCHED_TICKS));
        self.leads.push_back(lead);
        let mut worst = [f64::MIN; TOLERATED + 1];
        for &lead in &self.leads {
            worst[0] = worst[0].max(lead);
            worst.sort_by(f64::total_cmp);
        }
        // Running out of snapshots shows more than lagging does, so it falls back faster than it catches up.
        self.delay += (worst[0] + 1.0 - self.delay).clamp(-DRIFT, 2.0 * DRIFT);
    }

    /// In the server's ticks.
    pub fn shown(&self, own: Tick, blend: f32) -> f64 {
        f64::from(own.0) - self.delay + f64::from(blend)
    }
}
