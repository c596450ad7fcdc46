//! Calling a server again after the connection to it has timed out.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Dialling, Passport, Remote};
use crate::net::{ClientLink, LinkError, Parting, Welcome};

/// Long enough for Wi-Fi to find another access point, or for a crashed server to be started again.
const PATIENCE: Duration = Duration::from_secs(38);
/// A network that is down fails a call at once, and is not asked more often than this.
const TIME_BETWEEN_CALLS: Duration = Duration::from_secs(1);

pub struct Rejoin {
    call: Option<Dialling>,
    next_call: Instant,
    deadline: Instant,
}

/// Whether `error` may pass by itself. Anything else is the server's decision.
pub fn is_outage(error: &anyhow::Error) -> bool {
    match error.downcast_ref() {
        Some(LinkError::Silence | LinkError::NoAnswer { .. } | LinkError::Network(_)) => true,
        // With no network, no name can be looked up.
        Some(LinkError::BadAddress(_)) => true,
        // Its queue for this client filled up while nothing got through.
        Some(LinkError::Parted(why)) => *why == Parting::Stalled,
        Some(LinkError::Version { .. } | LinkError::KeyChanged { .. } | LinkError::Content(_))
        | None => false,
    }
}

impl Rejoin {
    pub fn start() -> Self {
        let now = Instant::now();
        Self { call: None, next_call: now, deadline: now + PATIENCE }
    }

    /// Never waits. It fails once the server refuses the player in `seat`, or has been away for too long.
    pub fn poll(
        &mut self,
        remote: &Remote,
        passport: &Passport,
        seat: usize,
    ) -> Result<Option<(ClientLink, Welcome)>> {
        let now = Instant::now();
        if now > self.deadline {
            return Err(LinkError::Silence.into());
        }
        let mut call = match self.call.take() {
            Some(call) => call,
            None if now < self.next_call => return Ok(None),
            None => {
                self.next_call = now + TIME_BETWEEN_CALLS;
                remote.dial(passport.player_key(seat)?, passport.name(seat))?
            }
        };
        match call.poll() {
            Ok(Some(welcome)) => return Ok(Some((call.joining.0, *welcome))),
            Ok(None) => self.call = Some(call),
            Err(error) if is_outage(&error) => tracing::debug!("cannot rejoin yet: {error:#}"),
            Err(error) => return Err(error),
        }
        Ok(None)
    }
}
