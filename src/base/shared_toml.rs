//! A small TOML file that both the game and its player edit.

use std::fmt::Display;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Error, Result, anyhow};
use toml_edit::{Document, DocumentMut, Item, Table, TableLike};

use super::{FileLock, disk, text};

/// Each call reads the file afresh, since other games on the machine may be using it too. A file that
/// cannot be parsed is left as it is. If the path is `None`, nothing is stored.
#[derive(Clone, Debug, Default)]
pub struct SharedTomlFile(pub Option<PathBuf>);

impl SharedTomlFile {
    pub fn parse(&self) -> Result<Document<String>> {
        let source = match &self.0 {
            Some(path) if path.exists() => text::read(path)?,
            _ => String::new(),
        };
        Document::parse(source.clone())
            .map_err(|error| self.error_at(&source, error.span(), error.message()))
    }

    pub fn error_at(
        &self,
        source: &str,
        span: Option<Range<usize>>,
        message: impl Display,
    ) -> Error {
        let path = self.0.clone().unwrap_or_default();
        let line = text::line_at(source, span.unwrap_or_default().start);
        anyhow!("{}:{line}: {message}; correct or delete that line", path.display())
    }

    /// Edits the table with this name, or else the top of the file.
    pub fn edit(&self, table: Option<&str>, edit: impl FnOnce(&mut dyn TableLike)) -> Result<()> {
        let Some(path) = &self.0 else { return Ok(()) };
        let _lock = FileLock::acquire_for_edit(path)?;
        let mut document: DocumentMut = self.parse()?.into_mut();
        let item = match table {
            Some(name) => document.entry(name).or_insert(Item::Table(Table::new())),
            None => document.as_item_mut(),
        };
        let not_a_table =
            || format!("{}: `{}` must be a table", path.display(), table.unwrap_or_default());
        edit(item.as_table_like_mut().with_context(not_a_table)?);
        // An empty file would look like one that has lost its contents.
        if let Some(table) = item.as_table_mut()
            && table.is_empty()
        {
            table.set_implicit(false);
        }
        disk::write_private(path, document.to_string())
    }
}
