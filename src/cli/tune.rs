//! `nightglass tune`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;

use super::options::{CommonArgs, parse_fps};
use super::output::print_report;
use super::profile::{CommaList, load_tiers, parse_scenarios};
use crate::app::launch::saved_tiers::SavedTiers;
use crate::app::profiling::tuning::{
    self, GraphicsTuningResult, TUNING_SCENARIOS, TierRating, TuningOptions, TuningWorkload,
};
use crate::app::profiling::{costs, read_script};
use crate::app::{LaunchOptions, TaskProgress, print};
use crate::content::StringTable;
use crate::settings::{GraphicsSettings, QualityTier, Settings};

#[derive(Args)]
pub struct TuneArgs {
    /// The frame rate that 95% of frames must reach
    #[arg(long, value_name = "N", value_parser = parse_fps, required_unless_present_any = ["costs", "rate"])]
    target_fps: Option<f64>,
    /// The scenarios to measure in, as for `profile` [default: walk,scope-hill,base,horde]
    #[arg(long, value_name = "NAME", value_parser = parse_scenarios)]
    scenario: Option<CommaList<String>>,
    /// Measure in the scene that this script sets up instead; may be repeated
    #[arg(long, value_name = "FILE", conflicts_with = "scenario")]
    script: Vec<PathBuf>,
    /// Instead, measure what each value of each graphics option costs
    #[arg(long, conflicts_with_all = ["target_fps", "write", "save_tier", "scenario", "script"])]
    costs: bool,
    /// Instead, say how these tiers look and play: a list with commas, or all
    #[arg(long, value_name = "TIERS", conflicts_with_all = ["target_fps", "write", "save_tier", "costs"])]
    rate: Option<String>,
    /// Save the result in settings.toml, if it holds the target
    #[arg(long)]
    write: bool,
    /// Save the result as a tier with this name or as this .toml file, if it holds the target
    #[arg(long, value_name = "TIER", value_parser = |word: &str| SavedTiers::check_target(word).map(|()| word.to_owned()))]
    save_tier: Option<String>,
    /// Print JSON instead of words
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    common: CommonArgs,
}

impl TuneArgs {
    pub fn execute(self) -> Result<()> {
        let launch = LaunchOptions::from(self.common).with_default_data_dir();
        let settings = launch.read_settings(QualityTier::High)?.0;
        let size = settings.display.output.resolution.0.unwrap_or(launch.size);
        let launch = LaunchOptions { size, ..launch };
        let progress = TaskProgress::default();
        let workloads = load_workloads(self.scenario, &self.script, &launch)?;
        if let Some(list) = &self.rate {
            let ratings = tuning::rate_tiers(&launch, workloads, &load_tiers(list, &launch)?)?;
            return print_ratings(&ratings, self.json);
        }
        let Some(target) = self.target_fps else {
            let costs = costs::measure_option_costs(&launch, settings.graphics, &progress)?;
            return print_report(&costs, self.json);
        };
        let options =
            TuningOptions { workloads, budget_ms: (1000.0 / target) as f32, time_limit: None };
        let tuned = tuning::tune(&launch, &options, &progress)?;
        if self.json {
            print(as_json(&tuned, target))?;
        } else {
            print(as_text(&tuned, launch.size))?;
        }
        ensure!(
            tuned.meets_budget,
            "no settings hold {target} fps here; try a lower target or a smaller --size"
        );
        if let Some(word) = &self.save_tier {
            let path = launch.saved_tiers().save(word, tuned.graphics)?;
            tracing::info!("saved in {}", path.display());
        }
        if self.write { save(&launch, tuned.graphics) } else { Ok(()) }
    }
}

fn load_workloads(
    scenarios: Option<CommaList<String>>,
    scripts: &[PathBuf],
    launch: &LaunchOptions,
) -> Result<Vec<TuningWorkload>> {
    match scenarios {
        Some(CommaList(names)) => tuning::scenario_workloads(launch, &names),
        None if scripts.is_empty() => tuning::scenario_workloads(launch, &TUNING_SCENARIOS),
        None => scripts
            .iter()
            .map(|path| Ok((path.display().to_string(), read_script(path)?)))
            .collect(),
    }
}

fn print_ratings(ratings: &[TierRating], as_json: bool) -> Result<()> {
    if as_json {
        return print(serde_json::to_string(&json!({ "tiers": ratings }))?);
    }
    print(format_args!("{:<24}{:>10}{:>10}  hardest scene", "tier", "error", "p95 ms"))?;
    for TierRating { tier, error, hardest } in ratings {
        print(format_args!("{tier:<24}{error:>10.4}{:>10.2}  {}", hardest.p95_ms, hardest.case))?;
    }
    Ok(())
}

/// Describes each option in which `graphics` falls short of `ultra`.
fn given_up(graphics: GraphicsSettings) -> Vec<String> {
    graphics
        .differences_from_ultra()
        .map(|(key, chosen, best)| format!("{key}: {chosen} instead of {best}"))
        .collect()
}

fn as_json(tuned: &GraphicsTuningResult, target_fps: f64) -> serde_json::Value {
    let settings: serde_json::Map<_, _> =
        tuned.graphics.values().map(|(key, value)| (key.to_owned(), json!(value))).collect();
    json!({
        "target_fps": target_fps,
        "holds": tuned.meets_budget,
        "settings": settings,
        "hardest": tuned.hardest,
        "given_up": given_up(tuned.graphics),
        "error": tuned.error,
        "trials": tuned.trials,
        "noise": tuned.noise,
        "noisy": tuned.is_noisy(),
    })
}

fn as_text(tuned: &GraphicsTuningResult, [width, height]: [u32; 2]) -> String {
    let heading = if tuned.meets_budget { "Chosen" } else { "The fastest settings" };
    let mut lines = vec![
        format!("{heading} at {width}x{height}: {}", tuning::describe(tuned.graphics)),
        format!(
            "In real play of `{}`, the hardest scene, 95% of frames reached {:.1} fps.",
            tuned.hardest.case,
            1000.0 / tuned.hardest.p95_ms
        ),
    ];
    if let Some(error) = tuned.error {
        let trials = tuned.trials;
        lines
            .push(format!("Its error against the reference is {error:.4}, after {trials} trials."));
    }
    if tuned.is_noisy() {
        lines.push(format!(
            "The machine was too noisy to trust this: the same frames differed by {:.0}% when timed again. \
             Close other programs, and tune again.",
            100.0 * tuned.noise
        ));
    }
    let given_up = given_up(tuned.graphics);
    lines.push(format!(
        "Given up, against ultra:{}",
        if given_up.is_empty() { " nothing" } else { "" }
    ));
    lines.extend(given_up.iter().map(|line| format!("  {line}")));
    lines.join("\n")
}

fn save(launch: &LaunchOptions, graphics: GraphicsSettings) -> Result<()> {
    let file =
        launch.settings_file().context("there is no data folder; name one with --data-dir")?;
    let settings = Settings { graphics, ..Settings::for_tier(graphics.tier) };
    let language = StringTable::default();
    file.save(&settings, graphics.keys_to_save().map(|key| (key, language.setting_help(key))))?;
    tracing::info!("saved in settings.toml");
    Ok(())
}
