//! `nightglass run`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::network::{JoinArgs, LinkConditionArgs};
use super::options::{CommonArgs, parse_fps};
use crate::app::{self, ConsoleScript, LaunchOptions, MultiplayerOptions, WorldFileOptions};

#[derive(Args)]
pub struct RunArgs {
    /// The script, or - for standard input
    script: PathBuf,
    /// Frames a second of the virtual clock
    #[arg(long, default_value_t = app::DEFAULT_FPS, value_parser = parse_fps)]
    fps: f64,
    /// Go on with the world in this file, or make it, and save it
    #[arg(long, value_name = "FILE", conflicts_with = "connect")]
    world: Option<PathBuf>,
    /// low, medium, high, ultra, a saved tier's name or a .toml file [default: high]
    #[arg(long)]
    tier: Option<String>,
    #[command(flatten)]
    join: JoinArgs,
    #[command(flatten)]
    link: LinkConditionArgs,
    #[command(flatten)]
    common: CommonArgs,
}

impl RunArgs {
    pub fn execute(self) -> Result<()> {
        let multiplayer = MultiplayerOptions { conditions: self.link.into(), ..self.join.into() };
        let world = self.world.map(|path| WorldFileOptions {
            path,
            resumes_last_mode: true,
            waits_for_disk: true,
        });
        let launch = LaunchOptions { multiplayer, world, ..self.common.into() }
            .with_tier(self.tier.as_deref())?;
        app::run(&launch, ConsoleScript::open(&self.script)?, self.fps)
    }
}
