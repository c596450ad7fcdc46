//! Finding the best-looking settings that hold a frame rate in the hard cases.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use super::{ProfileTarget, WARM_UP_FRAMES};
use crate::app::game::Game;
use crate::app::profiling;
use crate::app::{LaunchOptions, TaskProgress};
use crate::profile::Percentiles;
use crate::settings::{GraphicsSettings, quality_ladder};

const SCENARIOS: [&str; 3] = ["forest", "scope-forest", "nightvision"];
/// With this many frames, the 95th percentile allows two slow ones.
const FRAMES_PER_TRIAL: usize = 40;
const MAX_SLOW_FRAMES: usize = FRAMES_PER_TRIAL / 20;

/// The worst of the cases for one choice of settings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TuningTrial {
    pub case: &'static str,
    pub p95_ms: f32,
}

pub struct TuningResult {
    /// The fastest, if nothing holds.
    pub graphics: GraphicsSettings,
    pub trial: TuningTrial,
    pub meets_budget: bool,
}

/// With a `limit`, it stops climbing in time to check its choice within that.
pub fn tune(
    launch: &LaunchOptions,
    budget_ms: f32,
    limit: Option<Duration>,
    progress: &TaskProgress,
) -> Result<TuningResult> {
    let started = Instant::now();
    let rungs = quality_ladder();
    let longest_trial = Duration::from_secs_f32(
        budget_ms * (SCENARIOS.len() * (WARM_UP_FRAMES + FRAMES_PER_TRIAL)) as f32 / 1000.0,
    );
    let has_time = || limit.is_none_or(|limit| started.elapsed() + 2 * longest_trial < limit);
    let games = SCENARIOS.iter().map(|case| {
        progress.ensure_not_cancelled().and_then(|()| profiling::start_scenario(launch, case))
    });
    let mut games = games.collect::<Result<Vec<Game>>>()?;
    let mut trials = 0.0;
    search_ladder(&rungs, budget_ms, has_time, |graphics| {
        trials += 1.0;
        let by_clock = limit.map_or(0.0, |limit| started.elapsed().div_duration_f32(limit));
        progress.set_fraction(by_clock.max(trials / (rungs.len() + 2) as f32));
        let mut worst = TuningTrial { case: SCENARIOS[0], p95_ms: 0.0 };
        for (case, game) in SCENARIOS.into_iter().zip(&mut games) {
            game.session.settings.graphics = graphics;
            let p95_ms = measure_p95_ms(game, budget_ms, progress)?;
            worst = if p95_ms > worst.p95_ms { TuningTrial { case, p95_ms } } else { worst };
            if p95_ms > budget_ms {
                break;
            }
        }
        tracing::info!("{}: {:.1} ms in {}", describe(graphics), worst.p95_ms, worst.case);
        Ok(worst)
    })
}

/// Its tier, and how it differs from that.
pub fn describe(graphics: GraphicsSettings) -> String {
    let changes = graphics
        .differences(graphics.tier.graphics())
        .map(|(key, value, _)| format!(", {key} = {value}"));
    graphics.tier.to_string() + changes.collect::<String>().as_str()
}

/// Stops early once the budget is lost, so that a slow machine is not kept waiting.
fn measure_p95_ms(game: &mut Game, budget_ms: f32, progress: &TaskProgress) -> Result<f32> {
    (0..WARM_UP_FRAMES).try_for_each(|_| ProfileTarget::time_frame(game, 0.0).map(drop))?;
    let mut frames: Vec<f32> = Vec::new();
    while frames.len() < FRAMES_PER_TRIAL
        && frames.iter().filter(|ms| **ms > budget_ms).count() <= MAX_SLOW_FRAMES
    {
        progress.ensure_not_cancelled()?;
        frames.push(ProfileTarget::time_frame(game, 0.0)?.frame_ms);
    }
    Ok(Percentiles::of(frames).map_or(f32::INFINITY, |spread| spread.p95))
}

/// Goes up from the fastest until one fails. It then comes down until one holds in a fresh run too.
fn search_ladder(
    rungs: &[GraphicsSettings],
    budget_ms: f32,
    has_time: impl Fn() -> bool,
    mut measure: impl FnMut(GraphicsSettings) -> Result<TuningTrial>,
) -> Result<TuningResult> {
    let mut held = 0;
    while held < rungs.len() && has_time() && measure(rungs[held])?.p95_ms <= budget_ms {
        held += 1;
    }
    let mut rung = held.saturating_sub(1);
    loop {
        let trial = measure(rungs[rung])?;
        let holds = trial.p95_ms <= budget_ms;
        if holds || rung == 0 {
            return Ok(TuningResult { graphics: rungs[rung], trial, meets_budget: holds });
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
            |_| Ok(TuningTrial { case: "", p95_ms: *times.next().unwrap() }),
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
            Ok(TuningTrial { case: "", p95_ms: 1.0 })
        };
        let tuned = search_ladder(&rungs, 10.0, || trials.get() < 3, measure).unwrap();
        assert_eq!((tuned.graphics, trials.get()), (rungs[2], 4));
    }
}
