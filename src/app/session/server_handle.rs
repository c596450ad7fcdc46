//! Where a session's server runs: in the game loop, on a thread, or on another machine.

use anyhow::{Result, bail};

use crate::app::multiplayer::{LocalIdentities, RemoteServer, ServerThread};
use crate::client::JoiningClient;
use crate::net::{IncomingPlayer, LinkConditions, loopback};
use crate::server::{PlayerRole, Server};

pub enum ServerHandle {
    /// The server ticks in the game loop, and so pauses with it. Its links simulate these conditions.
    Private(Box<Server>, LinkConditions),
    Hosted(ServerThread),
    Remote(RemoteServer),
    /// This lasts only while a private server is handed to its thread.
    Transferring,
}

impl ServerHandle {
    /// Starts to join the local player in `seat`. Whoever sits at the server's own machine is an admin.
    pub fn connect(&mut self, seat: usize, identities: &LocalIdentities) -> Result<JoiningClient> {
        let connect_locally = |conditions: LinkConditions| {
            let (client_link, link) = loopback(conditions);
            let incoming =
                IncomingPlayer { id: identities.local_id(seat), name: identities.name(seat), link };
            (JoiningClient(client_link), incoming)
        };
        Ok(match self {
            Self::Private(server, conditions) => {
                let (joining, incoming) = connect_locally(*conditions);
                server.admit(PlayerRole::Admin, incoming);
                joining
            }
            Self::Hosted(thread) => {
                let (joining, incoming) = connect_locally(LinkConditions::default());
                thread.admit(incoming);
                joining
            }
            Self::Remote(remote) => {
                remote.connect(identities.player_key(seat)?, identities.name(seat))?.joining
            }
            Self::Transferring => bail!("the server has gone"),
        })
    }

    /// Takes a private server's warnings, which it has already logged.
    pub fn take_notices(&mut self) -> Vec<String> {
        let Self::Private(server, _) = self else { return Vec::new() };
        std::mem::take(&mut server.log.player_notices)
    }
}
