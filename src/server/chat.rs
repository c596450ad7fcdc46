//! The chat: lines that wait for the next snapshot, and the slash commands that plugins add.

use std::collections::BTreeMap;

use super::ServerLog;
use super::players::{MAX_QUEUED_LINES, PlayerTable, ServerPlayer};
use crate::base::{PlayerId, text};
use crate::net::{ChatLine, MAX_CHAT_CHARS, ServerMessage};
use crate::sim::World;

/// This many commands surely fit in one message. The rest still work after a slash.
const MAX_ADVERTISED_COMMANDS: usize = 256;

#[derive(Default)]
pub struct ChatService {
    /// Lines that have not been sent yet.
    pending: Vec<ChatLine>,
    /// The help text of each plugin command, by its name, as clients were last sent them.
    plugin_commands: BTreeMap<String, String>,
}

impl ChatService {
    pub fn push(&mut self, line: ChatLine) {
        self.pending.push(line);
    }

    /// Queues and logs a spoken line. With no speaker, the server says it.
    pub fn say(
        &mut self,
        speaker: Option<&ServerPlayer>,
        text: &str,
        to_team: bool,
        log: &ServerLog,
    ) {
        let text = text::sanitize_line(text, MAX_CHAT_CHARS);
        // Players are rate-limited by their connections, but a plugin could flood the chat.
        let is_flooding = speaker.is_none() && self.pending.len() >= MAX_QUEUED_LINES;
        if text.is_empty() || is_flooding {
            return;
        }
        let name = speaker.map_or("server", |player| &player.name);
        log.info(format_args!("<{name}> {text}"));
        self.push(ChatLine::Said { by: speaker.map(|player| player.id), text, to_team });
    }

    /// Sends each pending line to the clients that may read it.
    pub fn deliver(&mut self, players: &mut PlayerTable, world: &World) {
        for line in self.pending.drain(..) {
            let message = ServerMessage::Chat(line.clone());
            for player in players.iter_mut() {
                if may_read(player, &line, world)
                    && let Some(connection) = player.connection_mut()
                {
                    connection.send(&message);
                }
            }
        }
    }

    pub fn plugin_commands(&self) -> &BTreeMap<String, String> {
        &self.plugin_commands
    }

    /// Replaces the list of plugin commands, and tells every player if it has changed.
    pub fn set_plugin_commands(
        &mut self,
        commands: BTreeMap<String, String>,
        players: &mut PlayerTable,
    ) {
        if commands == self.plugin_commands {
            return;
        }
        self.plugin_commands = commands;
        let message = self.plugin_commands_message();
        for player in players.iter_mut().filter(|player| !player.is_bot()) {
            player.outbox.push(message.clone());
        }
    }

    pub fn plugin_commands_message(&self) -> ServerMessage {
        let advertised = self.plugin_commands.clone().into_iter().take(MAX_ADVERTISED_COMMANDS);
        ServerMessage::PluginCommands(advertised.collect())
    }

    /// The answer to `/help`.
    pub fn help(&self) -> String {
        if self.plugin_commands.is_empty() {
            return "This server adds no commands.".to_owned();
        }
        self.plugin_commands.iter().map(|(name, help)| format!("/{name}: {help}\n")).collect()
    }
}

fn may_read(reader: &ServerPlayer, line: &ChatLine, world: &World) -> bool {
    let team_of = |id: PlayerId| world.players.get(&id)?.team;
    match line {
        // In a game with no teams, team chat goes to the speaker's group.
        ChatLine::Said { by: Some(speaker), to_team: true, .. } => match team_of(*speaker) {
            Some(team) => team_of(reader.id) == Some(team),
            None => world.groups.are_allied(*speaker, reader.id),
        },
        ChatLine::Joined(name) => reader.name != *name,
        ChatLine::Said { .. } | ChatLine::Left(_) => true,
    }
}
