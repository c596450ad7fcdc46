//! `network.toml`: the player's name, and the servers that they have joined, with their keys.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use toml_edit::{Document, DocumentMut, Item, Table, value};

use crate::base::text;
use crate::net::{Call, DEFAULT_PORT, Fingerprint};

const NAME: &str = "name";
const SERVERS: &str = "servers";

/// Each call reads the file afresh, since other games on the machine may be using it too. One that
/// cannot be parsed is left as it is.
#[derive(Clone, Debug)]
pub struct Book(Option<PathBuf>);

/// As short as it can be written.
fn spelling(address: &str) -> String {
    match Call::split(address) {
        Ok((host, DEFAULT_PORT)) => host,
        Ok((host, port)) if host.contains(':') => format!("[{host}]:{port}"),
        Ok((host, port)) => format!("{host}:{port}"),
        Err(_) => address.to_owned(),
    }
}

impl Book {
    /// With no folder it remembers nothing.
    pub fn in_dir(dir: Option<&Path>) -> Self {
        Self(dir.map(|dir| dir.join("network.toml")))
    }

    pub fn name(&self) -> Option<String> {
        Some(self.parse().ok()?.get(NAME)?.as_str()?.to_owned())
    }

    pub fn set_name(&self, name: &str) -> Result<()> {
        self.change(|document| {
            document[NAME] = value(name);
            Some(())
        })
    }

    /// The last to be joined is first.
    pub fn servers(&self) -> Vec<String> {
        let document = self.parse().ok();
        let servers = document.as_ref().and_then(|it| it.get(SERVERS)?.as_table_like());
        let mut addresses: Vec<_> =
            servers.iter().flat_map(|it| it.iter()).map(|(it, _)| it.to_owned()).collect();
        addresses.reverse();
        addresses
    }

    /// An error if the file may hold one and cannot be read, since no key would mean trusting any.
    pub fn key_of(&self, address: &str) -> Result<Option<Fingerprint>> {
        let (document, address) = (self.parse()?, spelling(address));
        let servers = document.get(SERVERS).and_then(Item::as_table_like);
        let entry =
            servers.iter().flat_map(|it| it.iter()).find(|(known, _)| spelling(known) == address);
        let key = |(_, item): (&str, &Item)| {
            let key = item.as_str().unwrap_or_default().trim().parse();
            key.map_err(|error| self.problem(document.raw(), item.span(), &format!("{error}")))
        };
        entry.map(key).transpose()
    }

    pub fn remember(&self, address: &str, key: Fingerprint) -> Result<()> {
        let address = spelling(address);
        self.change(|document| {
            let servers =
                document.entry(SERVERS).or_insert(Item::Table(Table::new())).as_table_like_mut()?;
            let written =
                servers.iter().map(|(it, _)| it.to_owned()).find(|it| spelling(it) == address);
            // It moves to the end with the comment above it.
            let name =
                written.and_then(|it| servers.key(&it).cloned()).unwrap_or_else(|| address.into());
            servers.remove(&name);
            servers.entry_format(&name).or_insert(value(key.to_string()));
            Some(())
        })
    }

    fn parse(&self) -> Result<Document<String>> {
        let source = self
            .0
            .as_deref()
            .filter(|path| path.exists())
            .map(text::read)
            .transpose()?
            .unwrap_or_default();
        Document::parse(source.clone()).map_err(|it| self.problem(&source, it.span(), it.message()))
    }

    fn problem(
        &self,
        source: &str,
        span: Option<std::ops::Range<usize>>,
        message: &str,
    ) -> anyhow::Error {
        let (path, line) = (
            self.0.clone().unwrap_or_default(),
            text::line_at(source, span.unwrap_or_default().start),
        );
        anyhow!("{}:{line}: {message}; correct or delete that line", path.display())
    }

    fn change(&self, edit: impl FnOnce(&mut DocumentMut) -> Option<()>) -> Result<()> {
        let Some(path) = &self.0 else { return Ok(()) };
        let mut document = self.parse()?.into_mut();
        edit(&mut document)
            .with_context(|| format!("{}: `{SERVERS}` must be a table", path.display()))?;
        text::write(path, &document.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_is_known_however_its_address_is_written_and_the_latest_comes_first() {
        let dir = tempfile::tempdir().unwrap();
        let (book, path) = (Book::in_dir(Some(dir.path())), dir.path().join("network.toml"));
        let [a, b] = ["a", "b"].map(|digit| digit.repeat(32).parse().unwrap());
        std::fs::write(&path, format!("[servers]\n# the barn\n'Barn:27400' = '{b}'\n")).unwrap();
        book.remember("[::1]:9", b).unwrap();
        book.remember(" barn ", a).unwrap();
        book.set_name("Ash").unwrap();
        assert_eq!(
            (book.servers(), book.name()),
            (vec!["Barn:27400".into(), "[::1]:9".into()], Some("Ash".into()))
        );
        assert_eq!([book.key_of("BARN").unwrap(), book.key_of("barn:1").unwrap()], [Some(a), None]);
        assert!(std::fs::read_to_string(&path).unwrap().contains("# the barn"));
    }

    #[test]
    fn a_damaged_file_names_its_line_and_is_left_alone() {
        let dir = tempfile::tempdir().unwrap();
        let (book, path) = (Book::in_dir(Some(dir.path())), dir.path().join("network.toml"));
        for text in ["[servers]\nbarn = 'abc'\n", "[servers]\nbarn = \n"] {
            std::fs::write(&path, text).unwrap();
            assert!(book.key_of("barn").unwrap_err().to_string().contains("network.toml:2: "));
        }
        assert!(book.set_name("Ash").is_err());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "[servers]\nbarn = \n");
    }
}
