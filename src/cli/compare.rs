//! The subcommands of `nightglass profile`, which need no GPU.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};

use super::load_testing::ProfileServerArgs;
use super::output::print_report;
use crate::base::text;
use crate::profile::{ProfileComparison, ProfileMetric, SavedProfile};

#[derive(Subcommand)]
pub enum ProfileSubcommand {
    /// Compare two folders that `profile --out` wrote
    Compare(ProfileCompareArgs),
    /// Time the server's tick under a crowd, and count what it sends
    Server(ProfileServerArgs),
}

#[derive(Args)]
pub struct ProfileCompareArgs {
    before_dir: PathBuf,
    after_dir: PathBuf,
    /// time, draws, triangles or pixels
    #[arg(long, default_value = "time", value_parser = |word: &str| text::parse_choice::<ProfileMetric>("metric", word))]
    metric: ProfileMetric,
    /// Exit 1 if a run grew by more than this; for time, also by more than the spread of its repeats
    #[arg(long, value_name = "PERCENT", value_parser = |word: &str| text::parse_number("PERCENT", word.trim_end_matches('%'), 0.0..=1e6))]
    fail_above: Option<f64>,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
}

impl ProfileSubcommand {
    pub fn execute(self) -> Result<()> {
        match self {
            Self::Compare(compare) => compare.execute(),
            Self::Server(server) => server.execute(),
        }
    }
}

impl ProfileCompareArgs {
    fn execute(self) -> Result<()> {
        let Self { before_dir, after_dir, metric, fail_above, json } = self;
        let comparison = ProfileComparison::new(
            &SavedProfile::read(&before_dir)?,
            &SavedProfile::read(&after_dir)?,
            metric,
            fail_above,
        )?;
        print_report(&comparison, json)?;
        let failures = comparison.failures();
        ensure!(failures.is_empty(), "{}", failures.join("; "));
        Ok(())
    }
}
