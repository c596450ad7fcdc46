//! Makes a link within the process as bad as a real one, the same way on every run. One that has a
//! socket is conditioned there, under QUIC.

use super::link::{Lane, Packet};
use crate::base::{Rng, TICK_SECONDS};

const TICK_MS: f64 = 1000.0 * TICK_SECONDS as f64;
/// What is sure is sent again until it arrives, but no more often than this even at a loss of 100%.
const MOST_RESENDS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// There and back.
    pub latency_ms: f32,
    /// Each packet is early or late by up to this.
    pub jitter_ms: f32,
    /// From 0 to 1, each way.
    pub loss: f32,
}

impl Conditions {
    pub fn are_perfect(self) -> bool {
        self == Self::default()
    }

    /// The delay of one packet.
    pub(super) fn one_way_ms(self, rng: &mut Rng) -> f32 {
        (self.latency_ms / 2.0 + self.jitter_ms * rng.signed()).max(0.0)
    }
}

pub(super) struct Spoiler {
    pub outward: Way,
    pub inward: Way,
}

impl Spoiler {
    pub fn new(conditions: Conditions) -> Self {
        let [outward, inward] = [1, 2].map(|key| Way {
            conditions,
            rng: Rng::keyed(&[key]),
            now_ms: 0.0,
            last_sure_ms: 0.0,
            held: Vec::new(),
        });
        Self { outward, inward }
    }

    pub fn tick(&mut self) {
        self.outward.now_ms += TICK_MS;
        self.inward.now_ms += TICK_MS;
    }
}

pub(super) struct Way {
    conditions: Conditions,
    rng: Rng,
    now_ms: f64,
    last_sure_ms: f64,
    /// Each with when it is due, the earliest first.
    held: Vec<(f64, Packet)>,
}

impl Way {
    pub fn hold(&mut self, packet: Packet) {
        let Conditions { latency_ms, loss, .. } = self.conditions;
        let delay = self.conditions.one_way_ms(&mut self.rng);
        let losses = (0..MOST_RESENDS).take_while(|_| self.rng.unit() < loss).count();
        let mut due = self.now_ms + f64::from(delay);
        match packet.lane {
            Lane::Fast if losses > 0 => return,
            Lane::Fast => {}
            // Each loss takes a round trip to be noticed, and holds up all that follows.
            Lane::Sure => {
                due =
                    self.last_sure_ms.max(due + losses as f64 * (f64::from(latency_ms) + TICK_MS));
                self.last_sure_ms = due;
            }
        }
        self.held.insert(self.held.partition_point(|(other, _)| *other <= due), (due, packet));
    }

    /// On the tick nearest to when it is due.
    pub fn release(&mut self) -> Option<Packet> {
        (self.held.first()?.0 < self.now_ms + TICK_MS / 2.0).then(|| self.held.remove(0).1)
    }
}
