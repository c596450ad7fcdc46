use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};

use super::network::ProfileServer;
use crate::app::print;
use crate::base::text;
use crate::profile::{Comparison, Metric, Saved};

#[derive(Subcommand)]
pub enum ProfileTool {
    /// Compare two folders that `profile --out` wrote
    Compare(Compare),
    /// Time the server's tick under a crowd, and count what it sends
    Server(ProfileServer),
}

#[derive(Args)]
pub struct Compare {
    before_dir: PathBuf,
    after_dir: PathBuf,
    /// time, draws, triangles or pixels
    #[arg(long, default_value = "time", value_parser = |word: &str| text::choice::<Metric>("metric", word))]
    metric: Metric,
    /// Exit 1 if a run grew by more than this; for time, also by more than the spread of its repeats
    #[arg(long, value_name = "PERCENT", value_parser = |word: &str| text::number("PERCENT", word.trim_end_matches('%'), 0.0..=1e6))]
    fail_above: Option<f64>,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
}

impl ProfileTool {
    pub fn execute(self) -> Result<()> {
        match self {
            Self::Compare(compare) => compare.execute(),
            Self::Server(server) => server.execute(),
        }
    }
}

impl Compare {
    fn execute(self) -> Result<()> {
        let Self { before_dir, after_dir, metric, fail_above, json } = self;
        let comparison = Comparison::of(
            &Saved::read(&before_dir)?,
            &Saved::read(&after_dir)?,
            metric,
            fail_above,
        )?;
        if json { print(serde_json::to_string(&comparison)?) } else { print(&comparison) }?;
        let failures = comparison.failures();
        ensure!(failures.is_empty(), "{}", failures.join("; "));
        Ok(())
    }
}
