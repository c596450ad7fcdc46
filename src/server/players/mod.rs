//! Everyone in the game, whether a client, a bot or a lingering body controls them.
//!
//! The server keeps all that it knows of a player in one [`ServerPlayer`]. The simulation keeps
//! their body under the same id, and every player has both.

pub mod lingering;
pub mod lookup;
mod naming;
mod player;
pub mod teams;

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

pub use player::{MAX_QUEUED_LINES, PlayerControllerKind, PlayerRole, ServerPlayer};

use super::AccessControl;
use super::connection::ClientConnection;
use crate::base::PlayerId;
use crate::net::{MAX_PLAYERS, NetId, PLAYER_SLOTS, ServerMessage};
use crate::server::bots::raiders::RaiderBrain;
use crate::sim::systems::spawning;
use crate::sim::{Character, CharacterFeature, PermissionSet, Player, RequestRefusal, World};

/// The server's players, in order of id. People stay in it through a change of mode.
#[derive(Default)]
pub struct PlayerTable {
    by_id: BTreeMap<PlayerId, ServerPlayer>,
    /// Counts the connections so far, which gives each its place in the join order.
    connections_made: u64,
}

impl PlayerTable {
    pub fn get(&self, id: PlayerId) -> Option<&ServerPlayer> {
        self.by_id.get(&id)
    }

    pub fn get_mut(&mut self, id: PlayerId) -> Option<&mut ServerPlayer> {
        self.by_id.get_mut(&id)
    }

    pub fn contains(&self, id: PlayerId) -> bool {
        self.by_id.contains_key(&id)
    }

    pub fn count(&self) -> usize {
        self.iter().count()
    }

    pub fn ids(&self) -> impl Iterator<Item = PlayerId> {
        self.iter().map(|player| player.id)
    }

    /// Raiders are left out of this and of every list that is made from it, since they do not play.
    pub fn iter(&self) -> impl Iterator<Item = &ServerPlayer> {
        self.by_id.values().filter(|player| !player.is_raider())
    }

    /// Everybody who has a body to replicate.
    pub fn with_raiders(&self) -> impl Iterator<Item = &ServerPlayer> {
        self.by_id.values()
    }

    pub fn raiders_mut(&mut self) -> impl Iterator<Item = &mut ServerPlayer> {
        self.by_id.values_mut().filter(|player| player.is_raider())
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut ServerPlayer> {
        self.by_id.values_mut().filter(|player| !player.is_raider())
    }

    /// Pairs each player with their body in `world`.
    pub fn with_bodies<'a>(
        &'a self,
        world: &'a World,
    ) -> impl Iterator<Item = (&'a ServerPlayer, &'a Player)> {
        self.iter().map(|player| (player, &world.players[&player.id]))
    }

    /// The players who have left, and whose bodies linger.
    pub fn absent_ids(&self) -> Vec<PlayerId> {
        self.iter().filter(|player| player.is_absent()).map(|player| player.id).collect()
    }

    /// The connected players, in the order in which they are served.
    pub fn clients_in_join_order(&self) -> Vec<PlayerId> {
        let mut clients: Vec<&ServerPlayer> =
            self.iter().filter(|player| player.connection().is_some()).collect();
        clients.sort_by_key(|player| player.join_order);
        clients.iter().map(|player| player.id).collect()
    }

    pub fn connections(&self) -> impl Iterator<Item = &ClientConnection> {
        self.iter().filter_map(ServerPlayer::connection)
    }

    pub fn connections_mut(&mut self) -> impl Iterator<Item = &mut ClientConnection> {
        self.iter_mut().filter_map(ServerPlayer::connection_mut)
    }

    /// The connection of a player who is known to have one.
    pub fn connection_mut(&mut self, id: PlayerId) -> &mut ClientConnection {
        self[id].connection_mut().expect("the player is connected")
    }

    pub fn broadcast(&mut self, message: &ServerMessage) {
        for connection in self.connections_mut() {
            connection.send(message);
        }
    }

    /// Adds a player here and to `world`. Returns `None` if there is no room, or the id is taken.
    pub fn add(
        &mut self,
        id: PlayerId,
        wanted_name: &str,
        controller: PlayerControllerKind,
        access: &AccessControl,
        world: &mut World,
    ) -> Option<()> {
        if self.contains(id) {
            return None;
        }
        let is_free = |net_id: &NetId| self.iter().all(|player| player.net_id != *net_id);
        let net_id = (0..MAX_PLAYERS as u16).map(NetId).find(is_free)?;
        let name = naming::unique_name(id, wanted_name, self, access);
        let mut player = ServerPlayer::new(id, net_id, name, controller);
        player.is_new = !world.absent_players.has_record(id);
        self.by_id.insert(id, player);
        spawning::join(world, id);
        if !self[id].is_bot() {
            teams::balance_newcomer(id, self, world);
        }
        Some(())
    }

