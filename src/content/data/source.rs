//! Where content comes from: the base game, and then each mod in the order of their names.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow};

use super::{DataFile, ProblemCollector};
use crate::base::{AssetFolder, fold_name, text};

/// The folders of data files, and the single files, that a source may have.
const DATA_FOLDERS: [&str; 8] =
    ["items", "models", "sounds", "maps", "loot", "recipes", "vehicles", "languages"];
const LIST_FILES: [&str; 4] = ["palette.toml", "loadouts.toml", "looks.toml", "resources.toml"];

#[derive(Clone, Debug)]
pub struct ContentSource {
    pub folder: AssetFolder,
    /// The base game has none.
    pub mod_name: Option<String>,
}

impl ContentSource {
    pub fn base(folder: AssetFolder) -> Self {
        Self { folder, mod_name: None }
    }

    pub fn from_mod_dir(dir: &Path) -> Self {
        let real = dir.canonicalize().unwrap_or_default();
        let name = dir.file_name().or(real.file_name()).unwrap_or_default();
        Self {
            folder: AssetFolder::Disk(dir.to_owned()),
            mod_name: Some(name.to_string_lossy().into()),
        }
    }

    /// One for each folder in `dir`, which need not exist.
    pub fn mods_in(dir: &Path) -> Vec<Self> {
        let mut paths: Vec<_> =
            dir.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
        paths.sort();
        let mods = paths.iter().filter(|path| path.is_dir()).map(|path| Self::from_mod_dir(path));
        mods.filter(|it| it.mod_name.as_ref().is_some_and(|name| !name.starts_with('.'))).collect()
    }

    /// Whether a mod may have a folder or a data file of this name.
    pub fn is_known_name(name: &str) -> bool {
        DATA_FOLDERS.iter().chain(&LIST_FILES).any(|it| it.eq_ignore_ascii_case(name))
    }

    /// How messages name the file at `path` in it.
    pub fn label(&self, path: &str) -> String {
        match &self.folder {
            AssetFolder::Disk(root) => {
                root.join(path.replace('/', std::path::MAIN_SEPARATOR_STR)).display().to_string()
            }
            AssetFolder::Embedded(_) => format!("assets/{path}"),
        }
    }

    /// Notes the files that look like data, and that nothing would read.
    pub fn report_unread_files(&self, problems: &ProblemCollector) {
        for path in self.folder.paths() {
            let name = fold_name(&path);
            let top = path.split('/').next().unwrap_or_default();
            let why = if name.ends_with(".toml.txt") {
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
            problems.add(&self.label(&path), &why);
        }
    }
}

/// By id, which is a file's name in lower case and without its ending.
pub type DataFilesById = BTreeMap<String, DataFile>;

/// The files of all sources.
pub struct ContentFiles<'a> {
    sources: Vec<(&'a ContentSource, Vec<String>)>,
    pub problems: ProblemCollector,
}

impl<'a> ContentFiles<'a> {
    pub fn new(sources: impl IntoIterator<Item = &'a ContentSource>) -> Self {
        let shelves = sources.into_iter().map(|it| (it, it.folder.paths())).collect();
        Self { sources: shelves, problems: ProblemCollector::default() }
    }

    /// Each that can be read, with its id, whose path in lower case `is_wanted`.
    pub fn read_matching(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<(String, DataFile)> {
        let all = self
            .sources
            .iter()
            .flat_map(|(source, paths)| paths.iter().map(move |it| (source, it)));
        let read = |(source, path): (&&ContentSource, &String)| {
            let name = fold_name(path);
            let id = name.strip_suffix(".toml").filter(|_| is_wanted(&name))?.rsplit('/').next()?;
            let file = DataFile::read(source, path, &self.problems).inspect_err(|error| {
                self.problems.add(&source.label(path), error);
                self.problems.mark_failed(id);
            });
            Some((id.to_owned(), file.ok()?))
        };
        all.filter_map(read).collect()
    }

    pub fn read_folder(&self, kind: &str) -> Vec<(String, DataFile)> {
        self.read_matching(|path| path.split_once('/').is_some_and(|(top, _)| top == kind))
    }

    /// The base game's, and then each mod's.
    pub fn read_list_files(&self, name: &str) -> Vec<DataFile> {
        self.read_matching(|path| path == name).into_iter().map(|(_, file)| file).collect()
    }

    /// A mod's replaces the base game's.
    pub fn apply_overrides(&self, all: Vec<(String, DataFile)>) -> DataFilesById {
        let mut files = DataFilesById::new();
        for (id, file) in all {
            match files.get(&id).filter(|other| other.source.mod_name.is_some()) {
                Some(other) => {
                    for (one, rival) in [(&file, other), (other, &file)] {
                        one.report(anyhow!(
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

    pub fn files_by_id(&self, kind: &str) -> DataFilesById {
        self.apply_overrides(self.read_folder(kind))
    }

    /// What `make` makes of each of `files`, if it can.
    pub fn build_each<T>(
        &self,
        files: &DataFilesById,
        mut make: impl FnMut(&str, &DataFile) -> Result<T>,
    ) -> BTreeMap<String, T> {
        let made = files.iter().filter_map(|(id, file)| {
            let made = file.ok_or_report(make(id, file));
            if made.is_none() {
                file.mark_failed(id);
            }
            Some((id.clone(), made?))
        });
        made.collect()
    }
}
