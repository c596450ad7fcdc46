//! Players who share their pieces and cannot hurt each other.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Players;
use crate::base::PlayerId;
use crate::sim::{ModeRules, RequestRefusal};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GroupId(pub u32);

pub type GroupMembership = BTreeMap<PlayerId, GroupId>;

/// A piece belongs to the group that its owner is in now.
#[derive(Default)]
pub struct Groups {
    members: GroupMembership,
    /// The changes since the last save. `None` is a player who has left their group.
    unsaved: BTreeMap<PlayerId, Option<GroupId>>,
}

impl Groups {
    /// Everybody is allied with themselves.
    pub fn are_allied(&self, one: PlayerId, other: PlayerId) -> bool {
        one == other
            || self.members.get(&one).is_some_and(|group| self.members.get(&other) == Some(group))
    }

    /// The others in the group of `id`, present or not.
    pub fn mates_of(&self, id: PlayerId) -> impl Iterator<Item = PlayerId> {
        let groups = self.members.get(&id).into_iter();
        let members =
            groups.flat_map(|own| self.members.iter().filter(move |(_, group)| *group == own));
        members.map(|(member, _)| *member).filter(move |member| *member != id)
    }

    /// The invitation takes the place of any that the guest had.
    pub fn invite(
        &self,
        players: &mut Players,
        mode: &ModeRules,
        host: PlayerId,
        guest: PlayerId,
    ) -> Result<(), RequestRefusal> {
        if !mode.groups {
            return Err(RequestRefusal::BadCommand("this mode has no groups".to_owned()));
        }
        if self.are_allied(host, guest) {
            return Err(RequestRefusal::BadCommand("they are in your group already".to_owned()));
        }
        players.find_mut(guest)?.invited_by = Some(host);
        Ok(())
    }

    /// The guest leaves any group that they were in.
    pub fn accept_invitation(
        &mut self,
        players: &mut Players,
        guest: PlayerId,
    ) -> Result<(), RequestRefusal> {
        let host = players.get_mut(&guest).and_then(|guest| guest.invited_by.take());
        let host = host.ok_or(RequestRefusal::NotInvited)?;
        let highest = self.members.values().map(|group| group.0).max().unwrap_or(0);
        let group = self.members.get(&host).copied().unwrap_or(GroupId(highest.saturating_add(1)));
        for member in [host, guest] {
            self.members.insert(member, group);
            self.unsaved.insert(member, Some(group));
        }
        Ok(())
    }

    /// The invitations that the player gave lapse.
    pub fn leave(&mut self, players: &mut Players, id: PlayerId) {
        if self.members.remove(&id).is_some() {
            self.unsaved.insert(id, None);
        }
        for player in players.values_mut() {
            player.invited_by.take_if(|host| *host == id);
        }
    }

    pub fn restore(&mut self, members: GroupMembership) {
        self.members = members;
    }

    pub fn take_unsaved(&mut self) -> BTreeMap<PlayerId, Option<GroupId>> {
        std::mem::take(&mut self.unsaved)
    }

    #[cfg(test)]
    pub fn members(&self) -> &GroupMembership {
        &self.members
    }
}
