//! `nightglass serve`.

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::network::PasswordArgs;
use super::options::{CommonArgs, mode_help, parse_mode};
use crate::app::dedicated::{self, DedicatedServerOptions};
use crate::app::{LaunchOptions, MultiplayerOptions};
use crate::base::PlayerId;
use crate::net::parse_bind;
use crate::sim::GameMode;

#[derive(Args)]
pub struct ServeArgs {
    /// The configuration [default: server.toml in the data folder, which the first start writes]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Play on this map, such as one from a mod [default: the mode's own]
    #[arg(long, value_name = "ID")]
    map: Option<String>,
    #[arg(long, help = mode_help("skirmish"), value_parser = parse_mode)]
    mode: Option<GameMode>,
    /// Go on with the world in this file, or make it, and save it
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// The same, but only if the configuration names no world
    #[arg(long, value_name = "FILE")]
    default_world: Option<PathBuf>,
    /// Save nothing. Survival otherwise goes in the data folder's worlds/survival.world, unless a world is named
    #[arg(long, conflicts_with = "world")]
    no_save: bool,
    /// Where to listen; port 0 picks a free one [default: 0.0.0.0:27400]
    #[arg(long, value_name = "ADDR", value_parser = parse_bind)]
    bind: Option<SocketAddr>,
    #[command(flatten)]
    password: PasswordArgs,
    /// Make the player with this id an admin; may be repeated. The log shows each player's as they join
    #[arg(long, value_name = "ID")]
    admin: Vec<u64>,
    #[command(flatten)]
    common: CommonArgs,
}

impl ServeArgs {
    pub fn execute(self) -> Result<()> {
        let multiplayer = MultiplayerOptions {
            bind: self.bind,
            password: self.password.resolve(),
            ..MultiplayerOptions::default()
        };
        let admins = self.admin.into_iter().map(PlayerId).collect();
        let options = DedicatedServerOptions {
            config: self.config,
            mode: self.mode,
            world: self.world,
            default_world: self.default_world,
            seed: self.common.seed,
            admins,
            rules: self.common.rule_overrides(),
        };
        let launch = LaunchOptions {
            map: self.map,
            saves_survival: !self.no_save,
            multiplayer,
            ..self.common.into()
        };
        dedicated::serve(launch.with_default_data_dir(), &options)
    }
}
