//! Congestion control for a stream of snapshots, whose rate the game sets and caps itself.
//!
//! Cubic takes Wi-Fi's random loss for congestion, and shrinks its window until snapshots queue
//! behind it. In an outage that window fills, and then only probes go out, at doubling intervals.
//! So the window here is fixed, and `DatagramBackoff` is what holds a sender back on a dead path.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn::congestion::{Controller, ControllerFactory};

/// The timeout outlasts an outage of ten seconds, and the round trips on either side of it.
pub const IDLE_TIMEOUT_MS: u32 = 12_000;
/// The reliable stream may have this many unacknowledged bytes.
pub const STREAM_SEND_WINDOW: u64 = 128 * 1024;
/// The congestion window, in bytes, has room for the stream's window and for every datagram that
/// `DatagramBackoff` lets out before the idle timeout.
const WINDOW: u64 = 3 * STREAM_SEND_WINDOW;
/// A live peer acknowledges far sooner than this.
const MAX_QUIET: Duration = Duration::from_millis(500);
const PROBE_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub struct FixedCongestionWindow;

impl Controller for FixedCongestionWindow {
    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: u64) {}

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        WINDOW
    }

    fn initial_window(&self) -> u64 {
        WINDOW
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(*self)
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

impl ControllerFactory for FixedCongestionWindow {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        self.clone_box()
    }
}

/// Thins datagrams out while the peer is silent. Those that still go are fresh, so the first to get
/// through brings the peer up to date, and a router that held them has few to replay.
pub struct DatagramBackoff {
    packets_received: u64,
    last_heard: Instant,
    last_sent: Instant,
}

impl DatagramBackoff {
    pub fn new(now: Instant) -> Self {
        Self { packets_received: 0, last_heard: now, last_sent: now }
    }

    /// Whether a datagram may go now. `packets_received` counts all that ever came from the peer.
    pub fn allows(&mut self, now: Instant, packets_received: u64) -> bool {
        if packets_received != self.packets_received {
            self.packets_received = packets_received;
            self.last_heard = now;
        }
        let may_send = now - self.last_heard < MAX_QUIET || now - self.last_sent >= PROBE_INTERVAL;
        if may_send {
            self.last_sent = now;
        }
        may_send
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silent_peer_is_probed_ten_times_a_second_and_never_fills_the_window() {
        const FULL_PACKET: u64 = 1200;
        let start = Instant::now();
        let mut backoff = DatagramBackoff::new(start);
        let at = |step: u64| start + Duration::from_millis(20 * step);
        let steps = u64::from(IDLE_TIMEOUT_MS) / 20;
        let sent: Vec<u64> = (0..steps).filter(|step| backoff.allows(at(*step), 0)).collect();
        assert_eq!(sent.iter().filter(|step| (100..150).contains(*step)).count(), 10);
        assert!(sent.len() as u64 * FULL_PACKET + STREAM_SEND_WINDOW < WINDOW);
        assert!((steps..steps + 10).all(|step| backoff.allows(at(step), 1)));
    }
}
