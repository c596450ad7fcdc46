//! The authority. It owns the world but no clock: its host calls `tick`.

mod access;
mod admission;
mod bots;
mod chat;
mod concealment;
mod config;
mod connection;
mod feed;
mod hosting;
mod inbox;
mod interest;
mod lingering;
mod looks;
mod lookup;
mod members;
mod naming;
mod news;
mod orders;
mod plugins;
mod requests;
mod saving;
mod updates;
mod visibility;
mod visitors;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

pub use access::Access;
use admission::Waiting;
use anyhow::Result;
use bots::Bots;
pub use bots::{Brain, Senses};
use concealment::Concealable;
pub use config::Config;
use connection::Connection;
use members::Enrolment;
pub use members::Role;
use plugins::Plugins;
pub use plugins::{check_plugin, write_example_plugins};
pub use saving::GroundChanged;
use saving::{Asker, Saving};
use visibility::Visibility;

use crate::base::{PlayerId, Tick, text};
use crate::content::{Content, Slot};
use crate::net::{Census, LinkError, Member, Notice, Parting, TICKS_A_SNAPSHOT, Tally};
use crate::sim::{Appearance, Arena, Command, Event, Mode, Rules, World};

const LONGEST_LOG_LINE: usize = 1000;

pub struct Server {
    pub world: World,
    pub access: Access,
    /// Only a dedicated server has one.
    config: Option<Config>,
    plugins: Plugins,
    seed: u64,
    tick: Tick,
    /// Counts the times that a mode was started, so that each client is welcomed to each.
    round: u32,
    connections: Vec<Connection>,
    waiting: Vec<Waiting>,
    bots: Bots,
    /// Of everyone in the world. They outlast a change of mode.
    members: BTreeMap<PlayerId, Enrolment>,
    /// These two as clients last heard them.
    roster: Vec<Member>,
    shown: BTreeMap<PlayerId, Appearance>,
    /// Since then.
    swaps: Vec<(PlayerId, Slot)>,
    saving: Option<Saving>,
    /// Where a game with no world is saved from the time that it comes to survival.
    survival_file: Option<PathBuf>,
    census: Census,
    visibility: Visibility,
    concealable: Concealable,
    /// Since the last snapshot.
    backlog: Vec<Event>,
    notices: Vec<Notice>,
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
        rules: Rules,
    ) -> Result<Self> {
        let mut world = World::new(content, arena, seed)?;
        world.set_rules(rules);
        Ok(Self {
            bots: Bots::new(&world),
            world,
            access: Access::default(),
            config: None,
            plugins: Plugins::default(),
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
            census: Census::default(),
            visibility: Visibility::default(),
            concealable: Concealable::new(),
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
        let is_snapshot_due = self.tick.0.is_multiple_of(TICKS_A_SNAPSHOT);
        self.world.remember(self.tick, is_snapshot_due);
        self.tend_saves();
        self.warnings.extend(self.access.visitors.failures());
        self.update_all(is_snapshot_due);
    }

    /// Runs a client's commands, and then at most one request.
    fn serve(&mut self, connection: &mut Connection) -> Result<(), LinkError> {
        let ejection = self.members.get(&connection.player).and_then(|it| it.ejection.clone());
        ejection.map_or(Ok(()), Err)?;
        connection.receive()?;
        while let Some(command) = connection.commands.next() {
            self.world.obey(connection.player, &command);
        }
        if connection.commands.has_dried_up() {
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
        let command = Command { look: player.pawn.hand, held, ..Command::IDLE };
        player.interventions += 1;
        self.world.obey(id, &command);
    }

    /// Starts a mode afresh, or as the world's file has it.
    fn restart(&mut self, mode: Mode, map: Option<&str>) -> Result<()> {
        self.end_lingering();
        let had_a_file = self.saving.is_some();
        let world = self.next_world(mode, map)?;
        let old = std::mem::replace(&mut self.world, world);
        self.members.retain(|_, member| !member.is_bot);
        for (id, old) in old.players {
            if let Some(member) = self.members.get_mut(&id) {
                member.is_new = !self.world.remembers(id);
                self.world.join(id);
                self.world.choose_loadout(id, old.loadout).ok();
                self.restyle(id);
            }
        }
        self.bots = Bots::new(&self.world);
        self.backlog = Vec::new();
        self.census = Census::default();
        (self.visibility, self.concealable) = Default::default();
        self.round += 1;
        let arena = self.world.arena.clone();
        self.note(|| format!("started {arena}"));
        if !had_a_file && self.saving.is_some() {
            self.reload_plugins().ok();
            self.save(Asker::Timer)?;
        }
        Ok(())
    }

    /// Whatever a player or a plugin has put in it, it stays one line of plain text.
    fn note(&mut self, line: impl Fn() -> String) {
        for log in self.log.iter_mut() {
            log.push(text::tidy(&line(), LONGEST_LOG_LINE));
        }
    }

    #[cfg(test)]
    pub fn now(&self) -> Tick {
        self.tick
    }

    /// What went into each client's last snapshot.
    pub fn tallies(&self) -> impl Iterator<Item = Tally> {
        self.connections.iter().map(|connection| connection.encoder.tally)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop_plugins();
        for connection in self.connections.iter() {
            connection.link.part(Parting::ShutDown.into());
        }
    }
}
