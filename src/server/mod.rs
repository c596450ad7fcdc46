//! The authority. It owns the world but no clock: its host calls `tick`.

mod connection;
mod requests;
mod snapshot;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use connection::Connection;
pub use connection::Role;

use crate::base::{PlayerId, Tick};
use crate::content::Content;
use crate::net::{Link, LinkError, ToClient, ToServer};
use crate::sim::{Event, Mode, Permissions, Refusal, World};

/// 30 snapshots a second.
const TICKS_A_SNAPSHOT: u32 = 2;

pub struct Server {
    world: World,
    seed: u64,
    tick: Tick,
    /// Counts the times that a mode was started, so that each client is welcomed to each.
    round: u32,
    connections: Vec<Connection>,
    /// Of each connected player. They outlast a change of mode.
    permissions: BTreeMap<PlayerId, Permissions>,
}

impl Server {
    pub fn new(content: Arc<Content>, mode: Mode, seed: u64) -> Result<Self> {
        let world = World::new(content, mode, seed)?;
        Ok(Self {
            world,
            seed,
            tick: Tick(0),
            round: 0,
            connections: Vec::new(),
            permissions: BTreeMap::new(),
        })
    }

    /// Adds a player, and sends them the world at once.
    pub fn connect(
        &mut self,
        link: Link<ToClient, ToServer>,
        player: PlayerId,
        role: Role,
    ) -> Result<(), LinkError> {
        let mut connection = Connection::new(link, player, role);
        self.world.join(player);
        let permissions =
            if role == Role::Admin { Permissions::ALL } else { Permissions::default() };
        self.permissions.insert(player, permissions);
        self.update(&mut connection, &[], None)?;
        self.connections.push(connection);
        Ok(())
    }

    pub fn round(&self) -> u32 {
        self.round
    }

    pub fn tick(&mut self) {
        self.tick = self.tick.after(1);
        let mut connections = std::mem::take(&mut self.connections);
        let served: Vec<_> =
            connections.iter_mut().map(|connection| self.serve(connection)).collect();
        self.world.step();
        let events = std::mem::take(&mut self.world.events);
        for (mut connection, answer) in connections.into_iter().zip(served) {
            // A link that fails costs that player alone their place.
            match answer.and_then(|answer| self.update(&mut connection, &events, answer)) {
                Ok(()) => self.connections.push(connection),
                Err(_) => {
                    self.world.players.remove(&connection.player);
                    self.permissions.remove(&connection.player);
                }
            }
        }
    }

    /// Runs a client's commands, and then at most one request, whose answer it returns.
    fn serve(
        &mut self,
        connection: &mut Connection,
    ) -> Result<Option<Result<(), Refusal>>, LinkError> {
        connection.receive()?;
        while let Some(command) = connection.next_command() {
            self.world.obey(connection.player, &command);
        }
        Ok(connection.next_request().map(|request| self.answer(connection, &request)))
    }

    fn update(
        &self,
        connection: &mut Connection,
        events: &[Event],
        answer: Option<Result<(), Refusal>>,
    ) -> Result<(), LinkError> {
        let Some(player) = self.world.players.get(&connection.player) else { return Ok(()) };
        let welcomed = connection.welcome(self.round, self.world.mode, self.seed)?;
        let kit_changed = connection.send_kit_if_changed(&player.kit)?;
        if welcomed
            || kit_changed
            || answer.is_some()
            || self.tick.0.is_multiple_of(TICKS_A_SNAPSHOT)
        {
            let snapshot = self.snapshot(player, connection.acknowledged);
            connection.link.send(&ToClient::Snapshot(Box::new(snapshot)))?;
        }
        let is_news = |event: &&Event| !(event.is_predicted() && event.by() == connection.player);
        let news: Vec<Event> = events.iter().filter(is_news).cloned().collect();
        if !news.is_empty() {
            connection.link.send(&ToClient::Events(news))?;
        }
        answer.map_or(Ok(()), |answer| connection.link.send(&ToClient::Answer(answer)))
    }

    /// Starts `mode` afresh, with everyone back at its spawn.
    fn restart(&mut self, mode: Mode) -> Result<()> {
        let mut world = World::new(self.world.content.clone(), mode, self.seed)?;
        world.set_rules(self.world.rules());
        self.world.players.keys().for_each(|&id| world.join(id));
        self.world = world;
        self.round += 1;
        Ok(())
    }
}
