//! Links over a network. Commands and snapshots go as datagrams, and the rest on one stream.
//!
//! The sockets have threads of their own, so a connection outlives a frame or a tick that stalls.

mod conditioned_socket;
mod congestion;
mod connect;
mod dial;
mod handshake;
mod listen;
mod pump;
mod socket;
mod tls;

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

pub use dial::{DialConfig, dial};
pub use listen::{ListenConfig, QuicListener};
use quinn::{AckFrequencyConfig, TransportConfig};

pub const DEFAULT_PORT: u16 = 27400;
/// It outlasts an outage of ten seconds, and the round trips on either side of it.
const IDLE_TIMEOUT_MS: u32 = 12_000;
/// A lost handshake packet is sent again after three times this.
const INITIAL_ROUND_TRIP: Duration = Duration::from_millis(100);
const KEEP_ALIVE: Duration = Duration::from_secs(1);
/// How long a closing connection is given to say so.
const CLOSE_GRACE: Duration = Duration::from_millis(15);
const DATAGRAM_RECEIVE_BUFFER: usize = 64 * 1024;
/// Bytes. It holds the datagrams of one slow frame, and the oldest make way for more.
const DATAGRAM_SEND_BUFFER: usize = 12 * 1024;
const STREAM_WINDOW: u32 = 512 * 1024;

fn transport_config(streams: u8) -> Arc<TransportConfig> {
    // Acknowledgements wait for the next snapshot or command, and so need no packets of their own.
    let mut acknowledging = AckFrequencyConfig::default();
    acknowledging
        .ack_eliciting_threshold(10u8.into())
        .max_ack_delay(Some(Duration::from_millis(50)));
    let mut config = TransportConfig::default();
    config
        .max_idle_timeout(Some(quinn::VarInt::from_u32(IDLE_TIMEOUT_MS).into()))
        .keep_alive_interval(Some(KEEP_ALIVE))
        .ack_frequency_config(Some(acknowledging))
        .initial_rtt(INITIAL_ROUND_TRIP)
        .congestion_controller_factory(Arc::new(congestion::FixedCongestionWindow))
        .send_window(congestion::STREAM_SEND_WINDOW)
        .mtu_discovery_config(None)
        .max_concurrent_bidi_streams(streams.into())
        .max_concurrent_uni_streams(0u8.into())
        .stream_receive_window(STREAM_WINDOW.into())
        .datagram_receive_buffer_size(Some(DATAGRAM_RECEIVE_BUFFER))
        .datagram_send_buffer_size(DATAGRAM_SEND_BUFFER);
    Arc::new(config)
}

/// A thread that runs one task. Dropping this waits for it.
pub(super) struct NetworkThread(Option<JoinHandle<()>>);

impl NetworkThread {
    fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
        tokio::runtime::Builder::new_current_thread().enable_io().enable_time().build()
    }

    fn start(
        runtime: tokio::runtime::Runtime,
        task: impl Future<Output = ()> + Send + 'static,
    ) -> std::io::Result<Self> {
        let thread = std::thread::Builder::new().name("network".to_owned()).spawn(move || {
            runtime.block_on(async {
                task.await;
                tokio::time::sleep(CLOSE_GRACE).await;
            });
            // A name that is still being looked up must not hold anything up.
            runtime.shutdown_background();
        });
        Ok(Self(Some(thread?)))
    }
}

impl Drop for NetworkThread {
    fn drop(&mut self) {
        self.0.take().map(JoinHandle::join);
    }
}

#[cfg(test)]
mod tests;
