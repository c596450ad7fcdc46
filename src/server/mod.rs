//! The authoritative server. It owns the world but no clock: its owner calls [`Server::tick`].
//!
//! `Server` holds the parts and calls them in order. Each part owns its data, and is lent only the
//! other parts that it needs. Whatever involves all of them is a method of `Server`:
//!
//! | File | Holds |
//! |---|---|
//! | `mod.rs` | The tick, and what the server's owner can call |
//! | `admission.rs` | Joining and leaving |
//! | `requests.rs` | What any player can ask for |
//! | `admin_commands.rs` | What an admin can order |

mod access;
mod admin_commands;
mod admission;
mod bots;
mod chat;
mod config;
mod connection;
mod loading;
mod log;
mod moderation;
mod player_command_buffer;
mod players;
mod plugins;
mod replication;
mod requests;
mod saving;
mod visibility;
mod visitors;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use access::AccessControl;
use admission::JoinQueue;
use anyhow::{Result, ensure};
use bots::BotDirector;
use bots::raiders::RaiderDirector;
pub use bots::{BotBrain, BotSenses};
use chat::ChatService;
pub use config::ServerConfig;
pub use loading::TerrainChangedError;
pub use log::{SERVER_TARGET, ServerLog};
pub use players::PlayerRole;
use players::{PlayerTable, lingering};
use plugins::{PluginManager, PluginServerContext};
pub use plugins::{check_plugin, write_example_plugins};
use replication::{ReplicationContext, ReplicationStamp, Replicator};
use saving::{SaveRequester, WorldSaver};

use crate::base::trace::{self, SpanKind};
use crate::base::{PlayerId, Tick};
use crate::content::Content;
use crate::net::{
    DisconnectReason, LinkError, RosterEntry, SnapshotSchedulingStats, TICKS_PER_SNAPSHOT,
};
use crate::save::{SaveBatch, WorldFileHandle};
use crate::sim::systems::{commands, persistence, tick};
use crate::sim::{Arena, GameRules, World};

pub struct Server {
    pub world: World,
    pub access: AccessControl,
    pub log: ServerLog,
    players: PlayerTable,
    join_queue: JoinQueue,
    bots: BotDirector,
    raiders: RaiderDirector,
    chat: ChatService,
    plugins: PluginManager,
    saver: WorldSaver,
    replicator: Replicator,
    /// Only a dedicated server has a configuration file.
    config: Option<ServerConfig>,
    seed: u64,
    tick: Tick,
    /// Counts the times that a mode was started. Clients are welcomed again to each round.
    round: u32,
}

impl Server {
    pub fn new(
        content: Arc<Content>,
        arena: impl Into<Arena>,
        seed: u64,
        rules: GameRules,
    ) -> Result<Self> {
        let mut world = World::new(content, arena, seed)?;
        world.set_rules(rules);
        Ok(Self {
            bots: BotDirector::new(&world),
            raiders: RaiderDirector::default(),
            world,
            access: AccessControl::default(),
            log: ServerLog::default(),
            players: PlayerTable::default(),
            join_queue: JoinQueue::default(),
            chat: ChatService::default(),
            plugins: PluginManager::default(),
            saver: WorldSaver::default(),
            replicator: Replicator::default(),
            config: None,
            seed,
            tick: Tick(0),
            round: 0,
        })
    }

