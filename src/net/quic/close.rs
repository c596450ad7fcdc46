//! Closes a connection with a reason, and reads the reason that the peer gave.

use quinn::{Connection, ConnectionError};

use super::handshake::version_mismatch;
use crate::net::{DisconnectReason, LinkError, codec};

/// With this close code, the payload is an encoded `DisconnectReason`.
pub const CLOSE_WITH_REASON: u8 = 0;
/// With this close code, the payload is the server's version as text, which any version can read.
const CLOSE_WITH_VERSION: u8 = 1;

/// Closes the connection because of `error`, unless it is closed already. Returns why it ended.
pub fn close(connection: &Connection, error: LinkError) -> LinkError {
    if let Some(reason) = connection.close_reason() {
        return to_link_error(&reason);
    }
    let close_with = |reason: &DisconnectReason| {
        connection.close(CLOSE_WITH_REASON.into(), &codec::encode(reason));
    };
    match &error {
        LinkError::VersionMismatch { ours, .. } => {
            connection.close(CLOSE_WITH_VERSION.into(), ours.as_bytes());
        }
        LinkError::Disconnected(reason) => close_with(reason),
        LinkError::ContentMismatch(_) => close_with(&DisconnectReason::ContentMismatch),
        LinkError::TimedOut
        | LinkError::NoAnswer { .. }
        | LinkError::BadAddress(_)
        | LinkError::KeyChanged { .. }
        | LinkError::Network(_) => close_with(&DisconnectReason::Left),
    }
    error
}

pub fn to_link_error(error: &ConnectionError) -> LinkError {
    match error {
        ConnectionError::ApplicationClosed(close) => {
            if close.error_code == CLOSE_WITH_VERSION.into() {
                version_mismatch(&close.reason)
            } else {
                codec::decode(&close.reason).unwrap_or(DisconnectReason::Left).into()
            }
        }
        ConnectionError::TimedOut | ConnectionError::Reset => LinkError::TimedOut,
        other => LinkError::network(other),
    }
}
