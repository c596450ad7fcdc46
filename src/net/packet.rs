//! Encoded messages, the channels that they travel on, and the queues between a link's two ends.

use std::sync::atomic::{AtomicU16, AtomicU64};
use std::sync::{Arc, OnceLock};

use tokio::sync::mpsc::error::TrySendError;
use tokio::sync::mpsc::{self, Receiver, Sender};

use super::{DisconnectReason, LinkError};

/// A queue holds minutes of traffic, so that a link survives a window whose event loop is blocked.
pub const MAX_QUEUED_PACKETS: usize = 16_384;
/// Unreliable packets are dropped while more than this many packets are waiting.
const MAX_QUEUED_UNRELIABLE: usize = 256;
/// IPv4 and UDP take 28 bytes, and QUIC's header, tag, framing and acknowledgement about 42.
const PACKET_OVERHEAD: usize = 70;
/// A reliable message shares a datagram's UDP packet, and adds only a length and a frame header.
const STREAM_OVERHEAD: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// Every message arrives, and in order.
    Reliable,
    /// A message may be lost or reordered, and never holds up another.
    Unreliable,
}

/// One encoded message.
pub struct Packet {
    pub channel: Channel,
    pub bytes: Vec<u8>,
}

impl Packet {
    /// Estimates the packet's size on a network, with all headers.
    pub fn wire_bytes(&self) -> u64 {
        let overhead = match self.channel {
            Channel::Reliable => STREAM_OVERHEAD,
            Channel::Unreliable => PACKET_OVERHEAD,
        };
        (self.bytes.len() + overhead) as u64
    }
}

/// The state that both ends of a `PacketPipe` share.
#[derive(Default)]
pub struct PacketPipeStatus {
    /// The first end to give a reason for closing sets this.
    pub close_reason: OnceLock<LinkError>,
    pub round_trip_ms: AtomicU16,
    /// The bytes that the socket has received, with all headers. A loopback link leaves it at zero.
    pub socket_bytes: AtomicU64,
}

/// One end of a pair of packet queues.
pub struct PacketPipe {
    pub outgoing: Sender<Packet>,
    pub incoming: Receiver<Packet>,
    pub status: Arc<PacketPipeStatus>,
}

impl PacketPipe {
    pub fn pair() -> (Self, Self) {
        let (to_far, from_near) = mpsc::channel(MAX_QUEUED_PACKETS);
        let (to_near, from_far) = mpsc::channel(MAX_QUEUED_PACKETS);
        let status = Arc::<PacketPipeStatus>::default();
        let near = Self { outgoing: to_far, incoming: from_far, status: status.clone() };
        let far = Self { outgoing: to_near, incoming: from_near, status };
        (near, far)
    }
}

/// Queues a packet without blocking. A full queue means that its reader has stalled.
pub fn enqueue(queue: &Sender<Packet>, packet: Packet) -> Result<(), DisconnectReason> {
    let queued = MAX_QUEUED_PACKETS - queue.capacity();
    if packet.channel == Channel::Unreliable && queued > MAX_QUEUED_UNRELIABLE {
        return Ok(());
    }
    match queue.try_send(packet) {
        Err(TrySendError::Full(_)) => Err(DisconnectReason::Stalled),
        // The next receive reports that the other end has gone.
        Ok(()) | Err(TrySendError::Closed(_)) => Ok(()),
    }
}
