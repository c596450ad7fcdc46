//! `nightglass profile`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use strum::VariantArray;

use super::compare::ProfileSubcommand;
use super::options::{CommonArgs, parse_tier};
use super::output::print_report;
use crate::app::profiling::{self, ProfileOptions, ProfileWorkload, costs};
use crate::app::{LaunchOptions, print};
use crate::base::text;
use crate::settings::QualityTier;

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct ProfileArgs {
    #[command(subcommand)]
    tool: Option<ProfileSubcommand>,
    /// range, scope-dual, scope-single, scope-overlay, night, nightvision, island, base, horde, forest, scope-forest, walk or scope-hill; a list with commas; or all
    #[arg(long, value_name = "NAME", default_value = "range", value_parser = parse_scenarios)]
    scenario: CommaList<String>,
    /// Set the scene up with this script instead. Give the flag again for each further run
    #[arg(long, value_name = "FILE", conflicts_with = "scenario")]
    script: Vec<PathBuf>,
    /// Draw this glTF file alone instead, from a camera that makes one full turn. It too may be repeated
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scenario", "script"])]
    scene: Vec<PathBuf>,
    /// low, medium, high or ultra; a list with commas; or all [default: high]
    #[arg(long, value_parser = parse_tiers)]
    tier: Option<CommaList<QualityTier>>,
    /// Frames to time in each run, after warming up
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// How many times to make each run
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1_000))]
    repeat: u32,
    /// Make the runs take turns, a frame each, so that a noisy machine slows them all alike
    #[arg(long, conflicts_with = "window")]
    interleave: bool,
    /// Also write summary.json, frames.csv, trace.json, report.html and pictures into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Draw in a real window, where frames overlap as in play. Vsync is off unless it is --set
    #[arg(long)]
    window: bool,
    /// Instead, measure how much the GPU's queries lengthen a frame of the scenario
    #[arg(long, conflicts_with_all = ["script", "scene", "window", "out", "repeat"])]
    timing_cost: bool,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    common: CommonArgs,
}

/// A list in one flag's value. clap would take a bare `Vec` for a flag that repeats.
#[derive(Clone)]
struct CommaList<T>(Vec<T>);

fn parse_list<T>(
    text: &str,
    all: Vec<T>,
    parse: impl Fn(&str) -> Result<T>,
) -> Result<CommaList<T>> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(CommaList(all));
    }
    text.split(',').map(|word| parse(word.trim())).collect::<Result<_>>().map(CommaList)
}

fn parse_tiers(text: &str) -> Result<CommaList<QualityTier>> {
    parse_list(text, QualityTier::VARIANTS.into(), parse_tier)
}

fn parse_scenarios(text: &str) -> Result<CommaList<String>> {
    let known = profiling::scenario_names();
    parse_list(text, known.clone(), |word| {
        let found = known.iter().find(|name| name.eq_ignore_ascii_case(word));
        found.cloned().ok_or_else(|| text::unknown("scenario", word, &known))
    })
}

impl ProfileArgs {
    pub fn execute(self) -> Result<()> {
        if let Some(tool) = self.tool {
            return tool.execute();
        }
        let mut launch = LaunchOptions::from(self.common);
        let tiers: Vec<_> =
            self.tier.map_or(vec![None], |tiers| tiers.0.into_iter().map(Some).collect());
        if self.timing_cost {
            return print_query_overhead(
                &launch,
                &self.scenario.0,
                &tiers,
                self.frames as usize,
                self.json,
            );
        }
        launch.overrides.insert(0, ("display.vsync".to_owned(), "off".to_owned()));
        let subjects = if !self.script.is_empty() {
            self.script.into_iter().map(ProfileWorkload::Script).collect()
        } else if !self.scene.is_empty() {
            self.scene.into_iter().map(ProfileWorkload::Scene).collect()
        } else {
            self.scenario.0.into_iter().map(ProfileWorkload::Scenario).collect()
        };
        let options = ProfileOptions {
            subjects,
            tiers,
            in_window: self.window,
            interleaves: self.interleave,
            frames: self.frames as usize,
            repeats: self.repeat as usize,
            out: self.out,
        };
        let summary = profiling::profile(&launch, &options)?;
        print_report(&summary, self.json)
    }
}

/// Prints a line for each scenario and tier.
fn print_query_overhead(
    launch: &LaunchOptions,
    scenarios: &[String],
    tiers: &[Option<QualityTier>],
    rounds: usize,
    json: bool,
) -> Result<()> {
    for name in scenarios {
        for &tier in tiers {
            let cost = costs::measure_query_overhead(
                &LaunchOptions { tier, ..launch.clone() },
                name,
                rounds,
            )?;
            if json {
                print(serde_json::to_string(&cost)?)?;
            } else {
                print(format_args!(
                    "{name}: timestamps add {:+.2}% to a frame, and with shader counts {:+.2}%",
                    cost.timestamps, cost.timestamps_and_counts
                ))?;
            }
        }
    }
    Ok(())
}
