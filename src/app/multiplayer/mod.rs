//! Playing with others: who this machine's players are, joining, hosting, and loading a server.

mod course_records;
pub mod hosting;
mod identities;
mod joining;
mod known_servers;
mod player_profile;
mod rejoin;

use std::net::SocketAddr;

pub use super::dedicated::serve::{DedicatedServerOptions, serve};
pub use super::load_testing::bot_swarm::{BotSwarmOptions, run_bots};
pub use super::load_testing::server_profile::{ServerLoadOptions, profile_server};
pub use hosting::{JoinInstructions, ServerThread};
pub use identities::LocalIdentities;
pub use joining::{ConnectAttempt, RemoteServer};
pub use known_servers::KnownServers;
pub use player_profile::PlayerProfile;
pub use rejoin::{Reconnector, is_outage};

use crate::net::LinkConditions;

/// What the command line says about others.
#[derive(Clone, Debug, Default)]
pub struct MultiplayerOptions {
    /// The address of a server to join.
    pub connect: Option<String>,
    pub trusts_new_key: bool,
    /// Where to listen, if not on the default port of every address.
    pub bind: Option<SocketAddr>,
    pub password: Option<String>,
    /// Another player's key on this machine.
    pub identity: Option<String>,
    pub name: Option<String>,
    /// On a split screen, besides the first player.
    pub extra_players: usize,
    pub conditions: LinkConditions,
}
