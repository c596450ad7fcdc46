//! Moves packets between a link's queues and a QUIC connection.

use std::convert::Infallible;
use std::sync::atomic::Ordering;
use std::time::Instant;

use quinn::{Connection, RecvStream, SendStream};
use tokio::sync::mpsc::{Receiver, Sender, channel};

use super::congestion::DatagramBackoff;
use crate::net::packet::{
    Channel, MAX_QUEUED_PACKETS, Packet, PacketPipe, PacketPipeStatus, enqueue,
};
use crate::net::{DisconnectReason, LinkError};

const IP_AND_UDP_HEADER_BYTES: u64 = 28;

/// A frame is a 32-bit little-endian length, and then that many bytes.
pub async fn write_frame(stream: &mut SendStream, bytes: &[u8]) -> Result<(), LinkError> {
    let frame = [&(bytes.len() as u32).to_le_bytes(), bytes].concat();
    stream.write_all(&frame).await.map_err(LinkError::network)
}

pub async fn read_frame(stream: &mut RecvStream, max_bytes: usize) -> Result<Vec<u8>, LinkError> {
    let mut length = [0; 4];
    stream.read_exact(&mut length).await.map_err(LinkError::network)?;
    let length = u32::from_le_bytes(length) as usize;
    if length > max_bytes {
        return Err(DisconnectReason::Oversized.into());
    }
    let mut bytes = vec![0; length];
    stream.read_exact(&mut bytes).await.map_err(LinkError::network)?;
    Ok(bytes)
}

/// Runs until either side ends the connection. `max_bytes` limits an incoming reliable message.
pub async fn pump(
    connection: &Connection,
    streams: (SendStream, RecvStream),
    pipe: &mut PacketPipe,
    max_bytes: usize,
) -> LinkError {
    let PacketPipe { outgoing, incoming, status } = pipe;
    let (send, receive) = streams;
    let (reliable, unsent) = channel(MAX_QUEUED_PACKETS);
    let Err(error) = tokio::select! {
        // In this order, a tick's reliable messages share the packet of its datagram.
        biased;
        ended = route_outgoing(connection, incoming, &reliable, status) => ended,
        ended = write_stream(send, unsent) => ended,
        ended = read_stream(receive, outgoing, max_bytes) => ended,
        ended = read_datagrams(connection, outgoing, status) => ended,
    };
    error
}

/// Sends datagrams at once, and queues reliable packets, so that a full stream delays no datagram.
async fn route_outgoing(
    connection: &Connection,
    queue: &mut Receiver<Packet>,
    reliable: &Sender<Packet>,
    status: &PacketPipeStatus,
) -> Result<Infallible, LinkError> {
    let mut backoff = DatagramBackoff::new(Instant::now());
    while let Some(packet) = queue.recv().await {
        match packet.channel {
            Channel::Reliable => enqueue(reliable, packet)?,
            Channel::Unreliable => {
                if backoff.allows(Instant::now(), connection.stats().udp_rx.datagrams) {
                    // A datagram that cannot be sent counts as lost.
                    connection.send_datagram(packet.bytes.into()).ok();
                }
            }
        }
    }
    Err(status.close_reason.get().cloned().unwrap_or(DisconnectReason::Left.into()))
}

async fn write_stream(
    mut stream: SendStream,
    mut queue: Receiver<Packet>,
) -> Result<Infallible, LinkError> {
    while let Some(packet) = queue.recv().await {
        write_frame(&mut stream, &packet.bytes).await?;
    }
    Err(DisconnectReason::Left.into())
}

async fn read_stream(
    mut stream: RecvStream,
    queue: &Sender<Packet>,
    max_bytes: usize,
) -> Result<Infallible, LinkError> {
    loop {
        let bytes = read_frame(&mut stream, max_bytes).await?;
        enqueue(queue, Packet { channel: Channel::Reliable, bytes })?;
        // A flood must not keep the thread from the other connections.
        tokio::task::coop::consume_budget().await;
    }
}

async fn read_datagrams(
    connection: &Connection,
    queue: &Sender<Packet>,
    status: &PacketPipeStatus,
) -> Result<Infallible, LinkError> {
    loop {
        let bytes = connection.read_datagram().await.map_err(LinkError::network)?;
        enqueue(queue, Packet { channel: Channel::Unreliable, bytes: bytes.into() })?;
        let quinn::ConnectionStats { udp_rx, path, .. } = connection.stats();
        let round_trip_ms = u16::try_from(path.rtt.as_millis()).unwrap_or(u16::MAX);
        let socket_bytes = udp_rx.bytes + udp_rx.datagrams * IP_AND_UDP_HEADER_BYTES;
        status.round_trip_ms.store(round_trip_ms, Ordering::Relaxed);
        status.socket_bytes.store(socket_bytes, Ordering::Relaxed);
        tokio::task::coop::consume_budget().await;
    }
}
