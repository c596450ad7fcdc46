//! What a client does while nothing comes from its server, and after it has had to join again.

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use super::{Client, PawnPrediction};
use crate::base::Tick;
use crate::net::{ClientLink, WelcomeMessage};
use crate::sim::{GameEvent, PlayerCommand, RequestRefusal};

/// The player is told of a silence this long.
const INTERRUPTED_AFTER: Duration = Duration::from_millis(500);
/// After this the server has the body stand still, so predicting on would only end in a jump back.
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

    /// `command`, or what the server runs in its place while the link is down.
    pub(super) fn effective_command(&self, command: PlayerCommand) -> PlayerCommand {
        if self.silence <= MAX_PREDICTED_SILENCE {
            return command;
        }
        let held = self.pawn().motion.stance.button().into_iter().collect();
        PlayerCommand { look: command.look, held, ..PlayerCommand::IDLE }
    }

    /// The connection has ended, and the world stands still until `rejoin`.
    pub fn on_link_lost(&mut self) {
        self.is_rejoining = true;
        // The server may have carried this request out, so it must not be sent again.
        let refusal =
            self.requests.on_response(Err(RequestRefusal::ConnectionLost), Tick(0), &mut self.link);
        let by = self.id();
        self.events.extend(refusal.map(|why| GameEvent::Refused { by, why }));
    }

    /// Goes on over `link`, with the world as the server has it now.
    pub fn rejoin(&mut self, mut link: ClientLink, welcome: WelcomeMessage) -> Result<()> {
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
