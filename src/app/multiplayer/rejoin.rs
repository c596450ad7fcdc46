//! Reconnecting to a server after the connection has timed out.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{ConnectAttempt, LocalIdentities, RemoteServer};
use crate::net::{DisconnectReason, LinkError, LinkToServer, WelcomeMessage};

/// This is long enough for Wi-Fi to find another access point, or for a crashed server to be restarted.
const RECONNECT_TIMEOUT: Duration = Duration::from_secs(38);
/// An attempt fails at once when the network is down, so attempts start no more often than this.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

pub struct Reconnector {
    attempt: Option<ConnectAttempt>,
    next_attempt: Instant,
    deadline: Instant,
}

/// Whether `error` may pass by itself. Anything else is the server's decision.
pub fn is_outage(error: &anyhow::Error) -> bool {
    match error.downcast_ref() {
        Some(LinkError::TimedOut | LinkError::NoAnswer { .. } | LinkError::Network(_)) => true,
        // With no network, no name can be looked up.
        Some(LinkError::BadAddress(_)) => true,
        // The server's queue for this client filled up while nothing got through.
        Some(LinkError::Disconnected(reason)) => *reason == DisconnectReason::Stalled,
        Some(
            LinkError::VersionMismatch { .. }
            | LinkError::KeyChanged { .. }
            | LinkError::ContentMismatch(_),
        )
        | None => false,
    }
}

impl Reconnector {
    pub fn start() -> Self {
        let now = Instant::now();
        Self { attempt: None, next_attempt: now, deadline: now + RECONNECT_TIMEOUT }
    }

    /// Returns the new link once the server has welcomed the local player, and never blocks. It fails
    /// if the server refuses them, or has been unreachable for too long.
    pub fn poll(
        &mut self,
        remote: &RemoteServer,
        identities: &LocalIdentities,
        player_index: usize,
    ) -> Result<Option<(LinkToServer, WelcomeMessage)>> {
        let now = Instant::now();
        if now > self.deadline {
            return Err(LinkError::TimedOut.into());
        }
        let mut attempt = match self.attempt.take() {
            Some(attempt) => attempt,
            None if now < self.next_attempt => return Ok(None),
            None => {
                self.next_attempt = now + RETRY_INTERVAL;
                remote
                    .connect(identities.player_key(player_index)?, identities.name(player_index))?
            }
        };
        match attempt.poll() {
            Ok(Some(welcome)) => return Ok(Some((attempt.joining.0, *welcome))),
            Ok(None) => self.attempt = Some(attempt),
            Err(error) if is_outage(&error) => tracing::debug!("cannot rejoin yet: {error:#}"),
            Err(error) => return Err(error),
        }
        Ok(None)
    }
}
