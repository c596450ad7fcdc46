//! Who the players at this machine are. Their keys are in the data folder's `keys`.

use std::path::PathBuf;

use anyhow::Result;

use super::KnownServers;
use super::course_records::CourseRecords;
use super::player_profile::PlayerProfile;
use crate::app::LaunchOptions;
use crate::base::SharedTomlFile;
use crate::base::{PlayerId, text};
use crate::net::{IdentityKey, MAX_NAME_CHARS};

#[derive(Clone, Debug)]
pub struct LocalIdentities {
    pub known_servers: KnownServers,
    pub records: CourseRecords,
    /// With none, keys last as long as the process.
    dir: Option<PathBuf>,
    identity: Option<String>,
    name: Option<String>,
}

impl LocalIdentities {
    pub fn new(launch: &LaunchOptions) -> Self {
        let identity = launch.multiplayer.identity.clone();
        let name = launch.multiplayer.name.clone();
        // A script that reads no settings is still the same player to a server each time.
        let needs_key = launch.multiplayer.connect.is_some() || identity.is_some();
        let dir = if needs_key {
            launch.clone().with_default_data_dir().data_dir
        } else {
            launch.data_dir.clone()
        };
        Self {
            known_servers: KnownServers::in_dir(dir.as_deref()),
            records: CourseRecords::in_dir(launch.data_dir.as_deref()),
            dir,
            identity,
            name,
        }
    }

    /// Of the player in `seat`. A server makes it unique, and gives one to the nameless.
    pub fn name(&self, seat: usize) -> String {
        let chosen =
            if seat == 0 { self.name.clone() } else { None }.or_else(|| self.profile(seat).name());
        let name =
            chosen.or_else(|| if seat == 0 { self.identity.clone() } else { Some(self.name(0)) });
        text::sanitize_line(&name.unwrap_or_default(), MAX_NAME_CHARS)
    }

    pub fn rename(&mut self, seat: usize, name: &str) -> Result<()> {
        self.name = if seat == 0 { Some(name.to_owned()) } else { self.name.take() };
        self.profile(seat).set_name(name)
    }

    pub fn profile(&self, seat: usize) -> PlayerProfile {
        let name = format!("profile{}.toml", self.file_suffix(seat));
        PlayerProfile(SharedTomlFile(self.dir.as_ref().map(|dir| dir.join(name))))
    }

    /// What sets the files of the player in `seat` apart from the others'.
    fn file_suffix(&self, seat: usize) -> String {
        let identity = self.identity.as_ref().map(|name| format!("-{}", name.to_lowercase()));
        let guest = if seat == 0 { String::new() } else { format!(".{}", seat + 1) };
        identity.unwrap_or_default() + guest.as_str()
    }

    fn load_key(&self, stem: &str) -> Result<IdentityKey> {
        let path = |dir: &PathBuf| dir.join("keys").join(format!("{stem}.key"));
        self.dir
            .as_ref()
            .map_or_else(IdentityKey::generate, |dir| IdentityKey::load_or_create(&path(dir)))
    }

    pub fn server_key(&self) -> Result<IdentityKey> {
        self.load_key("server")
    }

    /// Of the player in `seat`, from 0.
    pub fn player_key(&self, seat: usize) -> Result<IdentityKey> {
        self.load_key(&format!("player{}", self.file_suffix(seat)))
    }

    /// For a game on this machine, which goes ahead even with no key.
    pub fn local_id(&self, seat: usize) -> PlayerId {
        let key = self.dir.as_ref().map(|_| self.player_key(seat));
        let key = key.and_then(|key| key.inspect_err(|error| tracing::warn!("{error:#}")).ok());
        key.map_or(PlayerId(seat as u64 + 1), |key| key.id())
    }
}
