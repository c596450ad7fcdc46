//! Calling a server again after the connection to it has timed out.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{ConnectAttempt, LocalIdentities, RemoteServer};
use crate::net::{ClientLink, DisconnectReason, LinkError, WelcomeMessage};

/// Long enough for Wi-Fi to find another access point, or for a crashed server to be started again.
const RECONNECT_TIMEOUT: Duration = Duration::from_secs(38);
/// A network that is down fails a call at once, and is not asked more often than this.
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
        // Its queue for this client filled up while nothing got through.
        Some(LinkError::Disconnected(why)) => *why == DisconnectReason::Stalled,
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

    /// Never waits. It fails once the server refuses the player in `seat`, or has been away for too long.
    pub fn poll(
        &mut self,
        remote: &RemoteServer,
        passport: &LocalIdentities,
        seat: usize,
    ) -> Result<Option<(ClientLink, WelcomeMessage)>> {
        let now = Instant::now();
        if now > self.deadline {
            return Err(LinkError::TimedOut.into());
        }
        let mut call = match self.attempt.take() {
            Some(call) => call,
            None if now < self.next_attempt => return Ok(None),
            None => {
                self.next_attempt = now + RETRY_INTERVAL;
                remote.connect(passport.player_key(seat)?, passport.name(seat))?
            }
        };
        match call.poll() {
            Ok(Some(welcome)) => return Ok(Some((call.joining.0, *welcome))),
            Ok(None) => self.attempt = Some(call),
            Err(error) if is_outage(&error) => tracing::debug!("cannot rejoin yet: {error:#}"),
            Err(error) => return Err(error),
        }
        Ok(None)
    }
}
