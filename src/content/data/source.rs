//! Where content comes from: the base game, and then each mod in the order of their names.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow};

use super::{DataFile, Problems};
use crate::base::{Folder, folded, text};

/// The folders of data files, and the single files, that a source may have.
const KINDS: [&str; 8] =
    ["items", "models", "sounds", "maps", "loot", "recipes", "vehicles", "languages"];
const LISTS: [&str; 4] = ["palette.toml", "loadouts.toml", "looks.toml", "resources.toml"];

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

    pub fn of_mod(dir: &Path) -> Self {
        let real = dir.canonicalize().unwrap_or_default();
        let name = dir.file_name().or(real.file_name()).unwrap_or_default();
        Self { folder: Folder::Disk(dir.to_owned()), mod_name: Some(name.to_string_lossy().into()) }
    }

    /// One for each folder in `dir`, which need not exist.
    pub fn mods_in(dir: &Path) -> Vec<Self> {
        let mut paths: Vec<_> =
            dir.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
        paths.sort();
        let mods = paths.iter().filter(|path| path.is_dir()).map(|path| Self::of_mod(path));
        mods.filter(|it| it.mod_name.as_ref().is_some_and(|name| !name.starts_with('.'))).collect()
    }

    /// Whether a mod may have a folder or a data file of this name.
    pub fn may_have(name: &str) -> bool {
        KINDS.iter().chain(&LISTS).any(|it| it.eq_ignore_ascii_case(name))
    }

    /// How messages name the file at `path` in it.
    pub fn label(&self, path: &str) -> String {
        match &self.folder {
            Folder::Disk(root) => {
                root.join(path.replace('/', std::path::MAIN_SEPARATOR_STR)).display().to_string()
            }
            Folder::Embedded(_) => format!("assets/{path}"),
        }
    }

    /// Notes the files that look like data, and that nothing would read.
    pub fn find_strays(&self, problems: &Problems) {
        for path in self.folder.paths() {
            let name = folded(&path);
            let top = path.split('/').next().unwrap_or_default();
            let why = if name.ends_with(".toml.txt") {
                anyhow!("it is not read, since its name ends in .txt; remove that ending")
            } else if name.ends_with(".rhai") {
                anyhow!("it is not read; a plugin belongs in the data folder's `plugins`")
            } else if !Self::may_have(top)
                && name.split('/').nth(1).is_some_and(Self::may_have)
                && name.ends_with(".toml")
            {
                anyhow!("it is not read; move what is in `{top}` up one folder")
            } else if name.ends_with(".toml") && !Self::may_have(top) {
                text::unknown("place", top, KINDS.iter().chain(&LISTS)).context("it is not read")
            } else {
                continue;
            };
            problems.add(&self.label(&path), &why);
        }
    }
}

/// By id, which is a file's name in lower case and without its ending.
pub type Files = BTreeMap<String, DataFile>;

/// The files of all sources.
pub struct Library<'a> {
    shelves: Vec<(&'a Source, Vec<String>)>,
    pub problems: Problems,
}

impl<'a> Library<'a> {
    pub fn of(sources: impl IntoIterator<Item = &'a Source>) -> Self {
        let shelves = sources.into_iter().map(|it| (it, it.folder.paths())).collect();
        Self { shelves, problems: Problems::default() }
    }

    /// Each that can be read, with its id, whose path in lower case `is_wanted`.
    pub fn read(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<(String, DataFile)> {
        let all = self
            .shelves
            .iter()
            .flat_map(|(source, paths)| paths.iter().map(move |it| (source, it)));
        let read = |(source, path): (&&Source, &String)| {
            let name = folded(path);
            let id = name.strip_suffix(".toml").filter(|_| is_wanted(&name))?.rsplit('/').next()?;
            let file = DataFile::read(source, path, &self.problems).inspect_err(|error| {
                self.problems.add(&source.label(path), error);
                self.problems.lose(id);
            });
            Some((id.to_owned(), file.ok()?))
        };
        all.filter_map(read).collect()
    }

    pub fn folder(&self, kind: &str) -> Vec<(String, DataFile)> {
        self.read(|path| path.split_once('/').is_some_and(|(top, _)| top == kind))
    }

    /// The base game's, and then each mod's.
    pub fn lists(&self, name: &str) -> Vec<DataFile> {
        self.read(|path| path == name).into_iter().map(|(_, file)| file).collect()
    }

    /// A mod's replaces the base game's.
    pub fn settle(&self, all: Vec<(String, DataFile)>) -> Files {
        let mut files = Files::new();
        for (id, file) in all {
            match files.get(&id).filter(|other| other.source.mod_name.is_some()) {
                Some(other) => {
                    for (one, rival) in [(&file, other), (other, &file)] {
                        one.note(anyhow!(
                            "{} has the id `{id}` too; rename one of the two files",
                            rival.label()
                        ));
                    }
                }
                None => drop(files.insert(id, file)),
            }
        }
        files
    }

    pub fn files(&self, kind: &str) -> Files {
        self.settle(self.folder(kind))
    }

    /// What `make` makes of each of `files`, if it can.
    pub fn make<T>(
        &self,
        files: &Files,
        mut make: impl FnMut(&str, &DataFile) -> Result<T>,
    ) -> BTreeMap<String, T> {
        let made = files.iter().filter_map(|(id, file)| {
            let made = file.tolerate(make(id, file));
            if made.is_none() {
                file.give_up(id);
            }
            Some((id.clone(), made?))
        });
        made.collect()
    }
}
