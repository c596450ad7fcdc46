//! Where content comes from: the base game, and then each mod in the order of their names.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};

use super::DataFile;
use crate::base::Folder;

#[derive(Clone, Debug)]
pub struct Source {
    pub folder: Folder,
    /// The base game has none.
    pub mod_name: Option<String>,
}

impl Source {
    pub fn base(folder: Folder) -> Self {
        Self { folder, mod_name: None }
    }

    /// One for each folder in `dir`, which need not exist.
    pub fn mods_in(dir: &Path) -> Vec<Self> {
        let mut paths: Vec<_> =
            dir.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
        paths.sort();
        let named = paths.into_iter().filter(|path| path.is_dir()).filter_map(|path| {
            let name = path.file_name()?.to_string_lossy().into_owned();
            (!name.starts_with('.'))
                .then_some(Self { folder: Folder::Disk(path), mod_name: Some(name) })
        });
        named.collect()
    }

    /// How errors name the file at `path` in it.
    pub(super) fn label(&self, path: &str) -> String {
        self.mod_name
            .as_ref()
            .map_or(format!("assets/{path}"), |name| format!("mods/{name}/{path}"))
    }
}

/// The files of `dir` by id, which is a file's name without its ending. A mod's replaces the base game's.
pub fn read_all<'a>(
    sources: impl Iterator<Item = &'a Source>,
    dir: &str,
) -> Result<BTreeMap<String, DataFile>> {
    let mut files = BTreeMap::<String, DataFile>::new();
    for source in sources {
        for id in source.folder.stems(dir, "toml") {
            let file = DataFile::read(source, &format!("{dir}/{id}.toml"))?;
            if let Some(other) = files.get(&id).filter(|other| other.source.mod_name.is_some()) {
                bail!("{} and {} have the same id; rename one of them", other.path, file.path);
            }
            files.insert(id, file);
        }
    }
    Ok(files)
}
