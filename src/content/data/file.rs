use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Error, Result};
use serde::de::DeserializeOwned;

use super::node::TomlNode;
use super::problems::AlreadyReported;
use super::recovery::{TreeRepair, repair};
use super::{ContentSource, DataProblem, ProblemCollector};
use crate::base::text;
use crate::content::manifest::digest;
use crate::content::{Content, ItemDef};

/// Past this many mistakes, a file is not what it was meant to be.
const MAX_REPAIRS: usize = 100;

/// A TOML file that knows where each of its values is, so that a problem found later can name the line.
pub struct DataFile {
    pub source: ContentSource,
    /// Within its source.
    pub path: String,
    text: String,
    tree: TomlNode,
    /// Of each file that it has named.
    attachments_digest: Cell<u64>,
    repaired_keys: RefCell<BTreeSet<String>>,
    problems: ProblemCollector,
}

/// In TOML a backslash starts an escape, but in a Windows path that somebody pasted it is meant as a slash.
fn normalize_path_slashes(text: &str) -> String {
    let is_a_path = |before: &str| {
        let key = before.trim_end().strip_suffix('=').unwrap_or_default().trim_end();
        key.ends_with("file") || key.ends_with("world")
    };
    let mend = |line: &str| {
        let mut parts: Vec<String> = line.split('"').map(String::from).collect();
        for index in (1..parts.len()).filter(|it| it % 2 == 1) {
            if is_a_path(&parts[index - 1]) && !parts[index].contains("\\u0") {
                parts[index] = parts[index].replace("\\\\", "/").replace('\\', "/");
            }
        }
        parts.join("\"")
    };
    if text.contains('\\') {
        text.split_inclusive('\n').map(mend).collect()
    } else {
        text.to_owned()
    }
}

