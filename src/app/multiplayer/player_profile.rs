//! A player's profile file: their name and their character.

use anyhow::{Context, Result};
use toml_edit::{Item, value};

use crate::base::{SharedTomlFile, text};
use crate::content::Content;
use crate::sim::Character;

const NAME_KEY: &str = "name";

#[derive(Clone, Debug)]
pub struct PlayerProfile(pub SharedTomlFile);

impl PlayerProfile {
    pub fn name(&self) -> Option<String> {
        Some(self.0.parse().ok()?.get(NAME_KEY)?.as_str()?.to_owned())
    }

    pub fn set_name(&self, name: &str) -> Result<()> {
        self.set(NAME_KEY, name)
    }

    /// Returns the character, and a warning for each line that cannot be used. Those lines stay in the file.
    pub fn character(&self, content: &Content) -> (Character, Vec<String>) {
        let mut character = Character::default();
        let document = match self.0.parse() {
            Ok(document) => document,
            Err(error) => return (character, vec![format!("{error:#}")]),
        };
        let mut warnings = Vec::new();
        for (key, item) in text::toml_leaves(document.as_item()) {
            if key == NAME_KEY {
                continue;
            }
            let id = item.as_str().with_context(|| format!("write the value of `{key}` in quotes"));
            if let Err(error) = id.and_then(|id| character.set_by_key(&key, id, content)) {
                warnings.push(self.0.error_at(document.raw(), item.span(), error).to_string());
            }
        }
        (character, warnings)
    }

    /// Writes one value, and keeps the comment beside it. `key` may have one dot, as in `cosmetic.hat`.
    pub fn set(&self, key: &str, word: &str) -> Result<()> {
        let (table, name) = match key.split_once('.') {
            Some((table, name)) => (Some(table), name),
            None => (None, key),
        };
        self.0.edit(table, |table| {
            let entry = table.entry(name).or_insert(Item::None);
            let mut new = value(word);
            if let Some((old, new)) = entry.as_value().zip(new.as_value_mut()) {
                *new.decor_mut() = old.decor().clone();
            }
            *entry = new;
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::CharacterFeature;

    #[test]
    fn choices_are_kept_beside_comments_and_a_bad_line_costs_only_itself() {
        let dir = tempfile::tempdir().unwrap();
        let content = Content::shared();
        let path = dir.path().join("profile.toml");
        std::fs::write(&path, "face = 'calm' # mine\nhair = 'mohwak'\n").unwrap();
        let profile = PlayerProfile(SharedTomlFile(Some(path.clone())));
        profile.set("face", "stern").unwrap();
        profile.set("cosmetic.hat", "crown").unwrap();
        profile.set_name("Ash").unwrap();

        let (character, warnings) = profile.character(&content);
        let chosen = ["face", "hair", "cosmetic.hat"].map(|key| {
            character.choice(CharacterFeature::named(key, &content).unwrap(), &content).unwrap().id
        });
        assert_eq!((chosen, profile.name()), (["stern", "short", "crown"], Some("Ash".into())));
        assert!(warnings.len() == 1 && warnings[0].contains("profile.toml:2: "), "{warnings:?}");
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(text.contains("# mine") && text.contains("mohwak"), "{text}");
    }
}
