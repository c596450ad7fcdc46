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
    /// What to play: range, or survival on the island
    #[arg(long, default_value = "range", value_parser = |word: &str| text::choice::<Mode>("mode", word))]
    mode: Mode,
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
        let launch =
            Launch { mode: self.mode, tier: self.tier, ..self.common.into() }.with_data_dir();
        window::play(launch, self.script.as_deref().map(Script::open).transpose()?)
    }
}
