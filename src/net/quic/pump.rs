//! Passes packets between a link's queues and a connection, and how a connection ends.

use std::convert::Infallible;
use std::sync::atomic::Ordering;
use std::time::Instant;

use quinn::{Connection, ConnectionError, RecvStream, SendStream};
use tokio::sync::mpsc::{Receiver, Sender, channel};

use super::congestion::DatagramBackoff;
use super::handshake::{MAX_VERSION_BYTES, VERSION};
use crate::base::text;
use crate::net::link::{Channel, LinkStatus, MAX_QUEUED_PACKETS, Packet, PacketPipe, enqueue};
use crate::net::{DisconnectReason, LinkError, codec};

/// The codes of a closing connection. With the first its reason is a `DisconnectReason`, and with the second the server's version.
const CLOSE_WITH_REASON: u8 = 0;
const CLOSE_WITH_VERSION: u8 = 1;
const IP_AND_UDP_HEADERS: u64 = 28;

/// A frame is its length, in four bytes with the lowest first, and then that many bytes.
pub async fn write_frame(stream: &mut SendStream, bytes: &[u8]) -> Result<(), LinkError> {
    let frame = [&(bytes.len() as u32).to_le_bytes(), bytes].concat();
    stream.write_all(&frame).await.map_err(LinkError::network)
}

pub async fn read_frame(stream: &mut RecvStream, longest: usize) -> Result<Vec<u8>, LinkError> {
    let mut length = [0; 4];
    stream.read_exact(&mut length).await.map_err(LinkError::network)?;
    let length = u32::from_le_bytes(length) as usize;
    if length > longest {
        return Err(DisconnectReason::Oversized.into());
    }
    let mut bytes = vec![0; length];
    stream.read_exact(&mut bytes).await.map_err(LinkError::network)?;
    Ok(bytes)
}

/// Runs until either side ends it. `longest` is of a message that comes in.
pub async fn pump(
    connection: &Connection,
    streams: (SendStream, RecvStream),
    wire: &mut PacketPipe,
    longest: usize,
) -> LinkError {
    let PacketPipe { outgoing, incoming, status } = wire;
    let (send, receive) = streams;
    let (reliable, unsent) = channel(MAX_QUEUED_PACKETS);
    let Err(error) = tokio::select! {
        // In this order, a tick's reliable messages share the packet of its datagram.
        biased;
        ended = route_outgoing(connection, incoming, &reliable, status) => ended,
        ended = write_stream(send, unsent) => ended,
        ended = read_stream(receive, outgoing, longest) => ended,
        ended = read_datagrams(connection, outgoing, status) => ended,
    };
    error
}

/// It never waits for the stream, or datagrams would grow old behind a full one.
async fn route_outgoing(
    connection: &Connection,
    queue: &mut Receiver<Packet>,
    reliable: &Sender<Packet>,
    status: &LinkStatus,
) -> Result<Infallible, LinkError> {
    let mut backoff = DatagramBackoff::new(Instant::now());
    while let Some(packet) = queue.recv().await {
        match packet.channel {
            Channel::Reliable => enqueue(reliable, packet)?,
            Channel::Unreliable => {
                if backoff.allows(Instant::now(), connection.stats().udp_rx.datagrams) {
                    // Whatever stops one, it is only lost.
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
    longest: usize,
) -> Result<Infallible, LinkError> {
    loop {
        enqueue(
            queue,
            Packet { channel: Channel::Reliable, bytes: read_frame(&mut stream, longest).await? },
        )?;
        // A flood must not keep the thread from the other connections.
        tokio::task::coop::consume_budget().await;
    }
}

async fn read_datagrams(
    connection: &Connection,
    queue: &Sender<Packet>,
    status: &LinkStatus,
) -> Result<Infallible, LinkError> {
    loop {
        let bytes = connection.read_datagram().await.map_err(LinkError::network)?;
        enqueue(queue, Packet { channel: Channel::Unreliable, bytes: bytes.into() })?;
        let quinn::ConnectionStats { udp_rx, path, .. } = connection.stats();
        status
            .round_trip_ms
            .store(path.rtt.as_millis().min(u16::MAX.into()) as u16, Ordering::Relaxed);
        status
            .socket_bytes
            .store(udp_rx.bytes + udp_rx.datagrams * IP_AND_UDP_HEADERS, Ordering::Relaxed);
        tokio::task::coop::consume_budget().await;
    }
}

/// Closes it over `error`, unless the other end was first. Returns why it ended.
pub fn close(connection: &Connection, error: LinkError) -> LinkError {
    if let Some(reason) = connection.close_reason() {
        return to_link_error(&reason);
    }
    match &error {
        LinkError::VersionMismatch { ours, .. } => {
            connection.close(CLOSE_WITH_VERSION.into(), ours.as_bytes())
        }
        LinkError::Disconnected(why) => {
            connection.close(CLOSE_WITH_REASON.into(), &codec::encode(why))
        }
        LinkError::ContentMismatch(_) => connection
            .close(CLOSE_WITH_REASON.into(), &codec::encode(&DisconnectReason::ContentMismatch)),
        _ => connection.close(CLOSE_WITH_REASON.into(), &codec::encode(&DisconnectReason::Left)),
    }
    error
}

pub fn version_mismatch(theirs: &[u8]) -> LinkError {
    let theirs = text::sanitize_line(&String::from_utf8_lossy(theirs), MAX_VERSION_BYTES);
    LinkError::VersionMismatch { theirs, ours: VERSION.to_owned() }
}

pub fn to_link_error(reason: &ConnectionError) -> LinkError {
    match reason {
        ConnectionError::ApplicationClosed(it) if it.error_code == CLOSE_WITH_VERSION.into() => {
            version_mismatch(&it.reason)
        }
        ConnectionError::ApplicationClosed(it) => {
            codec::decode(&it.reason).unwrap_or(DisconnectReason::Left).into()
        }
        ConnectionError::TimedOut | ConnectionError::Reset => LinkError::TimedOut,
        other => LinkError::network(other),
    }
}
