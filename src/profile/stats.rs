//! Percentiles and frame rates.

use serde::{Deserialize, Serialize};

/// Percentiles are by nearest rank, so each is a time that some frame really took.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Percentiles {
    pub mean: f32,
    pub p50: f32,
    pub p95: f32,
    pub p99: f32,
    pub max: f32,
}

impl Percentiles {
    /// Returns `None` if there are no samples.
    pub fn of(samples: impl IntoIterator<Item = f32>) -> Option<Self> {
        let mut sorted: Vec<f32> = samples.into_iter().collect();
        sorted.sort_by(f32::total_cmp);
        let max = *sorted.last()?;
        let percentile = |percent: usize| sorted[(sorted.len() * percent).div_ceil(100) - 1];
        Some(Self {
            mean: mean(sorted.iter().copied())?,
            p50: percentile(50),
            p95: percentile(95),
            p99: percentile(99),
            max,
        })
    }
}

/// Frame rates. Tools disagree on what a "1% low" is, so both meanings are given.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct FpsStats {
    /// The number of frames divided by their total time.
    pub average: f32,
    /// The rate for the frame time at the 99th percentile.
    pub low_p99: f32,
    /// The rate for the mean time of the slowest 1% of frames.
    pub low_slowest_mean: f32,
}

impl FpsStats {
    /// Returns `None` if there are no frames.
    pub fn of(frame_ms: impl IntoIterator<Item = f32>) -> Option<Self> {
        let mut sorted: Vec<f32> = frame_ms.into_iter().collect();
        sorted.sort_by(|a, b| b.total_cmp(a));
        let slowest = mean(sorted.iter().copied().take(sorted.len().div_ceil(100)))?;
        let times = Percentiles::of(sorted)?;
        Some(Self {
            average: 1000.0 / times.mean,
            low_p99: 1000.0 / times.p99,
            low_slowest_mean: 1000.0 / slowest,
        })
    }
}

pub(super) fn mean(samples: impl Iterator<Item = f32>) -> Option<f32> {
    let mut sum = 0.0;
    let mut count = 0u32;
    for sample in samples {
        sum += f64::from(sample);
        count += 1;
    }
    (count > 0).then(|| (sum / f64::from(count)) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_one_percent_lows_differ() {
        let rates = FpsStats::of([vec![10.0; 990], vec![20.0; 9], vec![100.0]].concat()).unwrap();
        let rounded =
            [rates.average, rates.low_p99, rates.low_slowest_mean].map(|fps| format!("{fps:.2}"));
        assert_eq!(rounded, ["98.23", "100.00", "35.71"]);
    }

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let frames = [vec![100.0], vec![20.0; 9], vec![10.0; 990]].concat();
        let expected = Percentiles { mean: 10.18, p50: 10.0, p95: 10.0, p99: 10.0, max: 100.0 };
        assert_eq!(Percentiles::of(frames), Some(expected));
        assert_eq!(Percentiles::of([3.0, 1.0, 2.0]).map(|s| (s.p50, s.p95)), Some((2.0, 3.0)));
        assert_eq!(Percentiles::of([]), None);
    }
}
