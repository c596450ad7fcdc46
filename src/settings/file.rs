//! `settings.toml`. It holds only what the player chose, and keeps their comments and unknown keys.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use toml_edit::{Document, DocumentMut, Item, Table, TableLike};

use super::{GraphicsSettings, SettingValue, Settings, TIER_KEY};
use crate::base::{FileLock, disk, text};

const HEADING: &str = "# Nightglass keeps what you choose here, and leaves your comments and other keys alone.\n\
    # Delete a line to get its default back.\n\n";

#[derive(Clone, Debug)]
pub struct SettingsFile {
    path: PathBuf,
}

impl SettingsFile {
    pub fn in_dir(data_dir: &Path) -> Self {
        Self::at(&data_dir.join("settings.toml"))
    }

    pub fn at(path: &Path) -> Self {
        Self { path: path.to_owned() }
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    /// Applies every good value, and returns a warning for each thing that it passed over.
    pub fn load(&self, settings: &mut Settings) -> Vec<String> {
        let document = match self.parse() {
            Ok(document) => document,
            Err(error) => return vec![format!("{error:#}; using the default settings")],
        };
        let mut warnings = Vec::new();
        for SettingEntry { key, word, line } in setting_entries(&document) {
            if let Err(error) = settings.set(&key, word) {
                warnings.push(format!("{}:{line}: {error}", self.path.display()));
            }
        }
        warnings
    }

    /// Stores the present value of each key. Each key comes with its help text, which becomes a comment
    /// if the key is new to the file. A file that cannot be parsed is left as it is.
    pub fn save<'a>(
        &self,
        settings: &Settings,
        keys: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<()> {
        let _lock = FileLock::acquire_for_edit(&self.path)?;
        let mut document: DocumentMut = self.parse()?.into_mut();
        for (key, about) in keys {
            self.write_value(&mut document, settings, key, about)?;
        }
        let heading = if self.exists() { "" } else { HEADING };
        disk::write(&self.path, format!("{heading}{document}"))
    }

    fn write_value(
        &self,
        document: &mut DocumentMut,
        settings: &Settings,
        key: &str,
        about: &str,
    ) -> Result<()> {
        let (section, name) = key.split_once('.').unwrap_or_default();
        let section_item = document.entry(section).or_insert(Item::Table(Table::new()));
        // Comments cannot stand in an inline table.
        let takes_comments = section_item.is_table();
        let table = section_item
            .as_table_like_mut()
            .with_context(|| format!("{}: `{section}` must be a table", self.path.display()))?;
        let mut value = to_toml(settings.get(key)?)?;
        if let Some(old) = table.get_mut(name).and_then(Item::as_value_mut) {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        } else {
            table.insert(name, Item::Value(value));
            if takes_comments && let Some(mut name) = table.key_mut(name) {
                name.leaf_decor_mut().set_prefix(comment(key, about));
            }
        }
        if key == TIER_KEY {
            rewrite_tier_values(table, settings)?;
        }
        Ok(())
    }

    fn parse(&self) -> Result<Document<String>> {
        let source = if self.path.exists() { text::read(&self.path)? } else { String::new() };
        parse_toml(&self.path.display().to_string(), source)
    }
}

/// An error starts with `origin` and the line.
pub(super) fn parse_toml(origin: &str, source: String) -> Result<Document<String>> {
    Document::parse(source.clone()).map_err(|error| {
        let line = text::line_at(&source, error.span().unwrap_or_default().start);
        anyhow!("{origin}:{line}: {}", error.message())
    })
}

/// One value in a file of settings.
pub(super) struct SettingEntry<'a> {
    pub key: String,
    pub word: &'a str,
    pub line: usize,
}

/// The tier comes first, because it overwrites the other graphics values.
pub(super) fn setting_entries(
    document: &Document<String>,
) -> impl Iterator<Item = SettingEntry<'_>> {
    let mut leaves = text::toml_leaves(document.as_item());
    leaves.sort_by_key(|(key, _)| key != TIER_KEY);
    leaves.into_iter().map(|(key, item)| {
        let span = item.span().unwrap_or_default();
        let word = item.as_str().or(document.raw().get(span.clone())).unwrap_or_default();
        SettingEntry { key, word: word.trim(), line: text::line_at(document.raw(), span.start) }
    })
}

fn comment(key: &str, about: &str) -> String {
    let allowed = match Settings::range(key) {
        Some(range) => format!("{} to {}", range.start(), range.end()),
        None => Settings::choices(key).join(", "),
    };
    about.lines().chain(allowed.lines()).map(|line| format!("# {line}\n")).collect()
}