    /// Runs one fixed step: input, simulation, saving and replication.
    pub fn tick(&mut self) {
        let _span = trace::span(SpanKind::ServerTick);
        self.admit_queued();
        self.tick = self.tick.after(1);
        let is_snapshot_due = self.tick.0.is_multiple_of(TICKS_PER_SNAPSHOT);

        for id in self.players.clients_in_join_order() {
            // A link that fails costs only that player their place.
            if let Err(error) = self.serve_client(id) {
                self.disconnect(id, error);
            }
        }
        for id in self.players.absent_ids() {
            if lingering::is_over(&self.players[id], &self.world) {
                self.remove_player(id);
            } else {
                lingering::step(&mut self.players[id], &mut self.world);
            }
        }
        self.bots.fill_places(&mut self.players, &mut self.world, &self.access, self.seed);
        self.bots.run(&mut self.players, &mut self.world);

        self.raiders.run(&mut self.players, &mut self.world, self.seed);
        tick::step(&mut self.world);
        self.with_plugins(PluginManager::update);
        let World { lag_compensation, space, players, actors, vehicles, .. } = &mut self.world;
        lag_compensation.end_tick(self.tick);
        if is_snapshot_due {
            lag_compensation.record_frame(self.tick, players, actors, vehicles, space);
        }

        // No item is on its way from one place to another here, so a save is consistent.
        self.saver.update(&mut self.players, &mut self.chat, &mut self.log);
        if self.saver.is_autosave_due(self.world.rules().autosave_seconds) {
            self.save(SaveRequester::Automatic).ok();
        }
        self.log.warn_all(self.access.visitors.take_write_errors());

        self.bots.on_events(&self.world.events);
        self.raiders.on_events(&self.world);
        self.with_replicator(|replicator, context| replicator.update(context, is_snapshot_due));
    }

    /// Runs a client's commands, and then at most one of its requests.
    fn serve_client(&mut self, id: PlayerId) -> Result<(), LinkError> {
        if let Some(reason) = &self.players[id].pending_disconnect {
            return Err(reason.clone().into());
        }
        let connection = self.players.connection_mut(id);
        connection.receive()?;
        while let Some(command) = connection.commands.next() {
            commands::run_command(&mut self.world, id, &command);
        }
        if connection.commands.is_starved() {
            lingering::run_idle_command(id, &mut self.world);
        }
        if let Some(request) = connection.next_request() {
            let within_limits = connection.check_rate_limits(&request, self.tick);
            let response = within_limits.and_then(|()| self.on_request(id, &request));
            let connection = self.players.connection_mut(id);
            if self.saver.is_saving_for(id) {
                connection.await_save();
            } else {
                connection.respond(response);
            }
        }
        Ok(())
    }

    /// Lends the plugins the parts of the server that scripts can reach.
    fn with_plugins<T>(
        &mut self,
        call: impl FnOnce(&mut PluginManager, &mut PluginServerContext) -> T,
    ) -> T {
        let Self { plugins, world, players, access, chat, log, .. } = self;
        call(plugins, &mut PluginServerContext { world, players, access, chat, log })
    }

    /// Lends the replicator the state that clients are sent.
    fn with_replicator(&mut self, call: impl FnOnce(&mut Replicator, &mut ReplicationContext)) {
        let mut context = ReplicationContext {
            world: &mut self.world,
            players: &mut self.players,
            chat: &mut self.chat,
            access: &self.access,
            stamp: ReplicationStamp { seed: self.seed, round: self.round, tick: self.tick },
        };
        call(&mut self.replicator, &mut context);
    }

    /// Applies `server.toml`. `overrides` beat the file's rules, which beat those saved in the world.
    pub fn configure(
        &mut self,
        mut config: ServerConfig,
        overrides: &[(String, String)],
    ) -> Result<()> {
        config.apply(overrides, &mut self.world)?;
        self.config = Some(config);
        Ok(())
    }

    /// Starts the plugins in `dir`. A plugin that fails is only logged. This fails only if another
    /// game has locked the plugins' stores.
    pub fn start_plugins(&mut self, dir: &Path) -> Result<()> {
        self.with_plugins(|plugins, host| plugins.start(dir, host))
    }

