//! Makes a link within the process as bad as a real one, the same way on every run. One that has a
//! socket is conditioned there, under QUIC.

use super::link::{Channel, Packet};
use crate::base::{Rng, TICK_SECONDS};

const TICK_MS: f64 = 1000.0 * TICK_SECONDS as f64;
/// What is sure is sent again until it arrives, but no more often than this even at a loss of 100%.
const MAX_RESENDS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinkConditions {
    /// There and back.
    pub latency_ms: f32,
    /// Each packet is early or late by up to this.
    pub jitter_ms: f32,
    /// From 0 to 1, each way.
    pub loss: f32,
}

impl LinkConditions {
    pub fn are_perfect(self) -> bool {
        self == Self::default()
    }

    /// The delay of one packet.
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
        let [outward, inward] = [1, 2].map(|key| PacketDelayQueue {
            conditions,
            rng: Rng::keyed(&[key]),
            now_ms: 0.0,
            last_reliable_ms: 0.0,
            packets: Vec::new(),
        });
        Self { outgoing: outward, incoming: inward }
    }

    pub fn tick(&mut self) {
        self.outgoing.now_ms += TICK_MS;
        self.incoming.now_ms += TICK_MS;
    }
}

pub(super) struct PacketDelayQueue {
    conditions: LinkConditions,
    rng: Rng,
    now_ms: f64,
    last_reliable_ms: f64,
    /// Each with when it is due, the earliest first.
    packets: Vec<(f64, Packet)>,
}

impl PacketDelayQueue {
    pub fn push(&mut self, packet: Packet) {
        let LinkConditions { latency_ms, loss, .. } = self.conditions;
        let delay = self.conditions.sample_delay_ms(&mut self.rng);
        let losses = (0..MAX_RESENDS).take_while(|_| self.rng.unit() < loss).count();
        let mut due = self.now_ms + f64::from(delay);
        match packet.channel {
            Channel::Unreliable if losses > 0 => return,
            Channel::Unreliable => {}
            // Each loss takes a round trip to be noticed, and holds up all that follows.
            Channel::Reliable => {
                due = self
                    .last_reliable_ms
                    .max(due + losses as f64 * (f64::from(latency_ms) + TICK_MS));
                self.last_reliable_ms = due;
            }
        }
        self.packets
            .insert(self.packets.partition_point(|(other, _)| *other <= due), (due, packet));
    }

    /// On the tick nearest to when it is due.
    pub fn pop_due(&mut self) -> Option<Packet> {
        (self.packets.first()?.0 < self.now_ms + TICK_MS / 2.0).then(|| self.packets.remove(0).1)
    }
}
