//! The authority. It owns the world but no clock: its host calls `tick`.

mod access;
mod admission;
mod bots;
mod chat;
mod command_buffer;
mod commands;
mod config;
mod connection;
mod lingering;
mod lookup;
mod moderation;
mod naming;
mod players;
mod plugins;
pub mod replication;
mod requests;
mod saving;
mod visibility;
mod visitors;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

pub use access::AccessControl;
use admission::PendingJoin;
use anyhow::Result;
use bots::BotDirector;
pub use bots::{BotBrain, BotSenses};
pub use config::ServerConfig;
use connection::ClientConnection;
pub use players::PlayerRole;
use players::ServerPlayer;
use plugins::PluginManager;
pub use plugins::{check_plugin, write_example_plugins};
use replication::concealment::ConcealablePieces;
pub use saving::TerrainChangedError;
use saving::{SaveRequester, WorldSaver};
use visibility::VisibilityCuller;

use crate::base::{PlayerId, Tick, text};
use crate::content::{ClothingSlot, Content};
use crate::net::{
    ChatLine, DisconnectReason, LinkError, PackedEntities, RosterEntry, SnapshotStats,
    TICKS_PER_SNAPSHOT,
};
use crate::sim::{Arena, GameEvent, GameMode, GameRules, PlayerAppearance, PlayerCommand, World};

const MAX_LOG_LINE_LENGTH: usize = 1000;

pub struct Server {
    pub world: World,
    pub access: AccessControl,
    /// Only a dedicated server has one.
    config: Option<ServerConfig>,
    plugins: PluginManager,
    seed: u64,
    tick: Tick,
    /// Counts the times that a mode was started, so that each client is welcomed to each.
    round: u32,
    connections: Vec<ClientConnection>,
    waiting: Vec<PendingJoin>,
    bots: BotDirector,
    /// Of everyone in the world. They outlast a change of mode.
    members: BTreeMap<PlayerId, ServerPlayer>,
    /// These two as clients last heard them.
    roster: Vec<RosterEntry>,
    shown: BTreeMap<PlayerId, PlayerAppearance>,
    /// Since then.
    swaps: Vec<(PlayerId, ClothingSlot)>,
    saving: Option<WorldSaver>,
    /// Where a game with no world is saved from the time that it comes to survival.
    survival_file: Option<PathBuf>,
    census: PackedEntities,
    visibility: VisibilityCuller,
    concealable: ConcealablePieces,
    /// Since the last snapshot.
    backlog: Vec<GameEvent>,
    notices: Vec<ChatLine>,
    /// Lines for whoever runs the server, if anybody reads them.
    pub log: Option<Vec<String>>,
    /// What they must hear of, until they take it.
    pub warnings: Vec<String>,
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
            world,
            access: AccessControl::default(),
            config: None,
            plugins: PluginManager::default(),
            seed,
            tick: Tick(0),
            round: 0,
            connections: Vec::new(),
            waiting: Vec::new(),
            members: BTreeMap::new(),
            shown: BTreeMap::new(),
            swaps: Vec::new(),
            saving: None,
            survival_file: None,
            roster: Vec::new(),
            census: PackedEntities::default(),
            visibility: VisibilityCuller::default(),
            concealable: ConcealablePieces::new(),
            backlog: Vec::new(),
            notices: Vec::new(),
            log: None,
            warnings: Vec::new(),
        })
    }

    pub fn round(&self) -> u32 {
        self.round
    }

    pub fn tick(&mut self) {
        self.admit_the_waiting();
        self.tick = self.tick.after(1);
        let mut connections = std::mem::take(&mut self.connections);
        // A link that fails costs that player alone their place.
        connections.retain_mut(|connection| {
            self.serve(connection).map_err(|why| self.dismiss(connection, why)).is_ok()
        });
        self.connections = connections;
        self.update_lingering();
        self.fill_places();
        self.play_bots();
        self.world.step();
        self.tend_plugins();
        let is_snapshot_due = self.tick.0.is_multiple_of(TICKS_PER_SNAPSHOT);
        self.world.record_rewind_frame(self.tick, is_snapshot_due);
        self.tend_saves();
        self.warnings.extend(self.access.visitors.failures());
        self.update_all(is_snapshot_due);
    }

    /// Runs a client's commands, and then at most one request.
    fn serve(&mut self, connection: &mut ClientConnection) -> Result<(), LinkError> {
        let ejection = self.members.get(&connection.player).and_then(|it| it.ejection.clone());
        ejection.map_or(Ok(()), Err)?;
        connection.receive()?;
        while let Some(command) = connection.commands.next() {
            self.world.run_command(connection.player, &command);
        }
        if connection.commands.is_starved() {
            self.stand_in_for(connection.player);
        }
        if let Some(request) = connection.next_request() {
            let answer = self.answer(connection, &request);
            connection.awaits_a_save = self.is_saving_for(connection.player);
            connection.answers.extend((!connection.awaits_a_save).then_some(answer));
        }
        Ok(())
    }

    /// So that somebody whose game hangs, or who has left, still falls and drowns.
    fn stand_in_for(&mut self, id: PlayerId) {
        let Some(player) = self.world.players.get_mut(&id) else { return };
        let held = player.pawn.motion.stance.button().into_iter().collect();
        let command = PlayerCommand { look: player.pawn.input_look, held, ..PlayerCommand::IDLE };
        player.interventions += 1;
        self.world.run_command(id, &command);
    }

    /// Starts a mode afresh, or as the world's file has it.
    fn restart(&mut self, mode: GameMode, map: Option<&str>) -> Result<()> {
        self.end_lingering();
        let had_a_file = self.saving.is_some();
        let world = self.next_world(mode, map)?;
        let old = std::mem::replace(&mut self.world, world);
        self.members.retain(|_, member| !member.is_bot);
        for (id, old) in old.players {
            if let Some(member) = self.members.get_mut(&id) {
                member.is_new = !self.world.has_saved_player(id);
                self.world.join(id);
                self.world.choose_loadout(id, old.loadout).ok();
                self.restyle(id);
            }
        }
        self.bots = BotDirector::new(&self.world);
        self.backlog = Vec::new();
        self.census = PackedEntities::default();
        (self.visibility, self.concealable) = Default::default();
        self.round += 1;
        let arena = self.world.arena.clone();
        self.note(|| format!("started {arena}"));
        if !had_a_file && self.saving.is_some() {
            self.reload_plugins().ok();
            self.save(SaveRequester::Timer)?;
        }
        Ok(())
    }

    /// Whatever a player or a plugin has put in it, it stays one line of plain text.
    fn note(&mut self, line: impl Fn() -> String) {
        for log in self.log.iter_mut() {
            log.push(text::sanitize_line(&line(), MAX_LOG_LINE_LENGTH));
        }
    }

    #[cfg(test)]
    pub fn now(&self) -> Tick {
        self.tick
    }

    /// What went into each client's last snapshot.
    pub fn snapshot_stats(&self) -> impl Iterator<Item = SnapshotStats> {
        self.connections.iter().map(|connection| connection.encoder.stats)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop_plugins();
        for connection in self.connections.iter() {
            connection.link.set_close_reason(DisconnectReason::ShutDown.into());
        }
    }
}
