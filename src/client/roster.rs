//! Who else is in the game, and how everyone looks.

use std::sync::LazyLock;

use super::Client;
use crate::base::{PlayerId, text};
use crate::net::{AppearanceUpdate, DisconnectReason, MAX_NAME_CHARS, MAX_PLAYERS, RosterEntry};
use crate::sim::{PlayerAppearance, Team};

static DEFAULT_APPEARANCE: LazyLock<PlayerAppearance> = LazyLock::new(PlayerAppearance::default);

impl Client {
    pub fn name_of(&self, id: PlayerId) -> Option<&str> {
        self.roster.get(&id).map(|member| member.name.as_str())
    }

    /// What goes over their head.
    pub fn character_name_of(&self, id: PlayerId) -> Option<&str> {
        Some(self.appearance(id).character.name.as_str())
            .filter(|it| !it.is_empty())
            .or(self.name_of(id))
    }

    pub fn team_of(&self, id: PlayerId) -> Option<Team> {
        self.roster.get(&id)?.team
    }

    pub fn appearance(&self, id: PlayerId) -> &PlayerAppearance {
        self.appearances.get(&id).unwrap_or(&DEFAULT_APPEARANCE)
    }

    pub(super) fn update_roster(
        &mut self,
        changed: Vec<RosterEntry>,
        gone: &[PlayerId],
    ) -> Result<(), DisconnectReason> {
        self.roster.retain(|id, _| !gone.contains(id));
        self.appearances.retain(|id, _| !gone.contains(id));
        let tidied = |it: RosterEntry| {
            (it.id, RosterEntry { name: text::sanitize_line(&it.name, MAX_NAME_CHARS), ..it })
        };
        self.roster.extend(changed.into_iter().map(tidied));
        if self.roster.len() > MAX_PLAYERS { Err(DisconnectReason::Oversized) } else { Ok(()) }
    }

    /// The server names a player in the roster before it says how they look.
    pub(super) fn on_appearance(&mut self, id: PlayerId, dressing: AppearanceUpdate) {
        if self.roster.contains_key(&id) {
            self.events.extend(dressing.apply(id, self.appearances.entry(id).or_default()));
        }
    }
}
