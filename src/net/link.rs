//! One end of a connection. Only bytes cross it, so neither side can share memory with the other.
//!
//! Every link is a pair of queues. On a loopback link the other side holds their far ends. On a
//! network link a task holds them, and forwards the packets through QUIC.

use std::marker::PhantomData;
use std::net::IpAddr;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::error::TryRecvError;

use super::conditioner::LinkConditioner;
use super::message::NetMessage;
use super::packet::{Channel, Packet, PacketPipe, enqueue};
use super::thread::NetworkThread;
use super::{ClientMessage, DisconnectReason, LinkConditions, LinkError, ServerMessage, codec};
use crate::base::PlayerId;

/// The client's end of a connection.
pub type LinkToServer = NetLink<ClientMessage, ServerMessage>;
/// The server's end of a connection.
pub type LinkToClient = NetLink<ServerMessage, ClientMessage>;

/// A player who has proved their identity, and whom the server has yet to admit.
pub struct IncomingPlayer {
    pub id: PlayerId,
    pub name: String,
    pub link: LinkToClient,
}

/// An end of a connection that sends `Out` messages and receives `In` messages. It never blocks.
pub struct NetLink<Out, In> {
    pipe: PacketPipe,
    /// This field must follow `pipe`: dropping it waits for a task that ends when the pipe closes.
    pub(super) thread: Option<NetworkThread>,
    conditioner: Option<LinkConditioner>,
    has_stalled: bool,
    /// When an unreliable message was last received.
    last_datagram: Instant,
    /// The link crosses a network or simulates one, so bandwidth is capped and datagrams are small.
    pub is_bandwidth_limited: bool,
    pub has_socket: bool,
    /// The client's address, which only the server's end of a network link knows.
    pub address: Option<IpAddr>,
    /// These totals include the headers that a network would add.
    pub sent_bytes: u64,
    pub received_bytes: u64,
    messages: PhantomData<fn(Out) -> In>,
}

impl<Out: NetMessage, In: NetMessage> NetLink<Out, In> {
    pub(super) fn new(pipe: PacketPipe, has_socket: bool) -> Self {
        Self {
            pipe,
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

    /// Call this once a tick. A link conditioner has no other clock.
    pub fn tick(&mut self) {
        if let Some(conditioner) = &mut self.conditioner {
            conditioner.tick();
        }
        self.flush();
    }

    pub fn send(&mut self, message: &Out) {
        self.send_packet(Packet { channel: message.channel(), bytes: codec::encode(message) });
    }

    #[cfg(test)]
    pub fn send_raw(&mut self, bytes: Vec<u8>) {
        self.send_packet(Packet { channel: Channel::Reliable, bytes });
    }

    fn send_packet(&mut self, packet: Packet) {
        self.sent_bytes += packet.wire_bytes();
        match &mut self.conditioner {
            Some(conditioner) => conditioner.outgoing.push(packet),
            None => self.has_stalled |= enqueue(&self.pipe.outgoing, packet).is_err(),
        }
        self.flush();
    }

    /// Sends the packets that the conditioner has delayed for long enough.
    fn flush(&mut self) {
        let Some(conditioner) = &mut self.conditioner else { return };
        while let Some(packet) = conditioner.outgoing.pop_due() {
            self.has_stalled |= enqueue(&self.pipe.outgoing, packet).is_err();
        }
    }

    /// Returns the next message, if one is waiting. Once the link has closed and everything has
    /// been read, the error says why it closed.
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
                (Ok(packet), Some(conditioner)) => conditioner.incoming.push(packet),
                (Err(TryRecvError::Empty), None) => return Ok(None),
                (Err(TryRecvError::Empty), Some(conditioner)) => {
                    return Ok(conditioner.incoming.pop_due());
                }
                (Err(TryRecvError::Disconnected), _) => {
                    let reason = &self.pipe.status.close_reason;
                    return Err(reason.get_or_init(|| DisconnectReason::Left.into()).clone());
                }
            }
        }
    }

    /// Sets the reason that the other end is given when this end is dropped.
    pub fn set_close_reason(&self, reason: LinkError) {
        self.pipe.status.close_reason.get_or_init(|| reason);
    }

    pub fn round_trip_ms(&self) -> u16 {
        self.pipe.status.round_trip_ms.load(Ordering::Relaxed)
    }

    /// Returns the time since the last datagram. A loopback link has no outages, and returns zero.
    pub fn silence(&self) -> Duration {
        if self.has_socket { self.last_datagram.elapsed() } else { Duration::ZERO }
    }

    pub fn socket_bytes(&self) -> u64 {
        self.pipe.status.socket_bytes.load(Ordering::Relaxed)
    }
}

/// Makes both ends of a link within this process. The client's end conditions both directions.
pub fn loopback(conditions: LinkConditions) -> (LinkToServer, LinkToClient) {
    let (client_pipe, server_pipe) = PacketPipe::pair();
    client_pipe.status.round_trip_ms.store(conditions.latency_ms as u16, Ordering::Relaxed);
    let mut client = LinkToServer::new(client_pipe, false);
    let mut server = LinkToClient::new(server_pipe, false);
    if !conditions.are_perfect() {
        client.conditioner = Some(LinkConditioner::new(conditions));
        client.is_bandwidth_limited = true;
        server.is_bandwidth_limited = true;
    }
    (client, server)
}
