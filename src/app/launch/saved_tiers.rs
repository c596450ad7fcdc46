//! The tiers that people have made, which are files in a folder called `tiers`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use strum::VariantNames;

use super::file_name::portable_file_stem;
use super::options::default_data_dir;
use crate::base::{disk, text};
use crate::settings::{GraphicsSettings, NamedTier, QualityTier};

const FOLDER: &str = "tiers";
const EXTENSION: &str = "toml";

#[derive(Clone, Debug)]
pub struct SavedTiers {
    /// Tiers are saved in the first folder, and looked for in each.
    folders: Vec<PathBuf>,
}

impl SavedTiers {
    /// With no `data_dir`, tiers are saved in the working folder, and the menu's are still found.
    pub fn new(data_dir: Option<&Path>) -> Self {
        let roots = match data_dir {
            Some(dir) => vec![dir.to_owned()],
            None => [PathBuf::new()].into_iter().chain(default_data_dir()).collect(),
        };
        Self { folders: roots.into_iter().map(|root| root.join(FOLDER)).collect() }
    }

    /// Lists each tier's name and file.
    pub fn files(&self) -> Vec<(String, PathBuf)> {
        let mut files = Vec::new();
        for folder in &self.folders {
            let first = files.len();
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                let path = entry.path();
                let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                if is_toml(&path) && !name.starts_with('.') {
                    files.push((name, path));
                }
            }
            files[first..].sort();
        }
        files
    }

    /// Letter case is ignored, as it is on Windows.
    pub fn file_of(&self, name: &str) -> Option<PathBuf> {
        let wanted = name.to_lowercase();
        self.files().into_iter().find(|(name, _)| name.to_lowercase() == wanted).map(|file| file.1)
    }

    /// `word` is a built-in tier, the path of a file, or the name of a saved tier.
    pub fn load(&self, word: &str) -> Result<NamedTier> {
        if let Ok(tier) = text::parse_choice::<QualityTier>("tier", word) {
            return Ok(tier.into());
        }
        match self.file_of(word) {
            Some(path) => NamedTier::read(&path),
            None if is_toml(Path::new(word)) => NamedTier::read(Path::new(word)),
            None => {
                let built_in = QualityTier::VARIANTS.iter().map(|name| (*name).to_owned());
                let saved = self.files().into_iter().map(|(name, _)| name);
                let error = text::unknown("tier", word, built_in.chain(saved));
                Err(UnknownTier(error.to_string()).into())
            }
        }
    }

    /// Reduces `wanted` to the name that a tier would be saved under.
    pub fn name_for(wanted: &str) -> Result<String> {
        let name = portable_file_stem("tier", wanted)?;
        ensure!(
            text::parse_choice::<QualityTier>("tier", &name).is_err(),
            "{name} is a built-in tier; choose another name"
        );
        Ok(name)
    }

    /// Fails if `save` would refuse `word`.
    pub fn check_target(word: &str) -> Result<()> {
        if is_toml(Path::new(word)) { Ok(()) } else { Self::name_for(word).map(drop) }
    }

    /// `word` is a name, or the path of a `.toml` file. Returns the file, which is replaced if it exists.
    pub fn save(&self, word: &str, graphics: GraphicsSettings) -> Result<PathBuf> {
        let path = if is_toml(Path::new(word)) {
            PathBuf::from(word)
        } else {
            let name = Self::name_for(word)?;
            let own = self.file_of(&name).filter(|path| path.starts_with(&self.folders[0]));
            own.unwrap_or_else(|| self.folders[0].join(name).with_added_extension(EXTENSION))
        };
        disk::write(&path, graphics.to_toml()?)?;
        Ok(path)
    }
}

/// On the command line, an unknown name is wrong usage, and a bad file is a failure.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnknownTier(String);

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}