    /// Returns `None` if there is no room. The caller adds their body to the world.
    pub fn add_raider(&mut self, id: PlayerId, name: &str, brain: RaiderBrain) -> Option<()> {
        let is_free = |net_id: &NetId| self.with_raiders().all(|player| player.net_id != *net_id);
        let net_id = (MAX_PLAYERS as u16..PLAYER_SLOTS as u16).map(NetId).find(is_free)?;
        let controller = PlayerControllerKind::Raider(Box::new(brain));
        self.by_id.insert(id, ServerPlayer::new(id, net_id, name.to_owned(), controller));
        Some(())
    }

    /// Gives a player to a client, which goes last in the join order.
    pub fn connect(&mut self, id: PlayerId, connection: ClientConnection) {
        self.connections_made += 1;
        self[id].join_order = self.connections_made;
        self[id].controller = PlayerControllerKind::Client(Box::new(connection));
    }

    /// The caller removes their body from the world.
    pub fn remove(&mut self, id: PlayerId) -> Option<ServerPlayer> {
        self.by_id.remove(&id)
    }

    /// Carries the people over to a new round's world, and leaves the bots behind.
    pub fn move_to_world(&mut self, old: &World, new: &mut World) {
        self.by_id.retain(|_, player| !player.is_bot());
        for player in self.iter_mut() {
            player.is_new = !new.absent_players.has_record(player.id);
            spawning::join(new, player.id);
            spawning::choose_loadout(new, player.id, old.players[&player.id].loadout).ok();
            player.apply_character(new);
        }
    }

    /// Whether somebody is an admin. They need not be playing.
    pub fn is_admin(&self, id: PlayerId, access: &AccessControl) -> bool {
        match self.get(id) {
            Some(player) => player.is_admin(access),
            None => access.is_admin(id),
        }
    }

    /// Somebody's present name, or else the last that they were seen with.
    pub fn name_of(&self, id: PlayerId, access: &AccessControl) -> String {
        match self.get(id) {
            Some(player) => player.name.clone(),
            None => access.last_seen(id).0,
        }
    }

    /// Somebody's name and id, for the log.
    pub fn describe(&self, id: PlayerId, access: &AccessControl) -> String {
        format!("{} ({id})", self.name_of(id, access)).trim().to_owned()
    }

    /// Names whoever ran a command, for the log.
    pub fn describe_caller(&self, caller: Option<PlayerId>, access: &AccessControl) -> String {
        match caller {
            Some(id) => self.describe(id, access),
            None => "the console".to_owned(),
        }
    }

    /// Resets a player's permissions to those that the access lists give them.
    pub fn refresh_permissions(&mut self, id: PlayerId, access: &AccessControl, world: &mut World) {
        let Some(player) = self.get_mut(id) else { return };
        player.permissions = if player.is_host {
            PermissionSet::ALL
        } else {
            access.permissions(id, player.is_admin(access))
        };
        player.apply_character(world);
    }

    /// Stores the character that a player wants, and applies as much of it as they are entitled
    /// to. A face that they may not have is reported as a refusal, and the rest still applies.
    pub fn choose_character(
        &mut self,
        id: PlayerId,
        wanted: &Character,
        access: &AccessControl,
        world: &mut World,
    ) -> Result<(), RequestRefusal> {
        let mut character = wanted.validated(&world.content, true)?;
        if !character.name.is_empty() && !naming::is_available(id, &character.name, self, access) {
            character.name.clear();
        }
        let player = &mut self[id];
        if character.name.is_empty() && !wanted.name.is_empty() {
            player.tell("Your character goes by your own name here, since its name could be taken for another.");
        }
        player.character = character;
        let face = player.apply_character(world).map(|shown| shown.pick(CharacterFeature::Face));
        if player.face_override.is_some() || face == Some(wanted.pick(CharacterFeature::Face)) {
            Ok(())
        } else {
            Err(RequestRefusal::NotASupporter)
        }
    }
}

impl Index<PlayerId> for PlayerTable {
    type Output = ServerPlayer;

    fn index(&self, id: PlayerId) -> &ServerPlayer {
        &self.by_id[&id]
    }
}

impl IndexMut<PlayerId> for PlayerTable {
    fn index_mut(&mut self, id: PlayerId) -> &mut ServerPlayer {
        self.get_mut(id).expect("the player is in the game")
    }
}
