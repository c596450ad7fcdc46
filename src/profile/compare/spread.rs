//! How much of a difference between two single runs may be noise, judged from their frames.
//!
//! Both runs drew the same frames in the same order, so each frame is set against its twin. The scene's
//! own ups and downs then cancel, and only the noise is left.

use super::ProfileMetric;
use super::saved::SavedProfileRun;

/// A machine can run a whole profile slower without one uneven frame. That is allowed for up to this
/// share, since a build that slows most passes alike looks the same.
const MAX_COMMON_SLOWDOWN: f64 = 0.25;
/// A single pass can suffer this many times the common slowdown.
const PASS_SLOWDOWN_FACTOR: f64 = 2.0;
const MIN_PASSES_FOR_SLOWDOWN: usize = 3;
/// The count of frames beyond a true p99 stays within this many deviations in nine runs of ten.
const TAIL_DEVIATIONS: f64 = 1.28;

/// `values` are the metric's for the two runs, and are of `pass` if there is one.
pub fn from_frames(
    runs: [&SavedProfileRun; 2],
    values: [f64; 2],
    metric: ProfileMetric,
    pass: Option<&str>,
) -> f64 {
    let differences = sorted(twins(runs, pass).map(|(before, after)| after - before));
    let Some(last) = differences.len().checked_sub(1) else { return 0.0 };
    // A median feels the middle half of the noise, and a p99 feels its tails.
    let trimmed = if metric == ProfileMetric::P99 { last / 10 } else { last / 4 };
    let unevenness = differences[last - trimmed] - differences[trimmed];
    let factor = if pass.is_some() { PASS_SLOWDOWN_FACTOR } else { 1.0 };
    let slowdown = values[0] * factor * common_slowdown(runs);
    let outliers = match (metric, pass) {
        (ProfileMetric::P99, _) => values[1] - recurring_worst(runs[1].times.times(pass)),
        // A pass's time is a mean, which one stall can pull up.
        (_, Some(_)) => values[1] - values[0] - differences[last / 2],
        (_, None) => 0.0,
    };
    unevenness + slowdown + outliers.max(0.0)
}

/// Returns the share by which most passes are slower in the second run, if its settings are the same.
pub fn common_slowdown(runs: [&SavedProfileRun; 2]) -> f64 {
    let ratios = sorted(runs[0].passes.iter().filter_map(|pass| {
        lower_median(&sorted(twins(runs, Some(&pass.name)).map(|(before, after)| after / before)))
    }));
    let is_telling =
        runs[0].settings == runs[1].settings && ratios.len() >= MIN_PASSES_FOR_SLOWDOWN;
    let ratio = lower_median(&ratios).filter(|_| is_telling).unwrap_or(1.0);
    (ratio - 1.0).clamp(0.0, MAX_COMMON_SLOWDOWN)
}

/// Yields the two times of each frame that both runs measured.
fn twins(runs: [&SavedProfileRun; 2], pass: Option<&str>) -> impl Iterator<Item = (f64, f64)> {
    let [before, after] = runs.map(|run| run.times.times(pass));
    before.iter().zip(after).filter_map(|(old, new)| Some((f64::from((*old)?), f64::from((*new)?))))
}

/// Returns the time that slow frames reach too often for chance. Slow frames in a row count once, so
/// one stall does not reach it, and a spike that keeps coming back does.
fn recurring_worst(times: &[Option<f32>]) -> f64 {
    let time = |index: usize| times.get(index).copied().flatten();
    let is_peak = |index: &usize| {
        time(*index) > index.checked_sub(1).and_then(time) && time(*index) >= time(index + 1)
    };
    let peaks = sorted((0..times.len()).filter(is_peak).filter_map(time).map(f64::from));
    let expected = times.iter().flatten().count() as f64 / 100.0;
    let by_chance = ((expected + TAIL_DEVIATIONS * expected.sqrt()) as usize).max(1);
    let typical = lower_median(&sorted(times.iter().flatten().copied().map(f64::from)));
    peaks.iter().rev().nth(by_chance).copied().or(typical).unwrap_or_default()
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.filter(|value| value.is_finite()).collect();
    values.sort_by(f64::total_cmp);
    values
}

fn lower_median(sorted: &[f64]) -> Option<f64> {
    Some(sorted[sorted.len().checked_sub(1)? / 2])
}