    /// Restores the world from `file`, and saves to it from now on. Call it before anybody joins
    /// and before the plugins start.
    pub fn open_world_file(
        &mut self,
        mut file: WorldFileHandle,
        waits_for_disk: bool,
    ) -> Result<()> {
        let saved = loading::read_arena(
            &mut file,
            &self.world.arena,
            &[],
            &self.world.space.layout.addition_ids(),
        )?;
        let is_new = saved.is_none();
        loading::restore(&mut self.world, saved, file.path())?;
        self.attach_world_file(file, waits_for_disk)?;
        if is_new {
            self.save(SaveRequester::Automatic)?;
        }
        Ok(())
    }

    fn attach_world_file(&mut self, mut file: WorldFileHandle, waits_for_disk: bool) -> Result<()> {
        self.log.warn_all(file.notices.drain(..));
        self.seed = file.seed();
        self.plugins.stores.move_to_world(file.stores());
        self.saver.attach(file, waits_for_disk)
    }

    /// Names the file that a game with no world opens when it changes to survival.
    pub fn set_survival_file(&mut self, path: Option<PathBuf>) {
        self.saver.survival_file = path;
    }

    /// Starts a save in the background.
    fn save(&mut self, requester: SaveRequester) -> Result<()> {
        ensure!(self.saver.has_file(), "this game has no world file; start it with `--world FILE`");
        let batch = self.take_save_batch();
        self.saver.start_save(batch, requester);
        Ok(())
    }

    /// Saves, and waits for the disk. A game with no world file has nothing to lose, and succeeds.
    pub fn save_now(&mut self) -> Result<()> {
        if !self.saver.has_file() {
            return Ok(());
        }
        let batch = self.take_save_batch();
        self.saver.save_and_wait(batch)
    }

    /// Stops the plugins, saves for the last time, and releases the file.
    pub fn close_world_file(&mut self) -> Result<()> {
        self.with_plugins(PluginManager::stop);
        let stores_closed = self.plugins.stores.close_files();
        let saver = std::mem::take(&mut self.saver);
        if saver.has_file() {
            let batch = self.take_save_batch();
            saver.close(batch, &mut self.log)?;
        }
        stores_closed
    }

    /// Takes the changes to the world and to the plugins' stores, as of one moment.
    fn take_save_batch(&mut self) -> SaveBatch {
        let _span = trace::span(SpanKind::Save);
        let name_of = |id| self.players.get(id).map_or("", |player| &player.name);
        SaveBatch {
            changes: persistence::take_changes(&mut self.world, name_of),
            arena: self.world.arena.clone(),
            state: persistence::map_state(&self.world),
            stores: self.plugins.stores.take_changes(),
        }
    }

    /// Writes a line to the chat. With no speaker, the server says it.
    pub fn say(&mut self, speaker: Option<PlayerId>, text: &str, to_team: bool) {
        let speaker = speaker.and_then(|id| self.players.get(id));
        self.chat.say(speaker, text, to_team, &self.log);
    }

    /// The help text of each plugin command, by its name.
    pub fn plugin_commands(&self) -> BTreeMap<String, String> {
        self.chat.plugin_commands().clone()
    }

    /// The scoreboard, as clients were last sent it.
    pub fn roster(&self) -> impl Iterator<Item = &RosterEntry> {
        self.replicator.roster().iter().filter(|entry| !entry.is_raider)
    }

    pub fn round(&self) -> u32 {
        self.round
    }

    #[cfg(test)]
    pub fn now(&self) -> Tick {
        self.tick
    }

    /// What went into each client's last snapshot.
    pub fn snapshot_stats(&self) -> impl Iterator<Item = SnapshotSchedulingStats> {
        self.players.connections().map(|connection| connection.encoder.stats)
    }

    /// Whether some client still lacks pieces that stood when it joined.
    pub fn is_streaming_pieces(&self) -> bool {
        self.players.connections().any(|connection| connection.pieces.is_joining())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.with_plugins(PluginManager::stop);
        for connection in self.players.connections() {
            connection.link.set_close_reason(DisconnectReason::ShutDown.into());
        }
    }
}
