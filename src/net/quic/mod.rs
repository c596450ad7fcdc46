//! Links over a network. Unreliable messages go as QUIC datagrams, and reliable ones on one stream.
//!
//! A client calls `dial`, and a server opens a `QuicListener`. After the `handshake`, both ends
//! run the same `pump` on a network thread.

mod close;
mod conditioned_socket;
mod congestion;
mod connect;
mod dial;
mod handshake;
mod listen;
mod pump;
mod socket;
#[cfg(test)]
mod tests;
mod tls;
mod transport;

pub use dial::{DialConfig, dial};
pub use listen::{ListenConfig, QuicListener};
