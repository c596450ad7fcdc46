//! Simulates latency, jitter and loss on a loopback link, the same way on every run. A network link
//! is conditioned at its socket instead, under QUIC.

use super::packet::{Channel, Packet};
use crate::base::{Rng, TICK_SECONDS};

const TICK_MS: f64 = 1000.0 * TICK_SECONDS as f64;
/// A reliable packet arrives after at most this many resends, even at a loss of 100%.
const MAX_RESENDS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinkConditions {
    /// The round-trip time.
    pub latency_ms: f32,
    /// Each packet is early or late by up to this.
    pub jitter_ms: f32,
    /// The chance, from 0 to 1, that a packet is lost. It applies each way.
    pub loss: f32,
}

impl LinkConditions {
    pub fn are_perfect(self) -> bool {
        self == Self::default()
    }

    /// Draws the one-way delay of one packet.
    pub(super) fn sample_delay_ms(self, rng: &mut Rng) -> f32 {
        (self.latency_ms / 2.0 + self.jitter_ms * rng.signed()).max(0.0)
    }
}

pub(super) struct LinkConditioner {
    pub outgoing: PacketDelayQueue,
    pub incoming: PacketDelayQueue,
}

impl LinkConditioner {
    pub fn new(conditions: LinkConditions) -> Self {
        Self {
            outgoing: PacketDelayQueue::new(conditions, Rng::keyed(&[1])),
            incoming: PacketDelayQueue::new(conditions, Rng::keyed(&[2])),
        }
    }

    pub fn tick(&mut self) {
        self.outgoing.now_ms += TICK_MS;
        self.incoming.now_ms += TICK_MS;
    }
}

/// One direction of a conditioned link.
pub(super) struct PacketDelayQueue {
    conditions: LinkConditions,
    rng: Rng,
    now_ms: f64,
    /// When the last reliable packet is due. No later one may overtake it.
    last_reliable_ms: f64,
    /// The delayed packets, sorted by the time at which each is due.
    packets: Vec<(f64, Packet)>,
}

impl PacketDelayQueue {
    fn new(conditions: LinkConditions, rng: Rng) -> Self {
        Self { conditions, rng, now_ms: 0.0, last_reliable_ms: 0.0, packets: Vec::new() }
    }

    pub fn push(&mut self, packet: Packet) {
        let LinkConditions { latency_ms, loss, .. } = self.conditions;
        let delay_ms = self.conditions.sample_delay_ms(&mut self.rng);
        let losses = (0..MAX_RESENDS).take_while(|_| self.rng.unit() < loss).count();
        let mut due_ms = self.now_ms + f64::from(delay_ms);
        match packet.channel {
            Channel::Unreliable if losses > 0 => return,
            Channel::Unreliable => {}
            Channel::Reliable => {
                // Each loss takes a round trip to be noticed, and blocks the packets behind it.
                let resend_ms = losses as f64 * (f64::from(latency_ms) + TICK_MS);
                due_ms = self.last_reliable_ms.max(due_ms + resend_ms);
                self.last_reliable_ms = due_ms;
            }
        }
        let index = self.packets.partition_point(|(other_ms, _)| *other_ms <= due_ms);
        self.packets.insert(index, (due_ms, packet));
    }

    /// Releases a packet on the tick that is nearest to its due time.
    pub fn pop_due(&mut self) -> Option<Packet> {
        let (due_ms, _) = self.packets.first()?;
        if *due_ms < self.now_ms + TICK_MS / 2.0 { Some(self.packets.remove(0).1) } else { None }
    }
}
