//! The players in the game: their names, teams and appearances.

use std::sync::LazyLock;

use super::Client;
use crate::base::names::MAX_NAME_CHARS;
use crate::base::{PlayerId, text};
use crate::net::{AppearanceUpdate, DisconnectReason, PLAYER_SLOTS, RosterEntry};
use crate::sim::{PlayerAppearance, Team};

static DEFAULT_APPEARANCE: LazyLock<PlayerAppearance> = LazyLock::new(PlayerAppearance::default);

impl Client {
    pub fn name_of(&self, id: PlayerId) -> Option<&str> {
        self.roster.get(&id).map(|entry| &entry.name).or(self.raiders.get(&id)).map(String::as_str)
    }

    /// Returns the name on a player's name tag: their character's, or else their own.
    pub fn character_name_of(&self, id: PlayerId) -> Option<&str> {
        let name = self.appearance(id).character.name.as_str();
        if name.is_empty() { self.name_of(id) } else { Some(name) }
    }

    pub fn team_of(&self, id: PlayerId) -> Option<Team> {
        self.roster.get(&id)?.team
    }

    pub fn is_allied_with(&self, other: PlayerId) -> bool {
        other == self.id() || self.group.mates.contains(&other)
    }

    pub fn appearance(&self, id: PlayerId) -> &PlayerAppearance {
        self.appearances.get(&id).unwrap_or(&DEFAULT_APPEARANCE)
    }

    pub(super) fn update_roster(
        &mut self,
        changed: Vec<RosterEntry>,
        removed: &[PlayerId],
    ) -> Result<(), DisconnectReason> {
        self.roster.retain(|id, _| !removed.contains(id));
        self.raiders.retain(|id, _| !removed.contains(id));
        self.appearances.retain(|id, _| !removed.contains(id));
        for mut entry in changed {
            entry.name = text::sanitize_line(&entry.name, MAX_NAME_CHARS);
            if entry.is_raider {
                self.raiders.insert(entry.id, entry.name);
            } else {
                self.roster.insert(entry.id, entry);
            }
        }
        if self.roster.len() + self.raiders.len() > PLAYER_SLOTS {
            Err(DisconnectReason::Oversized)
        } else {
            Ok(())
        }
    }

    /// The server adds a player to the roster before it sends their appearance, so others are ignored.
    pub(super) fn on_appearance(&mut self, id: PlayerId, update: AppearanceUpdate) {
        if self.name_of(id).is_some() {
            self.events.extend(update.apply(id, self.appearances.entry(id).or_default()));
        }
    }
}
