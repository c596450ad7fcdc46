//! The commands that run a server: admins, bans, the allow list, grants and reloading.

use std::net::IpAddr;

use anyhow::{Result, ensure};

use super::access::AccessEntry;
use super::{PlayerRole, Server};
use crate::base::{PlayerId, text};
use crate::console::HostingCommand;
use crate::net::{DisconnectReason, MAX_CHAT_CHARS, MAX_PLAYERS};
use crate::sim::{Permission, PermissionSet};

impl Server {
    pub(super) fn is_admin(&self, id: PlayerId) -> bool {
        self.members.get(&id).is_some_and(|it| it.role == PlayerRole::Admin)
            || self.access.entry(id).is_some_and(|it| it.admin)
    }

    /// Why they may not come in, or stay.
    pub(super) fn objection(
        &self,
        id: PlayerId,
        role: PlayerRole,
        address: Option<IpAddr>,
    ) -> Option<DisconnectReason> {
        let is_admin = role == PlayerRole::Admin || self.is_admin(id);
        let most = self.config.as_ref().map_or(MAX_PLAYERS, |it| it.max_players.into());
        let is_full =
            self.connections.len() >= most && !is_admin && !self.members.contains_key(&id);
        self.access
            .reason_to_refuse(id, is_admin, address)
            .or(is_full.then_some(DisconnectReason::Full))
    }

    /// As the access list has them.
    pub(super) fn refresh_permissions(&mut self, id: PlayerId) {
        let listed = self.access.permissions(id, self.is_admin(id));
        self.members
            .entry(id)
            .and_modify(|it| it.permissions = if it.is_host { PermissionSet::ALL } else { listed });
        self.restyle(id);
    }

    /// For the log.
    pub(super) fn describe(&self, id: PlayerId) -> String {
        format!("{} ({id})", self.name_of(id)).trim().to_owned()
    }

    fn name_of(&self, id: PlayerId) -> String {
        self.members.get(&id).map_or_else(|| self.access.last_seen(id).0, |it| it.name.clone())
    }

    /// Returns what it prints.
    pub(super) fn manage(
        &mut self,
        caller: Option<PlayerId>,
        command: HostingCommand,
    ) -> Result<Option<String>> {
        let deed = match command {
            HostingCommand::Access => return Ok(Some(serde_json::to_string(&self.access.lists)?)),
            HostingCommand::Plugins => return Ok(Some(self.plugin_report())),
            HostingCommand::Broadcast(text) => {
                self.say(None, &text, false);
                return Ok(None);
            }
            HostingCommand::Reload => self.reload()?,
            HostingCommand::Kick { player, reason } => {
                self.kick(self.select_exactly(&player, caller)?, &reason)?
            }
            HostingCommand::Admin { player, is_admin: is_one } => {
                let is_meant: fn(&AccessEntry) -> bool =
                    if is_one { |_| false } else { |it| it.admin };
                self.appoint(self.find_anybody(&player, caller, is_meant)?, is_one)?
            }
            HostingCommand::Ban { player, reason } => {
                self.ban(self.find_anybody(&player, caller, |_| false)?, &reason)?
            }
            HostingCommand::Unban(player) => {
                let id = self.find_anybody(&player, caller, |it| it.banned)?;
                ensure!(
                    self.access.entry(id).is_some_and(|it| it.banned),
                    "{} is not banned",
                    self.describe(id)
                );
                self.list(id, "is no longer banned", |it| {
                    (it.banned, it.reason, it.address) = Default::default()
                })?
            }
            HostingCommand::Allow { player, is_allowed } => {
                let deed =
                    if is_allowed { "is on the allow list" } else { "is off the allow list" };
                let is_meant: fn(&AccessEntry) -> bool =
                    if is_allowed { |_| false } else { |it| it.allowed };
                self.list(self.find_anybody(&player, caller, is_meant)?, deed, |it| {
                    it.allowed = is_allowed
                })?
            }
            HostingCommand::AllowList(is_on) => {
                self.access.set_allow_list(is_on)?;
                format!("the allow list is {}", if is_on { "on" } else { "off" })
            }
        };
        self.eject_the_unwelcome();
        self.note(|| deed.clone());
        if let Some(id) = caller {
            self.tell(id, &deed);
        }
        Ok(None)
    }

    /// Changes their entry, and returns words for that.
    fn list(
        &mut self,
        id: PlayerId,
        deed: &str,
        edit: impl FnOnce(&mut AccessEntry),
    ) -> Result<String> {
        ensure!(
            !self.members.get(&id).is_some_and(|it| it.is_bot),
            "that is a bot; `set rules.places 0` removes them"
        );
        let words = format!("{} {deed}", self.describe(id));
        self.access.edit_entry(id, &self.name_of(id), edit).map(|()| words)
    }

