//! `nightglass ballistics`: flies the game's own bullet, and prints its trajectory.

use std::fmt;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args};
use serde::Serialize;

use super::options::CommonArgs;
use super::output::print_report;
use crate::app::LaunchOptions;
use crate::base::text::parse_number;
use crate::content::{DragFunction, RoundDef};
use crate::sim::ballistics::{SIGHT_HEIGHT, TrajectoryRow, TrajectoryTable, zero_angle};

/// The table has a row for each 100 m to 800.
const ROWS: usize = 8;

#[derive(Args)]
#[command(group(ArgGroup::new("load").required(true).args(["gun", "drag"])))]
#[command(allow_negative_numbers = true)]
pub struct BallisticsArgs {
    /// The gun whose rounds to fly, such as bolt_rifle
    #[arg(long, value_name = "ID", conflicts_with_all = ["bc", "muzzle"])]
    gun: Option<String>,
    /// The drag function of a load of your own
    #[arg(long, value_name = "G1|G7", requires_all = ["bc", "muzzle"], value_parser = parse_drag)]
    drag: Option<DragFunction>,
    /// Its ballistic coefficient, in pounds a square inch
    #[arg(long, value_name = "N", value_parser = within(RoundDef::COEFFICIENTS))]
    bc: Option<f32>,
    /// Its muzzle speed, in metres a second
    #[arg(long, value_name = "N", value_parser = within(RoundDef::MUZZLE_SPEEDS))]
    muzzle: Option<f32>,
    /// The distance at which the bullet crosses the line of sight
    #[arg(long, value_name = "METRES", default_value_t = 100.0, value_parser = within(1.0..=5000.0))]
    zero: f32,
    /// How far the line of sight is above the bore
    #[arg(long, value_name = "METRES", default_value_t = SIGHT_HEIGHT, value_parser = within(0.0..=1.0))]
    sight_height: f32,
    /// The wind from the left, in metres a second
    #[arg(long, value_name = "SPEED", default_value_t = 4.0, value_parser = within(-100.0..=100.0))]
    wind: f32,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    common: CommonArgs,
}

fn parse_drag(word: &str) -> Result<DragFunction> {
    word.parse().ok().context("the drag functions are G1 and G7")
}

fn within(range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32> + Clone {
    move |word| parse_number("the value", word, range.clone())
}

#[derive(Serialize)]
struct BallisticsReport {
    drag_model: String,
    bc_lb_per_in2: f32,
    muzzle_m_s: f32,
    zero_m: f32,
    zero_angle_mrad: f32,
    rows: Vec<TrajectoryRow>,
}

impl BallisticsArgs {
    pub fn execute(self) -> Result<()> {
        let round = match (self.drag, self.bc, self.muzzle) {
            (Some(drag), Some(bc), Some(muzzle_speed)) => RoundDef { drag, bc, muzzle_speed },
            _ => round_of_gun(self.gun.as_deref().unwrap_or_default(), self.common)?,
        };
        let angle = zero_angle(round, self.zero, self.sight_height).with_context(|| {
            format!("this load never reaches {} m; give a nearer --zero", self.zero)
        })?;
        let table = TrajectoryTable::new(round, angle, self.sight_height, self.wind);
        let report = BallisticsReport {
            drag_model: round.drag.to_string(),
            bc_lb_per_in2: round.bc,
            muzzle_m_s: round.muzzle_speed,
            zero_m: self.zero,
            zero_angle_mrad: 1000.0 * angle,
            rows: table.take(ROWS).collect(),
        };
        ensure!(!report.rows.is_empty(), "this load never reaches 100 m");
        print_report(&report, self.json)
    }
}

fn round_of_gun(id: &str, common: CommonArgs) -> Result<RoundDef> {
    let content = LaunchOptions::from(common).load_content()?;
    let item = content.item_named(id)?;
    Ok(item.gun.as_ref().with_context(|| format!("`{}` is not a gun", item.id))?.round)
}

impl fmt::Display for BallisticsReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { drag_model, bc_lb_per_in2, muzzle_m_s, zero_m, .. } = self;
        writeln!(out, "{drag_model} {bc_lb_per_in2} at {muzzle_m_s:.0} m/s, zeroed at {zero_m} m")?;
        write!(out, "range m   time s  speed m/s   drop m  drift m   path m  hold mrad")?;
        for row in &self.rows {
            write!(out, "\n{:7} {:8.3} {:10.1}", row.range_m, row.time_s, row.speed_m_s)?;
            // Adding zero turns the −0 that rounding leaves at the zero into 0.
            let [path, hold] = [row.path_m, row.hold_mrad].map(|it| (it * 1e3).round() / 1e3 + 0.0);
            write!(out, " {:8.3} {:8.3} {path:8.3} {hold:10.2}", row.drop_m, row.wind_drift_m)?;
        }
        Ok(())
    }
}
