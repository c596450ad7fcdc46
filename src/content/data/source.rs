//! Where content comes from: the base game, and then each mod in the order of their names.

use std::path::Path;

use anyhow::anyhow;

use super::ProblemCollector;
use crate::base::{AssetFolder, fold_name, text};

// A source may have these folders and files at its top level.
const DATA_FOLDERS: [&str; 12] = [
    "items",
    "models",
    "sounds",
    "maps",
    "places",
    "stories",
    "loot",
    "recipes",
    "vehicles",
    "creatures",
    "reticles",
    "languages",
];
const LIST_FILES: [&str; 6] = [
    "palette.toml",
    "loadouts.toml",
    "looks.toml",
    "resources.toml",
    "zombies.toml",
    "raiders.toml",
];

#[derive(Clone, Debug)]
pub struct ContentSource {
    pub folder: AssetFolder,
    /// This is `None` for the base game.
    pub mod_name: Option<String>,
}

impl ContentSource {
    pub fn base(folder: AssetFolder) -> Self {
        Self { folder, mod_name: None }
    }

    pub fn from_mod_dir(dir: &Path) -> Self {
        // A path such as `.` has no last name until it is made absolute.
        let absolute = dir.canonicalize().unwrap_or_default();
        let name = dir.file_name().or(absolute.file_name()).unwrap_or_default();
        Self {
            folder: AssetFolder::Disk(dir.to_owned()),
            mod_name: Some(name.to_string_lossy().into()),
        }
    }

    /// Returns a source for each folder in `dir` that is not hidden. `dir` need not exist.
    pub fn mods_in(dir: &Path) -> Vec<Self> {
        let Ok(entries) = dir.read_dir() else { return Vec::new() };
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        let mods = paths.iter().filter(|path| path.is_dir()).map(|path| Self::from_mod_dir(path));
        mods.filter(|source| source.mod_name.as_ref().is_some_and(|name| !name.starts_with('.')))
            .collect()
    }

    /// Returns whether a mod may have a top-level folder or data file with this name.
    pub fn is_known_name(name: &str) -> bool {
        DATA_FOLDERS.iter().chain(&LIST_FILES).any(|known| known.eq_ignore_ascii_case(name))
    }

    /// Returns the name that messages give to this source's file at `path`.
    pub fn label(&self, path: &str) -> String {
        match &self.folder {
            AssetFolder::Disk(root) => {
                root.join(path.replace('/', std::path::MAIN_SEPARATOR_STR)).display().to_string()
            }
            AssetFolder::Embedded(_) => format!("assets/{path}"),
        }
    }

    /// Reports the files that look like data, but are where nothing would read them.
    pub fn report_unread_files(&self, problems: &ProblemCollector) {
        for path in self.folder.paths() {
            let name = fold_name(&path);
            let top = path.split('/').next().unwrap_or_default();
            let reason = if name.ends_with(".toml.txt") {
                anyhow!("it is not read, since its name ends in .txt; remove that ending")
            } else if name.ends_with(".rhai") {
                anyhow!("it is not read; a plugin belongs in the data folder's `plugins`")
            } else if !Self::is_known_name(top)
                && name.split('/').nth(1).is_some_and(Self::is_known_name)
                && name.ends_with(".toml")
            {
                anyhow!("it is not read; move what is in `{top}` up one folder")
            } else if name.ends_with(".toml") && !Self::is_known_name(top) {
                text::unknown("place", top, DATA_FOLDERS.iter().chain(&LIST_FILES))
                    .context("it is not read")
            } else {
                continue;
            };
            problems.add(&self.label(&path), &reason);
        }
    }
}