    fn spare_the_host(&self, id: PlayerId) -> Result<()> {
        ensure!(!self.members.get(&id).is_some_and(|it| it.is_host), "that player hosts the game");
        Ok(())
    }

    fn appoint(&mut self, id: PlayerId, is_one: bool) -> Result<String> {
        self.spare_the_host(id)?;
        let deed = if is_one { "is an admin" } else { "is no longer an admin" };
        let words = self.list(id, deed, |entry| {
            entry.admin = is_one;
            entry.permissions.retain(|_, is_granted| *is_granted);
        })?;
        self.members.entry(id).and_modify(|it| it.role = PlayerRole::Guest);
        self.refresh_permissions(id);
        Ok(words)
    }

    fn ban(&mut self, id: PlayerId, reason: &str) -> Result<String> {
        self.spare_the_host(id)?;
        ensure!(!self.is_admin(id), "{} is an admin; `unadmin` them first", self.describe(id));
        let address =
            self.members.get(&id).map_or_else(|| self.access.last_seen(id).1, |it| it.address);
        // Behind a tunnel or a proxy, everyone comes from this machine.
        let address = address.filter(|it| !it.is_loopback());
        let reason = text::sanitize_line(reason, MAX_CHAT_CHARS);
        self.list(id, "is banned", |it| {
            it.banned = true;
            it.reason = reason;
            it.address = address;
        })
    }

    pub(super) fn kick(&mut self, ids: Vec<PlayerId>, reason: &str) -> Result<String> {
        let mut kicked = Vec::new();
        for (_, it) in
            self.members.iter_mut().filter(|(id, it)| ids.contains(id) && !it.is_bot && !it.is_host)
        {
            it.ejection =
                Some(DisconnectReason::Kicked(text::sanitize_line(reason, MAX_CHAT_CHARS)));
            kicked.push(it.name.as_str());
        }
        ensure!(!kicked.is_empty(), "neither the host nor a bot can be kicked");
        Ok(format!("kicked {}", kicked.join(", ")))
    }

    fn eject_the_unwelcome(&mut self) {
        let guests = self.members.iter().filter(|(_, it)| !it.is_bot && !it.is_host);
        let unwelcome =
            guests.filter_map(|(id, it)| Some((*id, self.objection(*id, it.role, it.address)?)));
        for (id, why) in unwelcome.collect::<Vec<_>>() {
            self.members.entry(id).and_modify(|it| it.ejection = Some(why));
        }
    }

    /// It is kept, unless it is for a bot or for the host.
    pub(super) fn grant(
        &mut self,
        who: Option<&str>,
        caller: Option<PlayerId>,
        permission: Permission,
        is_granted: bool,
    ) -> Result<()> {
        let ids = match who {
            Some(words) if !words.starts_with('@') => {
                vec![self.find_anybody(words, caller, |_| false)?]
            }
            _ => self.select(who, caller)?,
        };
        for id in ids {
            if !self.members.get(&id).is_some_and(|it| it.is_bot || it.is_host) {
                let is_usual = !is_granted && !self.is_admin(id);
                self.list(id, "", |AccessEntry { permissions, .. }| {
                    if is_usual {
                        permissions.remove(&permission)
                    } else {
                        permissions.insert(permission, is_granted)
                    };
                })?;
            }
            self.permit(id, permission, is_granted);
        }
        Ok(())
    }

    /// Until they leave.
    pub(super) fn permit(&mut self, id: PlayerId, permission: Permission, is_granted: bool) {
        let who = self.describe(id);
        let verb = if is_granted { "has" } else { "no longer has" };
        self.note(|| format!("{who} {verb} {permission}"));
        self.members.entry(id).and_modify(|it| it.permissions.set(permission, is_granted));
        self.restyle(id);
    }

    /// Each of the three is tried, whatever becomes of the others.
    fn reload(&mut self) -> Result<String> {
        let listed = |it: &Self| -> Vec<_> {
            it.members
                .keys()
                .map(|id| (*id, it.access.permissions(*id, it.is_admin(*id))))
                .collect()
        };
        let before = listed(self);
        let access = self.access.reload();
        for (id, _) in listed(self).into_iter().filter(|it| !before.contains(it)) {
            self.refresh_permissions(id);
        }
        self.eject_the_unwelcome();
        let outcomes = [access, self.reload_config(), self.reload_plugins()];
        let failures: Vec<String> =
            outcomes.into_iter().filter_map(Result::err).map(|it| format!("{it:#}")).collect();
        ensure!(failures.is_empty(), "{}", failures.join("\n"));
        Ok(format!("reloaded, with {} plugin(s)", self.plugins.count()))
    }
}
