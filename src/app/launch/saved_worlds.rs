//! The worlds in the data folder, as the menu knows them: by name.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::app::LaunchOptions;

const EXTENSION: &str = "world";

pub struct SavedWorlds(PathBuf);

impl SavedWorlds {
    pub fn new(launch: &LaunchOptions) -> Self {
        Self(launch.data_dir.clone().unwrap_or_default().join("worlds"))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.{EXTENSION}"))
    }

    /// Each with the time since it was saved, the latest first. One whose file has gone is listed
    /// for as long as its newest backup is there to bring it back.
    pub fn list(&self) -> Vec<(String, Duration)> {
        let describe = |path: &Path| {
            let age = path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
            let file = path.file_name()?.to_str()?;
            let orphan = file.strip_suffix(".backup1").filter(|it| !self.0.join(it).exists());
            let name = orphan.unwrap_or(file).strip_suffix(EXTENSION)?.strip_suffix('.')?;
            Some((name.to_owned(), age))
        };
        let entries = self.0.read_dir().into_iter().flatten().flatten();
        let mut worlds: Vec<_> = entries.filter_map(|entry| describe(&entry.path())).collect();
        worlds.sort_by_key(|(_, age)| *age);
        worlds
    }

    /// The name as it can stand for a file on any system, if no world has it yet.
    pub fn validate_new_name(&self, wanted: &str) -> Result<String> {
        let plain: String =
            wanted.chars().filter(|it| it.is_alphanumeric() || " -_'".contains(*it)).collect();
        let name = Some(plain.trim())
            .filter(|it| !it.is_empty())
            .context("a world's name needs a letter or a digit")?;
        ensure!(
            !is_windows_device_name(name),
            "Windows keeps the name {name} for a device; choose another"
        );
        let is_free =
            self.list().iter().all(|(other, _)| other.to_lowercase() != name.to_lowercase());
        ensure!(is_free, "there is a world called {name} already");
        Ok(name.to_owned())
    }
}

/// Windows takes these for devices, in any folder and with any ending.
fn is_windows_device_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let port = name.strip_prefix("com").or(name.strip_prefix("lpt"));
    let is_digit = |it: &str| it.chars().count() == 1 && "0123456789¹²³".contains(it);
    matches!(&*name, "con" | "prn" | "aux" | "nul") || port.is_some_and(is_digit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_world_is_named_after_a_windows_device() {
        let dir = tempfile::tempdir().unwrap();
        let shelf = SavedWorlds(dir.path().to_owned());
        for name in ["con", "NUL", " Aux ", "p.r.n", "COM1", "lpt9", "com²"] {
            assert!(shelf.validate_new_name(name).is_err(), "{name}");
        }
        for name in ["Conrad", "null", "com", "com10", "con 2"] {
            assert_eq!(shelf.validate_new_name(name).unwrap(), name);
        }
    }
}
