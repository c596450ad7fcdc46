//! Measuring what each graphics option costs, and what the GPU's timing queries cost.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use super::progress::TaskProgress;
use super::scenarios::{self, start_scenario};
use super::scripted_game::ScriptedGame;
use super::target::ProfileFrameSource;
use crate::app::LaunchOptions;

use crate::profile::{FrameSample, GraphicsOptionCosts, Percentiles};
use crate::render::GpuQueryLevel;
use crate::settings::{GraphicsSettings, ScopeMode, Settings};

/// Each value is timed for this long, within this many frames, after one that warms up.
const TIME_PER_VALUE: Duration = Duration::from_millis(200);
const FRAMES_PER_VALUE: std::ops::RangeInclusive<usize> = 3..=60;

/// The name prefixes of the passes that `key` can change. Leaving out the other passes leaves out their noise.
fn passes_changed_by(key: &str) -> &'static [&'static str] {
    match key {
        "graphics.scope_quality" => &["scope"],
        "graphics.bloom" => &["bloom", "tonemap"],
        "graphics.shafts" => &["shafts"],
        "graphics.rain" => &["rain"],
        _ => &[""],
    }
}

/// Returns the script of a scene in which `key` has something to draw.
fn scene_for(key: &str) -> &'static str {
    match key {
        "graphics.scope_mode" | "graphics.scope_quality" => "scripts/scenarios/scope-forest.txt",
        "graphics.lamp_shadows" => "scripts/costs/headlamp.txt",
        "graphics.indoor_light" => "scripts/costs/room.txt",
        "graphics.clouds" | "graphics.shafts" | "graphics.water" => "scripts/costs/shore.txt",
        "graphics.rain" => "scripts/scenarios/storm.txt",
        _ => "scripts/scenarios/forest.txt",
    }
}

/// Times each value of each option in its scene, with the other options as `graphics` has them.
pub fn measure_option_costs(
    launch: &LaunchOptions,
    graphics: GraphicsSettings,
    progress: &TaskProgress,
) -> Result<GraphicsOptionCosts> {
    let mut costs = GraphicsOptionCosts::default();
    let mut last: Option<(&str, ScriptedGame)> = None;
    let options: Vec<_> = graphics.values().collect();
    for (index, (key, current)) in options.iter().enumerate() {
        let path = scene_for(key);
        let script = launch.assets().read_text(path)?;
        let scene = match last.take() {
            Some((same, scene)) if same == path => scene,
            Some((_, other)) => scenarios::restart(other.game, launch, path, &script)?,
            None => scenarios::start_with_script(launch, path, &script)?,
        };
        let (_, scene) = last.insert((path, scene));
        let base = match *key {
            "graphics.scope_quality" => {
                GraphicsSettings { scope_mode: ScopeMode::Dual, ..graphics }
            }
            _ => graphics,
        };
        let mut values = Settings::menu_steps(key);
        let mut measured = Vec::new();
        let current = current.to_string();
        if !values.contains(&current) {
            values.push(current);
        }
        for value in &values {
            let done = index as f32 + measured.len() as f32 / values.len() as f32;
            progress.set_fraction(done / options.len() as f32);
            scene.game.session.settings.graphics = base.with(key, value)?;
            measured.push((value.clone(), median_ms(scene, passes_changed_by(key), progress)?));
        }
        costs.add(key, measured);
    }
    Ok(costs)
}

/// The median GPU time of `passes`, or of the whole frame if the adapter has no timestamps.
fn median_ms(scene: &mut ScriptedGame, passes: &[&str], progress: &TaskProgress) -> Result<f32> {
    let cost = |frame: FrameSample| {
        if frame.gpu_ms.is_none() {
            return frame.frame_ms;
        }
        let is_counted = |name: &str| passes.iter().any(|prefix| name.starts_with(prefix));
        frame
            .passes
            .iter()
            .filter(|pass| is_counted(pass.name))
            .filter_map(|pass| pass.gpu_ms)
            .sum()
    };
    scene.time_frame(0.0)?;
    let started = Instant::now();
    let mut times = Vec::new();
    while times.len() < *FRAMES_PER_VALUE.start()
        || (times.len() < *FRAMES_PER_VALUE.end() && started.elapsed() < TIME_PER_VALUE)
    {
        progress.ensure_not_cancelled()?;
        times.push(cost(scene.time_frame(0.0)?));
    }
    Ok(Percentiles::of(times).map_or(0.0, |times| times.p50))
}

/// How much longer a frame takes than with no queries, as a percentage.
#[derive(Serialize)]
pub struct GpuQueryOverhead {
    pub timestamps: f32,
    pub timestamps_and_counts: f32,
}

/// Draws the same frame with each kind of query in turn, and takes the median of the ratios between
/// neighbours, so that a slow spell of the machine cancels out.
pub fn measure_query_overhead(
    launch: &LaunchOptions,
    scenario: &str,
    rounds: usize,
) -> Result<GpuQueryOverhead> {
    const LEVELS: [GpuQueryLevel; 3] =
        [GpuQueryLevel::Off, GpuQueryLevel::Times, GpuQueryLevel::TimesAndCounts];
    let mut scene = start_scenario(launch, scenario)?;
    let mut round = |number: usize| -> Result<[f32; 3]> {
        let mut times = [0.0; LEVELS.len()];
        for level in (0..LEVELS.len()).map(|turn| (number + turn) % LEVELS.len()) {
            times[level] = scene.draw_still(LEVELS[level])?.frame_ms;
        }
        Ok(times)
    };
    round(0)?;
    let rounds = (0..rounds).map(round).collect::<Result<Vec<_>>>()?;
    let percent = |level: usize| {
        let ratios = Percentiles::of(rounds.iter().map(|times| times[level] / times[0]));
        ratios.map_or(0.0, |ratios| (ratios.p50 - 1.0) * 100.0)
    };
    Ok(GpuQueryOverhead { timestamps: percent(1), timestamps_and_counts: percent(2) })
}
