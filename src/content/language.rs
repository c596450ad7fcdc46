//! The words of the interface. `docs/formats.md` has the format.

use std::collections::BTreeMap;
use std::fmt::Display;

use anyhow::{Result, anyhow};
use toml_edit::{Document, Item};

use super::BUILT_IN;
use crate::base::{Folder, text};

const DIR: &str = "languages";
const ENGLISH: &str = "en";

/// Texts by dotted key. Whatever a translation lacks stays English.
#[derive(Clone, Debug)]
pub struct Language(BTreeMap<String, String>);

impl Default for Language {
    fn default() -> Self {
        let mut english = Self(BTreeMap::new());
        // A test reads the built-in file, so this cannot fail.
        english.read(&BUILT_IN, ENGLISH).ok();
        english
    }
}

impl Language {
    /// Those that are built in or in the player's `folder`.
    pub fn names(folder: Option<&Folder>) -> Vec<String> {
        let mut names: Vec<String> =
            [&BUILT_IN].into_iter().chain(folder).flat_map(|it| it.stems(DIR, "toml")).collect();
        names.sort();
        names.dedup();
        names
    }

    /// The player's `folder` comes first.
    pub fn load(name: &str, folder: Option<&Folder>) -> Result<Self> {
        let found = folder.into_iter().chain([&BUILT_IN]).find_map(|folder| {
            let mut stems = folder.stems(DIR, "toml").into_iter();
            Some((folder, stems.find(|stem| stem.eq_ignore_ascii_case(name))?))
        });
        let (folder, stem) =
            found.ok_or_else(|| text::unknown("language", name, Self::names(folder)))?;
        let mut language = Self::default();
        language.read(folder, &stem).map(|()| language)
    }

    fn read(&mut self, folder: &Folder, name: &str) -> Result<()> {
        let path = format!("{DIR}/{name}.toml");
        let source = folder.read(&path)?;
        let problem = |span: Option<std::ops::Range<usize>>, message: &str| {
            anyhow!("{path}:{}: {message}", text::line_at(&source, span.unwrap_or_default().start))
        };
        let document = Document::parse(&source).map_err(|it| problem(it.span(), it.message()))?;
        for (key, item) in text::toml_leaves(document.as_item()) {
            let words =
                Item::as_str(item).ok_or_else(|| problem(item.span(), "a text goes in quotes"))?;
            self.0.insert(key, words.to_owned());
        }
        Ok(())
    }

    pub fn find(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    /// A missing text shows as its key.
    pub fn say<'a>(&'a self, key: &'a str) -> &'a str {
        self.find(key).unwrap_or(key)
    }

    /// With each `{name}` replaced by its value.
    pub fn fill(&self, key: &str, values: &[(&str, &dyn Display)]) -> String {
        values.iter().fold(self.say(key).to_owned(), |text, (name, value)| {
            text.replace(&format!("{{{name}}}"), &value.to_string())
        })
    }

    /// What a setting is for, if that is more than its name says.
    pub fn about(&self, setting: &str) -> &str {
        self.find(&format!("{setting}.about")).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(contents: &str) -> Result<Language> {
        let dir = tempfile::tempdir().unwrap();
        std::fs::create_dir(dir.path().join(DIR)).unwrap();
        std::fs::write(dir.path().join("languages/nl.toml"), contents).unwrap();
        Language::load("NL", Some(&Folder::Disk(dir.path().to_owned())))
    }

    #[test]
    fn a_translation_replaces_what_it_has_and_the_rest_stays_english() {
        Language::load(ENGLISH, None).unwrap();
        let dutch = load("[hud]\ntook = '{item} gepakt'\n").unwrap();
        assert_eq!(dutch.fill("hud.took", &[("item", &"Lamp")]), "Lamp gepakt");
        assert_eq!(dutch.say("menu.quit"), "Quit");
    }

    #[test]
    fn a_mistake_names_its_line() {
        for contents in ["[hud]\ntook = 3\n", "[hud]\ntook = oops\n"] {
            assert!(load(contents).unwrap_err().to_string().starts_with("languages/nl.toml:2: "));
        }
    }
}
