use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use anyhow::{Error, Result, anyhow};
use serde::de::DeserializeOwned;
use toml_edit::visit::Visit;

use super::{Content, ItemDef, Source};
use crate::base::text;

const LARGEST_NUMBER: f64 = 1e7;

/// A TOML file that keeps its text, so that any problem found later can still name a line.
pub struct DataFile {
    pub source: Source,
    pub path: String,
    text: String,
}

impl DataFile {
    pub fn read(source: &Source, path: &str) -> Result<Self> {
        let text = source.folder.read(path)?;
        Ok(Self { source: source.clone(), path: source.label(path), text })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml_edit::de::from_str(&self.text).map_err(|error| {
            self.problem_at(error.span().unwrap_or_default().start, error.message())
        })
    }

    /// An error on the first line that has `word` as a whole key or value.
    pub fn problem(&self, word: &str, message: impl Display) -> Error {
        let in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        let stands_alone = |&at: &usize| {
            let (before, after) = (&self.text[..at], &self.text[at + word.len()..]);
            let commented = before.rsplit('\n').next().is_some_and(|line| line.contains('#'));
            !commented && !before.ends_with(in_name) && !after.starts_with(in_name)
        };
        let found = self.text.match_indices(word).map(|(at, _)| at).find(stands_alone);
        self.problem_at(found.unwrap_or_default(), message)
    }

    pub fn within(&self, key: &str, value: f32, range: RangeInclusive<f32>) -> Result<()> {
        if range.contains(&value) {
            return Ok(());
        }
        let (low, high) = range.into_inner();
        Err(self.problem(key, format!("`{key}` must be from {low} to {high}, not {value}")))
    }

    /// TOML has `nan` and `inf`, and numbers too large for an `f32`. No length or angle may be one.
    pub fn all_finite(&self) -> Result<()> {
        #[derive(Default)]
        struct FirstUnusable(Option<usize>);
        impl Visit<'_> for FirstUnusable {
            fn visit_float(&mut self, number: &toml_edit::Formatted<f64>) {
                let is_usable = number.value().abs() < LARGEST_NUMBER;
                self.0 = self.0.or(number.span().filter(|_| !is_usable).map(|span| span.start));
            }
        }
        let mut found = FirstUnusable::default();
        found.visit_table(toml_edit::Document::parse(&self.text)?.as_table());
        found.0.map_or(Ok(()), |at| {
            Err(self.problem_at(at, "this number is too large, or is not a number"))
        })
    }

    /// Finds a `noun` that this file names.
    pub fn look_up<'a, T>(
        &self,
        noun: &str,
        name: &str,
        known: &'a BTreeMap<String, T>,
    ) -> Result<&'a T> {
        known.get(name).ok_or_else(|| self.problem(name, text::unknown(noun, name, known.keys())))
    }

    /// Finds an item that this file names.
    pub fn item<'a>(&self, id: &str, content: &'a Content) -> Result<&'a ItemDef> {
        content.item_named(id).map_err(|error| self.problem(id, error))
    }

    fn problem_at(&self, offset: usize, message: impl Display) -> Error {
        anyhow!("{}:{}: {message}", self.path, text::line_at(&self.text, offset))
    }

    #[cfg(test)]
    pub fn of(text: &str) -> Self {
        Self {
            source: Source::base(super::BUILT_IN),
            path: "test.toml".to_owned(),
            text: text.to_owned(),
        }
    }
}
