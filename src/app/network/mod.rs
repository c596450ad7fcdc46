//! Playing with others: who this machine's players are, joining, hosting, and loading a server.

mod book;
mod host;
mod load;
mod passport;
mod profile;
mod records;
mod rejoin;
mod remote;
mod serve;
mod swarm;
mod terminal;

use std::net::SocketAddr;

pub use book::KnownServers;
pub use host::{JoinInstructions, ServerThread};
pub use load::{ServerLoadOptions, profile_server};
pub use passport::LocalIdentities;
pub use profile::PlayerProfile;
pub use rejoin::{Reconnector, is_outage};
pub use remote::{ConnectAttempt, RemoteServer};
pub use serve::{DedicatedServerOptions, serve};
pub use swarm::{BotSwarmOptions, run_bots};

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
