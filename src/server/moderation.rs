//! Kicks, bans, admins, the allow list and grants.

use anyhow::{Result, ensure};

use super::access::AccessEntry;
use super::players::PlayerTable;
use super::{AccessControl, PlayerRole, ServerLog};
use crate::base::{PlayerId, text};
use crate::net::{DisconnectReason, MAX_CHAT_CHARS};
use crate::sim::{Permission, PermissionSet, World};

/// Changes the access lists, and applies each change to the players who are present. A method that
/// returns text returns a report for the admin and the log.
pub struct ModerationContext<'a> {
    pub players: &'a mut PlayerTable,
    pub access: &'a mut AccessControl,
    pub world: &'a mut World,
    pub log: &'a ServerLog,
}

impl ModerationContext<'_> {
    /// Marks players to be dropped at the next tick.
    pub fn kick(&mut self, ids: &[PlayerId], reason: &str) -> Result<String> {
        let reason = text::sanitize_line(reason, MAX_CHAT_CHARS);
        let mut kicked = Vec::new();
        for player in self.players.iter_mut() {
            if ids.contains(&player.id) && player.can_be_moderated() {
                player.pending_disconnect = Some(DisconnectReason::Kicked(reason.clone()));
                kicked.push(player.name.clone());
            }
        }
        ensure!(!kicked.is_empty(), "neither the host nor a bot can be kicked");
        Ok(format!("kicked {}", kicked.join(", ")))
    }

    pub fn ban(&mut self, id: PlayerId, reason: &str) -> Result<String> {
        self.ensure_not_host(id)?;
        ensure!(!self.is_admin(id), "{} is an admin; `unadmin` them first", self.describe(id));
        let address = match self.players.get(id) {
            Some(player) => player.address,
            None => self.access.last_seen(id).1,
        };
        // Behind a tunnel or a proxy, everyone comes from this machine.
        let address = address.filter(|address| !address.is_loopback());
        self.edit_entry(id, "is banned", |entry| {
            entry.banned = true;
            entry.reason = text::sanitize_line(reason, MAX_CHAT_CHARS);
            entry.address = address;
        })
    }

    pub fn unban(&mut self, id: PlayerId) -> Result<String> {
        let is_banned = self.access.entry(id).is_some_and(|entry| entry.banned);
        ensure!(is_banned, "{} is not banned", self.describe(id));
        self.edit_entry(id, "is no longer banned", |entry| {
            entry.banned = false;
            entry.reason.clear();
            entry.address = None;
        })
    }

    pub fn set_allowed(&mut self, id: PlayerId, is_allowed: bool) -> Result<String> {
        let change = if is_allowed { "is on the allow list" } else { "is off the allow list" };
        self.edit_entry(id, change, |entry| entry.allowed = is_allowed)
    }

    pub fn set_admin(&mut self, id: PlayerId, is_admin: bool) -> Result<String> {
        self.ensure_not_host(id)?;
        let change = if is_admin { "is an admin" } else { "is no longer an admin" };
        let report = self.edit_entry(id, change, |entry| {
            entry.admin = is_admin;
            entry.permissions.retain(|_, is_granted| *is_granted);
        })?;
        // From now on the list decides, and not the role that they joined with.
        if let Some(player) = self.players.get_mut(id) {
            player.role = PlayerRole::Guest;
        }
        self.players.refresh_permissions(id, self.access, self.world);
        Ok(report)
    }

    /// Grants or revokes a permission. It is stored, unless it is for a bot or for the host.
    pub fn grant(&mut self, id: PlayerId, permission: Permission, is_granted: bool) -> Result<()> {
        if self.players.get(id).is_none_or(|player| player.can_be_moderated()) {
            let is_default = !is_granted && !self.is_admin(id);
            let name = self.players.name_of(id, self.access);
            self.access.edit_entry(id, &name, |entry| {
                if is_default {
                    entry.permissions.remove(&permission);
                } else {
                    entry.permissions.insert(permission, is_granted);
                }
            })?;
        }
        self.grant_until_leaving(id, permission, is_granted);
        Ok(())
    }

    pub fn grant_until_leaving(&mut self, id: PlayerId, permission: Permission, is_granted: bool) {
        let verb = if is_granted { "has" } else { "no longer has" };
        self.log.info(format_args!("{} {verb} {permission}", self.describe(id)));
        if let Some(player) = self.players.get_mut(id) {
            player.permissions.set(permission, is_granted);
            player.apply_character(self.world);
        }
    }

    /// Reads `access.toml` again. Only players whose listed permissions have changed are
    /// refreshed, so the others keep what plugins have granted them.
    pub fn reload_access(&mut self) -> Result<()> {
        let before: Vec<(PlayerId, PermissionSet)> =
            self.players.ids().map(|id| (id, self.listed_permissions(id))).collect();
        let outcome = self.access.reload();
        for (id, permissions) in before {
            if self.listed_permissions(id) != permissions {
                self.players.refresh_permissions(id, self.access, self.world);
            }
        }
        self.enforce_access();
        outcome
    }

    /// Marks the players whom the lists no longer let in, to be dropped at the next tick.
    pub fn enforce_access(&mut self) {
        for player in self.players.iter_mut().filter(|player| player.can_be_moderated()) {
            let is_admin = player.is_admin(self.access);
            if let Some(reason) = self.access.reason_to_refuse(player.id, is_admin, player.address)
            {
                player.pending_disconnect = Some(reason);
            }
        }
    }

    /// Edits a player's entry, and returns their name followed by `change`.
    fn edit_entry(
        &mut self,
        id: PlayerId,
        change: &str,
        edit: impl FnOnce(&mut AccessEntry),
    ) -> Result<String> {
        let is_bot = self.players.get(id).is_some_and(|player| player.is_bot());
        ensure!(!is_bot, "that is a bot; `set rules.places 0` removes them");
        let report = format!("{} {change}", self.describe(id));
        let name = self.players.name_of(id, self.access);
        self.access.edit_entry(id, &name, edit)?;
        Ok(report)
    }

    fn ensure_not_host(&self, id: PlayerId) -> Result<()> {
        let is_host = self.players.get(id).is_some_and(|player| player.is_host);
        ensure!(!is_host, "that player hosts the game");
        Ok(())
    }

    fn listed_permissions(&self, id: PlayerId) -> PermissionSet {
        self.access.permissions(id, self.is_admin(id))
    }

    fn is_admin(&self, id: PlayerId) -> bool {
        self.players.is_admin(id, self.access)
    }

    fn describe(&self, id: PlayerId) -> String {
        self.players.describe(id, self.access)
    }
}
