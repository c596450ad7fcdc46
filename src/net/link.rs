//! One end of a connection. Only bytes cross it, so neither side can share memory with the other.
//!
//! Every link is a pair of queues. Within a process the other side holds their far ends, and over
//! a network a task does, which passes the packets on through QUIC.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU16, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::mpsc::error::{TryRecvError, TrySendError};
use tokio::sync::mpsc::{Receiver, Sender, channel};

use super::quic::Worker;
use super::spoiler::Spoiler;
use super::{Conditions, LinkError, Parting, ToClient, ToServer, bounds};

/// Minutes' worth, for a window that is blocked.
pub(super) const LONGEST_QUEUE: usize = 16_384;
/// With more than this waiting, what may be lost is.
const BUSY_QUEUE: usize = 256;
/// IPv4 and UDP take 28 bytes, and QUIC's header, tag, framing and acknowledgement about 42.
const PACKET_OVERHEAD: usize = 70;
/// What is sure shares the packet of a snapshot or a command, and adds a length and a frame header.
const STREAM_OVERHEAD: usize = 8;

pub type ClientLink = Link<ToServer, ToClient>;
pub type ServerLink = Link<ToClient, ToServer>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// It arrives, and in order.
    Sure,
    /// It may be lost or overtaken, and holds nothing up.
    Fast,
}

pub trait Message: Serialize + DeserializeOwned {
    /// Encoded, in bytes.
    const LONGEST: usize;

    fn lane(&self) -> Lane;
}

pub(super) struct Packet {
    pub lane: Lane,
    pub bytes: Vec<u8>,
}

impl Packet {
    fn cost(&self) -> u64 {
        let overhead = if self.lane == Lane::Fast { PACKET_OVERHEAD } else { STREAM_OVERHEAD };
        (self.bytes.len() + overhead) as u64
    }
}

/// What both ends know.
#[derive(Default)]
pub(super) struct Status {
    /// The first reason that either had to close.
    pub ending: OnceLock<LinkError>,
    pub round_trip_ms: AtomicU16,
    /// What the socket really took in, with all headers. Zero without one.
    pub socket_bytes: AtomicU64,
}

pub(super) struct Wire {
    pub outgoing: Sender<Packet>,
    pub incoming: Receiver<Packet>,
    pub status: Arc<Status>,
}

impl Wire {
    pub fn pair() -> (Self, Self) {
        let (there, from_here) = channel(LONGEST_QUEUE);
        let (here, from_there) = channel(LONGEST_QUEUE);
        let status = Arc::<Status>::default();
        (
            Self { outgoing: there, incoming: from_there, status: status.clone() },
            Self { outgoing: here, incoming: from_here, status },
        )
    }
}

/// Never waits.
pub(super) fn post(queue: &Sender<Packet>, packet: Packet) -> Result<(), Parting> {
    if packet.lane == Lane::Fast && LONGEST_QUEUE - queue.capacity() > BUSY_QUEUE {
        return Ok(());
    }
    match queue.try_send(packet) {
        Err(TrySendError::Full(_)) => Err(Parting::Stalled),
        // That the other end has gone shows when this one next receives.
        Ok(()) | Err(TrySendError::Closed(_)) => Ok(()),
    }
}

pub struct Link<Out, In> {
    wire: Wire,
    /// After `wire`, because it waits for the task that ends when that is dropped.
    pub(super) worker: Option<Worker>,
    spoiler: Option<Spoiler>,
    has_stalled: bool,
    /// When a datagram was last read from it.
    last_datagram: Instant,
    /// It crosses a network or acts as if it did, so bytes count and a datagram is small.
    pub is_narrow: bool,
    /// It really does.
    pub has_socket: bool,
    /// Of the client, on a server's link that has a socket.
    pub address: Option<std::net::IpAddr>,
    /// Since it was opened, with the headers that a network would add.
    pub sent_bytes: u64,
    pub received_bytes: u64,
    messages: PhantomData<fn(Out) -> In>,
}

