//! Keeps every client up to date with each player's clothes and character.

use std::collections::BTreeMap;

use crate::base::PlayerId;
use crate::content::ClothingSlot;
use crate::net::{AppearanceUpdate, ServerMessage};
use crate::server::connection::ClientConnection;
use crate::server::players::PlayerTable;
use crate::sim::{GameEvent, PlayerAppearance, World};

#[derive(Default)]
pub struct AppearanceReplicator {
    /// Each player's appearance as clients were last sent it.
    sent: BTreeMap<PlayerId, PlayerAppearance>,
    /// The slots whose garment has been swapped since then. A comparison cannot tell a swap for
    /// another copy of a garment from damage to it.
    swapped_slots: Vec<(PlayerId, ClothingSlot)>,
}

impl AppearanceReplicator {
    pub fn on_events(&mut self, events: &[GameEvent]) {
        for event in events {
            if let GameEvent::ChangedGarment { by, slot, .. } = *event {
                self.swapped_slots.push((by, slot));
            }
        }
    }

    /// Forgets the players who have left. Returns whether anybody has left or joined.
    pub fn sync_player_list(&mut self, world: &World) -> bool {
        let has_changed = !self.sent.keys().eq(world.players.keys());
        if has_changed {
            self.sent.retain(|id, _| world.players.contains_key(id));
        }
        has_changed
    }

    /// Broadcasts what has changed since the last update.
    pub fn update(&mut self, players: &mut PlayerTable, world: &World) {
        for (&id, body) in world.players.iter() {
            let wardrobe = &body.gear.wardrobe;
            let character = &body.character;
            let sent = self.sent.get(&id);
            if sent.is_some_and(|sent| sent.wardrobe == *wardrobe && sent.character == *character) {
                continue;
            }
            let current =
                PlayerAppearance { wardrobe: wardrobe.clone(), character: character.clone() };
            let updates = match sent {
                Some(sent) => {
                    let is_alive = body.pawn.vitals.is_alive();
                    let was_swapped = |slot| self.swapped_slots.contains(&(id, slot));
                    AppearanceUpdate::diff(sent, wardrobe, character, is_alive, was_swapped)
                }
                None => full_updates(&current),
            };
            self.sent.insert(id, current);
            for update in updates {
                players.broadcast(&ServerMessage::Appearance(id, update));
            }
        }
        self.swapped_slots.clear();
    }

    /// Sends everyone's appearance to a client that has just been welcomed.
    pub fn send_all(&self, connection: &mut ClientConnection) {
        for (id, appearance) in &self.sent {
            for update in full_updates(appearance) {
                connection.send(&ServerMessage::Appearance(*id, update));
            }
        }
    }
}

fn full_updates(appearance: &PlayerAppearance) -> Vec<AppearanceUpdate> {
    vec![
        AppearanceUpdate::whole(&appearance.wardrobe),
        AppearanceUpdate::Character(appearance.character.clone()),
    ]
}
