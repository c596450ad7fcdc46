//! The flags that every command takes.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use crate::app::LaunchOptions;
use crate::base::text;
use crate::console::RULE_PREFIX;
use crate::settings::{ResolutionSetting, Settings};
use crate::sim::{GameMode, GameRules};

const DEFAULT_SIZE: [u32; 2] = [1280, 720];

#[derive(Args)]
pub struct CommonArgs {
    /// The folder that holds settings.toml, profiles, keys, worlds, mods and screenshots
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// The picture's size in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH")]
    size: Option<ResolutionSetting>,
    /// Change a setting or a rule for this run only; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parse_setting)]
    overrides: Vec<(String, String)>,
    /// Decides where hills, trees and rocks are [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Use the graphics adapter whose name or backend (vulkan, dx12, metal) contains this. `noop` draws nothing, to time the CPU alone
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// Start on the lowest tier, and neither read nor write settings.toml
    #[arg(long)]
    safe_mode: bool,
    /// Read shaders and assets from this checkout; in a window, reload them as they change
    #[arg(long, value_name = "DIR", env = "NIGHTGLASS_SOURCE")]
    source: Option<PathBuf>,
}

impl CommonArgs {
    /// The `--set` flags that change a rule and not a setting.
    pub fn rule_overrides(&self) -> Vec<(String, String)> {
        self.overrides.iter().filter(|(key, _)| key.starts_with(RULE_PREFIX)).cloned().collect()
    }
}

impl From<CommonArgs> for LaunchOptions {
    fn from(
        CommonArgs { data_dir, size, overrides, seed, adapter, safe_mode, source }: CommonArgs,
    ) -> Self {
        let mut settings = Vec::new();
        if let Some(size) = size {
            settings.push(("display.resolution".to_owned(), size.to_string()));
        }
        if let Some(adapter) = &adapter {
            settings.push(("display.adapter".to_owned(), adapter.clone()));
        }
        let mut rules = GameRules::default();
        let mut overridden_rules = Vec::new();
        for (key, value) in overrides {
            // `parse_setting` has validated each pair, so one that is no rule is a setting.
            if rules.set(&key, &value).is_err() {
                settings.push((key, value));
            } else {
                overridden_rules.push(key);
            }
        }
        Self {
            mode: GameMode::Range,
            map: None,
            is_backdrop: false,
            world: None,
            saves_survival: false,
            rules,
            overridden_rules,
            multiplayer: Default::default(),
            seed: seed.unwrap_or_default(),
            size: size.and_then(|size| size.0).unwrap_or(DEFAULT_SIZE),
            adapter,
            data_dir,
            tier: None,
            safe_mode,
            overrides: settings,
            source,
            is_quiet: false,
        }
    }
}

/// The help for `--mode`, which lists whatever modes there are.
pub fn mode_help(default: &str) -> String {
    let modes = <GameMode as strum::VariantNames>::VARIANTS.join(", ");
    format!("What to play: {modes} [default: {default}, or with --world survival]")
}

pub fn parse_mode(word: &str) -> Result<GameMode> {
    text::parse_choice("mode", word)
}

pub fn parse_fps(word: &str) -> Result<f64> {
    text::parse_number("fps", word, 1.0..=10_000.0)
}

pub fn parse_setting(word: &str) -> Result<(String, String)> {
    let (key, value) =
        word.split_once('=').context("write it as KEY=VALUE, such as camera.fov=100")?;
    let key = key.trim().to_lowercase();
    let value = value.trim().to_owned();
    if key.starts_with(RULE_PREFIX) {
        GameRules::default().set(&key, &value)?;
    } else {
        Settings::default().set(&key, &value)?;
    }
    Ok((key, value))
}
