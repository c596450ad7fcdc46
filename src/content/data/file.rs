use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Error, Result};
use serde::de::DeserializeOwned;

use super::digest::digest;
use super::node::TomlNode;
use super::problems::AlreadyReported;
use super::recovery;
use super::{ContentSource, DataProblem, ProblemCollector};
use crate::base::text;

/// Parsing gives up after this many errors, since the file is probably of another kind.
const MAX_REPAIRS: usize = 100;

/// A TOML file that remembers where each value is, so that a later check can name the line.
pub struct SpannedTomlFile {
    pub source: ContentSource,
    /// The file's path within its source.
    pub path: String,
    text: String,
    tree: TomlNode,
    /// The digest of every attachment read so far, such as a glTF file or a heightmap.
    attachments_digest: Cell<u64>,
    /// Keys whose values were replaced by error recovery. Later problems with them are not reported.
    repaired_keys: RefCell<BTreeSet<String>>,
    problems: ProblemCollector,
}

/// Turns backslashes in quoted paths into slashes. TOML takes a backslash for an escape, but in a
/// pasted Windows path it is meant as a separator.
fn normalize_path_slashes(text: &str) -> String {
    let ends_in_path_key = |before: &str| {
        let key = before.trim_end().strip_suffix('=').unwrap_or_default().trim_end();
        key.ends_with("file") || key.ends_with("world")
    };
    let normalize_line = |line: &str| {
        let mut parts: Vec<String> = line.split('"').map(String::from).collect();
        // The odd parts are the ones inside quotes.
        for index in (1..parts.len()).step_by(2) {
            if ends_in_path_key(&parts[index - 1]) && !parts[index].contains("\\u0") {
                parts[index] = parts[index].replace("\\\\", "/").replace('\\', "/");
            }
        }
        parts.join("\"")
    };
    if text.contains('\\') {
        text.split_inclusive('\n').map(normalize_line).collect()
    } else {
        text.to_owned()
    }
}

impl SpannedTomlFile {
    pub fn read(source: &ContentSource, path: &str, problems: &ProblemCollector) -> Result<Self> {
        Self::from_text(source, path, &source.folder.read_text(path)?, problems)
    }

    pub fn from_text(
        source: &ContentSource,
        path: &str,
        text: &str,
        problems: &ProblemCollector,
    ) -> Result<Self> {
        let mut file = Self {
            source: source.clone(),
            path: path.to_owned(),
            text: normalize_path_slashes(text),
            tree: TomlNode::default(),
            attachments_digest: Cell::default(),
            repaired_keys: RefCell::default(),
            problems: problems.clone(),
        };
        file.tree = match toml_edit::Document::parse(&file.text) {
            Ok(document) => TomlNode::from_table(document.as_table(), 0),
            Err(error) => {
                let offset = error.span().unwrap_or_default().start;
                return Err(file.problem_at(offset, "", error.message()));
            }
        };
        Ok(file)
    }

    /// Reads a file that is not game content, such as a server's configuration. The error lists
    /// every problem that `read` reported.
    pub fn load_standalone<T>(path: &Path, read: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let source = ContentSource::from_mod_dir("".as_ref());
        let problems = ProblemCollector::default();
        let file =
            Self::from_text(&source, &path.to_string_lossy(), &text::read(path)?, &problems)?;
        let value = file.ok_or_report(read(&file));
        problems.to_result()?;
        value.with_context(|| format!("{} cannot be read", path.display()))
    }

    /// Returns the file's name as messages give it.
    pub fn label(&self) -> String {
        self.source.label(&self.path)
    }

    pub fn is_from_mod(&self) -> bool {
        self.source.mod_name.is_some()
    }

    /// The digest covers the file's values and attachments, but not its comments or spacing.
    pub fn digest(&self) -> u64 {
        self.tree.digest(self.attachments_digest.get())
    }

