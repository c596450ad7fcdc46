//! What the server knows of one player, apart from their body.

use std::net::IpAddr;

use glam::Vec3;

use crate::base::{PlayerId, text};
use crate::net::{
    ChatLine, DisconnectReason, LinkError, MAX_CHAT_CHARS, MAX_TEXT_CHARS, NetId, ServerMessage,
};
use crate::server::bots::raiders::RaiderBrain;
use crate::server::connection::ClientConnection;
use crate::server::{AccessControl, BotBrain};
use crate::sim::{Character, CharacterFeature, Permission, PermissionSet, World};

/// The server queues at most this many lines of its own chat at a time. No screen shows more.
pub const MAX_QUEUED_LINES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerRole {
    Admin,
    Guest,
}

/// Where a player's commands come from.
pub enum PlayerControllerKind {
    Client(Box<ClientConnection>),
    Bot(Box<BotBrain>),
    Raider(Box<RaiderBrain>),
    /// The body has been without a client for this many ticks. A joining player is also absent
    /// until their client has been sent the world.
    Absent {
        ticks: u32,
    },
}

pub struct ServerPlayer {
    pub id: PlayerId,
    pub net_id: NetId,
    /// No other player has a name that looks like this one.
    pub name: String,
    pub controller: PlayerControllerKind,
    /// The role that they joined with. The access lists can also make them an admin.
    pub role: PlayerRole,
    /// The host sits at the server's own machine, and so always stays an admin.
    pub is_host: bool,
    /// Whether the world had no record of them when they joined it.
    pub is_new: bool,
    pub address: Option<IpAddr>,
    pub permissions: PermissionSet,
    /// The character that they asked for, including choices that they are not entitled to.
    pub character: Character,
    /// A face that a plugin has chosen, which beats their own choice.
    pub face_override: Option<u8>,
    /// The position of the piece that they last began to build, for plugins.
    pub building_at: Vec3,
    /// Messages for this player alone that have not been sent yet.
    pub outbox: Vec<ServerMessage>,
    /// If this is set, they are dropped for that reason at the next tick.
    pub pending_disconnect: Option<DisconnectReason>,
    /// The round-trip time that the scoreboard shows.
    pub ping_ms: u16,
    /// Clients are served in ascending order of this number.
    pub(super) join_order: u64,
}

impl ServerPlayer {
    pub(super) fn new(
        id: PlayerId,
        net_id: NetId,
        name: String,
        controller: PlayerControllerKind,
    ) -> Self {
        Self {
            id,
            net_id,
            name,
            controller,
            role: PlayerRole::Guest,
            is_host: false,
            is_new: false,
            address: None,
            permissions: PermissionSet::default(),
            character: Character::default(),
            face_override: None,
            building_at: Vec3::ZERO,
            outbox: Vec::new(),
            pending_disconnect: None,
            ping_ms: 0,
            join_order: 0,
        }
    }

    pub fn is_bot(&self) -> bool {
        matches!(self.controller, PlayerControllerKind::Bot(_) | PlayerControllerKind::Raider(_))
    }

    pub fn is_raider(&self) -> bool {
        matches!(self.controller, PlayerControllerKind::Raider(_))
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.controller, PlayerControllerKind::Absent { .. })
    }

    pub fn is_admin(&self, access: &AccessControl) -> bool {
        self.role == PlayerRole::Admin || access.is_admin(self.id)
    }

    /// Kicks and the access lists apply to neither bots nor the host.
    pub fn can_be_moderated(&self) -> bool {
        !self.is_bot() && !self.is_host
    }

    pub fn connection(&self) -> Option<&ClientConnection> {
        match &self.controller {
            PlayerControllerKind::Client(connection) => Some(connection),
            PlayerControllerKind::Bot(_)
            | PlayerControllerKind::Raider(_)
            | PlayerControllerKind::Absent { .. } => None,
        }
    }

    pub fn connection_mut(&mut self) -> Option<&mut ClientConnection> {
        match &mut self.controller {
            PlayerControllerKind::Client(connection) => Some(connection),
            PlayerControllerKind::Bot(_)
            | PlayerControllerKind::Raider(_)
            | PlayerControllerKind::Absent { .. } => None,
        }
    }

    /// Closes their connection, and leaves them absent.
    pub fn disconnect(&mut self, reason: LinkError) {
        if let Some(connection) = self.connection() {
            connection.link.set_close_reason(reason);
            self.controller = PlayerControllerKind::Absent { ticks: 0 };
        }
    }

    /// Writes to this player's chat, in as many lines as it takes.
    pub fn tell(&mut self, text: &str) {
        if self.is_bot() {
            return;
        }
        for line in text.lines() {
            let room = MAX_QUEUED_LINES.saturating_sub(self.outbox.len());
            let line = text::sanitize_line(line, usize::MAX);
            for text in split_text(&line, MAX_CHAT_CHARS).into_iter().take(room) {
                let line = ChatLine::Said { by: None, text, to_team: false };
                self.outbox.push(ServerMessage::Chat(line));
            }
        }
    }

    /// Writes to this player's console.
    pub fn print(&mut self, text: &str) {
        for part in split_text(text, MAX_TEXT_CHARS) {
            self.outbox.push(ServerMessage::ConsoleOutput(part));
        }
    }

    /// Gives their body as much of their character as they are now entitled to, and returns that.
    pub fn apply_character<'a>(&self, world: &'a mut World) -> Option<&'a Character> {
        let is_supporter = self.permissions.has(Permission::Supporter);
        let mut allowed = self.character.validated(&world.content, is_supporter).ok()?;
        if let Some(face) = self.face_override {
            allowed.choose(CharacterFeature::Face, face);
        }
        let body = world.players.get_mut(&self.id)?;
        body.set_character(allowed);
        Some(&body.character)
    }
}

fn split_text(text: &str, max_chars: usize) -> Vec<String> {
    let chars: Vec<char> = text.chars().collect();
    chars.chunks(max_chars).map(|part| part.iter().collect()).collect()
}
