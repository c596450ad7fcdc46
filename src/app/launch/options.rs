use std::path::PathBuf;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;
use directories::ProjectDirs;

use crate::app::WorldFileOptions;
use crate::app::multiplayer::MultiplayerOptions;
use crate::base::AssetFolder;
use crate::content::{Content, ContentSource, ProblemCollector};
use crate::settings::{QualityTier, Settings, SettingsFile, TIER_KEY};
use crate::sim::{GameMode, GameRules};

/// What the command line asked for, whichever host will run it.
#[derive(Clone, Debug)]
pub struct LaunchOptions {
    pub mode: GameMode,
    /// With none, the mode's own, or the one that the world was last on.
    pub map: Option<String>,
    /// Nobody plays it, so its server has no plugins.
    pub is_backdrop: bool,
    pub world: Option<WorldFileOptions>,
    /// With no world, survival is saved in one of the data folder's. Otherwise nothing is.
    pub saves_survival: bool,
    pub rules: GameRules,
    pub multiplayer: MultiplayerOptions,
    pub seed: u64,
    pub size: [u32; 2],
    /// It is among the overrides too, but unlike the setting it never falls back.
    pub adapter: Option<String>,
    /// Without one, no settings are read or kept.
    pub data_dir: Option<PathBuf>,
    pub tier: Option<QualityTier>,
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
pub fn default_data_dir() -> Option<PathBuf> {
    Some(ProjectDirs::from("", "", "nightglass")?.data_dir().to_owned())
}

impl LaunchOptions {
    /// With the platform's own data folder, unless it has one.
    #[must_use]
    pub fn with_default_data_dir(self) -> Self {
        Self { data_dir: self.data_dir.or_else(default_data_dir), ..self }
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
        (self.saves_survival && !self.is_backdrop).then_some(path)
    }

    /// The world that the game starts in, if it is saved from the start.
    pub fn world_choice(&self) -> Option<WorldFileOptions> {
        let path = self.survival_file().filter(|_| self.mode == GameMode::Survival);
        let for_survival = path.map(|path| WorldFileOptions {
            path,
            resumes_last_mode: false,
            waits_for_disk: false,
        });
        self.world.clone().or(for_survival)
    }

    pub fn mods(&self) -> Vec<ContentSource> {
        self.data_dir.iter().flat_map(|dir| ContentSource::mods_in(&dir.join("mods"))).collect()
    }

    /// The player's own has the last word.
    pub fn language_folders(&self) -> Vec<AssetFolder> {
        let own = self.data_dir.clone().map(AssetFolder::Disk);
        self.mods().into_iter().map(|it| it.folder).chain(own).collect()
    }

    /// A name in the data folder's `dir`, after the present moment.
    pub fn timestamped_path(&self, dir: &str) -> PathBuf {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        self.data_dir.clone().unwrap_or_default().join(dir).join(now.as_millis().to_string())
    }

    pub fn load_settings(&self, default_tier: QualityTier) -> Result<Settings> {
        let (settings, warnings) = self.read_settings(default_tier)?;
        for warning in warnings.iter() {
            tracing::warn!("{warning}");
        }
        Ok(settings)
    }

    /// `--set` beats `--tier`, which beats the file, which beats `default_tier`. Also returns the file's warnings.
    pub fn read_settings(&self, default_tier: QualityTier) -> Result<(Settings, Vec<String>)> {
        let mut settings =
            Settings::for_tier(if self.safe_mode { QualityTier::Low } else { default_tier });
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
    pub fn source_folder(&self, name: &str, built_in: AssetFolder) -> AssetFolder {
        self.source.as_ref().map_or(built_in, |source| AssetFolder::Disk(source.join(name)))
    }

    pub fn assets(&self) -> AssetFolder {
        self.source_folder("assets", AssetFolder::built_in_assets())
    }

    pub fn load_content(&self) -> Result<Arc<Content>> {
        let mods = self.mods();
        let strays = ProblemCollector::default();
        for it in mods.iter() {
            it.report_unread_files(&strays);
        }
        for it in strays.all().iter().filter(|_| !self.is_quiet) {
            tracing::warn!("{it}");
        }
        Content::load(&ContentSource::base(self.assets()), &mods).map(Arc::new)
    }
}