impl DataFile {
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
                return Err(file.problem_at(
                    error.span().unwrap_or_default().start,
                    "",
                    error.message(),
                ));
            }
        };
        Ok(file)
    }

    /// What `read` makes of a file that is no part of the content, or else all of its problems.
    pub fn load_standalone<T>(path: &Path, read: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let source = ContentSource::from_mod_dir("".as_ref());
        let problems = ProblemCollector::default();
        let file =
            Self::from_text(&source, &path.to_string_lossy(), &text::read(path)?, &problems)?;
        let value = file.ok_or_report(read(&file));
        problems.to_result()?;
        value.with_context(|| format!("{} cannot be read", path.display()))
    }

    /// How messages name it.
    pub fn label(&self) -> String {
        self.source.label(&self.path)
    }

    pub fn digest(&self) -> u64 {
        self.tree.digest(self.attachments_digest.get())
    }

    /// Notes each mistake, and gives a value with something harmless in its place.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let mut tree = Cow::Borrowed(&self.tree);
        for _ in 0..MAX_REPAIRS {
            let mistake = match T::deserialize(&*tree) {
                Ok(value) => return Ok(value),
                Err(mistake) => mistake,
            };
            let TreeRepair { problem, key } = repair(tree.to_mut(), mistake);
            let is_back = self.is_repaired(&key)
                && problem.as_ref().is_some_and(|it| it.2.ends_with("missing"));
            if let Some((at, field, message)) =
                problem.filter(|(_, field, _)| !is_back || field.contains('['))
            {
                self.report(self.problem_at(at, &field, message));
            }
            self.repaired_keys.borrow_mut().insert(key);
        }
        Err(AlreadyReported.into())
    }

    /// It has nothing but comments, if those.
    pub fn is_blank(&self) -> bool {
        self.tree.children.is_empty()
    }

    pub fn problem_at_top(&self, message: impl Display) -> Error {
        self.problem_at(0, "", message)
    }

    pub fn is_repaired(&self, key: &str) -> bool {
        self.repaired_keys.borrow().contains(key)
    }

    /// The text at its top with this key.
    pub fn top_level_text(&self, key: &str) -> Option<&str> {
        self.tree.child(key)?.text()
    }

    /// Takes from `other` whatever it lacks, but for the keys in `own`. `key` says that it should.
    pub fn inherit(&mut self, key: &str, other: &Self, own: &[&str]) {
        let at = self.tree.child(key).map_or(0, |it| it.offset);
        let mut theirs = other.tree.clone();
        theirs.children.retain(|it| !own.contains(&it.key.as_str()));
        self.tree.children.retain(|it| it.key != key);
        self.tree.inherit(&theirs, at);
    }

    /// The path of a file that this one names, and its bytes.
    pub fn read_attachment(&self, from: &str, written: &str) -> Result<(String, Vec<u8>)> {
        let path = self.source.folder.resolve_path(from, written)?;
        let bytes = self.source.folder.read_bytes(&path)?;
        self.attachments_digest.update(|it| digest(it, &bytes));
        Ok((path, bytes))
    }

    /// Decodes a file that this one names.
    pub fn decode_attachment<T>(
        &self,
        written: &str,
        decode: impl FnOnce(&str, Vec<u8>) -> Result<T>,
    ) -> Result<T> {
        let read = self
            .read_attachment(&self.path, written)
            .and_then(|(path, bytes)| decode(&path, bytes));
        read.map_err(|error| self.problem(written, format!("{error:#}")))
    }

    /// An error at the first key or text that is `word`.
    pub fn problem(&self, word: &str, message: impl Display) -> Error {
        let tests: [&dyn Fn(&TomlNode) -> bool; 2] =
            [&|it| it.text() == Some(word) && it.key != "name", &|it| {
                it.key == word || it.text() == Some(word)
            }];
        self.problem_where(word, &tests, message)
    }

    /// At the first node that passes the first of the `tests` that any does.
    fn problem_where(
        &self,
        word: &str,
        tests: &[&dyn Fn(&TomlNode) -> bool],
        message: impl Display,
    ) -> Error {
        if word.is_empty() || self.is_repaired(word) || self.problems.has_failed(word) {
            return AlreadyReported.into();
        }
        let all = self.tree.descendants("");
        let by_test = tests.iter().find_map(|test| all.iter().find(|(_, it)| test(it)));
        match by_test.or_else(|| all.iter().find(|(field, _)| field == word)) {
            Some((field, node)) => self.problem_at(node.offset, field, message),
            None => self.problem_at(0, word, message),
        }
    }

    fn problem_at(&self, offset: usize, field: &str, message: impl Display) -> Error {
        let line = text::line_at(&self.text, offset);
        let message = message.to_string();
        DataProblem { file: self.label(), line, field: field.to_owned(), message }.into()
    }

    /// An error at the entry of the list `key` with this index.
    pub fn problem_at_entry(&self, key: &str, index: usize, message: impl Display) -> Error {
        let entry = self.tree.child(key).and_then(|it| it.children.get(index));
        self.problem_at(entry.map_or(0, |it| it.offset), &format!("{key}[{index}]"), message)
    }

    pub fn report(&self, error: Error) {
        self.problems.add(&self.label(), &error);
    }

    /// Nothing will be made of it, so what names its `id` is not at fault.
    pub fn mark_failed(&self, id: &str) {
        self.problems.mark_failed(id);
    }

    /// Notes a failure, and goes on.
    pub fn ok_or_report<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.report(error)).ok()
    }

    /// The same, for a failure that is about `word`.
    pub fn ok_or_report_at<T>(&self, word: &str, result: Result<T>) -> Option<T> {
        self.ok_or_report(result.map_err(|error| self.problem(word, format!("{error:#}"))))
    }

    pub fn require(&self, holds: bool, word: &str, message: impl Display) {
        if !holds {
            self.report(self.problem(word, message));
        }
    }

    pub fn check_range(&self, key: &str, value: f32, range: RangeInclusive<f32>) {
        if !range.contains(&value) {
            let (low, high) = range.into_inner();
            let tests: [&dyn Fn(&TomlNode) -> bool; 2] =
                [&|it| it.key == key && it.contains_number(value), &|it| it.key == key];
            self.report(self.problem_where(
                key,
                &tests,
                format!("it must be from {low} to {high}, not {value}"),
            ));
        }
    }

    /// Finds a `noun` that this file names, or notes that there is none.
    pub fn look_up<'a, T>(
        &self,
        noun: &str,
        name: &str,
        known: &'a BTreeMap<String, T>,
    ) -> Option<&'a T> {
        self.ok_or_report_at(
            name,
            known.get(name).ok_or_else(|| text::unknown(noun, name, known.keys())),
        )
    }

    /// The same for an item.
    pub fn look_up_item<'a>(&self, id: &str, content: &'a Content) -> Option<&'a ItemDef> {
        self.ok_or_report_at(id, content.item_named(id))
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