/// Values left over from the old tier would override the new one at the next start. They are
/// rewritten and not removed, because the comments on them may be the player's.
fn rewrite_tier_values(table: &mut dyn TableLike, settings: &Settings) -> Result<()> {
    for (name, item) in table.iter_mut() {
        let key = format!("graphics.{}", name.get());
        if GraphicsSettings::has_key(&key)
            && let (Ok(new), Some(old)) = (settings.get(&key), item.as_value_mut())
        {
            let decor = old.decor().clone();
            *old = to_toml(new)?;
            *old.decor_mut() = decor;
        }
    }
    Ok(())
}

pub(super) fn to_toml(value: SettingValue) -> Result<toml_edit::Value> {
    Ok(match value {
        SettingValue::Choice(name) => name.into(),
        // The number goes by way of text, so that 0.1 is not widened to 0.10000000149.
        SettingValue::Number(number) => number.to_string().parse()?,
        SettingValue::Switch(on) => on.into(),
    })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::super::{QualityTier, ScopeMode};
    use super::*;

    fn file_with(contents: &str) -> (tempfile::TempDir, SettingsFile) {
        let dir = tempfile::tempdir().unwrap();
        let file = SettingsFile::in_dir(dir.path());
        fs::write(&file.path, contents).unwrap();
        (dir, file)
    }

    #[test]
    fn a_value_beats_the_tier_wherever_it_stands() {
        let (_dir, file) = file_with("[graphics]\nscope_mode = 'dual'\ntier = 'Low'\n");
        let mut settings = Settings::for_tier(QualityTier::High);
        assert_eq!(file.load(&mut settings), Vec::<String>::new());
        assert_eq!(settings.graphics.tier, QualityTier::Low);
        assert_eq!(settings.graphics.scope_mode, ScopeMode::Dual);
    }

    #[test]
    fn one_bad_value_warns_with_its_line_and_spares_the_rest() {
        let (_dir, file) = file_with("[camera]\nfov = 500\n[input]\nsensitivity = 2\n");
        let mut settings = Settings::for_tier(QualityTier::High);
        let warnings = file.load(&mut settings);
        assert!(warnings.len() == 1 && warnings[0].contains("settings.toml:2:"), "{warnings:?}");
        assert_eq!((settings.camera.fov, settings.input.sensitivity), (90.0, 2.0));
    }

    #[test]
    fn saving_keeps_comments_and_unknown_keys() {
        let (_dir, file) = file_with("[input]\n# mine\nsensitivity = 2 # fast\nlater = 1\n");
        file.save(&Settings::for_tier(QualityTier::High), [("input.sensitivity", "")]).unwrap();
        let saved = fs::read_to_string(&file.path).unwrap();
        assert_eq!(saved, "[input]\n# mine\nsensitivity = 0.1 # fast\nlater = 1\n");
    }

    #[test]
    fn a_new_key_comes_with_what_it_means_and_takes_in_any_kind_of_table() {
        for before in ["", "camera = { bob = 0 }\n", "camera.bob = 0\n"] {
            let (_dir, file) = file_with(before);
            let mut settings = Settings::default();
            settings.camera.fov = 70.0;
            file.save(&settings, [("camera.fov", "How wide.")]).unwrap();
            let saved = fs::read_to_string(&file.path).unwrap();
            let mut loaded = Settings::default();
            assert!(file.load(&mut loaded).is_empty() && loaded.camera.fov == 70.0, "{saved}");
            assert_eq!(saved.contains("# How wide.\n# 60 to 110\n"), !before.contains('{'));
        }
    }

    #[test]
    fn a_saved_tier_comes_back_whole() {
        let (_dir, file) = file_with("[graphics]\nscope_mode = 'dual'\n");
        file.save(&Settings::for_tier(QualityTier::Low), [(TIER_KEY, "")]).unwrap();
        let mut settings = Settings::for_tier(QualityTier::High);
        file.load(&mut settings);
        assert_eq!(settings, Settings::for_tier(QualityTier::Low));
    }

    #[test]
    fn a_file_that_cannot_be_parsed_is_never_overwritten() {
        let (_dir, file) = file_with("[graphics\n");
        assert!(file.save(&Settings::for_tier(QualityTier::Low), [(TIER_KEY, "")]).is_err());
        assert_eq!(fs::read_to_string(&file.path).unwrap(), "[graphics\n");
    }
}
