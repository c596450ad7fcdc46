//! Plugins: Rhai scripts that hear what happens and act on it. `docs/plugins.md` has their API.
//!
//! Each runs on a thread of its own, and only while the server's thread waits for it. Whatever it
//! asks of the game is sent back to be done there. So a call has its result at once, and the engine
//! never holds the server.

mod bridge;
mod calls;
mod engine;
mod event;
mod hooks;
mod meter;
mod player;
mod plugin;
mod store;
mod stores;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
pub use engine::check_plugin;
pub use event::PluginEvent;
use plugin::{Plugin, PluginCallKind};
use rhai::Array;
use serde_json::json;
use stores::PluginStores;

use super::Server;
use crate::base::{AssetFolder, PlayerId, disk, text};
use crate::console;
use crate::net::ServerMessage;
use crate::sim::RequestRefusal;

const EXTENSION: &str = "rhai";

#[derive(Default)]
pub struct PluginManager {
    dir: Option<PathBuf>,
    /// In the order of their names.
    all: Vec<Plugin>,
    /// As clients last heard them.
    commands: BTreeMap<String, String>,
    pub stores: PluginStores,
}

impl PluginManager {
    pub fn count(&self) -> usize {
        self.all.len()
    }
}

/// Copies the built-in ones to where a host finds them, and nothing runs them.
pub fn write_example_plugins(dir: &Path) -> Result<()> {
    AssetFolder::built_in_assets().file_stems("plugins", EXTENSION).iter().try_for_each(|name| {
        let source =
            AssetFolder::built_in_assets().read_text(&format!("plugins/{name}.{EXTENSION}"))?;
        disk::write(&dir.join(format!("examples/{name}.{EXTENSION}")), source)
    })
}

impl Server {
    /// One that fails is among the warnings. The error is that another game has their stores.
    pub fn start_plugins(&mut self, dir: &Path) -> Result<()> {
        self.plugins.dir = Some(dir.to_owned());
        if !AssetFolder::Disk(dir.to_owned()).file_stems("", EXTENSION).is_empty() {
            self.plugins.stores.claim(dir)?;
        }
        self.reload_plugins().ok();
        Ok(())
    }

    pub(super) fn reload_plugins(&mut self) -> Result<()> {
        self.stop_plugins();
        let Some(dir) = self.plugins.dir.clone() else { return Ok(()) };
        let folder = AssetFolder::Disk(dir.clone());
        for name in folder.file_stems("", EXTENSION) {
            self.plugins.stores.claim(&dir)?;
            self.log.get_or_insert_default();
            let path = dir.join(folder.resolve_path("", &format!("{name}.{EXTENSION}"))?);
            let plugin = Plugin::start(name, &path, self);
            self.plugins.all.push(plugin);
            self.list_commands();
        }
        let failures: Vec<&str> =
            self.plugins.all.iter().filter_map(|it| it.failure.as_deref()).collect();
        ensure!(failures.is_empty(), "{}", failures.join("\n"));
        Ok(())
    }

    pub(super) fn stop_plugins(&mut self) {
        self.plugins.all.clear();
        self.list_commands();
    }

    /// Until one refuses. A plugin cannot reach the others meanwhile.
    fn each_plugin(
        &mut self,
        mut act: impl FnMut(&mut Plugin, &mut Self) -> Result<(), RequestRefusal>,
    ) -> Result<(), RequestRefusal> {
        let mut all = std::mem::take(&mut self.plugins.all);
        let outcome = all.iter_mut().try_for_each(|plugin| act(plugin, self));
        self.plugins.all = all;
        outcome
    }

    /// Only what has yet to happen can be refused.
    pub(super) fn announce(&mut self, happening: &PluginEvent) -> Result<(), RequestRefusal> {
        let asker = happening.requester();
        let is_a_guest = asker.is_some_and(|id| !self.is_admin(id));
        let reason = if is_a_guest { PluginCallKind::Guest } else { PluginCallKind::Event };
        self.each_plugin(|plugin, server| {
            for hook in plugin.listeners(happening) {
                let outcome = plugin.call(&hook, happening.arguments(server), reason, server);
                match outcome {
                    Err(why) if asker.is_some() => return Err(RequestRefusal::BadCommand(why)),
                    outcome => plugin.log_refusal(outcome, server),
                }
            }
            Ok(())
        })
    }

    /// Once a tick, before the world's events are sent.
    pub(super) fn tend_plugins(&mut self) {
        if self.plugins.all.is_empty() {
            return;
        }
        self.each_plugin(|plugin, server| {
            plugin.run_timers(server);
            Ok(())
        })
        .ok();
        // What plugins do raises more events. Their limit on steps ends any circle of that.
        let mut heard = 0;
        while let Some(event) = self.world.events.get(heard) {
            heard += 1;
            PluginEvent::from_event(event, self).and_then(|it| self.announce(&it).ok());
        }
        self.plugins.all.iter_mut().for_each(Plugin::end_tick);
        self.warnings.extend(self.plugins.stores.failures());
        self.list_commands();
    }

    /// Each with what it does.
    pub fn plugin_commands(&self) -> BTreeMap<String, String> {
        self.plugins.commands.clone()
    }

    /// As many as surely fit a message. The rest work too, after a slash.
    pub(super) fn news_of_commands(&self) -> ServerMessage {
        const MOST: usize = 256;
        ServerMessage::PluginCommands(self.plugin_commands().into_iter().take(MOST).collect())
    }

    fn list_commands(&mut self) {
        let commands = self.plugins.all.iter().flat_map(Plugin::commands).collect();
        if std::mem::replace(&mut self.plugins.commands, commands) != self.plugins.commands {
            let news = self.news_of_commands();
            for it in self.members.values_mut().filter(|it| !it.is_bot) {
                it.outbox.push(news.clone());
            }
        }
    }

    /// The server's own console has no `caller`.
    pub fn run_plugin_command(
        &mut self,
        caller: Option<PlayerId>,
        line: &str,
    ) -> Result<(), RequestRefusal> {
        let (name, rest) = text::first_word(line);
        let split =
            console::split_words(rest).unwrap_or_else(|_| rest.split_whitespace().collect());
        let words: Array = split.into_iter().map(|it| it.to_owned().into()).collect();
        let is_admin = caller.is_none_or(|id| self.is_admin(id));
        let who = caller.map_or("the console".to_owned(), |id| self.describe(id));
        self.each_plugin(|plugin, server| {
            let Some(command) = plugin.command(&name.to_lowercase()) else { return Ok(()) };
            if command.is_for_admins && !is_admin {
                return Err(RequestRefusal::NotAdmin);
            }
            if !command.is_for_admins && caller.is_none() {
                return Err(RequestRefusal::BadCommand("that command is for a player".to_owned()));
            }
            // What any player can type may hold a password.
            if command.is_for_admins {
                server.note(|| format!("{who} ran: /{line}"));
            }
            let arguments = vec![player::player_value(server, caller), words.clone().into()];
            plugin
                .call(&command.hook, arguments, PluginCallKind::Command, server)
                .map_err(RequestRefusal::BadCommand)
        })
    }

    /// As JSON.
    pub(super) fn plugin_report(&self) -> String {
        let entry = |it: &Plugin| {
            let commands: Vec<String> = it.commands().into_iter().map(|(name, _)| name).collect();
            json!({ "name": it.name, "running": it.failure.is_none(), "failure": it.failure, "commands": commands })
        };
        json!({ "plugins": self.plugins.all.iter().map(entry).collect::<Vec<_>>() }).to_string()
    }
}
