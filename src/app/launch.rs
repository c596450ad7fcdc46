use std::path::PathBuf;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;
use directories::ProjectDirs;

use super::WorldChoice;
use super::network::Company;
use crate::base::Folder;
use crate::content::{Content, Problems, Source};
use crate::settings::{Settings, SettingsFile, TIER_KEY, Tier};
use crate::sim::{Mode, Rules};

/// What the command line asked for, whichever host will run it.
#[derive(Clone, Debug)]
pub struct Launch {
    pub mode: Mode,
    /// With none, the mode's own, or the one that the world was last on.
    pub map: Option<String>,
    /// Nobody plays it, so its server has no plugins.
    pub is_for_show: bool,
    pub world: Option<WorldChoice>,
    /// With no world, survival is saved in one of the data folder's. Otherwise nothing is.
    pub saves_survival: bool,
    pub rules: Rules,
    pub company: Company,
    pub seed: u64,
    pub size: [u32; 2],
    /// It is among the overrides too, but unlike the setting it never falls back.
    pub adapter: Option<String>,
    /// Without one, no settings are read or kept.
    pub data_dir: Option<PathBuf>,
    pub tier: Option<Tier>,
    /// Starts on the lowest tier, and neither reads nor writes the settings file.
    pub safe_mode: bool,
    /// Keys and values, already checked.
    pub overrides: Vec<(String, String)>,
    /// A checkout whose `assets` and `shaders` replace the built-in ones.
    pub source: Option<PathBuf>,
    /// Work in the background, which leaves the terminal alone.
    pub is_quiet: bool,
}

/// The data folder, unless another is asked for.
pub fn platform_dir() -> Option<PathBuf> {
    Some(ProjectDirs::from("", "", "nightglass")?.data_dir().to_owned())
}

impl Launch {
    /// With the platform's own data folder, unless it has one.
    #[must_use]
    pub fn with_data_dir(self) -> Self {
        Self { data_dir: self.data_dir.or_else(platform_dir), ..self }
    }

    pub fn settings_file(&self) -> Option<SettingsFile> {
        self.data_dir.as_deref().filter(|_| !self.safe_mode).map(SettingsFile::in_dir)
    }

    /// Where survival is saved when no world is named. Each seed has a world of its own.
    pub fn survival_file(&self) -> Option<PathBuf> {
        let name = match self.seed {
            0 => "survival.world".to_owned(),
            seed => format!("survival-{seed}.world"),
        };
        let path = self.data_dir.clone().unwrap_or_default().join("worlds").join(name);
        (self.saves_survival && !self.is_for_show).then_some(path)
    }

    /// The world that the game starts in, if it is saved from the start.
    pub fn world_choice(&self) -> Option<WorldChoice> {
        let path = self.survival_file().filter(|_| self.mode == Mode::Survival);
        let for_survival =
            path.map(|path| WorldChoice { path, resumes: false, waits_for_disk: false });
        self.world.clone().or(for_survival)
    }

    pub fn mods(&self) -> Vec<Source> {
        self.data_dir.iter().flat_map(|dir| Source::mods_in(&dir.join("mods"))).collect()
    }

    /// The player's own has the last word.
    pub fn language_folders(&self) -> Vec<Folder> {
        let own = self.data_dir.clone().map(Folder::Disk);
        self.mods().into_iter().map(|it| it.folder).chain(own).collect()
    }

    /// A name in the data folder's `dir`, after the present moment.
    pub fn new_file(&self, dir: &str) -> PathBuf {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        self.data_dir.clone().unwrap_or_default().join(dir).join(now.as_millis().to_string())
    }

    pub fn settings(&self, default_tier: Tier) -> Result<Settings> {
        let (settings, warnings) = self.read_settings(default_tier)?;
        for warning in warnings.iter() {
            tracing::warn!("{warning}");
        }
        Ok(settings)
    }

    /// `--set` beats `--tier`, which beats the file, which beats `default_tier`. Also returns the file's warnings.
    pub fn read_settings(&self, default_tier: Tier) -> Result<(Settings, Vec<String>)> {
        let mut settings = Settings::on_tier(if self.safe_mode { Tier::Low } else { default_tier });
        let warnings =
            self.settings_file().map(|file| file.load(&mut settings)).unwrap_or_default();
        if let Some(tier) = self.tier {
            settings.graphics = tier.graphics();
        }
        let (tiers, others): (Vec<_>, Vec<_>) =
            self.overrides.iter().partition(|(key, _)| key == TIER_KEY);
        for (key, value) in tiers.into_iter().chain(others) {
            settings.set(key, value)?;
        }
        Ok((settings, warnings))
    }

    /// The checkout's folder called `name`, or else `built_in`.
    pub fn folder(&self, name: &str, built_in: Folder) -> Folder {
        self.source.as_ref().map_or(built_in, |source| Folder::Disk(source.join(name)))
    }

    pub fn assets(&self) -> Folder {
        self.folder("assets", Folder::built_in_assets())
    }

    pub fn content(&self) -> Result<Arc<Content>> {
        let mods = self.mods();
        let strays = Problems::default();
        for it in mods.iter() {
            it.find_strays(&strays);
        }
        for it in strays.all().iter().filter(|_| !self.is_quiet) {
            tracing::warn!("{it}");
        }
        Content::load(&Source::base(self.assets()), &mods).map(Arc::new)
    }
}
