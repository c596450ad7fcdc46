//! Reads the data files of the base game and its mods together, and decides which override which.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};

use super::{ContentSource, ProblemCollector, SpannedTomlFile};
use crate::base::fold_name;

/// A file's id is its name in lower case, without the extension.
pub type DataFilesById = BTreeMap<String, SpannedTomlFile>;

/// The files of every source, in load order.
pub struct ContentFiles<'a> {
    /// Each source with the paths of its files.
    sources: Vec<(&'a ContentSource, Vec<String>)>,
    pub problems: ProblemCollector,
}

impl<'a> ContentFiles<'a> {
    pub fn new(sources: impl IntoIterator<Item = &'a ContentSource>) -> Self {
        let sources = sources.into_iter().map(|source| (source, source.folder.paths())).collect();
        Self { sources, problems: ProblemCollector::default() }
    }

    /// Reads each TOML file whose lower-case path `is_wanted`, and returns it with its id. A file
    /// that cannot be read is reported and left out.
    pub fn read_matching(
        &self,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Vec<(String, SpannedTomlFile)> {
        let mut files = Vec::new();
        for (source, paths) in &self.sources {
            for path in paths {
                let folded = fold_name(path);
                let Some(stem) = folded.strip_suffix(".toml") else { continue };
                if !is_wanted(&folded) {
                    continue;
                }
                let id = stem.rsplit_once('/').map_or(stem, |(_, name)| name);
                match SpannedTomlFile::read(source, path, &self.problems) {
                    Ok(file) => files.push((id.to_owned(), file)),
                    Err(error) => {
                        self.problems.add(&source.label(path), &error);
                        self.problems.mark_failed(id);
                    }
                }
            }
        }
        files
    }

    /// Reads every file under the top-level `folder`, including those that a mod overrides.
    pub fn read_folder(&self, folder: &str) -> Vec<(String, SpannedTomlFile)> {
        self.read_matching(|path| path.split_once('/').is_some_and(|(top, _)| top == folder))
    }

    /// Reads the base game's file with this name, and then each mod's.
    pub fn read_list_files(&self, name: &str) -> Vec<SpannedTomlFile> {
        self.read_matching(|path| path == name).into_iter().map(|(_, file)| file).collect()
    }

    /// Reads the base game's file with this name, with the keys of each mod's copy laid over it in turn.
    pub fn read_layered_file(&self, name: &str) -> Option<SpannedTomlFile> {
        self.read_list_files(name).into_iter().reduce(|below, mut above| {
            above.inherit("", &below, &[]);
            above
        })
    }

    pub fn files_by_id(&self, folder: &str) -> DataFilesById {
        apply_overrides(self.read_folder(folder))
    }
}

/// A mod's file replaces the base game's with the same id. Two mod files with one id are a problem.
pub fn apply_overrides(in_load_order: Vec<(String, SpannedTomlFile)>) -> DataFilesById {
    let mut files = DataFilesById::new();
    for (id, file) in in_load_order {
        match files.get(&id) {
            Some(earlier) if earlier.is_from_mod() => {
                let clash_with = |other: &SpannedTomlFile| {
                    anyhow!("{} has the id `{id}` too; rename one of the two files", other.label())
                };
                file.report(clash_with(earlier));
                earlier.report(clash_with(&file));
            }
            _ => {
                files.insert(id, file);
            }
        }
    }
    files
}

/// Builds a value from each file. A file that fails is reported and left out.
pub fn build_each<T>(
    files: &DataFilesById,
    mut build: impl FnMut(&str, &SpannedTomlFile) -> Result<T>,
) -> BTreeMap<String, T> {
    let mut values = BTreeMap::new();
    for (id, file) in files {
        match build(id, file) {
            Ok(value) => {
                values.insert(id.clone(), value);
            }
            Err(error) => {
                file.report(error);
                file.mark_failed(id);
            }
        }
    }
    values
}
