//! `LaunchOptions`, and the settings, content and paths that follow from them.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;
use directories::ProjectDirs;

use super::saved_tiers::SavedTiers;
use crate::base::AssetFolder;
use crate::console::RULE_PREFIX;
use crate::content::{Content, ContentSource, ProblemCollector};
use crate::net::LinkConditions;
use crate::settings::{
    NamedTier, QualityTier, ResolutionSetting, Settings, SettingsFile, TIER_KEY,
};
use crate::sim::{GameMode, GameRules};

/// What the command line asked for. The window, scripts, servers and profiling runs all start from it.
#[derive(Clone, Debug)]
pub struct LaunchOptions {
    pub mode: GameMode,
    /// The map's id. `None` is the map that the world was last on, or else the mode's own.
    pub map: Option<String>,
    /// The game is only scenery, as behind the main menu, so its server has no plugins and saves nothing.
    pub is_backdrop: bool,
    pub world: Option<WorldFileOptions>,
    /// Survival is saved in the data folder if `world` names no file.
    pub saves_survival: bool,
    pub rules: GameRules,
    /// The keys of the `rules` that the command line has set.
    pub overridden_rules: Vec<String>,
    pub multiplayer: MultiplayerOptions,
    pub seed: u64,
    /// The picture's width and height in pixels.
    pub size: [u32; 2],
    /// The graphics adapter is among the overrides too, but unlike the setting this never falls back to another.
    pub adapter: Option<String>,
    /// Without a data folder, no settings are read or saved.
    pub data_dir: Option<PathBuf>,
    pub tier: Option<NamedTier>,
    /// Starts on the lowest tier, and neither reads nor writes the settings file.
    pub safe_mode: bool,
    /// The settings' keys and values from the command line, already validated.
    pub overrides: Vec<(String, String)>,
    /// A checkout whose `assets` and `shaders` replace the built-in ones.
    pub source: Option<PathBuf>,
    /// Warnings about content are suppressed, as for work in the background.
    pub is_quiet: bool,
}

/// The file that a world is loaded from and saved in.
#[derive(Clone, Debug)]
pub struct WorldFileOptions {
    pub path: PathBuf,
    /// An existing world goes on in the mode that it was left in, whatever `LaunchOptions::mode` says.
    pub resumes_last_mode: bool,
    /// A save blocks the tick until it is written. This suits a game on a virtual clock.
    pub waits_for_disk: bool,
}

/// The command line's options for joining, hosting and split-screen play.
#[derive(Clone, Debug, Default)]
pub struct MultiplayerOptions {
    /// The address of a server to join.
    pub connect: Option<String>,
    /// The server's key is accepted even if it differs from the one that was pinned.
    pub trusts_new_key: bool,
    /// The address to listen on. `None` is the default port of every address.
    pub bind: Option<SocketAddr>,
    pub password: Option<String>,
    /// This names a separate key and profile, so that one machine can be several players.
    pub identity: Option<String>,
    pub name: Option<String>,
    /// How many players share the screen with the first.
    pub extra_players: usize,
    pub conditions: LinkConditions,
}

/// The platform's data folder, which `--data-dir` overrides.
pub fn default_data_dir() -> Option<PathBuf> {
    Some(ProjectDirs::from("", "", "nightglass")?.data_dir().to_owned())
}

impl LaunchOptions {
    /// Fills in the platform's data folder if none was given.
    #[must_use]
    pub fn with_default_data_dir(self) -> Self {
        Self { data_dir: self.data_dir.or_else(default_data_dir), ..self }
    }

    /// `word` is what `--tier` takes.
    pub fn with_tier(self, word: Option<&str>) -> Result<Self> {
        let tier = word.map(|word| self.saved_tiers().load(word)).transpose()?;
        Ok(Self { tier, ..self })
    }

    /// Changes a setting or a rule, as one more `--set` would.
    pub fn add_override(&mut self, key: &str, value: &str) -> Result<()> {
        if key.starts_with(RULE_PREFIX) {
            self.overridden_rules.push(key.to_owned());
            return self.rules.set(key, value);
        }
        if key == "display.resolution" {
            self.size = value.parse::<ResolutionSetting>()?.0.unwrap_or(self.size);
        }
        self.overrides.push((key.to_owned(), value.to_owned()));
        Ok(())
    }

    pub fn saved_tiers(&self) -> SavedTiers {
        SavedTiers::new(self.data_dir.as_deref())
    }

    pub fn settings_file(&self) -> Option<SettingsFile> {
        if self.safe_mode {
            return None;
        }
        self.data_dir.as_deref().map(SettingsFile::in_dir)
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
        if self.world.is_some() || !self.mode.rules().saves_by_default {
            return self.world.clone();
        }
        let path = self.survival_file()?;
        Some(WorldFileOptions { path, resumes_last_mode: false, waits_for_disk: false })
    }

    pub fn mods(&self) -> Vec<ContentSource> {
        match &self.data_dir {
            Some(dir) => ContentSource::mods_in(&dir.join("mods")),
            None => Vec::new(),
        }
    }

    /// The folders that may hold language files. The data folder comes last, so it overrides the mods.
    pub fn language_folders(&self) -> Vec<AssetFolder> {
        let mut folders: Vec<_> = self.mods().into_iter().map(|source| source.folder).collect();
        if let Some(dir) = &self.data_dir {
            folders.push(AssetFolder::Disk(dir.clone()));
        }
        folders
    }

    /// A path in the data folder's `dir`, named for the current time in milliseconds.
    pub fn timestamped_path(&self, dir: &str) -> PathBuf {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        self.data_dir.clone().unwrap_or_default().join(dir).join(now.as_millis().to_string())
    }

    /// Like `read_settings`, but logs the warnings.
    pub fn load_settings(&self, default_tier: QualityTier) -> Result<Settings> {
        let (settings, warnings) = self.read_settings(default_tier)?;
        for warning in warnings {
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
        if let Some(tier) = &self.tier {
            settings.graphics = tier.graphics;
        }
        // A tier resets every graphics option, so it is applied before the other overrides.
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
        let unread_files = ProblemCollector::default();
        for source in &mods {
            source.report_unread_files(&unread_files);
        }
        if !self.is_quiet {
            for problem in unread_files.all() {
                tracing::warn!("{problem}");
            }
        }
        Content::load(&ContentSource::base(self.assets()), &mods).map(Arc::new)
    }
}
