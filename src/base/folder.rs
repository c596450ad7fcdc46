use std::path::PathBuf;

use anyhow::{Context, Result};
use include_dir::Dir;

use super::text;

/// Files that are built into the binary or, in development, read from a checkout.
#[derive(Clone, Debug)]
pub enum Folder {
    Embedded(&'static Dir<'static>),
    Disk(PathBuf),
}

impl Folder {
    /// `path` is relative, with forward slashes.
    pub fn read(&self, path: &str) -> Result<String> {
        match self {
            Self::Embedded(dir) => {
                let file = dir.get_file(path).with_context(|| format!("{path}: no such file"))?;
                text::decode(file.contents()).with_context(|| path.to_owned())
            }
            Self::Disk(root) => text::read(&root.join(path)),
        }
    }

    pub fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        let bytes = match self {
            Self::Embedded(dir) => {
                dir.get_file(path).map(|it| it.contents().to_vec()).context("no such file")
            }
            Self::Disk(root) => std::fs::read(root.join(path)).map_err(Into::into),
        };
        bytes.with_context(|| format!("cannot read {path}"))
    }

    /// The sorted names, without their ending, of the files in `dir` that end in `.extension`.
    pub fn stems(&self, dir: &str, extension: &str) -> Vec<String> {
        let paths: Vec<PathBuf> = match self {
            Self::Embedded(root) => {
                let dir = if dir.is_empty() { Some(*root) } else { root.get_dir(dir) };
                dir.into_iter().flat_map(Dir::files).map(|file| file.path().to_owned()).collect()
            }
            Self::Disk(root) => {
                let entries = root.join(dir).read_dir().into_iter().flatten().flatten();
                entries.map(|entry| entry.path()).collect()
            }
        };
        let mut stems: Vec<String> = paths
            .iter()
            .filter(|path| path.extension().is_some_and(|ending| ending == extension))
            .filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned()))
            .filter(|stem| !stem.starts_with('.'))
            .collect();
        stems.sort();
        stems
    }
}
