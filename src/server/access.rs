//! Who may come in, and as what. It is kept in `access.toml`, which a host may edit too.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::net::IpAddr;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use toml_edit::{Item, value};

use super::visitors::VisitorLog;
use crate::base::{FileLock, PlayerId, SharedTomlFile, text};
use crate::content::DataFile;
use crate::net::DisconnectReason;
use crate::sim::{Permission, PermissionSet};

const FILE: &str = "access.toml";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AccessEntry {
    /// Only so that a host can tell who it is.
    pub name: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub admin: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub allowed: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub banned: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// Where a banned player came from. A new key costs nothing, so the ban covers that too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<IpAddr>,
    /// Where these say nothing, an admin has the permission and nobody else does.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub permissions: BTreeMap<Permission, bool>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AccessLists {
    pub allow_list: bool,
    /// By id.
    players: BTreeMap<String, AccessEntry>,
}

#[derive(Default)]
pub struct AccessControl {
    ledger: SharedTomlFile,
    pub(super) lists: AccessLists,
    pub(super) visitors: VisitorLog,
}

impl AccessControl {
    /// With no folder, it lasts as long as the server.
    pub fn read(dir: Option<&Path>) -> Result<Self> {
        let ledger = SharedTomlFile(dir.map(|it| it.join(FILE)));
        let mut access = Self { ledger, ..Self::default() };
        access.reload()?;
        access.visitors = dir.map(VisitorLog::open).transpose()?.unwrap_or_default();
        Ok(access)
    }

    /// A file that is broken, empty or gone changes nothing, since that would lift every ban.
    pub(super) fn reload(&mut self) -> Result<()> {
        let Some(path) = self.ledger.0.as_deref() else { return Ok(()) };
        let is_missing = path.symlink_metadata().is_err_and(|it| it.kind() == ErrorKind::NotFound);
        if is_missing && !self.lists.allow_list && self.lists.players.is_empty() {
            return Ok(());
        }
        // On Windows, reading can make another server's write fail. A folder that is read-only has no lock.
        let _lock = FileLock::acquire_for_edit(path).ok();
        self.lists = Self::check(path)?;
        Ok(())
    }

    pub fn check(path: &Path) -> Result<AccessLists> {
        ensure!(
            !text::read(path)?.trim().is_empty(),
            "{}:1: it is empty, so its bans and admins may have been lost; put it back, or write `allow_list = false` in it to go on with none",
            path.display()
        );
        DataFile::load_standalone(path, |file| {
            let lists: AccessLists = file.parse()?;
            for id in lists.players.keys() {
                let is_an_id = id.parse::<u64>().is_ok_and(|it| it.to_string() == *id);
                file.require(is_an_id, id, "a player goes by their id here, which is a number");
            }
            Ok(lists)
        })
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (PlayerId, &AccessEntry)> {
        self.lists.players.iter().filter_map(|(id, it)| Some((PlayerId(id.parse().ok()?), it)))
    }

    pub(super) fn entry(&self, id: PlayerId) -> Option<&AccessEntry> {
        self.lists.players.get(&id.to_string())
    }

    /// Nothing changes unless it can be written.
    pub(super) fn edit_entry(
        &mut self,
        id: PlayerId,
        name: &str,
        edit: impl FnOnce(&mut AccessEntry),
    ) -> Result<()> {
        self.reload()?;
        let mut entry = self.entry(id).cloned().unwrap_or_default();
        edit(&mut entry);
        let is_blank =
            AccessEntry { name: String::new(), ..entry.clone() } == AccessEntry::default();
        entry.name = if name.is_empty() { entry.name } else { name.to_owned() };
        let key = id.to_string();
        let table = toml_edit::ser::to_document(&entry)?.into_table();
        self.ledger.edit(Some("players"), |players| {
            if is_blank {
                players.remove(&key)
            } else {
                players.insert(&key, Item::Table(table))
            };
        })?;
        let players = &mut self.lists.players;
        if is_blank {
            players.remove(&key)
        } else {
            players.insert(key, entry)
        };
        Ok(())
    }

    pub(super) fn set_allow_list(&mut self, is_on: bool) -> Result<()> {
        self.reload()?;
        self.ledger.edit(None, |top| drop(top.insert("allow_list", value(is_on))))?;
        self.lists.allow_list = is_on;
        Ok(())
    }

    /// Those who are vouched for get in from a banned address.
    pub(super) fn reason_to_refuse(
        &self,
        id: PlayerId,
        is_admin: bool,
        address: Option<IpAddr>,
    ) -> Option<DisconnectReason> {
        let is_vouched_for = is_admin || self.entry(id).is_some_and(|it| it.allowed);
        let shares_address =
            |it: &&AccessEntry| it.banned && address.is_some() && it.address == address;
        let neighbour =
            self.lists.players.values().find(shares_address).filter(|_| !is_vouched_for);
        match self.entry(id).filter(|it| it.banned).or(neighbour) {
            Some(ban) => Some(DisconnectReason::Banned(ban.reason.clone())),
            None => (self.lists.allow_list && !is_vouched_for)
                .then_some(DisconnectReason::NotAllowed(id)),
        }
    }

    pub(super) fn permissions(&self, id: PlayerId, is_admin: bool) -> PermissionSet {
        let mut all = if is_admin { PermissionSet::ALL } else { PermissionSet::default() };
        for (it, is_on) in self.entry(id).iter().flat_map(|it| &it.permissions) {
            all.set(*it, *is_on);
        }
        all
    }

    /// The name and the address that somebody who is away last had.
    pub(super) fn last_seen(&self, id: PlayerId) -> (String, Option<IpAddr>) {
        let visit = self.visitors.last_visit(id).map(|it| (it.name, it.address));
        visit.or_else(|| self.entry(id).map(|it| (it.name.clone(), it.address))).unwrap_or_default()
    }
}
