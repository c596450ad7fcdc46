//! Players who share their pieces and cannot hurt each other.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{World, unknown_player};
use crate::base::PlayerId;
use crate::sim::RequestRefusal;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GroupId(pub u32);

/// A piece goes by the group that its owner is in now.
pub type GroupMembership = BTreeMap<PlayerId, GroupId>;

impl World {
    /// Everybody is allied with themselves.
    pub fn are_allied(&self, one: PlayerId, other: PlayerId) -> bool {
        one == other
            || self.groups.get(&one).is_some_and(|group| self.groups.get(&other) == Some(group))
    }

    /// The others in their group, present or not.
    pub fn mates_of(&self, id: PlayerId) -> impl Iterator<Item = PlayerId> {
        let members = self
            .groups
            .get(&id)
            .into_iter()
            .flat_map(|own| self.groups.iter().filter(move |(_, it)| *it == own));
        members.map(|(mate, _)| *mate).filter(move |mate| *mate != id)
    }

    /// It takes the place of any invitation that they had.
    pub fn invite(&mut self, by: PlayerId, guest: PlayerId) -> Result<(), RequestRefusal> {
        if self.match_state.is_some() || self.are_allied(by, guest) {
            let why = if self.match_state.is_some() {
                "a skirmish has no groups"
            } else {
                "they are in your group already"
            };
            return Err(RequestRefusal::BadCommand(why.to_owned()));
        }
        self.players.get_mut(&guest).ok_or_else(|| unknown_player(guest))?.invited_by = Some(by);
        Ok(())
    }

    /// They leave any group that they were in.
    pub fn accept_invitation(&mut self, by: PlayerId) -> Result<(), RequestRefusal> {
        let host = self
            .players
            .get_mut(&by)
            .and_then(|it| it.invited_by.take())
            .ok_or(RequestRefusal::NotInvited)?;
        let fresh =
            GroupId(self.groups.values().map(|it| it.0).max().unwrap_or(0).saturating_add(1));
        let group = self.groups.get(&host).copied().unwrap_or(fresh);
        for member in [host, by] {
            self.groups.insert(member, group);
            self.unsaved.groups.insert(member, Some(group));
        }
        Ok(())
    }

    /// The invitations that they gave lapse.
    pub fn leave_group(&mut self, by: PlayerId) {
        if self.groups.remove(&by).is_some() {
            self.unsaved.groups.insert(by, None);
        }
        for player in self.players.values_mut() {
            player.invited_by = player.invited_by.filter(|host| *host != by);
        }
    }
}
