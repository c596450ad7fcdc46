//! Who the players at this machine are. Their keys are in the data folder's `keys`.

use std::path::PathBuf;

use anyhow::Result;

use super::Book;
use super::profile::Profile;
use super::records::Records;
use crate::app::Launch;
use crate::base::Ledger;
use crate::base::{PlayerId, text};
use crate::net::{Identity, LONGEST_NAME};

#[derive(Clone, Debug)]
pub struct Passport {
    pub book: Book,
    pub records: Records,
    /// With none, keys last as long as the process.
    dir: Option<PathBuf>,
    identity: Option<String>,
    name: Option<String>,
}

impl Passport {
    pub fn new(launch: &Launch) -> Self {
        let identity = launch.company.identity.clone();
        let name = launch.company.name.clone();
        // A script that reads no settings is still the same player to a server each time.
        let needs_key = launch.company.connect.is_some() || identity.is_some();
        let dir = if needs_key {
            launch.clone().with_data_dir().data_dir
        } else {
            launch.data_dir.clone()
        };
        Self {
            book: Book::in_dir(dir.as_deref()),
            records: Records::in_dir(launch.data_dir.as_deref()),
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
        text::tidy(&name.unwrap_or_default(), LONGEST_NAME)
    }

    pub fn rename(&mut self, seat: usize, name: &str) -> Result<()> {
        self.name = if seat == 0 { Some(name.to_owned()) } else { self.name.take() };
        self.profile(seat).set_name(name)
    }

    pub fn profile(&self, seat: usize) -> Profile {
        let name = format!("profile{}.toml", self.ending(seat));
        Profile(Ledger(self.dir.as_ref().map(|dir| dir.join(name))))
    }

    /// What sets the files of the player in `seat` apart from the others'.
    fn ending(&self, seat: usize) -> String {
        let identity = self.identity.as_ref().map(|name| format!("-{}", name.to_lowercase()));
        let guest = if seat == 0 { String::new() } else { format!(".{}", seat + 1) };
        identity.unwrap_or_default() + guest.as_str()
    }

    fn key(&self, stem: &str) -> Result<Identity> {
        let path = |dir: &PathBuf| dir.join("keys").join(format!("{stem}.key"));
        self.dir.as_ref().map_or_else(Identity::fresh, |dir| Identity::kept_at(&path(dir)))
    }

    pub fn server_key(&self) -> Result<Identity> {
        self.key("server")
    }

    /// Of the player in `seat`, from 0.
    pub fn player_key(&self, seat: usize) -> Result<Identity> {
        self.key(&format!("player{}", self.ending(seat)))
    }

    /// For a game on this machine, which goes ahead even with no key.
    pub fn local_id(&self, seat: usize) -> PlayerId {
        let key = self.dir.as_ref().map(|_| self.player_key(seat));
        let key = key.and_then(|key| key.inspect_err(|error| tracing::warn!("{error:#}")).ok());
        key.map_or(PlayerId(seat as u64 + 1), |key| key.id())
    }
}
