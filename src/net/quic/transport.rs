//! QUIC's transport parameters, tuned for a steady flow of small datagrams.

use std::sync::Arc;
use std::time::Duration;

use quinn::{AckFrequencyConfig, TransportConfig, VarInt};

use super::congestion::{FixedCongestionWindow, IDLE_TIMEOUT_MS, STREAM_SEND_WINDOW};

/// A lost handshake packet is sent again after three times this.
const INITIAL_ROUND_TRIP: Duration = Duration::from_millis(100);
const KEEP_ALIVE: Duration = Duration::from_secs(1);
const DATAGRAM_RECEIVE_BUFFER_BYTES: usize = 64 * 1024;
/// The buffer holds the datagrams of one slow frame, and drops the oldest to make room for more.
const DATAGRAM_SEND_BUFFER_BYTES: usize = 12 * 1024;
const STREAM_RECEIVE_WINDOW_BYTES: u32 = 512 * 1024;

/// `peer_streams` is how many streams the other end may open.
pub fn transport_config(peer_streams: u8) -> Arc<TransportConfig> {
    // Acknowledgements wait for the next snapshot or command, and so need no packets of their own.
    let mut ack_frequency = AckFrequencyConfig::default();
    ack_frequency
        .ack_eliciting_threshold(10u8.into())
        .max_ack_delay(Some(Duration::from_millis(50)));
    let mut config = TransportConfig::default();
    config
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_TIMEOUT_MS).into()))
        .keep_alive_interval(Some(KEEP_ALIVE))
        .ack_frequency_config(Some(ack_frequency))
        .initial_rtt(INITIAL_ROUND_TRIP)
        .congestion_controller_factory(Arc::new(FixedCongestionWindow))
        .send_window(STREAM_SEND_WINDOW)
        .mtu_discovery_config(None)
        .max_concurrent_bidi_streams(peer_streams.into())
        .max_concurrent_uni_streams(0u8.into())
        .stream_receive_window(STREAM_RECEIVE_WINDOW_BYTES.into())
        .datagram_receive_buffer_size(Some(DATAGRAM_RECEIVE_BUFFER_BYTES))
        .datagram_send_buffer_size(DATAGRAM_SEND_BUFFER_BYTES);
    Arc::new(config)
}
