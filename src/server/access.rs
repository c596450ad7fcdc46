//! Admins, bans, the allow list and grants. They are kept in `access.toml`, which a host may edit too.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::net::IpAddr;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use toml_edit::{Item, value};

use super::visitors::VisitorLog;
use crate::base::{FileLock, PlayerId, SharedTomlFile, text};
use crate::content::SpannedTomlFile;
use crate::net::DisconnectReason;
use crate::sim::{Permission, PermissionSet};

const FILE: &str = "access.toml";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AccessEntry {
    /// The name is only there so that a host can tell who the entry is for.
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
    /// Exceptions to the default, which is that admins have every permission and others none.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub permissions: BTreeMap<Permission, bool>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AccessLists {
    pub allow_list: bool,
    /// The keys are player ids.
    players: BTreeMap<String, AccessEntry>,
}

#[derive(Default)]
pub struct AccessControl {
    file: SharedTomlFile,
    pub(super) lists: AccessLists,
    pub(super) visitors: VisitorLog,
}

impl AccessControl {
    /// Reads the lists in `dir`. With no folder, they last only as long as the server.
    pub fn read(dir: Option<&Path>) -> Result<Self> {
        let file = SharedTomlFile(dir.map(|dir| dir.join(FILE)));
        let mut access = Self { file, ..Self::default() };
        access.reload()?;
        access.visitors = dir.map(VisitorLog::open).transpose()?.unwrap_or_default();
        Ok(access)
    }

    /// A file that is broken, empty or gone changes nothing, since that would lift every ban.
    pub(super) fn reload(&mut self) -> Result<()> {
        let Some(path) = self.file.0.as_deref() else { return Ok(()) };
        let is_missing =
            path.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound);
        if is_missing && !self.lists.allow_list && self.lists.players.is_empty() {
            return Ok(());
        }
        // On Windows, reading can make another server's write fail. A folder that is read-only has no lock.
        let _lock = FileLock::acquire_for_edit(path).ok();
        self.lists = Self::check(path)?;
        Ok(())
    }

    /// Reads and validates a file of lists.
    pub fn check(path: &Path) -> Result<AccessLists> {
        ensure!(
            !text::read(path)?.trim().is_empty(),
            "{}:1: it is empty, so its bans and admins may have been lost; put it back, or write `allow_list = false` in it to go on with none",
            path.display()
        );
        SpannedTomlFile::load_standalone(path, |file| {
            let lists: AccessLists = file.parse()?;
            for id in lists.players.keys() {
                let is_an_id = id.parse::<u64>().is_ok_and(|number| number.to_string() == *id);
                file.require(is_an_id, id, "a player goes by their id here, which is a number");
            }
            Ok(lists)
        })
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (PlayerId, &AccessEntry)> {
        self.lists
            .players
            .iter()
            .filter_map(|(id, entry)| Some((PlayerId(id.parse().ok()?), entry)))
    }

    pub(super) fn entry(&self, id: PlayerId) -> Option<&AccessEntry> {
        self.lists.players.get(&id.to_string())
    }

    pub(super) fn is_admin(&self, id: PlayerId) -> bool {
        self.entry(id).is_some_and(|entry| entry.admin)
    }

    /// Edits a player's entry, and removes it if that leaves it blank. Nothing changes unless the
    /// file can be written.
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
        if !name.is_empty() {
            entry.name = name.to_owned();
        }
        let key = id.to_string();
        let table = toml_edit::ser::to_document(&entry)?.into_table();
        self.file.edit(Some("players"), |players| {
            if is_blank {
                players.remove(&key);
            } else {
                players.insert(&key, Item::Table(table));
            }
        })?;
        if is_blank {
            self.lists.players.remove(&key);
        } else {
            self.lists.players.insert(key, entry);
        }
        Ok(())
    }

    pub(super) fn set_allow_list(&mut self, is_on: bool) -> Result<()> {
        self.reload()?;
        self.file.edit(None, |root| {
            root.insert("allow_list", value(is_on));
        })?;
        self.lists.allow_list = is_on;
        Ok(())
    }

    /// Why the lists keep a player out, if they do. An admin, or a player on the allow list, gets in
    /// even from a banned address.
    pub(super) fn reason_to_refuse(
        &self,
        id: PlayerId,
        is_admin: bool,
        address: Option<IpAddr>,
    ) -> Option<DisconnectReason> {
        let entry = self.entry(id);
        if let Some(entry) = entry
            && entry.banned
        {
            return Some(DisconnectReason::Banned(entry.reason.clone()));
        }
        if is_admin || entry.is_some_and(|entry| entry.allowed) {
            return None;
        }
        let mut entries = self.lists.players.values();
        if address.is_some()
            && let Some(ban) = entries.find(|other| other.banned && other.address == address)
        {
            return Some(DisconnectReason::Banned(ban.reason.clone()));
        }
        self.lists.allow_list.then_some(DisconnectReason::NotAllowed(id))
    }

    pub(super) fn permissions(&self, id: PlayerId, is_admin: bool) -> PermissionSet {
        let mut permissions = if is_admin { PermissionSet::ALL } else { PermissionSet::default() };
        if let Some(entry) = self.entry(id) {
            for (&permission, &is_granted) in &entry.permissions {
                permissions.set(permission, is_granted);
            }
        }
        permissions
    }

    /// The name and the address that somebody who is away last had.
    pub(super) fn last_seen(&self, id: PlayerId) -> (String, Option<IpAddr>) {
        if let Some(visit) = self.visitors.last_visit(id) {
            return (visit.name, visit.address);
        }
        self.entry(id).map(|entry| (entry.name.clone(), entry.address)).unwrap_or_default()
    }
}
