//! What players say, what they are told, and the commands that they type after a slash.

use super::Server;
use super::plugins::PluginEvent;
use crate::base::{PlayerId, text};
use crate::console;
use crate::net::{ChatLine, MAX_CHAT_CHARS, ServerMessage};
use crate::sim::RequestRefusal;

/// Lines of chat for one player in one tick. No screen shows more.
const MAX_LINES_PER_TICK: usize = 64;

impl Server {
    pub(super) fn hear(
        &mut self,
        by: PlayerId,
        text: &str,
        to_team: bool,
    ) -> Result<(), RequestRefusal> {
        let text = text::sanitize_line(text, MAX_CHAT_CHARS);
        match text.strip_prefix('/') {
            Some(line) => self.obey_slash(by, line),
            None if text.is_empty() => Ok(()),
            None => self
                .announce(&PluginEvent::Chat(by, text.clone()))
                .map(|()| self.say(Some(by), &text, to_team)),
        }
    }

    fn obey_slash(&mut self, by: PlayerId, line: &str) -> Result<(), RequestRefusal> {
        let name = text::first_word(line).0.to_lowercase();
        let commands = self.plugin_commands();
        let printed = match name.as_str() {
            _ if commands.contains_key(&name) => return self.run_plugin_command(Some(by), line),
            "help" if commands.is_empty() => Some("This server adds no commands.".to_owned()),
            "help" => {
                Some(commands.iter().map(|(name, does)| format!("/{name}: {does}\n")).collect())
            }
            _ if console::is_command(&name) => self.run_as(by, line)?,
            _ => {
                return Err(RequestRefusal::BadCommand(
                    text::unknown("command", &name, commands.keys()).to_string(),
                ));
            }
        };
        self.tell(by, &printed.unwrap_or_default());
        Ok(())
    }

    /// With no speaker, the server says it.
    pub fn say(&mut self, by: Option<PlayerId>, text: &str, to_team: bool) {
        let text = text::sanitize_line(text, MAX_CHAT_CHARS);
        let is_a_flood = by.is_none() && self.notices.len() >= MAX_LINES_PER_TICK;
        if !text.is_empty() && !is_a_flood {
            let name = by.and_then(|id| self.members.get(&id)).map(|member| member.name.clone());
            self.note(|| format!("<{}> {text}", name.as_deref().unwrap_or("server")));
            self.notices.push(ChatLine::Said { by, text, to_team });
        }
    }

    /// To one player, in as many lines as it takes.
    pub(super) fn tell(&mut self, id: PlayerId, text: &str) {
        let Some(member) = self.members.get_mut(&id).filter(|it| !it.is_bot) else { return };
        for line in text.lines() {
            let letters: Vec<char> = text::sanitize_line(line, usize::MAX).chars().collect();
            let said = |text: &[char]| ChatLine::Said {
                by: None,
                text: text.iter().collect(),
                to_team: false,
            };
            let room = MAX_LINES_PER_TICK.saturating_sub(member.outbox.len());
            member.outbox.extend(
                letters.chunks(MAX_CHAT_CHARS).take(room).map(said).map(ServerMessage::Chat),
            );
        }
    }
}
