//! State that only its own player is sent, whole and reliably, whenever it changes.

use crate::base::PlayerId;
use crate::net::{GroupState, ServerMessage};
use crate::sim::{DeathMarkers, PlayerGear, StorageContainer, World};

/// A copy of the private state that one client has. The default is that of a client which has not
/// been welcomed yet.
#[derive(Default)]
pub struct SentPrivateState {
    round: Option<u32>,
    gear: Option<PlayerGear>,
    open_container: Option<StorageContainer>,
    death_markers: DeathMarkers,
    group: GroupState,
}

impl SentPrivateState {
    /// The state of a client that has just been welcomed to `round`.
    pub fn new(round: u32, gear: PlayerGear) -> Self {
        Self { round: Some(round), gear: Some(gear), ..Self::default() }
    }

    pub fn is_for_round(&self, round: u32) -> bool {
        self.round == Some(round)
    }

    /// Returns the message to send, if the player's gear has changed.
    pub fn update_gear(&mut self, id: PlayerId, world: &World) -> Option<ServerMessage> {
        let body = &world.players[&id];
        let sent = self.gear.as_mut()?;
        // The client has the held weapon's state from its pawn, so firing resends nothing.
        if let Some(weapon) = body.pawn.weapon() {
            sent.sync_weapon(&world.content, weapon);
        }
        if *sent == body.gear {
            return None;
        }
        sent.clone_from(&body.gear);
        Some(ServerMessage::Gear(Box::new(body.gear.clone())))
    }

    /// Returns a message for each of the open container, the death markers and the group that has
    /// changed.
    pub fn update_all_but_gear(&mut self, id: PlayerId, world: &World) -> Vec<ServerMessage> {
        let body = &world.players[&id];
        let mut messages = Vec::new();
        let container = world.structures.container_opened_by(body);
        if self.open_container.as_ref() != container {
            self.open_container = container.cloned();
            messages.push(ServerMessage::OpenContainer(container.cloned()));
        }
        if self.death_markers != body.death_markers {
            self.death_markers.clone_from(&body.death_markers);
            messages.push(ServerMessage::DeathMarkers(body.death_markers.clone()));
        }
        let group =
            GroupState { mates: world.groups.mates_of(id).collect(), invited_by: body.invited_by };
        if self.group != group {
            self.group.clone_from(&group);
            messages.push(ServerMessage::Group(group));
        }
        messages
    }
}
