//! The keys, names and profiles of the players at this machine. Keys are in the data folder's `keys`.
//!
//! `player_index` counts the players of a split screen from 0.

use std::path::PathBuf;

use anyhow::Result;

use super::KnownServers;
use super::course_best_times::CourseBestTimes;
use super::player_profile::PlayerProfile;
use super::trial_best_scores::TrialBestScores;
use crate::app::LaunchOptions;
use crate::base::names::MAX_NAME_CHARS;
use crate::base::{PlayerId, SharedTomlFile, text};
use crate::net::IdentityKey;

#[derive(Clone, Debug)]
pub struct LocalIdentities {
    pub known_servers: KnownServers,
    pub best_times: CourseBestTimes,
    pub best_scores: TrialBestScores,
    /// Keys last only as long as the process if there is no folder.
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
            best_scores: TrialBestScores::in_dir(launch.data_dir.as_deref()),
            best_times: CourseBestTimes::in_dir(launch.data_dir.as_deref()),
            dir,
            identity,
            name,
        }
    }

    /// The name that a local player asks for. The server makes it unique, and supplies one if it is empty.
    pub fn name(&self, player_index: usize) -> String {
        let name = if player_index == 0 {
            let chosen = self.name.clone().or_else(|| self.profile(0).name());
            chosen.or_else(|| self.identity.clone()).unwrap_or_default()
        } else {
            self.profile(player_index).name().unwrap_or_else(|| self.name(0))
        };
        text::sanitize_line(&name, MAX_NAME_CHARS)
    }

    pub fn rename(&mut self, player_index: usize, name: &str) -> Result<()> {
        if player_index == 0 {
            self.name = Some(name.to_owned());
        }
        self.profile(player_index).set_name(name)
    }

    pub fn profile(&self, player_index: usize) -> PlayerProfile {
        let name = format!("profile{}.toml", self.file_suffix(player_index));
        PlayerProfile(SharedTomlFile(self.dir.as_ref().map(|dir| dir.join(name))))
    }

    /// The part of a file name that tells this player's key and profile from the others'.
    fn file_suffix(&self, player_index: usize) -> String {
        let identity = self.identity.as_ref().map(|name| format!("-{}", name.to_lowercase()));
        let guest =
            if player_index == 0 { String::new() } else { format!(".{}", player_index + 1) };
        identity.unwrap_or_default() + guest.as_str()
    }

    fn load_key(&self, stem: &str) -> Result<IdentityKey> {
        match &self.dir {
            Some(dir) => IdentityKey::load_or_create(&dir.join("keys").join(format!("{stem}.key"))),
            None => IdentityKey::generate(),
        }
    }

    pub fn server_key(&self) -> Result<IdentityKey> {
        self.load_key("server")
    }

    pub fn player_key(&self, player_index: usize) -> Result<IdentityKey> {
        self.load_key(&format!("player{}", self.file_suffix(player_index)))
    }

    /// The player's id in a game on this machine, which goes ahead even if there is no key.
    pub fn local_id(&self, player_index: usize) -> PlayerId {
        if self.dir.is_some() {
            match self.player_key(player_index) {
                Ok(key) => return key.id(),
                Err(error) => tracing::warn!("{error:#}"),
            }
        }
        PlayerId(player_index as u64 + 1)
    }
}
