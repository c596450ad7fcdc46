//! Passes packets between a link's queues and a connection, and how a connection ends.

use std::convert::Infallible;
use std::sync::atomic::Ordering;
use std::time::Instant;

use quinn::{Connection, ConnectionError, RecvStream, SendStream};
use tokio::sync::mpsc::{Receiver, Sender, channel};

use super::congestion::Backoff;
use super::greeting::{LONGEST_VERSION, VERSION};
use crate::base::text;
use crate::net::link::{LONGEST_QUEUE, Lane, Packet, Status, Wire, post};
use crate::net::{LinkError, Parting, bounds};

/// The codes of a closing connection. With the first its reason is a `Parting`, and with the second the server's version.
const PARTING: u8 = 0;
const OTHER_VERSION: u8 = 1;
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
        return Err(Parting::Oversized.into());
    }
    let mut bytes = vec![0; length];
    stream.read_exact(&mut bytes).await.map_err(LinkError::network)?;
    Ok(bytes)
}

/// Runs until either side ends it. `longest` is of a message that comes in.
pub async fn pump(
    connection: &Connection,
    streams: (SendStream, RecvStream),
    wire: &mut Wire,
    longest: usize,
) -> LinkError {
    let Wire { outgoing, incoming, status } = wire;
    let (send, receive) = streams;
    let (reliable, unsent) = channel(LONGEST_QUEUE);
    let Err(error) = tokio::select! {
        // In this order, a tick's reliable messages share the packet of its datagram.
        biased;
        ended = carry_out(connection, incoming, &reliable, status) => ended,
        ended = carry_stream_out(send, unsent) => ended,
        ended = carry_stream_in(receive, outgoing, longest) => ended,
        ended = carry_datagrams_in(connection, outgoing, status) => ended,
    };
    error
}

/// It never waits for the stream, or datagrams would grow old behind a full one.
async fn carry_out(
    connection: &Connection,
    queue: &mut Receiver<Packet>,
    reliable: &Sender<Packet>,
    status: &Status,
) -> Result<Infallible, LinkError> {
    let mut backoff = Backoff::new(Instant::now());
    while let Some(packet) = queue.recv().await {
        match packet.lane {
            Lane::Sure => post(reliable, packet)?,
            Lane::Fast => {
                if backoff.allows(Instant::now(), connection.stats().udp_rx.datagrams) {
                    // Whatever stops one, it is only lost.
                    connection.send_datagram(packet.bytes.into()).ok();
                }
            }
        }
    }
    Err(status.ending.get().cloned().unwrap_or(Parting::Left.into()))
}

async fn carry_stream_out(
    mut stream: SendStream,
    mut queue: Receiver<Packet>,
) -> Result<Infallible, LinkError> {
    while let Some(packet) = queue.recv().await {
        write_frame(&mut stream, &packet.bytes).await?;
    }
    Err(Parting::Left.into())
}

async fn carry_stream_in(
    mut stream: RecvStream,
    queue: &Sender<Packet>,
    longest: usize,
) -> Result<Infallible, LinkError> {
    loop {
        post(queue, Packet { lane: Lane::Sure, bytes: read_frame(&mut stream, longest).await? })?;
        // A flood must not keep the thread from the other connections.
        tokio::task::coop::consume_budget().await;
    }
}

async fn carry_datagrams_in(
    connection: &Connection,
    queue: &Sender<Packet>,
    status: &Status,
) -> Result<Infallible, LinkError> {
    loop {
        let bytes = connection.read_datagram().await.map_err(LinkError::network)?;
        post(queue, Packet { lane: Lane::Fast, bytes: bytes.into() })?;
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
        return explain(&reason);
    }
    match &error {
        LinkError::Version { ours, .. } => connection.close(OTHER_VERSION.into(), ours.as_bytes()),
        LinkError::Parted(why) => connection.close(PARTING.into(), &bounds::encode(why)),
        LinkError::Content(_) => {
            connection.close(PARTING.into(), &bounds::encode(&Parting::OtherContent))
        }
        _ => connection.close(PARTING.into(), &bounds::encode(&Parting::Left)),
    }
    error
}

pub fn other_version(theirs: &[u8]) -> LinkError {
    let theirs = text::tidy(&String::from_utf8_lossy(theirs), LONGEST_VERSION);
    LinkError::Version { theirs, ours: VERSION.to_owned() }
}

pub fn explain(reason: &ConnectionError) -> LinkError {
    match reason {
        ConnectionError::ApplicationClosed(it) if it.error_code == OTHER_VERSION.into() => {
            other_version(&it.reason)
        }
        ConnectionError::ApplicationClosed(it) => {
            bounds::decode(&it.reason).unwrap_or(Parting::Left).into()
        }
        ConnectionError::TimedOut | ConnectionError::Reset => LinkError::Silence,
        other => LinkError::network(other),
    }
}
