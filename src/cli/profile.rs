//! `nightglass profile`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use strum::VariantArray;

use super::compare::ProfileSubcommand;
use super::options::{CommonArgs, parse_setting};
use super::output::print_report;
use crate::app::profiling::{self, ProfileOptions, ProfileWorkload, SettingSweep, costs};
use crate::app::{LaunchOptions, print};
use crate::base::text;
use crate::settings::{NamedTier, QualityTier};

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct ProfileArgs {
    #[command(subcommand)]
    tool: Option<ProfileSubcommand>,
    /// range, scope-dual, scope-single, scope-overlay, night, storm, nightvision, island, base, horde, forest, scope-forest, walk or scope-hill; a list with commas; or all
    #[arg(long, value_name = "NAME", default_value = "range", value_parser = parse_scenarios)]
    scenario: CommaList<String>,
    /// Set the scene up with this script instead. Give the flag again for each further run
    #[arg(long, value_name = "FILE", conflicts_with = "scenario")]
    script: Vec<PathBuf>,
    /// Draw this glTF file alone instead, from a camera that makes one full turn. It too may be repeated
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scenario", "script"])]
    scene: Vec<PathBuf>,
    /// low, medium, high, ultra, a saved tier's name or a .toml file; a list with commas; or all [default: high]
    #[arg(long)]
    tier: Option<String>,
    /// Make a run with each of these values of a setting or a rule, in turns; may be repeated
    #[arg(long, value_name = "KEY=A,B", value_parser = parse_sweep)]
    sweep: Vec<SettingSweep>,
    /// Play each run in a copy of this world. The file itself is never changed
    #[arg(long, value_name = "FILE", conflicts_with = "scene")]
    world: Option<PathBuf>,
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
    #[arg(long, conflicts_with_all = ["script", "scene", "window", "out", "repeat", "sweep", "world"])]
    timing_cost: bool,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    common: CommonArgs,
}

/// A list in one flag's value. clap would take a bare `Vec` for a flag that repeats.
#[derive(Clone)]
pub struct CommaList<T>(pub Vec<T>);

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

/// Reads what `--tier` takes where it may be a list.
pub fn load_tiers(list: &str, launch: &LaunchOptions) -> Result<Vec<NamedTier>> {
    let built_in = QualityTier::VARIANTS.iter().copied().map(NamedTier::from).collect();
    let saved = launch.saved_tiers();
    let mut tiers = parse_list(list, built_in, |word| saved.load(word))?.0;
    // Runs are told apart by their tiers' names, so two files with one name keep their paths.
    let alike = |a: &NamedTier, b: &NamedTier| a.name == b.name && a.graphics != b.graphics;
    if tiers.iter().any(|a| tiers.iter().any(|b| alike(a, b))) {
        for (tier, word) in tiers.iter_mut().zip(list.split(',')) {
            tier.name = word.trim().replace(['/', '\\', ':'], "-");
        }
    }
    Ok(tiers)
}

fn parse_sweep(word: &str) -> Result<SettingSweep> {
    let (key, list) =
        word.split_once('=').context("write it as KEY=A,B, such as graphics.bloom=off,on")?;
    let mut sweep = SettingSweep { key: key.trim().to_lowercase(), values: Vec::new() };
    for value in list.split(',') {
        sweep.values.push(parse_setting(&format!("{key}={value}"))?.1);
    }
    Ok(sweep)
}

pub fn parse_scenarios(text: &str) -> Result<CommaList<String>> {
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
        let tiers = match &self.tier {
            Some(list) => load_tiers(list, &launch)?.into_iter().map(Some).collect(),
            None => vec![None],
        };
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
            sweeps: self.sweep,
            world: self.world,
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
    tiers: &[Option<NamedTier>],
    rounds: usize,
    json: bool,
) -> Result<()> {
    for name in scenarios {
        for tier in tiers {
            let cost = costs::measure_query_overhead(
                &LaunchOptions { tier: tier.clone(), ..launch.clone() },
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
