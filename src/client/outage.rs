//! Rides out an interrupted connection, and resumes on a new one after a timeout.

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use super::{Client, PawnPrediction};
use crate::base::Tick;
use crate::net::{LinkToServer, WelcomeMessage};
use crate::sim::{PlayerCommand, RequestRefusal};

/// The player is told of a silence this long.
const INTERRUPTED_AFTER: Duration = Duration::from_millis(500);
/// After this long the server holds the pawn still, so further prediction would only snap back.
const MAX_PREDICTED_SILENCE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LinkState {
    Connected,
    /// No snapshots come, but the connection may yet recover.
    Interrupted,
    /// The connection has timed out, and a new one is being made.
    Rejoining,
}

impl Client {
    pub fn link_state(&self) -> LinkState {
        if self.is_rejoining {
            LinkState::Rejoining
        } else if self.silence > INTERRUPTED_AFTER {
            LinkState::Interrupted
        } else {
            LinkState::Connected
        }
    }

    #[cfg(test)]
    pub fn newest_snapshot(&self) -> Tick {
        self.snapshot_tick
    }

    /// Returns `command`, or the idle command that the server runs instead while the link is down.
    pub(super) fn effective_command(&self, command: PlayerCommand) -> PlayerCommand {
        if self.silence <= MAX_PREDICTED_SILENCE {
            return command;
        }
        let held = self.pawn().motion.stance.button().into_iter().collect();
        PlayerCommand { look: command.look, held, ..PlayerCommand::IDLE }
    }

    /// Freezes the world until `rejoin`, because the connection has ended.
    pub fn on_link_lost(&mut self) {
        self.is_rejoining = true;
        // The server may have carried out the request in flight, so it must not be sent again.
        self.on_response(Err(RequestRefusal::ConnectionLost), Tick(0));
    }

    /// Resumes over a new link, with the world as the server has it now.
    pub fn rejoin(&mut self, mut link: LinkToServer, welcome: WelcomeMessage) -> Result<()> {
        link.sent_bytes += self.link.sent_bytes;
        link.received_bytes += self.link.received_bytes;
        self.link = link;
        self.is_rejoining = false;
        let corrections = self.corrections();
        self.prediction = PawnPrediction::new(&welcome.player);
        self.prediction.corrections = corrections;
        self.requests.send_front(&mut self.link);
        self.on_welcome(welcome)
    }
}
