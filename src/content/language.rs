//! The words of the interface. `docs/formats.md` has the format.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use anyhow::Result;
use toml_edit::{Document, Item};

use super::{ContentSource, DataProblem, ProblemCollector};
use crate::base::{AssetFolder, short_text, text};

const DIR: &str = "languages";
const RECIPE_PAGE_PREFIX: &str = "recipes.";
const ENGLISH: &str = "en";

/// Texts by dotted key. Whatever a translation lacks stays English.
#[derive(Clone, Debug)]
pub struct StringTable(BTreeMap<String, String>);

/// Reads each text of a file. A text comes with its location, in the form of a problem to report there.
fn read_entries(
    folder: &AssetFolder,
    name: &str,
    label: &str,
) -> Result<Vec<Result<(DataProblem, String)>>> {
    let source = folder.read_text(&folder.resolve_path("", &format!("{DIR}/{name}.toml"))?)?;
    let problem_at =
        |span: Option<std::ops::Range<usize>>, field: &str, message: &str| DataProblem {
            file: label.to_owned(),
            line: text::line_at(&source, span.unwrap_or_default().start),
            field: field.to_owned(),
            message: message.to_owned(),
        };
    let document =
        Document::parse(&source).map_err(|error| problem_at(error.span(), "", error.message()))?;
    let entry = |(key, item): (String, &Item)| {
        let location = problem_at(item.span(), &key, "a text goes in quotes");
        match item.as_str() {
            Some(words) => Ok((location, words.to_owned())),
            None => Err(location.into()),
        }
    };
    Ok(text::toml_leaves(document.as_item()).into_iter().map(entry).collect())
}

impl Default for StringTable {
    fn default() -> Self {
        let mut english = Self(BTreeMap::new());
        // A test reads the built-in file, so this cannot fail.
        english.read(&AssetFolder::built_in_assets(), ENGLISH).ok();
        english
    }
}

impl StringTable {
    /// Lists the languages that are built in or in any of `folders`.
    pub fn names(folders: &[AssetFolder]) -> Vec<String> {
        let mut names: Vec<String> = [&AssetFolder::built_in_assets()]
            .into_iter()
            .chain(folders)
            .flat_map(|folder| folder.file_stems(DIR, "toml"))
            .collect();
        names.sort();
        names.dedup();
        names
    }

    /// Loads English and then the language itself. Each of `folders` adds to those before it.
    pub fn load(name: &str, folders: &[AssetFolder]) -> Result<Self> {
        let mut language = Self(BTreeMap::new());
        let known = Self::names(folders);
        if !known.iter().any(|known_name| known_name.eq_ignore_ascii_case(name)) {
            return Err(text::unknown("language", name, known));
        }
        for wanted in [ENGLISH, name] {
            for folder in [&AssetFolder::built_in_assets()].into_iter().chain(folders) {
                for stem in folder.file_stems(DIR, "toml") {
                    if stem.eq_ignore_ascii_case(wanted) {
                        language.read(folder, &stem)?;
                    }
                }
            }
        }
        Ok(language)
    }

    fn read(&mut self, folder: &AssetFolder, name: &str) -> Result<()> {
        for entry in read_entries(folder, name, &format!("{DIR}/{name}.toml"))? {
            let (location, words) = entry?;
            self.0.insert(location.field, words);
        }
        Ok(())
    }

    /// Reports each key that English lacks, unless it names a mod's page of recipes.
    pub(super) fn check(source: &ContentSource, problems: &ProblemCollector) {
        let english = Self::default();
        for name in source.folder.file_stems(DIR, "toml") {
            let label = source.label(&format!("{DIR}/{name}.toml"));
            let entries = read_entries(&source.folder, &name, &label)
                .unwrap_or_else(|error| vec![Err(error)]);
            for entry in entries {
                match entry {
                    Ok((DataProblem { field, .. }, _))
                        if english.0.contains_key(&field)
                            || field.starts_with(RECIPE_PAGE_PREFIX) => {}
                    Ok((location, _)) => {
                        let message =
                            text::unknown("key", &location.field, english.0.keys()).to_string();
                        problems.add(&label, &DataProblem { message, ..location }.into());
                    }
                    Err(error) => problems.add(&label, &error),
                }
            }
        }
    }

    pub fn find(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    /// A missing text shows as its key.
    pub fn text<'a>(&'a self, key: &'a str) -> &'a str {
        self.find(key).unwrap_or(key)
    }

    /// Returns the text with each `{name}` replaced by its value.
    pub fn format(&self, key: &str, values: &[(&str, &dyn Display)]) -> String {
        self.fill(key, values).to_string()
    }

    /// Fills the text in as it is displayed, and so allocates nothing. Braces in a value
    /// stay as they are.
    pub fn fill(&self, key: &str, values: &[(&str, &dyn Display)]) -> impl Display {
        fmt::from_fn(move |formatter| {
            let mut rest = self.text(key);
            while let Some((before, after)) = rest.split_once('{') {
                let field = values.iter().find_map(|(name, value)| {
                    Some((*value, after.strip_prefix(name)?.strip_prefix('}')?))
                });
                let (value, after) = field.unwrap_or((&'{', after));
                write!(formatter, "{before}{value}")?;
                rest = after;
            }
            formatter.write_str(rest)
        })
    }

    /// The help is empty for a setting whose name says it all.
    pub fn setting_help(&self, setting: &str) -> &str {
        self.find(&short_text!("{setting}.about")).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(contents: &str) -> Result<StringTable> {
        let dir = tempfile::tempdir().unwrap();
        std::fs::create_dir(dir.path().join(DIR)).unwrap();
        std::fs::write(dir.path().join("languages/nl.toml"), contents).unwrap();
        StringTable::load("NL", &[AssetFolder::Disk(dir.path().to_owned())])
    }

    #[test]
    fn a_translation_replaces_what_it_has_and_the_rest_stays_english() {
        StringTable::load(ENGLISH, &[]).unwrap();
        let dutch = load("[hud]\ntook = '{item} gepakt'\n").unwrap();
        assert_eq!(dutch.format("hud.took", &[("item", &"Lamp")]), "Lamp gepakt");
        assert_eq!(dutch.text("menu.quit"), "Quit");
    }

    #[test]
    fn a_name_that_looks_like_a_placeholder_stays_a_name() {
        let table = load("[hud]\ntook = '{{item}} {count} {other} {'\n").unwrap();
        let text = table.format("hud.took", &[("item", &"{count}"), ("count", &2)]);
        assert_eq!(text, "{{count}} 2 {other} {");
    }

    #[test]
    fn a_mistake_names_its_line() {
        for contents in ["[hud]\ntook = 3\n", "[hud]\ntook = oops\n"] {
            assert!(load(contents).unwrap_err().to_string().starts_with("languages/nl.toml:2: "));
        }
    }
}
