//! The tick times and traffic that the profiler's overlay shows.

use crate::base::TICKS_PER_SECOND;
use crate::client::Client;
use crate::profile::TickStats;

/// Adds up what ticks cost, a second at a time.
#[derive(Default)]
pub struct TickMeter {
    pub last_second: TickStats,
    #[cfg(feature = "bench")]
    pub last_client_ms: f32,
    this_second: TickStats,
    ticks: u32,
    /// The bytes that the link had sent and received when this second began.
    traffic: [u64; 2],
}

impl TickMeter {
    pub fn record_tick(&mut self, server_ms: f32, client_ms: f32, client: &Client) {
        #[cfg(feature = "bench")]
        {
            self.last_client_ms = client_ms;
        }
        let stats = &mut self.this_second;
        stats.server_ms += server_ms / TICKS_PER_SECOND as f32;
        stats.client_ms += client_ms / TICKS_PER_SECOND as f32;
        stats.slowest_ms = stats.slowest_ms.max(server_ms + client_ms);
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_PER_SECOND) {
            let [sent, received] = std::mem::replace(&mut self.traffic, client.traffic());
            self.last_second = TickStats {
                sent_bytes: self.traffic[0] - sent,
                received_bytes: self.traffic[1] - received,
                corrections: client.corrections(),
                ..std::mem::take(stats)
            };
        }
    }
}
