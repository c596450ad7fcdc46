//! The server's `tracing` events.
//!
//! A server that others can join logs under [`SERVER_TARGET`], which goes to `server.log`. A solo
//! game has no use for a record of its own chat and commands, so it logs only warnings unless it
//! runs a plugin.

use std::fmt::Display;

use crate::base::text;

/// The target of what happens on a server that others can join.
pub const SERVER_TARGET: &str = "nightglass::server";
const SOLO_TARGET: &str = "nightglass::solo";
const MAX_LINE_CHARS: usize = 1000;

#[derive(Default)]
pub struct ServerLog {
    /// Whether others can join the server.
    pub is_public: bool,
    pub(super) has_plugins: bool,
    /// A solo game's warnings, which are already logged, and wait here to be shown on screen.
    pub player_notices: Vec<String>,
}

impl ServerLog {
    /// The log of a server that others can join from its start.
    pub fn public() -> Self {
        Self { is_public: true, ..Self::default() }
    }

    /// Logs one line of plain text, so that nothing from a player or a plugin can forge another.
    pub fn info(&self, line: impl Display) {
        let sanitized = || text::sanitize_line(&line.to_string(), MAX_LINE_CHARS);
        if self.is_public {
            tracing::info!(target: SERVER_TARGET, "{}", sanitized());
        } else if self.has_plugins {
            tracing::info!(target: SOLO_TARGET, "{}", sanitized());
        }
    }

    pub fn warn(&mut self, warning: String) {
        if self.is_public {
            tracing::warn!(target: SERVER_TARGET, "{warning}");
        } else {
            tracing::warn!(target: SOLO_TARGET, "{warning}");
            self.player_notices.push(warning);
        }
    }

    pub(super) fn warn_all(&mut self, warnings: impl Iterator<Item = String>) {
        for warning in warnings {
            self.warn(warning);
        }
    }
}
