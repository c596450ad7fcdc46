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

use super::conditioner::LinkConditioner;
use super::quic::NetworkThread;
use super::{ClientMessage, DisconnectReason, LinkConditions, LinkError, ServerMessage, codec};

/// Minutes' worth, for a window that is blocked.
pub(super) const MAX_QUEUED_PACKETS: usize = 16_384;
/// With more than this waiting, what may be lost is.
const MAX_QUEUED_UNRELIABLE: usize = 256;
/// IPv4 and UDP take 28 bytes, and QUIC's header, tag, framing and acknowledgement about 42.
const PACKET_OVERHEAD: usize = 70;
/// What is sure shares the packet of a snapshot or a command, and adds a length and a frame header.
const STREAM_OVERHEAD: usize = 8;

pub type ClientLink = NetLink<ClientMessage, ServerMessage>;
pub type ServerLink = NetLink<ServerMessage, ClientMessage>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// It arrives, and in order.
    Reliable,
    /// It may be lost or overtaken, and holds nothing up.
    Unreliable,
}

pub trait NetMessage: Serialize + DeserializeOwned {
    /// Encoded, in bytes.
    const MAX_BYTES: usize;

    fn channel(&self) -> Channel;
}

pub(super) struct Packet {
    pub channel: Channel,
    pub bytes: Vec<u8>,
}

impl Packet {
    fn wire_bytes(&self) -> u64 {
        let overhead =
            if self.channel == Channel::Unreliable { PACKET_OVERHEAD } else { STREAM_OVERHEAD };
        (self.bytes.len() + overhead) as u64
    }
}

/// What both ends know.
#[derive(Default)]
pub(super) struct LinkStatus {
    /// The first reason that either had to close.
    pub close_reason: OnceLock<LinkError>,
    pub round_trip_ms: AtomicU16,
    /// What the socket really took in, with all headers. Zero without one.
    pub socket_bytes: AtomicU64,
}

pub(super) struct PacketPipe {
    pub outgoing: Sender<Packet>,
    pub incoming: Receiver<Packet>,
    pub status: Arc<LinkStatus>,
}

impl PacketPipe {
    pub fn pair() -> (Self, Self) {
        let (there, from_here) = channel(MAX_QUEUED_PACKETS);
        let (here, from_there) = channel(MAX_QUEUED_PACKETS);
        let status = Arc::<LinkStatus>::default();
        (
            Self { outgoing: there, incoming: from_there, status: status.clone() },
            Self { outgoing: here, incoming: from_here, status },
        )
    }
}

/// Never waits.
pub(super) fn enqueue(queue: &Sender<Packet>, packet: Packet) -> Result<(), DisconnectReason> {
    if packet.channel == Channel::Unreliable
        && MAX_QUEUED_PACKETS - queue.capacity() > MAX_QUEUED_UNRELIABLE
    {
        return Ok(());
    }
    match queue.try_send(packet) {
        Err(TrySendError::Full(_)) => Err(DisconnectReason::Stalled),
        // That the other end has gone shows when this one next receives.
        Ok(()) | Err(TrySendError::Closed(_)) => Ok(()),
    }
}

pub struct NetLink<Out, In> {
    pipe: PacketPipe,
    /// After `wire`, because it waits for the task that ends when that is dropped.
    pub(super) thread: Option<NetworkThread>,
    conditioner: Option<LinkConditioner>,
    has_stalled: bool,
    /// When a datagram was last read from it.
    last_datagram: Instant,
    /// It crosses a network or acts as if it did, so bytes count and a datagram is small.
    pub is_bandwidth_limited: bool,
    /// It really does.
    pub has_socket: bool,
    /// Of the client, on a server's link that has a socket.
    pub address: Option<std::net::IpAddr>,
    /// Since it was opened, with the headers that a network would add.
    pub sent_bytes: u64,
    pub received_bytes: u64,
    messages: PhantomData<fn(Out) -> In>,
}

impl<Out: NetMessage, In: NetMessage> NetLink<Out, In> {
    pub(super) fn new(wire: PacketPipe, has_socket: bool) -> Self {
        Self {
            pipe: wire,
            thread: None,
            conditioner: None,
            has_stalled: false,
            last_datagram: Instant::now(),
            is_bandwidth_limited: has_socket,
            address: None,
            has_socket,
            sent_bytes: 0,
            received_bytes: 0,
            messages: PhantomData,
        }
    }

