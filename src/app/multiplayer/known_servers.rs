//! `network.toml`: the servers that have been joined, with their keys.

use std::path::Path;

use anyhow::Result;
use toml_edit::{Item, value};

use crate::base::SharedTomlFile;
use crate::net::{DEFAULT_PORT, KeyFingerprint, split_host_port};

const SERVERS_TABLE: &str = "servers";

#[derive(Clone, Debug)]
pub struct KnownServers(SharedTomlFile);

/// The shortest spelling of `address`, so that two spellings of one server compare equal.
fn canonical_address(address: &str) -> String {
    match split_host_port(address) {
        Ok((host, DEFAULT_PORT)) => host,
        Ok((host, port)) if host.contains(':') => format!("[{host}]:{port}"),
        Ok((host, port)) => format!("{host}:{port}"),
        Err(_) => address.to_owned(),
    }
}

impl KnownServers {
    /// Nothing is remembered if there is no folder.
    pub fn in_dir(dir: Option<&Path>) -> Self {
        Self(SharedTomlFile(dir.map(|dir| dir.join("network.toml"))))
    }

    /// Returns the servers' addresses, the most recently joined first.
    pub fn addresses(&self) -> Vec<String> {
        let Ok(document) = self.0.parse() else { return Vec::new() };
        let Some(servers) = document.get(SERVERS_TABLE).and_then(Item::as_table_like) else {
            return Vec::new();
        };
        let mut addresses: Vec<_> = servers.iter().map(|(address, _)| address.to_owned()).collect();
        addresses.reverse();
        addresses
    }

    /// Returns the key that is pinned for `address`. An unreadable file is an error, since having no
    /// key would mean trusting any.
    pub fn key_of(&self, address: &str) -> Result<Option<KeyFingerprint>> {
        let document = self.0.parse()?;
        let address = canonical_address(address);
        let Some(servers) = document.get(SERVERS_TABLE).and_then(Item::as_table_like) else {
            return Ok(None);
        };
        let entry = servers.iter().find(|(known, _)| canonical_address(known) == address);
        let Some((_, item)) = entry else { return Ok(None) };
        match item.as_str().unwrap_or_default().trim().parse::<KeyFingerprint>() {
            Ok(key) => Ok(Some(key)),
            Err(error) => Err(self.0.error_at(document.raw(), item.span(), error)),
        }
    }

    pub fn remember(&self, address: &str, key: KeyFingerprint) -> Result<()> {
        let address = canonical_address(address);
        self.0.edit(Some(SERVERS_TABLE), |servers| {
            let written = servers
                .iter()
                .map(|(known, _)| known.to_owned())
                .find(|known| canonical_address(known) == address);
            // An existing entry moves to the end, and takes the comment above it along.
            let name = written
                .and_then(|known| servers.key(&known).cloned())
                .unwrap_or_else(|| address.into());
            servers.remove(&name);
            servers.entry_format(&name).or_insert(value(key.to_string()));
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_is_known_however_its_address_is_written_and_the_latest_comes_first() {
        let dir = tempfile::tempdir().unwrap();
        let servers = KnownServers::in_dir(Some(dir.path()));
        let path = dir.path().join("network.toml");
        let [a, b] = ["a", "b"].map(|digit| digit.repeat(32).parse().unwrap());
        std::fs::write(&path, format!("[servers]\n# the barn\n'Barn:27400' = '{b}'\n")).unwrap();
        servers.remember("[::1]:9", b).unwrap();
        servers.remember(" barn ", a).unwrap();
        assert_eq!(servers.addresses(), ["Barn:27400", "[::1]:9"]);
        assert_eq!(
            [servers.key_of("BARN").unwrap(), servers.key_of("barn:1").unwrap()],
            [Some(a), None]
        );
        assert!(std::fs::read_to_string(&path).unwrap().contains("# the barn"));
    }

    #[test]
    fn a_damaged_file_names_its_line_and_is_left_alone() {
        let dir = tempfile::tempdir().unwrap();
        let servers = KnownServers::in_dir(Some(dir.path()));
        let path = dir.path().join("network.toml");
        for text in ["[servers]\nbarn = 'abc'\n", "[servers]\nbarn = \n"] {
            std::fs::write(&path, text).unwrap();
            assert!(servers.key_of("barn").unwrap_err().to_string().contains("network.toml:2: "));
        }
        assert!(servers.remember("mill", "a".repeat(32).parse().unwrap()).is_err());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "[servers]\nbarn = \n");
    }
}
