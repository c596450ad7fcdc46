//! `network.toml`: the servers that have been joined, with their keys.

use std::path::Path;

use anyhow::Result;
use toml_edit::{Item, value};

use crate::base::SharedTomlFile;
use crate::net::{DEFAULT_PORT, DialConfig, KeyFingerprint};

const SERVERS_TABLE: &str = "servers";

#[derive(Clone, Debug)]
pub struct KnownServers(SharedTomlFile);

/// As short as it can be written.
fn canonical_address(address: &str) -> String {
    match DialConfig::split(address) {
        Ok((host, DEFAULT_PORT)) => host,
        Ok((host, port)) if host.contains(':') => format!("[{host}]:{port}"),
        Ok((host, port)) => format!("{host}:{port}"),
        Err(_) => address.to_owned(),
    }
}

impl KnownServers {
    /// With no folder it remembers nothing.
    pub fn in_dir(dir: Option<&Path>) -> Self {
        Self(SharedTomlFile(dir.map(|dir| dir.join("network.toml"))))
    }

    /// The last to be joined is first.
    pub fn addresses(&self) -> Vec<String> {
        let document = self.0.parse().ok();
        let servers = document.as_ref().and_then(|it| it.get(SERVERS_TABLE)?.as_table_like());
        let mut addresses: Vec<_> =
            servers.iter().flat_map(|it| it.iter()).map(|(it, _)| it.to_owned()).collect();
        addresses.reverse();
        addresses
    }

    /// An error if the file may hold one and cannot be read, since no key would mean trusting any.
    pub fn key_of(&self, address: &str) -> Result<Option<KeyFingerprint>> {
        let document = self.0.parse()?;
        let address = canonical_address(address);
        let servers = document.get(SERVERS_TABLE).and_then(Item::as_table_like);
        let entry = servers
            .iter()
            .flat_map(|it| it.iter())
            .find(|(known, _)| canonical_address(known) == address);
        let key = |(_, item): (&str, &Item)| {
            let key = item.as_str().unwrap_or_default().trim().parse();
            key.map_err(|error| self.0.error_at(document.raw(), item.span(), error))
        };
        entry.map(key).transpose()
    }

    pub fn remember(&self, address: &str, key: KeyFingerprint) -> Result<()> {
        let address = canonical_address(address);
        self.0.edit(Some(SERVERS_TABLE), |servers| {
            let written = servers
                .iter()
                .map(|(it, _)| it.to_owned())
                .find(|it| canonical_address(it) == address);
            // It moves to the end with the comment above it.
            let name =
                written.and_then(|it| servers.key(&it).cloned()).unwrap_or_else(|| address.into());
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
        let book = KnownServers::in_dir(Some(dir.path()));
        let path = dir.path().join("network.toml");
        let [a, b] = ["a", "b"].map(|digit| digit.repeat(32).parse().unwrap());
        std::fs::write(&path, format!("[servers]\n# the barn\n'Barn:27400' = '{b}'\n")).unwrap();
        book.remember("[::1]:9", b).unwrap();
        book.remember(" barn ", a).unwrap();
        assert_eq!(book.addresses(), ["Barn:27400", "[::1]:9"]);
        assert_eq!([book.key_of("BARN").unwrap(), book.key_of("barn:1").unwrap()], [Some(a), None]);
        assert!(std::fs::read_to_string(&path).unwrap().contains("# the barn"));
    }

    #[test]
    fn a_damaged_file_names_its_line_and_is_left_alone() {
        let dir = tempfile::tempdir().unwrap();
        let book = KnownServers::in_dir(Some(dir.path()));
        let path = dir.path().join("network.toml");
        for text in ["[servers]\nbarn = 'abc'\n", "[servers]\nbarn = \n"] {
            std::fs::write(&path, text).unwrap();
            assert!(book.key_of("barn").unwrap_err().to_string().contains("network.toml:2: "));
        }
        assert!(book.remember("mill", "a".repeat(32).parse().unwrap()).is_err());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "[servers]\nbarn = \n");
    }
}
