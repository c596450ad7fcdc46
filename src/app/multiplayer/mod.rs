//! Playing with others: the local players' identities, joining a server, and hosting one.

mod course_records;
mod hosting;
mod identities;
mod joining;
mod known_servers;
mod player_profile;
mod rejoin;

use std::net::SocketAddr;

pub use hosting::{JoinInstructions, ServerThread, TickTimer, listen, run_server_loop};
pub use identities::LocalIdentities;
pub use joining::{ConnectAttempt, RemoteServer};
pub use known_servers::KnownServers;
pub use player_profile::PlayerProfile;
pub use rejoin::{Reconnector, is_outage};

use crate::net::LinkConditions;

/// The command line's options for joining, hosting and split-screen play.
#[derive(Clone, Debug, Default)]
pub struct MultiplayerOptions {
    /// The address of a server to join.
    pub connect: Option<String>,
    /// The server's key is accepted even if it differs from the one that was pinned.
    pub trusts_new_key: bool,
    /// Where to listen, if not on the default port of every address.
    pub bind: Option<SocketAddr>,
    pub password: Option<String>,
    /// This names a separate key and profile, so that one machine can be several players.
    pub identity: Option<String>,
    pub name: Option<String>,
    /// How many players share the screen with the first.
    pub extra_players: usize,
    pub conditions: LinkConditions,
}
