//! The flags that every command takes.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use crate::app::Launch;
use crate::base::text;
use crate::settings::{Settings, Tier};
use crate::sim::Mode;

/// The largest texture that every adapter offers.
const LONGEST_SIDE: u32 = 8192;
const SHORTEST_SIDE: u32 = 16;

#[derive(Args)]
pub struct Common {
    /// The folder that holds settings.toml and screenshots
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: [u32; 2],
    /// Change a setting for this run only; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parse_setting)]
    overrides: Vec<(String, String)>,
    /// Decides where hills, trees and rocks are
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Use the graphics adapter whose name contains this
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// Start on the lowest tier, and neither read nor write settings.toml
    #[arg(long)]
    safe_mode: bool,
    /// Read shaders and assets from this checkout; in a window, reload them as they change
    #[arg(long, value_name = "DIR", env = "NIGHTGLASS_SOURCE")]
    source: Option<PathBuf>,
}

impl From<Common> for Launch {
    fn from(
        Common { data_dir, size, overrides, seed, adapter, safe_mode, source }: Common,
    ) -> Self {
        Self {
            mode: Mode::Range,
            seed,
            size,
            adapter,
            data_dir,
            tier: None,
            safe_mode,
            overrides,
            source,
        }
    }
}

pub fn parse_tier(word: &str) -> Result<Tier> {
    text::choice("tier", word)
}

pub fn parse_fps(word: &str) -> Result<f64> {
    text::number("fps", word, 1.0..=10_000.0)
}

fn parse_size(word: &str) -> Result<[u32; 2]> {
    let (width, height) =
        word.split_once(['x', 'X', '×']).context("write it as WxH, such as 1280x720")?;
    let side = |noun: &str, word: &str| text::number(noun, word, SHORTEST_SIDE..=LONGEST_SIDE);
    Ok([side("the width", width)?, side("the height", height)?])
}

fn parse_setting(word: &str) -> Result<(String, String)> {
    let (key, value) =
        word.split_once('=').context("write it as KEY=VALUE, such as camera.fov=100")?;
    let (key, value) = (key.trim().to_lowercase(), value.trim().to_owned());
    Settings::on_tier(Tier::High).set(&key, &value)?;
    Ok((key, value))
}
