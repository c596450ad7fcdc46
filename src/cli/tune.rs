//! `nightglass tune`.

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;

use super::options::{CommonArgs, parse_fps};
use super::output::print_report;
use crate::app::profiling::costs;
use crate::app::profiling::tuning::{self, GraphicsTuningResult};
use crate::app::{LaunchOptions, TaskProgress, print};
use crate::content::StringTable;
use crate::settings::{GraphicsSettings, QualityTier, Settings};

#[derive(Args)]
pub struct TuneArgs {
    /// The frame rate that 95% of frames must reach
    #[arg(long, value_name = "N", value_parser = parse_fps, required_unless_present = "costs")]
    target_fps: Option<f64>,
    /// Instead, measure what each value of each graphics option costs
    #[arg(long, conflicts_with_all = ["target_fps", "write"])]
    costs: bool,
    /// Save the result in settings.toml, if it holds the target
    #[arg(long)]
    write: bool,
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
        let Some(target) = self.target_fps else {
            let costs = costs::measure_option_costs(&launch, settings.graphics, &progress)?;
            return print_report(&costs, self.json);
        };
        let tuned = tuning::tune(&launch, (1000.0 / target) as f32, None, &progress)?;
        if self.json {
            print(as_json(&tuned, target))?;
        } else {
            print(as_text(&tuned, launch.size))?;
        }
        ensure!(
            tuned.meets_budget,
            "no settings hold {target} fps here; try a lower target or a smaller --size"
        );
        if self.write { save(&launch, tuned.graphics) } else { Ok(()) }
    }
}

/// Describes each option in which `graphics` falls short of `ultra`.
fn given_up(graphics: GraphicsSettings) -> Vec<String> {
    graphics
        .differences_from_ultra()
        .map(|(key, chosen, best)| format!("{key}: {chosen} instead of {best}"))
        .collect()
}

fn as_json(
    GraphicsTuningResult { graphics, trial, meets_budget }: &GraphicsTuningResult,
    target_fps: f64,
) -> serde_json::Value {
    let settings: serde_json::Map<_, _> =
        graphics.values().map(|(key, value)| (key.to_owned(), json!(value))).collect();
    json!({ "target_fps": target_fps, "holds": meets_budget, "settings": settings, "hardest": trial, "given_up": given_up(*graphics) })
}

fn as_text(
    GraphicsTuningResult { graphics, trial, meets_budget }: &GraphicsTuningResult,
    [width, height]: [u32; 2],
) -> String {
    let given_up: String = given_up(*graphics).iter().map(|line| format!("\n  {line}")).collect();
    format!(
        "{} at {width}x{height}: {}\nIn a fresh run of `{}`, 95% of frames reached {:.1} fps.\nGiven up, against ultra:{}",
        if *meets_budget { "Chosen" } else { "The fastest settings" },
        tuning::describe(*graphics),
        trial.case,
        1000.0 / trial.p95_ms,
        if given_up.is_empty() { " nothing" } else { &given_up },
    )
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
