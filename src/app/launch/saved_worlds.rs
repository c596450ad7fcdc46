//! The worlds in the data folder, as the menu knows them: by name.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::file_name::portable_file_stem;
use crate::app::LaunchOptions;

const EXTENSION: &str = "world";

/// The data folder's `worlds` folder.
pub struct SavedWorlds(PathBuf);

impl SavedWorlds {
    pub fn new(launch: &LaunchOptions) -> Self {
        Self(launch.data_dir.clone().unwrap_or_default().join("worlds"))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.{EXTENSION}"))
    }

    /// Returns each world's name and the time since it was saved, newest first. A world whose file
    /// has gone is listed for as long as its newest backup can restore it.
    pub fn list(&self) -> Vec<(String, Duration)> {
        let describe = |path: &Path| {
            let age = path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
            let file = path.file_name()?.to_str()?;
            let orphan = file.strip_suffix(".backup1").filter(|world| !self.0.join(world).exists());
            let name = orphan.unwrap_or(file).strip_suffix(EXTENSION)?.strip_suffix('.')?;
            Some((name.to_owned(), age))
        };
        let Ok(entries) = self.0.read_dir() else { return Vec::new() };
        let mut worlds: Vec<_> =
            entries.filter_map(|entry| describe(&entry.ok()?.path())).collect();
        worlds.sort_by_key(|(_, age)| *age);
        worlds
    }

    /// Reduces `wanted` to a name that is a valid file name on every system. It fails if a world
    /// has that name already.
    pub fn validate_new_name(&self, wanted: &str) -> Result<String> {
        let name = portable_file_stem("world", wanted)?;
        let is_free =
            self.list().iter().all(|(other, _)| other.to_lowercase() != name.to_lowercase());
        ensure!(is_free, "there is a world called {name} already");
        Ok(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_world_is_named_after_a_windows_device() {
        let dir = tempfile::tempdir().unwrap();
        let worlds = SavedWorlds(dir.path().to_owned());
        for name in ["con", "NUL", " Aux ", "p.r.n", "COM1", "lpt9", "com²"] {
            assert!(worlds.validate_new_name(name).is_err(), "{name}");
        }
        for name in ["Conrad", "null", "com", "com10", "con 2"] {
            assert_eq!(worlds.validate_new_name(name).unwrap(), name);
        }
    }
}
