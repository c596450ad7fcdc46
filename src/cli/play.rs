//! `nightglass play`, and `nightglass` with no command.

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::network::JoinArgs;
use super::options::{CommonArgs, mode_help, parse_mode};
use crate::app::{ConsoleScript, LaunchOptions, MultiplayerOptions, WorldFileOptions, window};
use crate::net::parse_bind;
use crate::sim::GameMode;

#[derive(Args)]
pub struct PlayArgs {
    #[arg(long, help = mode_help("range"), value_parser = parse_mode, conflicts_with = "connect")]
    mode: Option<GameMode>,
    /// Play it on this map, such as one from a mod [default: the mode's own]
    #[arg(long, value_name = "ID", conflicts_with = "connect")]
    map: Option<String>,
    /// Go on with the world in this file, or make it, and save it
    #[arg(long, value_name = "FILE", conflicts_with = "connect")]
    world: Option<PathBuf>,
    /// Do not save survival, which otherwise goes in the data folder's worlds/survival.world
    #[arg(long, conflicts_with = "world")]
    no_save: bool,
    /// Let others join
    #[arg(long, conflicts_with = "connect")]
    host: bool,
    /// Where to listen when hosting; port 0 picks a free one [default: 0.0.0.0:27400]
    #[arg(long, value_name = "ADDR", value_parser = parse_bind)]
    bind: Option<SocketAddr>,
    /// Console commands to run while playing, or - for standard input
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// low, medium, high, ultra, a saved tier's name or a .toml file [default: as last chosen, or by the adapter]
    #[arg(long)]
    tier: Option<String>,
    #[command(flatten)]
    join: JoinArgs,
    #[command(flatten)]
    common: CommonArgs,
}

impl PlayArgs {
    pub fn execute(self) -> Result<()> {
        self.start(false)
    }

    /// Opens the main menu, unless the flags say what to play.
    pub fn execute_without_subcommand(self) -> Result<()> {
        let at_title = self.mode.is_none()
            && self.map.is_none()
            && self.world.is_none()
            && !self.host
            && self.join.connect.is_none();
        self.start(at_title)
    }

    fn start(self, at_title: bool) -> Result<()> {
        let mode = self.mode.unwrap_or(if at_title || self.world.is_some() {
            GameMode::Survival
        } else {
            GameMode::Range
        });
        let world = self.world.map(|path| WorldFileOptions {
            path,
            resumes_last_mode: self.mode.is_none(),
            waits_for_disk: false,
        });
        let multiplayer = MultiplayerOptions { bind: self.bind, ..self.join.into() };
        let launch = LaunchOptions {
            mode,
            map: self.map,
            is_backdrop: at_title,
            world,
            saves_survival: !self.no_save,
            multiplayer,
            ..self.common.into()
        }
        .with_tier(self.tier.as_deref())?
        .with_default_data_dir();
        let script = self.script.as_deref().map(ConsoleScript::open).transpose()?;
        window::play(
            launch,
            window::WindowStartOptions { at_title, hosts: self.host, script, notice: None },
        )
    }
}
