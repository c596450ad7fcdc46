use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::{Common, parse_tier};
use crate::app::{Launch, Script, window};
use crate::base::text;
use crate::settings::Tier;
use crate::sim::Mode;

#[derive(Args)]
pub struct Play {
    /// What to play: range, or survival on the island [default: range]
    #[arg(long, value_parser = |word: &str| text::choice::<Mode>("mode", word))]
    mode: Option<Mode>,
    /// Console commands to run while playing, or - for standard input
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// low, medium, high or ultra [default: as last chosen, or by the adapter]
    #[arg(long, value_parser = parse_tier)]
    tier: Option<Tier>,
    #[command(flatten)]
    common: Common,
}

impl Play {
    pub fn execute(self) -> Result<()> {
        self.start(false)
    }

    /// With no command, it opens the main menu unless it is told what to play.
    pub fn execute_bare(self) -> Result<()> {
        let at_title = self.mode.is_none();
        self.start(at_title)
    }

    fn start(self, at_title: bool) -> Result<()> {
        let mode = self.mode.unwrap_or(if at_title { Mode::Survival } else { Mode::Range });
        let launch = Launch { mode, tier: self.tier, ..self.common.into() }.with_data_dir();
        let script = self.script.as_deref().map(Script::open).transpose()?;
        window::play(launch, window::Start { at_title, script })
    }
}