    #[must_use]
    fn with_conditions(mut self, conditions: LinkConditions) -> Self {
        self.conditioner = (!conditions.are_perfect()).then(|| LinkConditioner::new(conditions));
        self
    }

    /// Once a tick, which is all the clock that a spoiled link has.
    pub fn tick(&mut self) {
        self.conditioner.iter_mut().for_each(LinkConditioner::tick);
        self.flush();
    }

    pub fn send(&mut self, message: &Out) {
        self.send_bytes(message.channel(), codec::encode(message));
    }

    fn send_bytes(&mut self, lane: Channel, bytes: Vec<u8>) {
        let packet = Packet { channel: lane, bytes };
        self.sent_bytes += packet.wire_bytes();
        match &mut self.conditioner {
            Some(spoiler) => spoiler.outgoing.push(packet),
            None => self.has_stalled |= enqueue(&self.pipe.outgoing, packet).is_err(),
        }
        self.flush();
    }

    #[cfg(test)]
    pub fn send_raw(&mut self, bytes: Vec<u8>) {
        self.send_bytes(Channel::Reliable, bytes);
    }

    fn flush(&mut self) {
        while let Some(packet) = self.conditioner.as_mut().and_then(|it| it.outgoing.pop_due()) {
            self.has_stalled |= enqueue(&self.pipe.outgoing, packet).is_err();
        }
    }

    /// Never waits. Once the link has closed and all has been read, the error says why.
    pub fn receive(&mut self) -> Result<Option<In>, LinkError> {
        let Some(packet) = self.next_packet()? else { return Ok(None) };
        self.received_bytes += packet.wire_bytes();
        if packet.channel == Channel::Unreliable {
            self.last_datagram = Instant::now();
        }
        if packet.bytes.len() > In::MAX_BYTES {
            return Err(DisconnectReason::Oversized.into());
        }
        Ok(Some(codec::decode(&packet.bytes)?))
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, LinkError> {
        if self.has_stalled {
            return Err(DisconnectReason::Stalled.into());
        }
        loop {
            match (self.pipe.incoming.try_recv(), &mut self.conditioner) {
                (Ok(packet), None) => return Ok(Some(packet)),
                (Ok(packet), Some(spoiler)) => spoiler.incoming.push(packet),
                (Err(TryRecvError::Empty), spoiler) => {
                    return Ok(spoiler.as_mut().and_then(|it| it.incoming.pop_due()));
                }
                (Err(TryRecvError::Disconnected), _) => {
                    return Err(self
                        .pipe
                        .status
                        .close_reason
                        .get_or_init(|| DisconnectReason::Left.into())
                        .clone());
                }
            }
        }
    }

    /// Tells the other end `why`, once this one is dropped.
    pub fn set_close_reason(&self, why: LinkError) {
        self.pipe.status.close_reason.get_or_init(|| why);
    }

    pub fn round_trip_ms(&self) -> u16 {
        self.pipe.status.round_trip_ms.load(Ordering::Relaxed)
    }

    /// The time since a datagram was last read. A link within the process has no outages, and gives zero.
    pub fn silence(&self) -> Duration {
        if self.has_socket { self.last_datagram.elapsed() } else { Duration::ZERO }
    }

    pub fn socket_bytes(&self) -> u64 {
        self.pipe.status.socket_bytes.load(Ordering::Relaxed)
    }
}

/// The two ends of a link within this process.
pub fn loopback(conditions: LinkConditions) -> (ClientLink, ServerLink) {
    let (client, server) = PacketPipe::pair();
    let is_narrow = !conditions.are_perfect();
    client.status.round_trip_ms.store(conditions.latency_ms as u16, Ordering::Relaxed);
    (
        NetLink {
            is_bandwidth_limited: is_narrow,
            ..NetLink::new(client, false).with_conditions(conditions)
        },
        NetLink { is_bandwidth_limited: is_narrow, ..NetLink::new(server, false) },
    )
}
