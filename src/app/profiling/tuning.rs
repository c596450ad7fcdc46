//! Finding the best-looking settings that hold a frame rate in the heaviest scenarios.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use super::progress::TaskProgress;
use super::scenarios::start_scenario;
use super::target::{ProfileFrameSource, WARM_UP_FRAMES};
use crate::app::LaunchOptions;
use crate::app::game::Game;
use crate::profile::Percentiles;
use crate::settings::{GraphicsSettings, quality_ladder};

const SCENARIOS: [&str; 3] = ["forest", "scope-forest", "nightvision"];
/// The 95th percentile of this many frames allows two slow ones.
const FRAMES_PER_TRIAL: usize = 40;
const MAX_SLOW_FRAMES: usize = FRAMES_PER_TRIAL / 20;

/// The slowest scenario for one choice of settings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct GraphicsTuningTrial {
    pub case: &'static str,
    pub p95_ms: f32,
}

pub struct GraphicsTuningResult {
    /// The chosen settings, or the fastest if none meets the budget.
    pub graphics: GraphicsSettings,
    pub trial: GraphicsTuningTrial,
    pub meets_budget: bool,
}

/// Searches the quality ladder for the best settings whose 95th-percentile frame fits `budget_ms`.
/// With a `limit`, the search stops early enough to verify its choice within that time.
pub fn tune(
    launch: &LaunchOptions,
    budget_ms: f32,
    limit: Option<Duration>,
    progress: &TaskProgress,
) -> Result<GraphicsTuningResult> {
    let started = Instant::now();
    let rungs = quality_ladder();
    let longest_trial = Duration::from_secs_f32(
        budget_ms * (SCENARIOS.len() * (WARM_UP_FRAMES + FRAMES_PER_TRIAL)) as f32 / 1000.0,
    );
    let has_time = || limit.is_none_or(|limit| started.elapsed() + 2 * longest_trial < limit);
    let mut games = Vec::new();
    for scenario in SCENARIOS {
        progress.ensure_not_cancelled()?;
        games.push(start_scenario(launch, scenario)?);
    }
    let mut trials = 0.0;
    search_ladder(&rungs, budget_ms, has_time, |graphics| {
        trials += 1.0;
        let by_clock = limit.map_or(0.0, |limit| started.elapsed().div_duration_f32(limit));
        progress.set_fraction(by_clock.max(trials / (rungs.len() + 2) as f32));
        let mut worst = GraphicsTuningTrial { case: SCENARIOS[0], p95_ms: 0.0 };
        for (case, game) in SCENARIOS.into_iter().zip(&mut games) {
            game.session.settings.graphics = graphics;
            let p95_ms = measure_p95_ms(game, budget_ms, progress)?;
            if p95_ms > worst.p95_ms {
                worst = GraphicsTuningTrial { case, p95_ms };
            }
            if p95_ms > budget_ms {
                break;
            }
        }
        tracing::info!("{}: {:.1} ms in {}", describe(graphics), worst.p95_ms, worst.case);
        Ok(worst)
    })
}

/// Names the settings' tier, and each option that differs from that tier.
pub fn describe(graphics: GraphicsSettings) -> String {
    let changes = graphics
        .differences(graphics.tier.graphics())
        .map(|(key, value, _)| format!(", {key} = {value}"));
    graphics.tier.to_string() + changes.collect::<String>().as_str()
}

/// Stops early once the budget is lost, so that a slow machine is not kept waiting.
fn measure_p95_ms(game: &mut Game, budget_ms: f32, progress: &TaskProgress) -> Result<f32> {
    game.warm_up()?;
    let mut frames: Vec<f32> = Vec::new();
    while frames.len() < FRAMES_PER_TRIAL
        && frames.iter().filter(|ms| **ms > budget_ms).count() <= MAX_SLOW_FRAMES
    {
        progress.ensure_not_cancelled()?;
        frames.push(game.time_frame(0.0)?.frame_ms);
    }
    Ok(Percentiles::of(frames).map_or(f32::INFINITY, |times| times.p95))
}

/// Climbs from the fastest rung until one misses the budget, and then descends until one meets it in a
/// fresh trial too.
fn search_ladder(
    rungs: &[GraphicsSettings],
    budget_ms: f32,
    has_time: impl Fn() -> bool,
    mut measure: impl FnMut(GraphicsSettings) -> Result<GraphicsTuningTrial>,
) -> Result<GraphicsTuningResult> {
    let mut passed = 0;
    while passed < rungs.len() && has_time() && measure(rungs[passed])?.p95_ms <= budget_ms {
        passed += 1;
    }
    let mut rung = passed.saturating_sub(1);
    loop {
        let trial = measure(rungs[rung])?;
        let meets_budget = trial.p95_ms <= budget_ms;
        if meets_budget || rung == 0 {
            return Ok(GraphicsTuningResult { graphics: rungs[rung], trial, meets_budget });
        }
        rung -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rung that is chosen for a budget of 10 ms, when the trials come out as `times`.
    fn chosen(times: &[f32]) -> (usize, bool) {
        let rungs = &quality_ladder()[..4];
        let mut times = times.iter();
        let tuned = search_ladder(
            rungs,
            10.0,
            || true,
            |_| Ok(GraphicsTuningTrial { case: "", p95_ms: *times.next().unwrap() }),
        )
        .unwrap();
        assert_eq!(times.len(), 0);
        (rungs.iter().position(|rung| *rung == tuned.graphics).unwrap(), tuned.meets_budget)
    }

    #[test]
    fn it_picks_the_best_that_holds_twice() {
        assert_eq!(chosen(&[2.0, 9.0, 11.0, 9.5]), (1, true));
        assert_eq!(chosen(&[2.0, 9.0, 11.0, 10.5, 2.0]), (0, true));
        assert_eq!(chosen(&[1.0, 2.0, 3.0, 4.0, 4.0]), (3, true));
        assert_eq!(chosen(&[30.0, 30.0]), (0, false));
    }

    #[test]
    fn out_of_time_it_checks_the_best_that_has_held_so_far() {
        let rungs = quality_ladder();
        let trials = std::cell::Cell::new(0);
        let measure = |_| {
            trials.set(trials.get() + 1);
            Ok(GraphicsTuningTrial { case: "", p95_ms: 1.0 })
        };
        let tuned = search_ladder(&rungs, 10.0, || trials.get() < 3, measure).unwrap();
        assert_eq!((tuned.graphics, trials.get()), (rungs[2], 4));
    }
}
