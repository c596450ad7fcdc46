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

pub use book::Book;
pub use host::{Hosting, Invitation};
pub use load::{Load, profile_server};
pub use passport::Passport;
pub use profile::Profile;
pub use rejoin::{Rejoin, is_outage};
pub use remote::{Dialling, Remote};
pub use serve::{Flags, serve};
pub use swarm::{Crowd, swarm};

use crate::net::Conditions;

/// What the command line says about others.
#[derive(Clone, Debug, Default)]
pub struct Company {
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
    pub guests: usize,
    pub conditions: Conditions,
}
