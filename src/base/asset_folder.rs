use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use include_dir::Dir;
use unicode_normalization::UnicodeNormalization;

use super::text;

const MAX_FILE_MIB: u64 = 256;
const MAX_TEXT_MIB: u64 = 8;
/// The limit also stops the walk of a circular link.
const MAX_FOLDER_DEPTH: usize = 8;

/// Files that are built into the binary, or on disk. No path, and no link, leads out of one.
#[derive(Clone, Debug)]
pub enum AssetFolder {
    Embedded(&'static Dir<'static>),
    Disk(PathBuf),
}

/// A folder of the project. A release embeds it. A development build reads the checkout, so that
/// editing a shader or an asset compiles nothing.
macro_rules! project_folder {
    (embedded: $embedded:tt, on_disk: $name:literal) => {{
        #[cfg(debug_assertions)]
        let folder =
            AssetFolder::Disk(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join($name));
        #[cfg(not(debug_assertions))]
        let folder = {
            static FILES: Dir = include_dir::include_dir!($embedded);
            AssetFolder::Embedded(&FILES)
        };
        folder
    }};
}

/// Reads a file, unless it is too large to load.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    read_up_to(path, MAX_FILE_MIB)
}

fn read_up_to(path: &Path, mebibytes: u64) -> Result<Vec<u8>> {
    let metadata = path.metadata()?;
    ensure!(metadata.is_file(), "it is not a file");
    ensure!(metadata.len() <= mebibytes << 20, "it is larger than the limit of {mebibytes} MiB");
    Ok(std::fs::read(path)?)
}

/// Names are the same whatever their letter case, and however their accents are encoded.
pub fn fold_name(name: &str) -> String {
    name.nfc().flat_map(char::to_lowercase).collect()
}

impl AssetFolder {
    pub fn built_in_assets() -> Self {
        project_folder!(embedded: "$CARGO_MANIFEST_DIR/assets", on_disk: "assets")
    }

    #[cfg(feature = "client")]
    pub fn built_in_shaders() -> Self {
        project_folder!(embedded: "$CARGO_MANIFEST_DIR/shaders", on_disk: "shaders")
    }

    /// Returns the picture tests' scripts and references, which `doctor` also draws.
    #[cfg(feature = "client")]
    pub fn reference_pictures() -> Self {
        project_folder!(embedded: "$CARGO_MANIFEST_DIR/tests/pictures", on_disk: "tests/pictures")
    }

    /// Paths are relative, with forward slashes.
    pub fn read_text(&self, path: &str) -> Result<String> {
        let bytes = self.read_bytes_up_to(path, MAX_TEXT_MIB)?;
        text::decode(&bytes).with_context(|| path.to_owned())
    }

    pub fn read_bytes(&self, path: &str) -> Result<Vec<u8>> {
        self.read_bytes_up_to(path, MAX_FILE_MIB)
    }

    fn read_bytes_up_to(&self, path: &str, mebibytes: u64) -> Result<Vec<u8>> {
        let read = || match self {
            Self::Embedded(dir) => {
                Ok(dir.get_file(path).context("no such file")?.contents().into())
            }
            Self::Disk(root) => {
                let real = root.join(path).canonicalize()?;
                ensure!(real.starts_with(root.canonicalize()?), "it is a link out of its folder");
                read_up_to(&real, mebibytes)
            }
        };
        read().with_context(|| format!("cannot read {path}"))
    }

    /// Resolves a path as `written` in the file at `from`, with either kind of slash and in any letter case.
    pub fn resolve_path(&self, from: &str, written: &str) -> Result<String> {
        let leaves = || format!("`{written}` leaves the mod's folder; copy the file into the mod");
        ensure!(!written.starts_with(['/', '\\']) && !written.contains(':'), leaves());
        let mut parts: Vec<String> = from.split('/').map(String::from).collect();
        parts.pop();
        for part in written.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." {
                parts.pop().with_context(leaves)?;
            } else {
                parts.push(part.to_owned());
            }
        }
        let mut path = String::new();
        for part in &parts {
            let names: Vec<String> =
                self.entries(&path).into_iter().map(|(name, _)| name).collect();
            let alike = || names.iter().find(|name| fold_name(name) == fold_name(part));
            let Some(name) = names.iter().find(|name| *name == part).or_else(alike) else {
                let near = text::closest_match(part, names.iter().map(String::as_str));
                let hint = near.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
                bail!("the mod has no {}{hint}", parts.join("/"));
            };
            path = join_path(&path, name);
        }
        Ok(path)
    }

    /// Lists the names in `dir` in order, each with whether it is a folder. Hidden entries are left out.
    fn entries(&self, dir: &str) -> Vec<(String, bool)> {
        let name = |path: &Path| Some(path.file_name()?.to_str()?.to_owned());
        let mut entries: Vec<_> = match self {
            Self::Embedded(root) => {
                let dir = if dir.is_empty() { Some(*root) } else { root.get_dir(dir) };
                let entries = dir.into_iter().flat_map(Dir::entries);
                entries
                    .filter_map(|entry| Some((name(entry.path())?, entry.as_dir().is_some())))
                    .collect()
            }
            Self::Disk(root) => {
                let entries = root.join(dir).read_dir().into_iter().flatten().flatten();
                entries
                    .filter_map(|entry| Some((name(&entry.path())?, entry.path().is_dir())))
                    .collect()
            }
        };
        entries.retain(|(name, _)| !name.starts_with('.') && name != "__MACOSX");
        entries.sort();
        entries
    }

    /// Lists the files in the folder and its subfolders, in order.
    pub fn paths(&self) -> Vec<String> {
        let mut paths = Vec::new();
        let mut pending = vec![(String::new(), 0)];
        while let Some((dir, depth)) = pending.pop() {
            for (name, is_folder) in self.entries(&dir) {
                if !is_folder {
                    paths.push(join_path(&dir, &name));
                } else if depth < MAX_FOLDER_DEPTH {
                    pending.push((join_path(&dir, &name), depth + 1));
                }
            }
        }
        paths.sort();
        paths
    }

    /// Lists the stems of the files in `dir` that end in `.extension`, in order.
    pub fn file_stems(&self, dir: &str, extension: &str) -> Vec<String> {
        let files = self.entries(dir).into_iter().filter(|(_, is_folder)| !is_folder);
        let stem = |(name, _): (String, bool)| {
            let (stem, ending) = name.rsplit_once('.')?;
            ending.eq_ignore_ascii_case(extension).then(|| stem.to_owned())
        };
        files.filter_map(stem).collect()
    }
}

fn join_path(dir: &str, name: &str) -> String {
    if dir.is_empty() { name.to_owned() } else { format!("{dir}/{name}") }
}
