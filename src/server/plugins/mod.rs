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

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
pub use bridge::PluginServerContext;
pub use engine::check_plugin;
pub use event::PluginEvent;
use plugin::{Plugin, PluginCallKind};
use rhai::Array;
use serde_json::json;
use stores::PluginStores;

use crate::base::{AssetFolder, PlayerId, disk, text};
use crate::console;

use crate::sim::RequestRefusal;

const EXTENSION: &str = "rhai";

#[derive(Default)]
pub struct PluginManager {
    dir: Option<PathBuf>,
    /// The plugins are in order of name, which is also the order in which they are called.
    all: Vec<Plugin>,
    pub stores: PluginStores,
}

impl PluginManager {
    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// Starts the plugins in `dir`. One that fails is only logged. The error is that another game
    /// is using their stores.
    pub fn start(&mut self, dir: &Path, host: &mut PluginServerContext) -> Result<()> {
        self.dir = Some(dir.to_owned());
        if !AssetFolder::Disk(dir.to_owned()).file_stems("", EXTENSION).is_empty() {
            self.stores.claim(dir)?;
        }
        self.reload(host).ok();
        Ok(())
    }

    /// Starts every plugin afresh. The error lists those that failed.
    pub fn reload(&mut self, host: &mut PluginServerContext) -> Result<()> {
        self.stop(host);
        let Some(dir) = &self.dir else { return Ok(()) };
        let folder = AssetFolder::Disk(dir.clone());
        for name in folder.file_stems("", EXTENSION) {
            self.stores.claim(dir)?;
            host.log.has_plugins = true;
            let path = dir.join(folder.resolve_path("", &format!("{name}.{EXTENSION}"))?);
            self.all.push(Plugin::start(name, &path, &mut self.stores, host));
            // The next plugin must see which command names are taken.
            self.publish_commands(host);
        }
        let failures: Vec<&str> =
            self.all.iter().filter_map(|plugin| plugin.failure.as_deref()).collect();
        ensure!(failures.is_empty(), "{}", failures.join("\n"));
        Ok(())
    }

    pub fn stop(&mut self, host: &mut PluginServerContext) {
        self.all.clear();
        self.publish_commands(host);
    }

    /// Runs the timers that are due, and passes on the world's events. Call it once a tick, before
    /// those events are sent to clients.
    pub fn update(&mut self, host: &mut PluginServerContext) {
        if self.all.is_empty() {
            return;
        }
        for plugin in &mut self.all {
            plugin.run_timers(host);
        }
        // What plugins do raises more events. Their limit on steps ends any loop of that.
        let mut next = 0;
        while let Some(event) = host.world.events.get(next) {
            next += 1;
            if let Some(event) = PluginEvent::from_event(event, host) {
                self.notify(&event, host);
            }
        }
        for plugin in &mut self.all {
            plugin.refill_budgets();
        }
        host.log.warn_all(self.stores.take_write_errors());
        self.publish_commands(host);
    }

    /// Tells the plugins of something that has happened, and so cannot be refused.
    pub fn notify(&mut self, event: &PluginEvent, host: &mut PluginServerContext) {
        for plugin in &mut self.all {
            for listener in plugin.listeners(event) {
                let arguments = event.arguments(host);
                let outcome = plugin.call(&listener, arguments, PluginCallKind::Event, host);
                plugin.log_refusal(outcome, host.log);
            }
        }
    }

    /// Asks the plugins about something that a player is about to do, until one refuses.
    pub fn ask(
        &mut self,
        event: &PluginEvent,
        host: &mut PluginServerContext,
    ) -> Result<(), RequestRefusal> {
        let is_guest = event.requester().is_some_and(|id| !host.players.is_admin(id, host.access));
        let kind = if is_guest { PluginCallKind::Guest } else { PluginCallKind::Event };
        for plugin in &mut self.all {
            for listener in plugin.listeners(event) {
                let arguments = event.arguments(host);
                plugin
                    .call(&listener, arguments, kind, host)
                    .map_err(RequestRefusal::BadCommand)?;
            }
        }
        Ok(())
    }

    /// Runs a line whose first word is a plugin's command. The server's console has no `caller`.
    pub fn run_command(
        &mut self,
        caller: Option<PlayerId>,
        line: &str,
        host: &mut PluginServerContext,
    ) -> Result<(), RequestRefusal> {
        let (name, rest) = text::first_word(line);
        let words =
            console::split_words(rest).unwrap_or_else(|_| rest.split_whitespace().collect());
        let words: Array = words.into_iter().map(|word| word.to_owned().into()).collect();
        for plugin in &mut self.all {
            let Some(command) = plugin.command(&name.to_lowercase()) else { continue };
            if command.is_for_admins {
                if caller.is_some_and(|id| !host.players.is_admin(id, host.access)) {
                    return Err(RequestRefusal::NotAdmin);
                }
                // Only these are logged, because what any player can type may hold a password.
                let who = host.players.describe_caller(caller, host.access);
                host.log.info(format_args!("{who} ran: /{line}"));
            } else if caller.is_none() {
                return Err(RequestRefusal::BadCommand("that command is for a player".to_owned()));
            }
            let arguments = vec![player::player_value(host, caller), words.clone().into()];
            plugin
                .call(&command.hook, arguments, PluginCallKind::Command, host)
                .map_err(RequestRefusal::BadCommand)?;
        }
        Ok(())
    }

    /// The state of each plugin, as JSON.
    pub fn report(&self) -> String {
        let describe = |plugin: &Plugin| {
            let commands: Vec<_> = plugin.commands().into_iter().map(|(name, _)| name).collect();
            json!({
                "name": plugin.name,
                "running": plugin.failure.is_none(),
                "failure": plugin.failure,
                "commands": commands,
            })
        };
        json!({ "plugins": self.all.iter().map(describe).collect::<Vec<_>>() }).to_string()
    }

    fn publish_commands(&self, host: &mut PluginServerContext) {
        let commands = self.all.iter().flat_map(Plugin::commands).collect();
        host.chat.set_plugin_commands(commands, host.players);
    }
}

/// Copies the built-in plugins to `examples/` in `dir`, where a host finds them and nothing runs them.
pub fn write_example_plugins(dir: &Path) -> Result<()> {
    let assets = AssetFolder::built_in_assets();
    for name in assets.file_stems("plugins", EXTENSION) {
        let source = assets.read_text(&format!("plugins/{name}.{EXTENSION}"))?;
        disk::write(&dir.join(format!("examples/{name}.{EXTENSION}")), source)?;
    }
    Ok(())
}