impl<Out: Message, In: Message> Link<Out, In> {
    pub(super) fn over(wire: Wire, has_socket: bool) -> Self {
        Self {
            wire,
            worker: None,
            spoiler: None,
            has_stalled: false,
            last_datagram: Instant::now(),
            is_narrow: has_socket,
            address: None,
            has_socket,
            sent_bytes: 0,
            received_bytes: 0,
            messages: PhantomData,
        }
    }

    #[must_use]
    fn spoiled(mut self, conditions: Conditions) -> Self {
        self.spoiler = (!conditions.are_perfect()).then(|| Spoiler::new(conditions));
        self
    }

    /// Once a tick, which is all the clock that a spoiled link has.
    pub fn tick(&mut self) {
        self.spoiler.iter_mut().for_each(Spoiler::tick);
        self.flush();
    }

    pub fn send(&mut self, message: &Out) {
        self.send_bytes(message.lane(), bounds::encode(message));
    }

    fn send_bytes(&mut self, lane: Lane, bytes: Vec<u8>) {
        let packet = Packet { lane, bytes };
        self.sent_bytes += packet.cost();
        match &mut self.spoiler {
            Some(spoiler) => spoiler.outward.hold(packet),
            None => self.has_stalled |= post(&self.wire.outgoing, packet).is_err(),
        }
        self.flush();
    }

    #[cfg(test)]
    pub fn send_raw(&mut self, bytes: Vec<u8>) {
        self.send_bytes(Lane::Sure, bytes);
    }

    fn flush(&mut self) {
        while let Some(packet) = self.spoiler.as_mut().and_then(|it| it.outward.release()) {
            self.has_stalled |= post(&self.wire.outgoing, packet).is_err();
        }
    }

    /// Never waits. Once the link has closed and all has been read, the error says why.
    pub fn receive(&mut self) -> Result<Option<In>, LinkError> {
        let Some(packet) = self.next_packet()? else { return Ok(None) };
        self.received_bytes += packet.cost();
        if packet.lane == Lane::Fast {
            self.last_datagram = Instant::now();
        }
        if packet.bytes.len() > In::LONGEST {
            return Err(Parting::Oversized.into());
        }
        Ok(Some(bounds::decode(&packet.bytes)?))
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, LinkError> {
        if self.has_stalled {
            return Err(Parting::Stalled.into());
        }
        loop {
            match (self.wire.incoming.try_recv(), &mut self.spoiler) {
                (Ok(packet), None) => return Ok(Some(packet)),
                (Ok(packet), Some(spoiler)) => spoiler.inward.hold(packet),
                (Err(TryRecvError::Empty), spoiler) => {
                    return Ok(spoiler.as_mut().and_then(|it| it.inward.release()));
                }
                (Err(TryRecvError::Disconnected), _) => {
                    return Err(self
                        .wire
                        .status
                        .ending
                        .get_or_init(|| Parting::Left.into())
                        .clone());
                }
            }
        }
    }

    /// Tells the other end `why`, once this one is dropped.
    pub fn part(&self, why: LinkError) {
        self.wire.status.ending.get_or_init(|| why);
    }

    pub fn round_trip_ms(&self) -> u16 {
        self.wire.status.round_trip_ms.load(Ordering::Relaxed)
    }

    /// The time since a datagram was last read. A link within the process has no outages, and gives zero.
    pub fn silence(&self) -> Duration {
        if self.has_socket { self.last_datagram.elapsed() } else { Duration::ZERO }
    }

    pub fn socket_bytes(&self) -> u64 {
        self.wire.status.socket_bytes.load(Ordering::Relaxed)
    }
}

/// The two ends of a link within this process.
pub fn loopback(conditions: Conditions) -> (ClientLink, ServerLink) {
    let (client, server) = Wire::pair();
    let is_narrow = !conditions.are_perfect();
    client.status.round_trip_ms.store(conditions.latency_ms as u16, Ordering::Relaxed);
    (
        Link { is_narrow, ..Link::over(client, false).spoiled(conditions) },
        Link { is_narrow, ..Link::over(server, false) },
    )
}
