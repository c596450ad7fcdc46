//! Measuring what each graphics option costs, and what the measuring itself does.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use super::game::Game;
use super::profiling::{self, Timed};
use super::{Launch, Progress};
use crate::profile::{Costs, FrameSample, Spread};
use crate::render::Scrutiny;
use crate::settings::{Graphics, ScopeMode, Settings};

/// Each value is timed for this long, within this many frames, after one that warms up.
const TIME_EACH: Duration = Duration::from_millis(200);
const FRAMES: std::ops::RangeInclusive<usize> = 3..=60;

/// The start of the name of every pass that `key` can change. Leaving out the rest leaves out their noise.
fn passes_changed_by(key: &str) -> &'static [&'static str] {
    match key {
        "graphics.scope_quality" => &["scope"],
        "graphics.bloom" => &["bloom", "tonemap"],
        _ => &[""],
    }
}

/// Times each value of each option in the forest, with the other options as `graphics` has them.
pub fn measure(launch: &Launch, graphics: Graphics, progress: &Progress) -> Result<Costs> {
    let mut unaimed = profiling::scenario(launch, "forest")?;
    let mut costs = Costs::default();
    let mut aimed = profiling::scenario(launch, "scope-forest")?;
    let options: Vec<_> = graphics.values().collect();
    for (index, (key, present)) in options.iter().enumerate() {
        let game = if key.starts_with("graphics.scope") { &mut aimed } else { &mut unaimed };
        let base = match *key {
            "graphics.scope_quality" => Graphics { scope_mode: ScopeMode::Dual, ..graphics },
            _ => graphics,
        };
        let mut values = Settings::steps(key);
        let mut measured = Vec::new();
        values.extend(Some(present.to_string()).filter(|present| !values.contains(present)));
        for value in &values {
            let done = index as f32 + measured.len() as f32 / values.len() as f32;
            progress.reach(done / options.len() as f32);
            game.session.settings.graphics = base.with(key, value)?;
            measured.push((value.clone(), median_ms(game, passes_changed_by(key), progress)?));
        }
        costs.add(key, measured);
    }
    Ok(costs)
}

fn median_ms(game: &mut Game, passes: &[&str], progress: &Progress) -> Result<f32> {
    let cost = |frame: FrameSample| {
        let counted =
            frame.passes.iter().filter(|it| passes.iter().any(|p| it.name.starts_with(p)));
        frame.gpu_ms.map_or(frame.frame_ms, |_| counted.filter_map(|pass| pass.gpu_ms).sum())
    };
    Timed::frame(game, 0.0)?;
    let started = Instant::now();
    let mut times = Vec::new();
    while times.len() < *FRAMES.start()
        || (times.len() < *FRAMES.end() && started.elapsed() < TIME_EACH)
    {
        progress.check()?;
        times.push(cost(Timed::frame(game, 0.0)?));
    }
    Ok(Spread::of(times).map_or(0.0, |spread| spread.p50))
}

/// How much longer a frame takes than with no queries, as a percentage.
#[derive(Serialize)]
pub struct TimingCost {
    pub timestamps: f32,
    pub timestamps_and_counts: f32,
}

/// Draws the same frame with each kind of query in turn, and takes the median of the ratios between
/// neighbours, so that a slow spell of the machine cancels out.
pub fn of_timing(launch: &Launch, scenario: &str, rounds: usize) -> Result<TimingCost> {
    const KINDS: [Scrutiny; 3] = [Scrutiny::Nothing, Scrutiny::Times, Scrutiny::TimesAndCounts];
    let mut game = profiling::scenario(launch, scenario)?;
    let mut round = |number: usize| -> Result<[f32; 3]> {
        let mut times = [0.0; KINDS.len()];
        for kind in (0..KINDS.len()).map(|turn| (number + turn) % KINDS.len()) {
            game.stage.scrutiny = KINDS[kind];
            times[kind] = game.stage.draw_off_screen(&game.session, 1.0)?.frame_ms;
        }
        Ok(times)
    };
    round(0)?;
    let rounds = (0..rounds).map(round).collect::<Result<Vec<_>>>()?;
    let percent = |kind: usize| {
        let ratios = Spread::of(rounds.iter().map(|times| times[kind] / times[0]));
        ratios.map_or(0.0, |ratios| (ratios.p50 - 1.0) * 100.0)
    };
    Ok(TimingCost { timestamps: percent(1), timestamps_and_counts: percent(2) })
}
