//! The reasons why a link closes. Their messages are written for the player.

use serde::{Deserialize, Serialize};

use super::KeyFingerprint;
use crate::base::{PlayerId, text};

/// Text that comes from the other end is cut to these lengths before it is shown.
const MAX_REASON_CHARS: usize = 160;
const MAX_NETWORK_ERROR_CHARS: usize = 200;

/// The reason that one end sends to the other when it closes a link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum DisconnectReason {
    #[error("the other end left")]
    Left,
    #[error("the server was shut down")]
    ShutDown,
    #[error(
        "the same player joined from somewhere else; a second player on one machine needs `--identity NAME`"
    )]
    Replaced,
    #[error(
        "this player is the one who hosts the game; a second player on one machine needs `--identity NAME`"
    )]
    IsTheHost,
    #[error("the server is full")]
    Full,
    #[error("the server needs a password")]
    NoPassword,
    #[error("the password is wrong")]
    WrongPassword,
    #[error("too many wrong passwords came from this address; try again in a few seconds")]
    TooManyTries,
    #[error("the two ends have different items, models or maps")]
    ContentMismatch,
    #[error("a message could not be read")]
    Malformed,
    #[error("a message was too long")]
    Oversized,
    #[error("too many messages were sent")]
    Flooding,
    #[error("the connection could not keep up")]
    Stalled,
    #[error("an admin removed this player{}", reason_suffix(.0))]
    Kicked(String),
    #[error("this player is banned from the server{}", reason_suffix(.0))]
    Banned(String),
    #[error("the server has an allow list; ask its host to run `allow {0}`")]
    NotAllowed(PlayerId),
}

/// Formats an admin's reason for a kick or a ban, which is untrusted text.
fn reason_suffix(reason: &str) -> String {
    let reason = text::sanitize_line(reason, MAX_REASON_CHARS);
    if reason.is_empty() { reason } else { format!(": {reason}") }
}

/// Why a link could not be opened, or has ended, as this end knows it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error(transparent)]
    Disconnected(#[from] DisconnectReason),
    #[error("the other end stopped answering: it crashed, or the network between is down")]
    TimedOut,
    #[error("the server runs {theirs} and this game is {ours}; both need the same version")]
    VersionMismatch { theirs: String, ours: String },
    #[error(
        "nothing answered at {host} on UDP port {port}. The likely causes are that\n\
         - the address or the port is mistyped,\n\
         - the server is not running,\n\
         - the host's router does not forward UDP port {port} to their machine, or\n\
         - a firewall on either side blocks it"
    )]
    NoAnswer { host: String, port: u16 },
    #[error(
        "`{0}` is not an address that can be found; write a name or an IP address, and :PORT unless that is 27400"
    )]
    BadAddress(String),
    #[error(
        "WARNING: this server's key has changed, from {known} to {offered}. Either its host has set it up \
         afresh, or somebody else is posing as it. Nothing was sent to it"
    )]
    KeyChanged { known: KeyFingerprint, offered: KeyFingerprint },
    #[error(
        "{0}. Get the host's mods, put them in the `mods` folder of your data folder, take any others out, and start the game again"
    )]
    ContentMismatch(String),
    #[error("the network failed: {0}")]
    Network(String),
}

impl LinkError {
    pub(super) fn network(error: impl ToString) -> Self {
        Self::Network(text::sanitize_line(&error.to_string(), MAX_NETWORK_ERROR_CHARS))
    }
}
