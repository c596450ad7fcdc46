//! The subcommands of `nightglass profile`, which need no GPU.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};

use super::load_testing::ProfileServerArgs;
use super::output::print_report;
use crate::base::{disk, text};
use crate::profile::{ComparisonOptions, ProfileComparison, ProfileMetric, SavedProfile};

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
    #[arg(required_unless_present = "tiers")]
    after_dir: Option<PathBuf>,
    /// time, p99, draws, triangles, pixels, fragments or picture
    #[arg(long, default_value = "time", value_parser = |word: &str| text::parse_choice::<ProfileMetric>("metric", word))]
    metric: ProfileMetric,
    /// Take this pass in place of the total
    #[arg(long, value_name = "NAME")]
    pass: Option<String>,
    /// Set the runs on one tier against those on another. One folder may hold both
    #[arg(long, value_name = "A,B", value_parser = parse_tier_pair)]
    tiers: Option<[String; 2]>,
    /// Exit 1 if a run is missing, or grew by more than this; for a time, also by more than its spread
    #[arg(long, value_name = "PERCENT", value_parser = |word: &str| text::parse_number("PERCENT", word.trim_end_matches('%'), 0.0..=1e6))]
    fail_above: Option<f64>,
    /// Also write a report with both sides' runs to this HTML file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
}

fn parse_tier_pair(text: &str) -> Result<[String; 2]> {
    let (before, after) = text.split_once(',').context("name two tiers, such as low,high")?;
    Ok([before, after].map(|name| name.trim().to_owned()))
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
        let Self { before_dir, after_dir, metric, pass, tiers, fail_above, report, json } = self;
        let options = ComparisonOptions { metric, pass, tiers, fail_above };
        let before = SavedProfile::read(&before_dir)?;
        let after = SavedProfile::read(after_dir.as_ref().unwrap_or(&before_dir))?;
        let comparison = ProfileComparison::new([&before, &after], &options)?;
        if let Some(path) = report {
            disk::write(&path, ProfileComparison::report([&before, &after], &options)?)?;
        }
        print_report(&comparison, json)?;
        let failures = comparison.failures();
        ensure!(failures.is_empty(), "{}", failures.join("; "));
        Ok(())
    }
}