    /// Deserializes the file. Each error is reported, and a harmless placeholder takes its place.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let mut tree = Cow::Borrowed(&self.tree);
        for _ in 0..MAX_REPAIRS {
            let error = match T::deserialize(&*tree) {
                Ok(value) => return Ok(value),
                Err(error) => error,
            };
            let repair = recovery::repair(tree.to_mut(), error);
            // A key that an earlier repair removed is not the file's omission. In a list, the
            // earlier repair may have been to another entry.
            let was_removed = self.is_repaired(&repair.key)
                && repair.message.ends_with("missing")
                && !repair.field.contains('[');
            if !repair.is_synthetic && !was_removed {
                self.report(self.problem_at(repair.offset, &repair.field, repair.message));
            }
            self.repaired_keys.borrow_mut().insert(repair.key);
        }
        Err(AlreadyReported.into())
    }

    /// A file is blank if it has no keys. It may have comments.
    pub fn is_blank(&self) -> bool {
        self.tree.children.is_empty()
    }

    pub fn problem_at_top(&self, message: impl Display) -> Error {
        self.problem_at(0, "", message)
    }

    pub fn is_repaired(&self, key: &str) -> bool {
        self.repaired_keys.borrow().contains(key)
    }

    pub fn top_level_text(&self, key: &str) -> Option<&str> {
        self.tree.child(key)?.text()
    }

    /// Copies from `parent` every key that this file lacks, except the top-level keys in `excluded`.
    /// The key `directive`, which asked for this, is removed, and inherited values take its line.
    pub fn inherit(&mut self, directive: &str, parent: &Self, excluded: &[&str]) {
        let offset = self.tree.child(directive).map_or(0, |node| node.offset);
        let mut inherited = parent.tree.clone();
        inherited.children.retain(|node| !excluded.contains(&node.key.as_str()));
        self.tree.children.retain(|node| node.key != directive);
        self.tree.inherit(&inherited, offset);
    }

    /// Reads the file at `relative_path` from the file `from`, and adds it to this file's digest.
    /// Returns its path within the source, and its bytes.
    pub fn read_attachment(&self, from: &str, relative_path: &str) -> Result<(String, Vec<u8>)> {
        let path = self.source.folder.resolve_path(from, relative_path)?;
        let bytes = self.source.folder.read_bytes(&path)?;
        self.attachments_digest.update(|before| digest(before, &bytes));
        Ok((path, bytes))
    }

    /// Reads and decodes a file that this one names. An error points at the line that names it.
    pub fn decode_attachment<T>(
        &self,
        relative_path: &str,
        decode: impl FnOnce(&str, Vec<u8>) -> Result<T>,
    ) -> Result<T> {
        self.read_attachment(&self.path, relative_path)
            .and_then(|(path, bytes)| decode(&path, bytes))
            .map_err(|error| self.problem(relative_path, format!("{error:#}")))
    }

    /// Makes an error at the first text that is `word`, or else at the first such key. A `name`
    /// comes last, since it often repeats an id without referring to it.
    pub fn problem(&self, word: &str, message: impl Display) -> Error {
        let is_reference = |node: &TomlNode| node.text() == Some(word) && node.key != "name";
        let is_mention = |node: &TomlNode| node.key == word || node.text() == Some(word);
        self.problem_where(word, is_reference, is_mention, message)
    }

    /// Makes an error at the first node that `is_exact`, or else the first that `is_close`, or else
    /// the one whose dotted path is `word`.
    fn problem_where(
        &self,
        word: &str,
        is_exact: impl Fn(&TomlNode) -> bool,
        is_close: impl Fn(&TomlNode) -> bool,
        message: impl Display,
    ) -> Error {
        if word.is_empty() || self.is_repaired(word) || self.problems.has_failed(word) {
            return AlreadyReported.into();
        }
        let nodes = self.tree.descendants("");
        let found = nodes
            .iter()
            .find(|(_, node)| is_exact(node))
            .or_else(|| nodes.iter().find(|(_, node)| is_close(node)))
            .or_else(|| nodes.iter().find(|(field, _)| field == word));
        match found {
            Some((field, node)) => self.problem_at(node.offset, field, message),
            None => self.problem_at(0, word, message),
        }
    }

    fn problem_at(&self, offset: usize, field: &str, message: impl Display) -> Error {
        let line = text::line_at(&self.text, offset);
        let message = message.to_string();
        DataProblem { file: self.label(), line, field: field.to_owned(), message }.into()
    }

    /// Makes an error at entry `index` of the top-level list `key`.
    pub fn problem_at_entry(&self, key: &str, index: usize, message: impl Display) -> Error {
        let entry = self.tree.child(key).and_then(|list| list.children.get(index));
        let offset = entry.map_or(0, |entry| entry.offset);
        self.problem_at(offset, &format!("{key}[{index}]"), message)
    }

    pub fn report(&self, error: Error) {
        self.problems.add(&self.label(), &error);
    }

    /// Reports a problem at the key or text `word`.
    pub fn report_at(&self, word: &str, message: impl Display) {
        self.report(self.problem(word, message));
    }

    /// Records that `id` failed to load, so that files which refer to it are not blamed.
    pub fn mark_failed(&self, id: &str) {
        self.problems.mark_failed(id);
    }

    pub fn ok_or_report<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.report(error)).ok()
    }

    /// An error is reported at the key or text `word`.
    pub fn ok_or_report_at<T>(&self, word: &str, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.report_at(word, format!("{error:#}"))).ok()
    }

    /// Reports a problem at the key or text `word`, unless `condition` holds.
    pub fn require(&self, condition: bool, word: &str, message: impl Display) {
        if !condition {
            self.report_at(word, message);
        }
    }

    /// Many tables may have `key`, so a problem points at the first where it has this `value`.
    pub fn check_range(&self, key: &str, value: f32, range: RangeInclusive<f32>) {
        if range.contains(&value) {
            return;
        }
        let (min, max) = range.into_inner();
        self.report(self.problem_where(
            key,
            |node| node.key == key && node.contains_number(value),
            |node| node.key == key,
            format!("it must be from {min} to {max}, not {value}"),
        ));
    }

    /// Finds a `noun` that this file refers to by `name`, or reports that there is none.
    pub fn look_up<'a, T>(
        &self,
        noun: &str,
        name: &str,
        known: &'a BTreeMap<String, T>,
    ) -> Option<&'a T> {
        let found = known.get(name).ok_or_else(|| text::unknown(noun, name, known.keys()));
        self.ok_or_report_at(name, found)
    }

    #[cfg(test)]
    pub fn for_test(text: &str) -> Self {
        let source = ContentSource::from_mod_dir("".as_ref());
        Self::from_text(&source, "test.toml", text, &ProblemCollector::default()).unwrap()
    }

    #[cfg(test)]
    pub fn to_result(&self) -> Result<()> {
        self.problems.to_result()
    }
}
