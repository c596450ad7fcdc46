//! Who else is in the game, and how everyone looks.

use std::sync::LazyLock;

use super::Client;
use crate::base::{PlayerId, text};
use crate::net::{Dressing, LONGEST_NAME, MOST_PLAYERS, Member, Parting};
use crate::sim::{Appearance, Team};

static UNDRESSED: LazyLock<Appearance> = LazyLock::new(Appearance::default);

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

    pub fn appearance(&self, id: PlayerId) -> &Appearance {
        self.appearances.get(&id).unwrap_or(&UNDRESSED)
    }

    pub(super) fn enrol(&mut self, changed: Vec<Member>, gone: &[PlayerId]) -> Result<(), Parting> {
        self.roster.retain(|id, _| !gone.contains(id));
        self.appearances.retain(|id, _| !gone.contains(id));
        let tidied =
            |it: Member| (it.id, Member { name: text::tidy(&it.name, LONGEST_NAME), ..it });
        self.roster.extend(changed.into_iter().map(tidied));
        if self.roster.len() > MOST_PLAYERS { Err(Parting::Oversized) } else { Ok(()) }
    }

    /// The server names a player in the roster before it says how they look.
    pub(super) fn dress(&mut self, id: PlayerId, dressing: Dressing) {
        if self.roster.contains_key(&id) {
            self.events.extend(dressing.apply(id, self.appearances.entry(id).or_default()));
        }
    }
}
